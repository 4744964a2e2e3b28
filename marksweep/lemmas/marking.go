package lemmas

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
)

// Aliasing is a traced object's header before and after a reference to it is
// copied or deleted. The colour is left out.
type Aliasing struct {
	Object        model.Value
	Before, After [2]uint64
}

func (a Aliasing) String() string {
	return fmt.Sprintf("the header of %v goes from %#x to %#x", a.Object, a.Before, a.After)
}

// NoRC says that nothing is counted.
var NoRC = obligations.New(obligations.Spec[Aliasing]{
	ID:     "marksweep/no_rc",
	Source: criterion + "3",
	Gloss:  "To copy or delete a reference to a traced object changes nothing in its header but the colour.",
	Then:   func(a Aliasing) bool { return a.Before == a.After },
})

// Hiding is one scenario run twice, with the barrier and without it.
type Hiding struct {
	// Deleted is a white object that lost a reference during marking, or nil.
	Deleted model.Value
	// With and Without are a reachable object that each run freed, or nil.
	With, Without model.Value
}

func (h Hiding) String() string {
	return fmt.Sprintf("white %v lost a reference; the run with the barrier lost %v, and the one without it %v", h.Deleted, h.With, h.Without)
}

// BarrierNeeded says that the barrier does real work.
var BarrierNeeded = obligations.New(obligations.Spec[Hiding]{
	ID:          "marksweep/barrier_needed",
	Source:      criterion + "4",
	Gloss:       "Some program hides an object between slices, so that it is kept with the barrier and freed without.",
	Existential: true,
	Given: []obligations.Clause[Hiding]{
		obligations.Premise("hhidden", "a reference to a white object is deleted during marking", func(h Hiding) bool { return h.Deleted != 0 }),
		obligations.Owed("hkept", "with the barrier, no reachable object is freed", func(h Hiding) bool { return h.With == 0 }).By("marksweep.Shard.barrier"),
	},
	Then: func(h Hiding) bool { return h.With == 0 && h.Without != 0 },
	Model: func(t *rapid.T, _ obligations.Omit) Hiding {
		roots, cells := drawHeap(t)
		steps := drawSteps(t)
		with, without := model.RunCycle(roots, cells, steps, model.NoLapse), model.RunCycle(roots, cells, steps, model.SkipBarrier)
		return Hiding{without.WhiteDeleted, with.Dangling(), without.Dangling()}
	},
})

// History is the record of one cycle, so far.
type History model.Record

func (h History) String() string {
	var parts []string
	note := func(object model.Value, what string) {
		if object != 0 {
			parts = append(parts, object.String()+" "+what)
		}
	}
	note(h.WhiteRoot, "is held by a root and white after the snapshot")
	note(h.WhiteDeleted, "lost a reference and is still white")
	note(h.WhiteBorn, "was born during marking and is not black")
	note(h.WhiteScanned, "is white after the scan of an object that holds it")
	note(h.Lost, "is freed")
	return strings.Join(parts, "; ")
}

var lapses = map[obligations.Omit]model.Lapse{
	"hroots": model.SkipRoots, "hbarrier": model.SkipBarrier, "hborn": model.SkipBirth, "hscan": model.SkipScan,
}

// Snapshot is the theorem of snapshot-at-beginning marking.
var Snapshot = obligations.New(obligations.Spec[History]{
	ID:     "marksweep/snapshot",
	Source: markTask,
	Gloss:  "An object that is reachable when a cycle begins, or is born during it, survives that cycle.",
	Given: []obligations.Clause[History]{
		obligations.Owed("hroots", "the snapshot shades each traced object that a root holds, directly or inside an owned value",
			func(h History) bool { return h.WhiteRoot == 0 }).By("marksweep.Shard.Begin"),
		obligations.Owed("hbarrier", "during marking, each reference that leaves a field, a container or a dropped owner is shaded",
			func(h History) bool { return h.WhiteDeleted == 0 }).By("marksweep.Shard.barrier"),
		obligations.Owed("hborn", "an object born during marking is black",
			func(h History) bool { return h.WhiteBorn == 0 }).By("marksweep.Shard.track"),
		obligations.Owed("hscan", "the scan of an object shades each traced object that it holds, directly or inside an owned value",
			func(h History) bool { return h.WhiteScanned == 0 }).By("marksweep.Shard.mark"),
	},
	Then:  func(h History) bool { return h.Lost == 0 },
	Model: func(t *rapid.T, omit obligations.Omit) History { return History(drawCycle(t, lapses[omit]).Record) },
})

