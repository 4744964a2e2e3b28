package sched

import (
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
)

// Op is the kind of a step.
type Op uint8

// The kinds of step. Besides a thread's accesses there are its start, its waking
// inside an Await, and the flush of one of its buffered stores.
const (
	OpStart Op = iota
	OpLoad
	OpStore
	OpSwap
	OpAdd
	OpBump
	OpCAS
	OpFence
	OpYield
	OpLock
	OpUnlock
	OpWake
	OpFlush
)

func (op Op) String() string {
	return [...]string{"start", "load", "store", "swap", "add", "add", "cas", "fence", "yield", "lock", "unlock", "wake", "flush"}[op]
}

// Access is a step that an actor is about to take.
type Access struct {
	Op    Op
	Order Order
	// At is the named point.
	At string
	on address
	// expected is the value that a CAS in progress looks for.
	expected uint64
}

func (a *Access) mutex() *Mutex { return (*Mutex)(a.on) }

// Conflicts reports whether both steps touch one word or mutex, and their order may matter.
func (a *Access) Conflicts(b *Access) bool {
	return a.on == b.on && a.on != nil && (a.Op != b.Op || a.Op != OpLoad && a.Op != OpBump)
}

// Event is a step that was taken.
type Event struct {
	// Thread is the thread's index, or -1 in Alone.
	Thread int
	Op     Op
	Order  Order
	At     string
	// Word is the word accessed, if any.
	Word *Word
	// Old is the value read or replaced, and New the value written.
	Old, New uint64
	// Wrote says that the step wrote memory: not so for a failed CAS or a buffered store.
	Wrote bool
	// File and Line give the call that made the step; for a flush, the store.
	File string
	Line int
}

// String tells the step without its thread and place.
func (e Event) String() string {
	before, after := number(e.Old), number(e.New)
	switch {
	case e.Op == OpStart:
		return "start"
	case e.Word == nil:
		return fmt.Sprintf("%s: %s", e.At, e.Op)
	case e.Op == OpLoad:
		return fmt.Sprintf("%s: load %s", e.At, before)
	case e.Op == OpStore && !e.Wrote:
		return fmt.Sprintf("%s: store %s, buffered", e.At, after)
	case e.Op == OpCAS && !e.Wrote:
		return fmt.Sprintf("%s: cas fails, sees %s", e.At, before)
	}
	return fmt.Sprintf("%s: %s %s -> %s", e.At, e.Op, before, after)
}

// number prints small values, negative ones too, in decimal and packed ones in hexadecimal.
func number(v uint64) string {
	if signed := int64(v); -1<<16 < signed && signed < 1<<16 {
		return strconv.FormatInt(signed, 10)
	}
	return fmt.Sprintf("%#x", v)
}

// note accounts for t's step, or for the flush in progress.
func (s *Scheduler) note(t *Thread, old, v uint64, wrote bool) {
	if s.tracing {
		s.explorer.note(t, old, v, wrote)
	}
	if s.options.Observe != nil {
		s.observe(t, old, v, wrote)
	}
}

func (s *Scheduler) observe(t *Thread, old, v uint64, wrote bool) {
	step, from := t.next, s.flushing.from
	if s.flushing.word != nil {
		step = s.flushing.access()
	} else {
		from = caller()
	}
	if step.Op == OpStore && !wrote {
		t.buffer[len(t.buffer)-1].from = from
	}
	e := Event{Thread: t.index(), Op: step.Op, Order: step.Order, At: step.At, Old: old, New: v, Wrote: wrote, File: from.file, Line: from.line}
	if step.Op != OpLock && step.Op != OpUnlock {
		e.Word = (*Word)(step.on)
	}
	s.options.Observe(e)
}

type place struct {
	file string
	line int
}

var ownPrefix = reflect.TypeFor[Word]().PkgPath() + "."

// caller finds the call into this package. A thread's start has none.
func caller() place {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for {
		f, more := frames.Next()
		if !more || strings.HasSuffix(f.Function, ".(*Thread).runBody") {
			return place{}
		}
		if !strings.HasPrefix(f.Function, ownPrefix) {
			return place{f.File, f.Line}
		}
	}
}
