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

// Broke gives the clauses that a fault was seen to break, by obligation.
func (r *Report) Broke(f props.FaultResult) map[string][]string {
	clauses := map[string][]string{}
	for _, b := range r.Breaks(f) {
		clauses[b.ID] = append(clauses[b.ID], b.Broken)
	}
	return clauses
}

// Matrix says which faults were seen to break what.
type Matrix struct {
	hunted   bool
	caught   map[string][]string
	breakers map[props.Break][]string
}

// Matrix indexes the hunts.
func (r *Report) Matrix() Matrix {
	m := Matrix{len(r.Faults) > 0, map[string][]string{}, map[props.Break][]string{}}
	for _, hunts := range Group(r.Faults, func(f props.FaultResult) string { return f.Name }) {
		for _, f := range hunts {
			for _, b := range r.Breaks(f) {
				m.caught[b.ID], m.breakers[b] = appendNew(m.caught[b.ID], f.Name), appendNew(m.breakers[b], f.Name)
			}
		}
	}
	return m
}

// appendNew appends a name, unless it is the last already.
func appendNew(names []string, name string) []string {
	if len(names) > 0 && names[len(names)-1] == name {
		return names
	}
	return append(names, name)
}

// Caught names the faults that an obligation was seen to catch.
func (m Matrix) Caught(id string) []string { return m.caught[id] }

// Breakers names the faults that were seen to make one clause of an obligation false.
func (m Matrix) Breakers(id, clause string) []string {
	return m.breakers[props.Break{ID: id, Broken: clause}]
}

// Untested reports whether h is an owed hypothesis that no hunt broke, with no
// reason given why none can. Nothing then shows that its check can fail.
func (m Matrix) Untested(o *Obligation, h obligations.Label) bool {
	return m.hunted && h.Role == obligations.RoleOwed && o.ModelOnly == "" &&
		h.Unbreakable == "" && len(m.Breakers(o.ID, h.Name)) == 0
}

// Missed lists the hunts that caught nothing.
func (r *Report) Missed() []props.FaultResult {
	return slices.DeleteFunc(slices.Clone(r.Faults), func(f props.FaultResult) bool { return f.Caught })
}

// FaultSuites groups the hunts by suite.
func (r *Report) FaultSuites() [][]props.FaultResult {
	return Group(r.Faults, func(f props.FaultResult) string { return f.Suite })
}
