// Package runtimeaxioms states the axioms of Runtime.v, nanofil's Rocq model of
// the Fil-C runtime, as obligations, and holds any [Runtime] to them.
//
// A [Monitor] stands between a runtime and its caller and judges every
// transition. Package runtimetest does that for a runtime of your own in one
// call. docs/runtime.md describes the view of the heap on which they are judged.
package runtimeaxioms

import (
	"iter"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// Runtime is the module type Runtime. The value is its state, and the space
// that it was started on is its memory, which it changes in place.
//
// If it is a [fmt.Stringer], stories show its state.
type Runtime interface {
	// Ready reports whether the runtime's books agree with m. So that a step
	// costs what it changed, m may be any part of the program's memory: Ready
	// must judge what is in m, and not mind what is left out.
	Ready(m *filc.Memory) bool
	// Alloc returns the base of a new object, or false if it has no room.
	// The caller writes the object's header.
	Alloc(q filc.Request) (base uint64, ok bool)
	// Free is libc's free. [memory.Space.Free] is the usual one.
	Free(p filc.Pointer) filc.Result
	// AtSafepoint reports whether the runtime may act before instructions of class i.
	AtSafepoint(i filc.Instruction) bool
	// Safepoint takes one step of the safepoint relation, and returns false if
	// there is none. The roots are the capabilities on the stack. Every
	// GlobalData object, and every object that was there at the start, is a root too.
	Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool
	// Barrier comes just before an object's capability is stored in memory, with
	// no safepoint between. The module type has no such part, as it changes only the state.
	Barrier(c filc.Cap)
}

// Start is the module type's start. The space already holds the program's
// static data, below 2^32, and the runtime may add objects of its own.
type Start func(space *memory.Space) Runtime
