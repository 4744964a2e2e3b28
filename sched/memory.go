package sched

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Order is the memory order of an access. Under [TSO] a store weaker than SeqCst
// goes through the store buffer. Natively every order is sequentially consistent.
type Order uint8

// The orders of C11. Plain is an access that the original does not make atomic.
const (
	Plain Order = iota
	Relaxed
	Acquire
	Release
	AcqRel
	SeqCst
)

func (o Order) String() string {
	return [...]string{"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// Memory is a memory model.
type Memory uint8

const (
	// SC is sequential consistency.
	SC Memory = iota
	// TSO is x86-TSO: each thread's stores wait in a first-in first-out buffer.
	TSO
)

func (m Memory) String() string { return [...]string{"sc", "tso"}[m] }

// Word is 64 bits of shared memory. The zero value holds 0.
type Word struct {
	_ [0]atomic.Uint64 // aligns v on 32-bit platforms
	v uint64
}

// Peek reads memory directly. It is no step, and does not see buffered stores.
func (w *Word) Peek() uint64 { return atomic.LoadUint64(&w.v) }

// Set writes memory directly, for a word that no other thread can reach. It is
// no step, wakes no waiter and calls no watcher.
func (w *Word) Set(v uint64) { w.v = v }

// Mutex is a lock. The zero value is unlocked. An execution that ends early may
// leave it held, so assign the zero value before the next.
type Mutex struct {
	native sync.Mutex
	holder *Thread
}

// Ghost stands for plain Go state that threads share, such as a monitor or an
// allocator. See [Thread.Reads].
type Ghost struct {
	_ byte // gives each Ghost an address of its own
}

// address is the identity of a word, a mutex or a ghost.
type address = unsafe.Pointer

// watchers holds the callbacks of [Scheduler.Watch], behind a filter that spares
// most writes the map lookup.
type watchers struct {
	filter  [4096]bool
	changed map[*Word]func(*Thread, uint64)
}

func (ws *watchers) bucket(w *Word) *bool {
	return &ws.filter[uintptr(address(w))/8%uintptr(len(ws.filter))]
}

// Watch calls changed whenever a write to w reaches memory: under [TSO], when it
// is flushed. t is the writer. changed may call t.Reads and t.Writes, but must take
// no step. It stays for the scheduler's life, or until w is watched again.
func (s *Scheduler) Watch(w *Word, changed func(t *Thread, v uint64)) {
	if s.watchers.changed == nil {
		s.watchers.changed = map[*Word]func(*Thread, uint64){}
	}
	s.watchers.changed[w] = changed
	*s.watchers.bucket(w) = true
}

// commit makes t's write visible to every thread.
func (t *Thread) commit(w *Word, v uint64) {
	s, old := t.s, w.v
	w.v = v
	if s.careful {
		s.note(t, old, v, true)
	}
	if s.awaiting != 0 && old != v {
		s.wake(t, w)
	}
	if *s.watchers.bucket(w) {
		if changed := s.watchers.changed[w]; changed != nil {
			changed(t, v)
		}
	}
}
