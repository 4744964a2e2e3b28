package sched

import (
	"fmt"
	"sync/atomic"
)

// Thread is one thread of a concurrent program. Only its own function may use it.
// In every method, at names the point in the code.
type Thread struct {
	// credit is how many more steps the thread may take without asking.
	credit int64
	// s is nil for a native thread.
	s *Scheduler
	// direct says that a load needs no more than reading memory.
	direct bool
	// traced says that exhaustive search wants to know what each step touches.
	traced bool
	id     int
	// next is the step at which the thread paused last.
	next   Access
	buffer []buffered
	// awaited holds the words that the Await in progress has read since step asked.
	awaited  []*Word
	asked    int
	awaiting bool
	// notable counts the events of each class in the latest Run.
	notable [Classes]uint16

	fibre fibre
	body  func(*Thread)
}

// ID is the thread's index among the arguments of Run or Native, and 0 in Alone.
func (t *Thread) ID() int { return t.id }

// Name is what schedules and stories call thread i: A, B, C and, after Z, AA to AF.
func Name(i int) string {
	switch {
	case i < 0:
		return "main"
	case i < 26:
		return string(rune('A' + i))
	}
	return Name(i/26-1) + Name(i%26)
}

// step waits for the thread's turn.
func (t *Thread) step(op Op, on address, o Order, at string) {
	if t.credit--; t.credit < 0 {
		t.pause(op, on, o, at)
	}
}

// Load reads w.
func (t *Thread) Load(w *Word, o Order, at string) uint64 {
	t.step(OpLoad, address(w), o, at)
	if t.direct {
		return atomic.LoadUint64(&w.v)
	}
	return t.read(w, t.visible(w))
}

// read accounts for a step that saw v in w and wrote nothing.
func (t *Thread) read(w *Word, v uint64) uint64 {
	t.await(w)
	if t.s.careful {
		t.s.note(t, v, v, false)
	}
	return v
}

// Store writes v to w.
func (t *Thread) Store(w *Word, v uint64, o Order, at string) {
	if t.s == nil {
		atomic.StoreUint64(&w.v, v)
		return
	}
	t.step(OpStore, address(w), o, at)
	if t.s.buffering && o != SeqCst {
		t.enqueue(w, v, at)
		return
	}
	t.drain()
	t.commit(w, v)
}

// Swap writes v to w and returns what it held.
func (t *Thread) Swap(w *Word, v uint64, o Order, at string) (old uint64) {
	if t.s == nil {
		return atomic.SwapUint64(&w.v, v)
	}
	t.step(OpSwap, address(w), o, at)
	t.drain()
	t.await(w)
	old = w.v
	t.commit(w, v)
	return old
}

// Add adds delta to w and returns what it held before.
func (t *Thread) Add(w *Word, delta int64, o Order, at string) (old uint64) {
	if t.s == nil {
		return atomic.AddUint64(&w.v, uint64(delta)) - uint64(delta)
	}
	t.step(OpAdd, address(w), o, at)
	t.drain()
	t.await(w)
	old = w.v
	t.commit(w, old+uint64(delta))
	return old
}

// Bump is an Add whose result is not wanted. Two bumps of a word commute, which
// spares exhaustive search both of their orders.
func (t *Thread) Bump(w *Word, delta int64, o Order, at string) {
	if t.s == nil {
		atomic.AddUint64(&w.v, uint64(delta))
		return
	}
	t.step(OpBump, address(w), o, at)
	t.drain()
	t.commit(w, w.v+uint64(delta))
}

// CAS writes v to w if w holds old, and returns what it held. A CAS that fails is a read.
func (t *Thread) CAS(w *Word, old, v uint64, at string) (seen uint64, ok bool) {
	if t.s == nil {
		return w.nativeCAS(old, v)
	}
	t.step(OpCAS, address(w), SeqCst, at)
	t.next.expected = old
	t.drain()
	if w.v != old {
		return t.read(w, w.v), false
	}
	t.await(w)
	t.commit(w, v)
	return old, true
}

// Fence makes the thread's buffered stores visible.
func (t *Thread) Fence(at string) {
	t.step(OpFence, nil, SeqCst, at)
	t.drain()
	t.noteStep()
}

// Yield is a step that touches nothing: a point at which others may run.
func (t *Thread) Yield(at string) {
	t.step(OpYield, nil, Plain, at)
	t.noteStep()
}

// noteStep accounts for a step without a value.
func (t *Thread) noteStep() {
	if t.s != nil && t.s.careful {
		t.s.note(t, 0, 0, false)
	}
}

// Lock takes m, blocking while it is held. It is also a fence.
func (t *Thread) Lock(m *Mutex, at string) {
	if t.s == nil {
		m.native.Lock()
		return
	}
	if m.holder != nil {
		t.s.interrupt()
	}
	t.step(OpLock, address(m), SeqCst, at)
	t.drain()
	m.holder = t
	t.noteStep()
}

// Unlock releases m, which the thread must hold. It is also a fence.
func (t *Thread) Unlock(m *Mutex, at string) {
	if t.s == nil {
		m.native.Unlock()
		return
	}
	t.step(OpUnlock, address(m), SeqCst, at)
	if m.holder != t {
		panic(fmt.Sprintf("sched: %s unlocks a mutex that it does not hold, at %s", Name(t.index()), at))
	}
	t.drain()
	m.holder = nil
	t.noteStep()
	if t.s.locking != 0 {
		t.s.interrupt()
	}
}

// Reads says that the step in progress reads the state that g stands for. It is
// no step. Exhaustive search tries both orders of two steps only if they conflict,
// so shared state that is not a Word must be declared, or orders are missed.
func (t *Thread) Reads(g *Ghost) {
	if t.traced {
		t.s.explorer.touch(address(g), readsGhost, 0)
	}
}

// Writes is like [Thread.Reads], for a step that also changes the state.
func (t *Thread) Writes(g *Ghost) {
	if t.traced {
		t.s.explorer.touch(address(g), writesGhost, 0)
	}
}

// Exploring reports whether the thread runs in an exhaustive search, which
// alone heeds [Thread.Reads], [Thread.Writes] and [Thread.Forget].
func (t *Thread) Exploring() bool { return t.s != nil && t.s.explorer.body != nil }

// Forget says that the thread's local state is now no more than the point at and
// the given values. It is no step. Exhaustive search cannot see local variables, so
// it tells a thread's states apart by everything that the thread has read; at the
// head of a retry loop, Forget lets it merge them. Leave out a value that the thread
// or the caller of Run still depends on, and the search may miss outcomes.
func (t *Thread) Forget(at string, keep ...uint64) {
	if t.traced {
		t.s.explorer.forget(at, keep)
	}
}

// index is the thread's number in events and messages: -1 in Alone.
func (t *Thread) index() int {
	if t == &t.s.alone {
		return -1
	}
	return t.id
}
