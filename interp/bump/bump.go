// Package bump is InterpRuntime, the runtime for which Runtime.v proves its
// axioms: it never reuses an address, and its safepoint does nothing.
package bump

import (
	"fmt"
	"iter"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// Runtime is the proof's own definitions, run on a real heap.
type Runtime struct {
	space *memory.Space
	next  filc.Next
}

// Start returns the runtime in its first state.
func Start(space *memory.Space) *Runtime { return &Runtime{space, filc.Start} }

// Ready reports whether all of m lies below the next address.
func (r *Runtime) Ready(m *filc.Memory) bool { return r.next.Ready(m) }

// Alloc gives out the next address.
func (r *Runtime) Alloc(q filc.Request) (base uint64, ok bool) {
	base, r.next, ok = r.next.Alloc(q)
	return base, ok
}

// Free empties the object's bounds.
func (r *Runtime) Free(p filc.Pointer) filc.Result { return r.space.Free(p) }

// AtSafepoint holds wherever the compiler does not promise otherwise.
func (*Runtime) AtSafepoint(i filc.Instruction) bool { return !filc.EvidencePreserving(i) }

// Safepoint changes nothing.
func (*Runtime) Safepoint(filc.Instruction, iter.Seq[filc.Cap]) bool { return true }

// Barrier does nothing.
func (*Runtime) Barrier(filc.Cap) {}

// String shows the runtime's state.
func (r *Runtime) String() string { return fmt.Sprintf("next %#x", uint64(r.next)) }
