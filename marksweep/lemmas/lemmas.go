// Package lemmas holds the obligations of the suite marksweep.
//
// writeonce has no proof. These are the promises of its design, each written as
// a small theorem: what the implementation owes, and what follows from it.
package lemmas

import (
	"pgregory.net/rapid"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
)

// All lists the obligations: inference, the collector, and then our own.
var All = []obligations.Statement{
	NoAnnotation, TotalDump, ReasonValid, SCCExact, IDsInert, DemandFixpoint, SkipSound,
	NoRC, Snapshot, Safety, BarrierNeeded, MarkDone, IdleWhite, Collects, Bounded, Terminates,
	OwnedUntouched, ListExact, NoLeak,
	OwnedSound, HeapGoal, FiguresAgree,
}

// The parts of writeonce's plan that the obligations come from.
const (
	plan      = "inferred-gc-mark-sweep.md"
	graphTask = plan + ", task 1.1"
	markTask  = plan + ", task 3.2"
	criterion = plan + ", success criterion "
)

func upTo(t *rapid.T, n int) int { return rapid.IntRange(0, n).Draw(t, "") }

func coin(t *rapid.T) bool { return rapid.Bool().Draw(t, "") }

// drawClasses draws a few classes with fields of any form.
func drawClasses(t *rapid.T) *model.Declarations {
	d := &model.Declarations{Classes: make([]model.Class, 1+upTo(t, 3))}
	for c := range d.Classes {
		d.Classes[c].Name = string(rune('A' + c))
		for range upTo(t, 2) {
			d.Classes[c].Fields = append(d.Classes[c].Fields, drawField(t, d, model.Plain))
		}
	}
	return d
}

// drawField draws a field of the given form or a later one.
func drawField(t *rapid.T, d *model.Declarations, from model.Form) model.Field {
	f := model.Field{Type: model.Type{Form: from + model.Form(upTo(t, int(model.Actor-from))), Elem: drawClass(t, d)}}
	if f.Type.Form == model.Map {
		f.Type.Key = drawClass(t, d)
	}
	return f
}

func drawClass(t *rapid.T, d *model.Declarations) model.Atom {
	return model.Atom(upTo(t, len(d.Classes)-1))
}

// drawHeap draws the roots and the fields of a few cells.
func drawHeap(t *rapid.T) (roots []model.Value, cells [][]model.Value) {
	cells = make([][]model.Value, 1+upTo(t, 4))
	draw := func() model.Value { return model.Value((1 + upTo(t, len(cells))) % (len(cells) + 1)) }
	for c := range cells {
		cells[c] = []model.Value{model.Value((c + 2) % (len(cells) + 1)), draw()}[:1+upTo(t, 1)]
	}
	return []model.Value{draw()}, cells
}

func drawSteps(t *rapid.T) []model.Step {
	steps := make([]model.Step, 1+upTo(t, 4))
	for i := range steps {
		steps[i] = model.Step{Action: model.Action(upTo(t, int(model.Allocate))), Holder: upTo(t, 4), Slot: upTo(t, 1), Target: upTo(t, 4)}
	}
	return steps
}

// drawCycle runs an abstract cycle on a drawn heap.
func drawCycle(t *rapid.T, lapse model.Lapse) *model.Cycle {
	roots, cells := drawHeap(t)
	return model.RunCycle(roots, cells, drawSteps(t), lapse)
}
