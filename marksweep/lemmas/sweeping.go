package lemmas

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
)

// Fate is whether a cell is in use, and whether it is freed.
type Fate struct {
	Cell             model.Value
	Reachable, Freed bool
}

func (f Fate) String() string {
	return fmt.Sprintf("%v: reachable %t, freed %t", f.Cell, f.Reachable, f.Freed)
}

// drawFate draws one object of an abstract cycle, at its end.
func drawFate(t *rapid.T) (*model.Cycle, Fate) {
	cycle := drawCycle(t, model.NoLapse)
	o := model.Value(len(cycle.Colours) - 1 - upTo(t, len(cycle.Colours)-2))
	return cycle, Fate{o, slices.Contains(cycle.Reachable(), o), cycle.Colours[o] == model.White}
}

// Safety is what the rest is for.
var Safety = obligations.New(obligations.Spec[Fate]{
	ID:     "marksweep/safety",
	Source: criterion + "5",
	Gloss:  "However slices and the program interleave, no traced object is freed while it is reachable.",
	Given: []obligations.Clause[Fate]{
		obligations.Premise("hfreed", "the object is freed", func(f Fate) bool { return f.Freed }),
	},
	Then: func(f Fate) bool { return !f.Reachable },
	Model: func(t *rapid.T, _ obligations.Omit) Fate {
		_, fate := drawFate(t)
		return fate
	},
})

// Outcome is what a cycle did with one traced object.
type Outcome struct {
	Object model.Value
	// Garbage is set if the object was unreachable when the cycle began.
	Garbage    bool
	Overflowed bool
	Freed      bool
}

func (o Outcome) String() string {
	return fmt.Sprintf("%v: garbage at the start %t, freed at the end %t", o.Object, o.Garbage, o.Freed)
}

// Collects says that garbage floats for one cycle at most.
var Collects = obligations.New(obligations.Spec[Outcome]{
	ID:     "marksweep/collects",
	Source: criterion + "5",
	Gloss:  "A traced object that is unreachable when a cycle begins is freed when that cycle ends.",
	Given: []obligations.Clause[Outcome]{
		obligations.Premise("hgarbage", "the object is unreachable when the cycle begins", func(o Outcome) bool { return o.Garbage }),
		obligations.Premise("hroom", "the grey stack does not overflow", func(o Outcome) bool { return !o.Overflowed }),
	},
	Then: func(o Outcome) bool { return o.Freed },
	Model: func(t *rapid.T, omit obligations.Omit) Outcome {
		cycle, fate := drawFate(t)
		overflowed := omit == "hroom" && coin(t)
		return Outcome{fate.Cell, !slices.Contains(cycle.Snapshot, fate.Cell), overflowed, fate.Freed && !overflowed}
	},
})

// Slice is the work of one slice, as the memory shows it.
type Slice struct {
	Budget int
	// Scanned objects turned black. The sweep turned Kept ones white, and freed others.
	Scanned, Kept, Freed int
	// From and To are the phases before and after.
	From, To model.Phase
	// Overflowed is set if the slice gave up marking, and blackened every object.
	Overflowed bool
}

func (s Slice) String() string {
	return fmt.Sprintf("a slice of budget %d from %v to %v scanned %d, kept %d and freed %d", s.Budget, s.From, s.To, s.Scanned, s.Kept, s.Freed)
}

// Bounded says that a slice is short.
var Bounded = obligations.New(obligations.Spec[Slice]{
	ID:     "marksweep/bounded",
	Source: criterion + "5",
	Gloss:  "A slice of budget B scans at most B objects, sweeps at most B, and so frees at most B.",
	Given: []obligations.Clause[Slice]{
		obligations.Premise("hroom", "the grey stack does not overflow", func(s Slice) bool { return !s.Overflowed }),
		obligations.Definition("full_budget", "a slice leaves a phase open only once it has spent its budget there", func(s Slice) bool {
			return s.To == model.Idle || s.To == model.Mark && s.Scanned >= s.Budget || s.To == model.Sweep && s.Kept+s.Freed >= s.Budget
		}).By("marksweep.Shard.Slice"),
	},
	Then: func(s Slice) bool { return s.Scanned <= s.Budget && s.Kept+s.Freed <= s.Budget },
})

