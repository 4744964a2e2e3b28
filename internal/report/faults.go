package report

import (
	"slices"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Broke lists the clauses of an obligation that a hunt saw broken.
func Broke(f props.FaultResult, id string) []string {
	var clauses []string
	for _, b := range breaks(f) {
		if b.ID == id && !slices.Contains(clauses, b.Broken) {
			clauses = append(clauses, b.Broken)
		}
	}
	return clauses
}

// Catchers lists the obligations that a hunt saw broken, with the one that caught it first.
func Catchers(f props.FaultResult) []string {
	var ids []string
	for _, b := range breaks(f) {
		if !slices.Contains(ids, b.ID) {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

func breaks(f props.FaultResult) []props.Break {
	if !f.Caught {
		return nil
	}
	return append([]props.Break{{ID: f.By, Broken: f.Broken}}, f.Breaks...)
}

// Caught names the faults that an obligation was seen to catch.
func (r *Report) Caught(id string) []string {
	return r.faultNames(func(f props.FaultResult) bool { return len(Broke(f, id)) > 0 })
}

// Breakers names the faults that were seen to make one clause of an obligation false.
func (r *Report) Breakers(id, clause string) []string {
	return r.faultNames(func(f props.FaultResult) bool { return slices.Contains(Broke(f, id), clause) })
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
