package obligations

import (
	"fmt"
	"slices"
)

// Violation is one clause of one obligation, found false.
type Violation struct {
	ID string `json:"id"`
	// Broken names a hypothesis, a definition or [Conclusion].
	Broken  string `json:"broken"`
	Meaning string `json:"meaning,omitempty"`
	// Values is the instance on which the clause is false.
	Values string `json:"values,omitempty"`
}

// Judge counts run instances and collects violations. One goroutine uses it.
type Judge struct {
	// OnViolation, if set, is called at the moment a violation is recorded.
	OnViolation func(Violation)
	// Terse leaves Violation.Values empty, for searches that only ask what broke.
	Terse bool

	slots      []int
	judged     []bool
	instances  []int64
	violations []Violation
}

// NewJudge returns a judge of the given statements. It ignores all others.
func NewJudge(statements ...Statement) *Judge {
	size := 0
	for _, s := range statements {
		size = max(size, s.slot()+1)
	}
	j := &Judge{judged: make([]bool, size), instances: make([]int64, size)}
	for _, s := range statements {
		j.judged[s.slot()], j.slots = true, append(j.slots, s.slot())
	}
	return j
}

// Judges reports whether s is judged, so that a subject can skip building its instances.
func (j *Judge) Judges(s Statement) bool { return j.judges(s.slot()) }

func (j *Judge) judges(slot int) bool { return slot < len(j.judged) && j.judged[slot] }

// Instances counts the run instances that met the premises of s; for an
// existential statement, its witnesses.
func (j *Judge) Instances(s Statement) int64 {
	if !j.Judges(s) {
		return 0
	}
	return j.instances[s.slot()]
}

// Counts yields the [Judge.Instances] of each statement, with its index among those of [NewJudge].
func (j *Judge) Counts(yield func(int, int64) bool) {
	for i, slot := range j.slots {
		if !yield(i, j.instances[slot]) {
			return
		}
	}
}

// Violations lists each broken clause once, in the order found since the last Forget.
func (j *Judge) Violations() []Violation { return j.violations }

// Forget drops the violations and keeps the counts. Call it between executions.
func (j *Judge) Forget() { j.violations = j.violations[:0] }

// Check judges one run instance. An instance that fails a premise is skipped.
// Otherwise each false owed hypothesis or definition is a violation, even where
// the conclusion holds; the conclusion is blamed only when they are all true.
func (o *Obligation[I]) Check(j *Judge, instance I) {
	if !j.judges(o.index) {
		return
	}
	if o.info.Unfilled {
		o.blame(j, Conclusion, unfilled, instance)
		return
	}
	for i := range o.picks {
		if !o.picks[i].Holds(instance) {
			return
		}
	}
	kept := true
	for i := range o.promises {
		if c := &o.promises[i]; !c.Holds(instance) {
			kept = false
			o.blame(j, c.Name, c.Meaning, instance)
		}
	}
	if kept && !o.then(instance) {
		if o.info.Existential {
			return
		}
		o.blame(j, Conclusion, o.info.Gloss, instance)
	}
	j.instances[o.index]++
}

const unfilled = "the obligation has not been filled in"

func (o *Obligation[I]) blame(j *Judge, broken, meaning string, instance I) {
	if slices.ContainsFunc(j.violations, func(v Violation) bool { return v.ID == o.info.ID && v.Broken == broken }) {
		return
	}
	v := Violation{ID: o.info.ID, Broken: broken, Meaning: meaning}
	if !j.Terse {
		v.Values = fmt.Sprintf("%+v", instance)
	}
	j.violations = append(j.violations, v)
	if j.OnViolation != nil {
		j.OnViolation(v)
	}
}