// Finishing is a run of slices with no step of the program between them.
type Finishing struct {
	// Listed counts the traced objects at its start.
	Listed int
	// Slices counts those that left the cycle open. Barren ones did nothing, and the others did Work.
	Slices, Barren, Work int
	// Endless is set if one of them was cut short.
	Endless bool
}

func (f Finishing) String() string {
	if f.Endless {
		return "one step goes round the heap without end"
	}
	return fmt.Sprintf("with %d objects, %d slices left the cycle open; they scanned or swept %d, and %d did nothing", f.Listed, f.Slices, f.Work, f.Barren)
}

// Terminates says that a cycle ends.
var Terminates = obligations.New(obligations.Spec[Finishing]{
	ID:     "marksweep/terminates",
	Source: criterion + "5",
	Gloss:  "With n traced objects and no allocation, at most 2n slices leave a cycle open.",
	Given: []obligations.Clause[Finishing]{
		obligations.Owed("hprogress", "each slice that leaves the cycle open scans or sweeps an object",
			func(f Finishing) bool { return f.Barren == 0 }).By("marksweep.Shard.Slice"),
		obligations.Owed("honce", "the scans and the sweeps together number at most 2n",
			func(f Finishing) bool { return f.Work <= 2*f.Listed }).By("marksweep.Shard.walk"),
	},
	Then: func(f Finishing) bool { return f.Slices <= 2*f.Listed && !f.Endless },
	Model: func(t *rapid.T, omit obligations.Omit) Finishing {
		f := Finishing{Listed: upTo(t, 4)}
		for range upTo(t, 12) {
			work := 1 + upTo(t, 2)
			if omit == "hprogress" && coin(t) {
				work, f.Barren = 0, f.Barren+1
			} else if f.Work+work > 2*f.Listed && omit != "honce" {
				break
			}
			f.Slices, f.Work = f.Slices+1, f.Work+work
		}
		return f
	},
})

// OwnedUntouched says that the collector traverses owned values and does not free them.
var OwnedUntouched = obligations.New(obligations.Spec[Fate]{
	ID:     "marksweep/owned_untouched",
	Source: markTask,
	Gloss:  "The collector never frees an owned value that has a live owner.",
	Given: []obligations.Clause[Fate]{
		obligations.Premise("hlive", "its owner is a variable or is reachable", func(f Fate) bool { return f.Reachable }),
	},
	Then: func(f Fate) bool { return !f.Freed },
})

// List is a shard's sweep list, beside the traced objects that should be on it.
type List struct {
	// Linked is cut short once it is longer than Unfreed. Both are sorted.
	Linked, Unfreed []model.Value
}

func (l List) String() string {
	return fmt.Sprintf("the list holds %v, and the unfreed traced objects are %v", l.Linked[:min(len(l.Linked), shown)], l.Unfreed[:min(len(l.Unfreed), shown)])
}

// ListExact says that the sweep can find every object.
var ListExact = obligations.New(obligations.Spec[List]{
	ID:     "marksweep/list_exact",
	Source: criterion + "6",
	Gloss:  "The sweep list holds each traced object that is not freed, once, and nothing else.",
	Given: []obligations.Clause[List]{
		obligations.Guard("there is an object", func(l List) bool { return len(l.Linked)+len(l.Unfreed) > 0 }),
	},
	Then: func(l List) bool { return slices.Equal(l.Linked, l.Unfreed) },
})

// Remains is a cell once the roots are gone, and cycles or a teardown have run their course.
type Remains struct {
	Cell  model.Value
	Frees int
}

func (r Remains) String() string { return fmt.Sprintf("%v is freed %d times", r.Cell, r.Frees) }

// NoLeak says that all memory comes back.
var NoLeak = obligations.New(obligations.Spec[Remains]{
	ID:     "marksweep/no_leak",
	Source: criterion + "6",
	Gloss:  "Once the roots are gone and cycles are repeated, or the shard is torn down, every cell has been freed exactly once.",
	Then:   func(r Remains) bool { return r.Frees == 1 },
})
