// Package fugc is a collecting runtime after Fil-C's FUGC: precise, non-moving
// and incremental. It works only at safepoints, a little at each.
//
// A cycle has two phases.
//
//  1. Mark. The store barrier is on and new objects are black. The globals are
//     marked, and then the stack is scanned and the grey objects drained, over
//     and over, until a scan of the stack finds nothing new. Loads have no
//     barrier, so one scan is not enough: the program can load a white object
//     into a register and then clear the slot that it came from. A slot whose
//     target is freed is pointed at the free singleton instead of being followed.
//  2. Sweep. Block by block, unmarked objects, freed or not, lose their headers
//     and their cells become reusable. A new object is black in a block that
//     is still to be swept, and white in any other.
//
// Free only empties an object's bounds. Its address returns to use after a
// cycle has found that no register holds it and has rewritten every slot that did.
package fugc

import (
	"fmt"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// The program's data lies below the singleton, and the heap above it.
const (
	singletonBase = 1 << 40
	heapStart     = singletonBase + 1<<20
)

// Singleton is the capability that replaces a stored one whose object is freed.
var Singleton = filc.Cap{Kind: filc.Ro, Base: singletonBase}

// Config sets the collector's pace.
type Config struct {
	// Trigger is the least size of the heap, in bytes, at which a cycle starts
	// unasked. It rises to 1.5 times what survived the last cycle.
	Trigger uint64
	// Work is the number of slots scanned, or blocks swept, at one safepoint.
	Work   int
	Faults Faults
}

// Default is the pace for running programs.
var Default = Config{Trigger: 1 << 20, Work: 64}

// Faults are departures from the algorithm, which show that the checks can fail.
type Faults struct {
	NoBarrier          bool
	ScanOnce           bool
	SkipGlobals        bool
	UnpinFreed         bool
	WhiteWhileSweeping bool
	RewriteLive        bool
	RewriteAddress     bool
	NoRewrite          bool
	ReuseAtFree        bool
	NoZeroing          bool
	// RewriteTo, if set, is written to slots in place of the singleton.
	RewriteTo *filc.Cap
}

type phase uint8

const (
	idle phase = iota
	marking
	sweeping
)

// Runtime is the allocator and the collector of one run.
type Runtime struct {
	Config
	space *memory.Space
	cells allocator

	phase     phase
	requested bool
	// threshold is the size of the heap at which the next cycle starts.
	threshold uint64
	globals   []uint64
	grey      []scan
	scanned   bool // the stack has been scanned in this cycle
	// unswept counts the blocks that the sweep has yet to visit: the first ones.
	unswept int
}

// Start returns the runtime in its first state, and puts the singleton in space.
func Start(space *memory.Space, config Config) *Runtime {
	r := &Runtime{Config: config, space: space, threshold: config.Trigger}
	for _, global := range space.Regions() {
		r.globals = append(r.globals, global.Base)
	}
	space.SetRegion(filc.Region{Base: singletonBase, Kind: filc.GlobalData, Life: filc.Freed})
	return r
}

// Ready reports whether the allocator's books agree with m: each object is
// static or has a cell in use to itself, and is empty if freed.
func (r *Runtime) Ready(m *filc.Memory) bool {
	return filc.FreedEmpty(&m.Regions) && m.Regions.Forall(func(base uint64, object filc.Region) bool {
		if base < heapStart {
			return filc.EndsBy(base, object.Size, heapStart)
		}
		b, cell := r.cells.find(base)
		return b != nil && b.used&cell != 0 && object.Size <= b.cellSize
	})
}

// Alloc gives out a zeroed cell, reused if there is one.
func (r *Runtime) Alloc(q filc.Request) (base uint64, ok bool) {
	b, cell := r.cells.take(q)
	if b == nil {
		return 0, false
	}
	if r.phase == marking || b.index < r.unswept && !r.Faults.WhiteWhileSweeping {
		b.marked |= cell
	}
	base = b.address(cell)
	if !r.Faults.NoZeroing {
		r.space.Clear(base, q.Extent)
	}
	if q.Kind == filc.GlobalData {
		r.globals = append(r.globals, base)
	}
	return base, true
}

// Free empties the object's bounds and reclaims nothing.
func (r *Runtime) Free(p filc.Pointer) filc.Result {
	result := r.space.Free(p)
	if r.Faults.ReuseAtFree && result == filc.Ok && p.Addr != 0 {
		r.cells.offerAgain(p.Addr)
	}
	return result
}

// AtSafepoint holds wherever the compiler does not promise otherwise.
func (*Runtime) AtSafepoint(i filc.Instruction) bool { return !filc.EvidencePreserving(i) }

// Collecting reports whether a cycle is under way.
func (r *Runtime) Collecting() bool { return r.phase != idle }

// String shows the runtime's state.
func (r *Runtime) String() string {
	switch r.phase {
	case marking:
		return fmt.Sprintf("marking, %d grey", len(r.grey))
	case sweeping:
		return fmt.Sprintf("sweeping, %d blocks to go", r.unswept)
	}
	return "idle"
}
