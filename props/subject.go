package props

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/source"
)

// Origin says where a fault comes from.
type Origin string

const (
	// Planted faults show that a check can fail.
	Planted Origin = "planted"
	// Upstream faults are behaviour of the published algorithm that the reference repairs.
	Upstream Origin = "upstream"
)

// Fault is a named departure from the reference, at one place in the code.
type Fault struct {
	// Name is "suite/what-it-does".
	Name   string `json:"name"`
	Origin Origin `json:"origin"`
	// Does says in a sentence what the fault does.
	Does string `json:"does"`
	// Repair says what the reference does instead of an upstream fault.
	Repair string `json:"repair,omitempty"`
	// Requires names the faults that are turned on with this one.
	Requires []string `json:"requires,omitempty"`
}

// About is the part of a subject that does not depend on its scenario type.
type About struct {
	// Name is what a case calls the subject.
	Name string
	// Suite is the suite that the subject and its faults belong to.
	Suite string
	// Summary says in a sentence what is checked.
	Summary string
	// Obligations are those that its executions are held to.
	Obligations []obligations.Statement
	// Refuted are stronger statements that the reference does not promise.
	// Only a case that expects one to fail, its witness, judges it.
	Refuted []obligations.Statement
	Faults  []Fault
	// Situations name the rare states that a campaign should reach; see [Env.Reached].
	Situations []string
	// Runs is the default budget of a check, in executions.
	Runs int
	// Sweep is the default size of the exhaustive sweep, in operations; see [Spec.Small].
	Sweep int
	// Unrepeatable marks a subject that may behave differently on the same
	// scenario, as another program's collector does. It is not held to [Nondeterminism].
	Unrepeatable bool
	// Plumbing lists files, such as "yrc/memory.go", that a story passes over when it places a step.
	Plumbing []string
	// Notes is Markdown for the report: how obligations bind, findings, what is not checked.
	Notes string
}

// Spec is an implementation with its scenarios, of type S. If one of its functions
// panics or hangs outside an execution, the campaign ends with an error that names it.
type Spec[S any] struct {
	About
	// Generate draws a scenario. It knows nothing of which faults are on.
	Generate func(*rapid.T) S
	// Format prints a scenario, one operation a line. Shrinking deletes lines
	// and lowers numbers in this text, and keeps what parses and still fails.
	Format func(S) string
	// Parse reads what Format prints or a person writes. If both are nil, the
	// exported fields of S are printed, with one line for each element of a slice.
	Parse func([]source.Line) (S, error)
	// Ops counts a scenario's operations, set-up included. If nil, lines are counted.
	Ops func(S) int
	// Simplify optionally proposes smaller scenarios that line edits cannot reach.
	Simplify func(S) iter.Seq[S]
	// Small optionally yields every scenario of exactly the given number of
	// operations, up to symmetry, for the exhaustive sweep.
	Small func(ops int) iter.Seq[S]
	// Start is called once for each worker, and returns the function that runs
	// one execution. That function resets what it closes over, even after an
	// execution that panicked, and leaves the scenario unchanged.
	Start func(*Env) func(S)
}

// Subject is a [Spec] of any scenario type.
type Subject struct {
	About
	generator *rapid.Generator[draw]
	parse     func([]source.Line) (scenario, error)
	small     func(ops int) iter.Seq[scenario]
	start     func(*Env) func(scenario)
}

const (
	defaultRuns  = 10_000
	defaultSweep = 3
)

// Define makes a subject from its specification, which needs a Name, Generate
// and Start. It panics if the specification is incomplete.
func Define[S any](spec Spec[S]) *Subject {
	if spec.Name == "" || spec.Generate == nil || spec.Start == nil {
		panic("props: a Spec needs Name, Generate and Start")
	}
	if (spec.Format == nil) != (spec.Parse == nil) {
		panic("props: give both Format and Parse, or neither")
	}
	if spec.Format == nil {
		spec.Format, spec.Parse = fieldLines[S]()
	}
	s := &Subject{About: spec.About}
	s.Suite = cmp.Or(s.Suite, s.Name)
	s.Runs = cmp.Or(s.Runs, defaultRuns)
	s.Sweep = cmp.Or(s.Sweep, defaultSweep)
	s.generator = rapid.Custom(func(t *rapid.T) (d draw) {
		defer d.catch(t)
		return draw{scenario: &typed[S]{&spec, spec.Generate(t)}, seed: dice.Dice{T: t}.Seed()}
	})
	s.parse = spec.parse
	if spec.Small != nil {
		s.small = func(ops int) iter.Seq[scenario] { return erase(&spec, spec.Small(ops)) }
	}
	s.start = func(e *Env) func(scenario) {
		run := spec.Start(e)
		return func(sc scenario) { run(sc.(*typed[S]).value) }
	}
	return s
}

// Only returns the subject, held only to the obligations that keep accepts.
func (s *Subject) Only(keep func(*obligations.Info) bool) *Subject {
	narrow := *s
	narrow.Obligations = slices.DeleteFunc(slices.Clone(s.Obligations), func(o obligations.Statement) bool { return !keep(o.Info()) })
	return &narrow
}

// Sweeps reports whether the subject lists its small scenarios, for the exhaustive sweep.
func (s *Subject) Sweeps() bool { return s.small != nil }

// fault finds a fault by its name.
func (s *Subject) fault(name string) (Fault, error) {
	i := slices.IndexFunc(s.Faults, func(f Fault) bool { return f.Name == name })
	if i < 0 {
		return Fault{}, fmt.Errorf("subject %s has no fault %q", s.Name, name)
	}
	return s.Faults[i], nil
}

// faultsOn returns, sorted, those of the named faults that s has and all that they require.
func (s *Subject) faultsOn(names ...string) []string {
	var on []string
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if f, err := s.fault(queue[0]); err == nil && !slices.Contains(on, f.Name) {
			on = append(on, f.Name)
			queue = append(queue, f.Requires...)
		}
	}
	slices.Sort(on)
	return on
}

// infos describes all that can break in s: its obligations, the statements that it refutes and the mishaps.
func (s *Subject) infos() []*obligations.Info {
	var infos []*obligations.Info
	for _, o := range slices.Concat(s.Obligations, s.Refuted) {
		infos = append(infos, o.Info())
	}
	return append(infos, Mishaps...)
}

// info is the one of infos with this id.
func (s *Subject) info(id string) *obligations.Info {
	infos := s.infos()
	return infos[slices.IndexFunc(infos, func(i *obligations.Info) bool { return i.ID == id })]
}
