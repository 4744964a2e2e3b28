// Package props runs campaigns: it generates scenarios, executes them, shrinks
// what fails, and saves and replays cases. It knows no collector.
package props

import (
	"iter"
	"slices"

	"pgregory.net/rapid"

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
	// Notes is Markdown for the report: how obligations bind, findings, what is not checked.
	Notes string
}

// Spec is an implementation with its scenarios, of type S.
type Spec[S any] struct {
	About
	// Generate draws a scenario. It knows nothing of which faults are on.
	Generate func(*rapid.T) S
	// Format prints a scenario, one operation a line. Shrinking deletes lines
	// and lowers numbers in this text, and keeps what parses and still fails.
	Format func(S) string
	// Parse reads what Format prints or a person writes.
	Parse func([]source.Line) (S, error)
	// Ops counts a scenario's operations, set-up included. If nil, lines are counted.
	Ops func(S) int
	// Simplify optionally proposes smaller scenarios that line edits cannot reach.
	Simplify func(S) iter.Seq[S]
	// Small optionally yields every scenario of exactly the given number of
	// operations, up to symmetry, for the exhaustive sweep.
	Small func(ops int) iter.Seq[S]
	// Start is called once for each worker, and returns the function that runs
	// one execution. Buffers that it closes over are reused between executions.
	Start func(*Env) func(S)
}

// Subject is a [Spec] of any scenario type.
type Subject struct {
	About
}

// Define makes a subject from its specification.
func Define[S any](spec Spec[S]) *Subject {
	return &Subject{About: spec.About}
}

// Only returns the subject, held only to the obligations that keep accepts.
func (s *Subject) Only(keep func(*obligations.Info) bool) *Subject {
	narrow := *s
	narrow.Obligations = slices.DeleteFunc(slices.Clone(s.Obligations), func(o obligations.Statement) bool { return !keep(o.Info()) })
	return &narrow
}
