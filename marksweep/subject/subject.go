// Package subject holds the mark-sweep collector and its inference to their
// obligations: it runs each program on a shard and on a shadow heap at once.
package subject

import (
	_ "embed" // for the notes
	"io"
	"slices"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	"github.com/oblige/oblige/marksweep/program"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
)

//go:embed notes.md
var notes string

// Subject is writeonce's inference and collector.
var Subject = props.Define(spec)

var spec = props.Spec[*program.Program]{
	About: props.About{
		Name:        "marksweep",
		Suite:       "marksweep",
		Summary:     "writeonce's inferred GC-ness and its incremental mark-sweep collector, on generated classes and programs.",
		Obligations: slices.Concat(lemmas.All, heap.Obligations),
		Faults:      described(),
		Situations:  situations[:],
		Runs:        30_000,
		Sweep:       5,
		Notes:       notes,
	},
	Generate: program.Generate,
	Format:   (*program.Program).String,
	Parse:    program.Parse,
	Ops:      (*program.Program).Ops,
	Simplify: (*program.Program).Simplify,
	Small:    program.Small,
	Start:    start,
}

// ReadProgram reads a case for its program, and the line on which each class is declared.
func ReadProgram(file string, r io.Reader) (p *program.Program, declared []source.Line, err error) {
	reader := spec
	reader.Parse = func(lines []source.Line) (*program.Program, error) {
		p, declared, err = program.ParseWithLines(lines)
		return p, err
	}
	_, err = props.ReadCase(file, r, props.Define(reader))
	return p, declared, err
}

func start(env *props.Env) func(*program.Program) {
	machines := newPair(env, env.Judge, faultsOf(env))
	env.Picture(machines.judged.picture)
	return machines.run
}

// pair is the machine that is judged, and a twin with no barrier that is held to nothing.
type pair struct{ judged, twin *machine }

// maxTwinCells spares a large run a second copy of its heap. A witness needs two objects.
const maxTwinCells = 100_000

func newPair(env *props.Env, judge *obligations.Judge, faults marksweep.Faults) pair {
	return pair{newMachine(env, judge, faults), newMachine(nil, obligations.NewJudge(), faults|marksweep.NoBarrier)}
}

func (machines pair) run(p *program.Program) {
	m, twin := machines.judged, machines.twin
	m.reset(p)
	inferred := m.infer()
	m.run(inferred)
	if m.hidden != 0 && len(m.cells) <= maxTwinCells && m.judge.Judges(lemmas.BarrierNeeded) {
		twin.reset(p)
		twin.run(inferred)
		m.tellTwin(twin.dangling)
		lemmas.BarrierNeeded.Check(m.judge, lemmas.Hiding{Deleted: m.hidden, With: m.dangling, Without: twin.dangling})
	}
}

// situation is a rare state that a campaign should reach.
type situation int

const (
	promotedByDemand situation = iota
	longCycle
	ownedInsideTraced
	bornMarking
	bornAtCursor
	bornBehindCursor
	fieldHides
	elementHides
	mapValueHides
	removalHides
	popHides
	ownerHides
	garbageFloats
	greyOverflows
	goalMet
	tornDownMidCycle
	situationCount
)

var situations = [situationCount]string{
	promotedByDemand:  "a class on no cycle is promoted by an escape",
	longCycle:         "a cycle of classes is too long to print whole",
	ownedInsideTraced: "an owned object dies with a swept owner",
	bornMarking:       "an object is born during marking",
	bornAtCursor:      "an object is born before the sweep has kept any",
	bornBehindCursor:  "an object is born after the sweep has kept one",
	fieldHides:        "a field that holds a white object is overwritten during marking",
	elementHides:      "an element that holds a white object is overwritten during marking",
	mapValueHides:     "a map's value that holds a white object is replaced during marking",
	removalHides:      "an entry that holds a white object is removed during marking",
	popHides:          "a white object is popped or shifted during marking",
	ownerHides:        "an owned value that holds a white object leaves the heap during marking",
	garbageFloats:     "an object dies during a cycle and survives it",
	greyOverflows:     "the grey stack overflows",
	goalMet:           "a safepoint begins a cycle",
	tornDownMidCycle:  "a shard is torn down during a cycle",
}