// Marked is a heap at the end of marking.
type Marked struct {
	Heap *model.Heap
	// Traced lists the traced objects that are not freed.
	Traced []model.Value
	Colour func(model.Value) model.Colour
}

func (m Marked) firstGrey() model.Value {
	if i := slices.IndexFunc(m.Traced, func(o model.Value) bool { return m.Colour(o) == model.Grey }); i >= 0 {
		return m.Traced[i]
	}
	return 0
}

// whiteUnderBlack returns a black object and a white one that it holds, or nil twice.
func (m Marked) whiteUnderBlack() (black, white model.Value) {
	for _, o := range m.Traced {
		if m.Colour(o) == model.Black {
			if white = m.Heap.WhiteAmong(m.Heap.Slots[o], m.Colour); white != 0 {
				return o, white
			}
		}
	}
	return 0, 0
}

func (m Marked) reachableWhite() (white model.Value) {
	m.Heap.Walk(m.Heap.Roots, func(c model.Value) bool {
		if m.Colour(c) == model.White {
			white = c
		}
		return white == 0
	})
	return white
}

func (m Marked) String() string {
	var parts []string
	if grey := m.firstGrey(); grey != 0 {
		parts = append(parts, fmt.Sprintf("%v is grey", grey))
	}
	if black, white := m.whiteUnderBlack(); white != 0 {
		parts = append(parts, fmt.Sprintf("black %v holds white %v", black, white))
	}
	if white := m.reachableWhite(); white != 0 {
		parts = append(parts, fmt.Sprintf("%v is reachable and white", white))
	}
	return strings.Join(parts, "; ")
}

// MarkDone is the tri-colour theorem.
var MarkDone = obligations.New(obligations.Spec[Marked]{
	ID:     "marksweep/mark_done",
	Source: markTask,
	Gloss:  "When marking ends, no reachable object is white.",
	Given: []obligations.Clause[Marked]{
		obligations.Owed("hheld", "no root holds a white object",
			func(m Marked) bool { return m.Heap.WhiteAmong(m.Heap.Roots, m.Colour) == 0 }).By("marksweep.Shard.barrier"),
		obligations.Owed("hgrey", "no object is grey",
			func(m Marked) bool { return m.firstGrey() == 0 }).By("marksweep.Shard.mark"),
		obligations.Owed("hblack", "no black object holds a white one",
			func(m Marked) bool { _, white := m.whiteUnderBlack(); return white == 0 }).By("marksweep.Shard.mark"),
	},
	Then: func(m Marked) bool { return m.reachableWhite() == 0 },
	Model: func(t *rapid.T, omit obligations.Omit) Marked {
		lapse := map[obligations.Omit]model.Lapse{"hheld": model.SkipRoots, "hblack": model.SkipScan, "hgrey": model.SkipScan}[omit]
		cycle := drawCycle(t, lapse)
		m := Marked{Heap: &cycle.Heap, Colour: func(o model.Value) model.Colour { return cycle.Colours[o] }}
		for o := 1; o < len(cycle.Colours); o++ {
			m.Traced = append(m.Traced, model.Value(o))
			if omit == "hgrey" && cycle.Colours[o] == model.Black {
				cycle.Colours[o] = model.Grey
			}
		}
		return m
	},
})

// Resting is a traced object at some point of a run.
type Resting struct {
	Object model.Value
	Phase  model.Phase
	Colour model.Colour
}

func (r Resting) String() string {
	return fmt.Sprintf("%v is %v in phase %v", r.Object, r.Colour, r.Phase)
}

// IdleWhite says that each cycle starts from a clean slate.
var IdleWhite = obligations.New(obligations.Spec[Resting]{
	ID:     "marksweep/idle_white",
	Source: markTask,
	Gloss:  "Between cycles, every traced object is white.",
	Given: []obligations.Clause[Resting]{
		obligations.Premise("hidle", "no cycle is open", func(r Resting) bool { return r.Phase == model.Idle }),
	},
	Then: func(r Resting) bool { return r.Colour == model.White },
})
