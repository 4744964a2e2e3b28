package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// shown lists the counterexamples that have a fault on, and no other but those it requires.
func (r *Report) shown(f props.FaultResult) []*props.Counterexample {
	var cases []*props.Counterexample
	own := f.Requires
	if f.Counterexample != nil {
		cases, own = append(cases, f.Counterexample), f.Counterexample.Faults
	}
	for _, c := range r.Cases {
		if slices.Contains(c.Faults, f.Name) && !slices.ContainsFunc(c.Faults, func(on string) bool { return on != f.Name && !slices.Contains(own, on) }) {
			cases = append(cases, c)
		}
	}
	return cases
}

// Gravity is how much a program would feel the violation of an obligation.
type Gravity int

// The gravities, from the least.
const (
	Harmless Gravity = iota
	Leak
	Corruption
)

// GravityOf takes harm to be a break of the heap contract.
func GravityOf(id string) Gravity {
	switch {
	case id == heap.GarbageCollected.Info().ID:
		return Leak
	case strings.HasPrefix(id, "heap/"):
		return Corruption
	}
	return Harmless
}

func smaller(a, b *props.Counterexample) int {
	return cmp.Or(a.Ops-b.Ops, a.Preemptions-b.Preemptions)
}

// Cause is the smallest case of a fault among those nearest to its cause: a
// false hypothesis if there is one, and harm only if there is nothing else. It may be nil.
func (r *Report) Cause(f props.FaultResult) *props.Counterexample {
	distance := func(c *props.Counterexample) int {
		switch {
		case GravityOf(c.ID) > Harmless:
			return 2
		case c.Role != obligations.RoleOwed:
			return 1
		}
		return 0
	}
	if cases := r.shown(f); len(cases) > 0 {
		return slices.MinFunc(cases, func(a, b *props.Counterexample) int { return cmp.Or(distance(a)-distance(b), smaller(a, b)) })
	}
	return nil
}

// Harm is the smallest case of the gravest harm that a fault does, or nil.
func (r *Report) Harm(f props.FaultResult) *props.Counterexample {
	if cases := slices.DeleteFunc(r.shown(f), func(c *props.Counterexample) bool { return GravityOf(c.ID) == Harmless }); len(cases) > 0 {
		return slices.MinFunc(cases, func(a, b *props.Counterexample) int {
			return cmp.Or(cmp.Compare(GravityOf(b.ID), GravityOf(a.ID)), smaller(a, b))
		})
	}
	return nil
}

// Breaks lists each clause that a fault was seen to break, in its hunt or in another of its cases.
func (r *Report) Breaks(f props.FaultResult) []props.Break {
	all := slices.Clone(f.Breaks)
	for _, c := range r.shown(f) {
		if b := (props.Break{ID: c.ID, Broken: c.Broken}); !slices.Contains(all, b) {
			all = append(all, b)
		}
	}
	return all
}

// Broke lists the clauses of one obligation that a fault was seen to break.
func (r *Report) Broke(f props.FaultResult, id string) []string {
	var clauses []string
	for _, b := range r.Breaks(f) {
		if b.ID == id {
			clauses = append(clauses, b.Broken)
		}
	}
	return clauses
}

// Caught names the faults that an obligation was seen to catch.
func (r *Report) Caught(id string) []string {
	return r.faultNames(func(f props.FaultResult) bool { return len(r.Broke(f, id)) > 0 })
}

// Breakers names the faults that were seen to make one clause of an obligation false.
func (r *Report) Breakers(id, clause string) []string {
	return r.faultNames(func(f props.FaultResult) bool { return slices.Contains(r.Broke(f, id), clause) })
}

func (r *Report) faultNames(keep func(props.FaultResult) bool) []string {
	var names []string
	for _, f := range r.Faults {
		if keep(f) && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Missed lists the hunts that caught nothing.
func (r *Report) Missed() []props.FaultResult {
	return slices.DeleteFunc(slices.Clone(r.Faults), func(f props.FaultResult) bool { return f.Caught })
}

// FaultSuites groups the hunts by suite.
func (r *Report) FaultSuites() [][]props.FaultResult {
	return Group(r.Faults, func(f props.FaultResult) string { return f.Suite })
}

// Untested reports whether h is an owed hypothesis that no hunt broke, with no
// reason given why none can. Nothing then shows that its check can fail.
func (r *Report) Untested(o *Obligation, h obligations.Label) bool {
	return len(r.Faults) > 0 && h.Role == obligations.RoleOwed && o.ModelOnly == "" &&
		h.Unbreakable == "" && len(r.Breakers(o.ID, h.Name)) == 0
}
