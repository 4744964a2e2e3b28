package lemmas

import (
	"fmt"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
)

// OwnedSound joins inference to the collector. Its instances are the cells that
// a step of the program freed or should have freed.
var OwnedSound = obligations.New(obligations.Spec[Fate]{
	ID:    "marksweep/owned_sound",
	Gloss: "Whatever inference leaves owned neither leaks nor dangles: the step that takes away its last reference frees it, and no other does.",
	Ours:  true,
	Then:  func(f Fate) bool { return f.Freed != f.Reachable },
})

// Pacing is what one safepoint did.
type Pacing struct {
	Phase model.Phase
	// Allocated counts the bytes of traced objects since the last cycle ended.
	Allocated, Goal int
	Began, Sliced   bool
}

func (p Pacing) String() string {
	return fmt.Sprintf("in phase %v with %d bytes allocated and a goal of %d: began %t, ran a slice %t", p.Phase, p.Allocated, p.Goal, p.Began, p.Sliced)
}

// HeapGoal says when a safepoint collects.
var HeapGoal = obligations.New(obligations.Spec[Pacing]{
	ID:    "marksweep/heap_goal",
	Gloss: "A safepoint begins a cycle exactly if none is open and the heap goal is met, and runs a slice exactly if one is then open.",
	Ours:  true,
	Then: func(p Pacing) bool {
		idle := p.Phase == model.Idle
		return p.Began == (idle && p.Allocated >= p.Goal) && p.Sliced == (p.Began || !idle)
	},
})

// Figure is something that a shard reports or a case asserts, beside what the checker found.
type Figure struct {
	What          string
	Stated, Found int
}

func (f Figure) String() string {
	return fmt.Sprintf("%s: stated %d, found %d", f.What, f.Stated, f.Found)
}

// FiguresAgree holds the trace, the headers and a case's assertions to the truth.
var FiguresAgree = obligations.New(obligations.Spec[Figure]{
	ID:    "marksweep/figures_agree",
	Gloss: "Each figure of a slice's trace line, of a header, of the memory in use and of a case's assertions, and each scalar read, is the one that the checker finds.",
	Ours:  true,
	Then:  func(f Figure) bool { return f.Stated == f.Found },
})
