// Package report arranges results for a reader. Its sub-packages print the
// arrangement: for a terminal, as Markdown, as JUnit XML and as an HTML page.
package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Report is everything that can be told. Each part may be missing.
type Report struct {
	// Check is the result of a check, a replay or an exploration.
	Check *props.Result
	// Faults has the result of each hunt.
	Faults []props.FaultResult
	// Cases are more counterexamples of those faults: saved ones, and ones of harm.
	Cases []*props.Counterexample
	// Witnesses refute statements that the reference does not promise.
	Witnesses []props.Outcome
	// Sweep is the result of an exhaustive sweep made beside Check.
	Sweep *props.Result
	// Command, if set, makes the same report again.
	Command string
}

// Obligation is one statement with its outcome on each subject.
type Obligation struct {
	*obligations.Info
	// Verdict is the worst of the outcomes.
	Verdict  obligations.Verdict
	Outcomes []*props.Outcome
	// Model is nil if the statement was not tested on generated instances.
	Model                        *obligations.ModelResult
	ModelInstances, RunInstances int64
}

func (o *Obligation) add(outcome *props.Outcome) {
	if len(o.Outcomes) == 0 || slices.Index(Verdicts, outcome.Verdict) < slices.Index(Verdicts, o.Verdict) {
		o.Verdict = outcome.Verdict
	}
	o.Outcomes = append(o.Outcomes, outcome)
	o.RunInstances += outcome.RunInstances
	// Subjects that share a statement share its model instances too.
	o.ModelInstances = max(o.ModelInstances, outcome.ModelInstances)
	if o.Model == nil && outcome.Model != nil && outcome.Model.Generated {
		o.Model = outcome.Model
	}
}

// Need says what happened on model instances once the hypothesis was left out. It is nil if that was not tried.
func (o *Obligation) Need(hypothesis string) *obligations.Need {
	if o.Model != nil {
		for i, need := range o.Model.Needed {
			if need.Hypothesis == hypothesis {
				return &o.Model.Needed[i]
			}
		}
	}
	return nil
}

// Needed says in a word whether the model showed that a hypothesis is needed.
func (o *Obligation) Needed(hypothesis string) string {
	switch need := o.Need(hypothesis); {
	case need == nil:
		return "not tried"
	case need.Counterexample == "":
		return "not shown"
	}
	return "yes"
}

// Suite is the obligations whose ids share a prefix.
type Suite struct {
	Name                         string
	Obligations                  []*Obligation
	ModelInstances, RunInstances int64
}

// Verdict is the worst in the suite.
func (s *Suite) Verdict() obligations.Verdict { return worst(s.Obligations) }

// Tally counts the suite's verdicts in words.
func (s *Suite) Tally() string { return tally(s.Obligations) }

// Suites groups the outcomes of the check, in the order in which they first appear.
func (r *Report) Suites() []*Suite {
	var suites []*Suite
	for _, same := range Group(r.Obligations(), (*Obligation).Suite) {
		suite := &Suite{Name: same[0].Suite(), Obligations: same}
		for _, o := range same {
			suite.ModelInstances += o.ModelInstances
			suite.RunInstances += o.RunInstances
		}
		suites = append(suites, suite)
	}
	return suites
}

// Obligations lists each statement of the check once.
func (r *Report) Obligations() []*Obligation {
	var all []*Obligation
	for _, same := range Group(r.Outcomes(), func(o *props.Outcome) string { return o.ID }) {
		o := &Obligation{Info: same[0].Obligation}
		if o.Info == nil {
			o.Info = &obligations.Info{ID: same[0].ID}
		}
		for _, outcome := range same {
			o.add(outcome)
		}
		all = append(all, o)
	}
	return all
}

// Evidence says what the check ran on each subject.
func (r *Report) Evidence() []props.Evidence {
	if r.Check == nil {
		return nil
	}
	return r.Check.Subjects
}

// Outcomes lists the outcomes of the check.
func (r *Report) Outcomes() []*props.Outcome {
	if r.Check == nil {
		return nil
	}
	outcomes := make([]*props.Outcome, len(r.Check.Outcomes))
	for i := range outcomes {
		outcomes[i] = &r.Check.Outcomes[i]
	}
	return outcomes
}

// Attention lists the outcomes that keep the check from passing, worst first.
func (r *Report) Attention() []*props.Outcome {
	outcomes := slices.DeleteFunc(r.Outcomes(), func(o *props.Outcome) bool { return !NeedsAttention(o.Verdict) })
	slices.SortStableFunc(outcomes, func(a, b *props.Outcome) int {
		return slices.Index(Verdicts, a.Verdict) - slices.Index(Verdicts, b.Verdict)
	})
	return outcomes
}

// Counterexamples lists those of the check. One that an earlier one tells too,
// under Also, is left out.
func (r *Report) Counterexamples() []*props.Counterexample {
	var all []*props.Counterexample
	told := Told{}
	for _, o := range r.Outcomes() {
		if c := o.Counterexample; c != nil && told.By(c) == nil {
			told.Add(c)
			all = append(all, c)
		}
	}
	return all
}

// Told finds the first counterexample that shows a violation in an execution.
type Told map[string]map[obligations.Violation]*props.Counterexample

// Add notes all that c shows.
func (t Told) Add(c *props.Counterexample) {
	run := runOf(c)
	if t[run] == nil {
		t[run] = map[obligations.Violation]*props.Counterexample{}
	}
	for _, v := range append([]obligations.Violation{c.Violation}, c.Also...) {
		t[run][v] = cmp.Or(t[run][v], c)
	}
}

// By returns the counterexample that shows everything that c does, or nil.
func (t Told) By(c *props.Counterexample) *props.Counterexample { return t[runOf(c)][c.Violation] }

// SameRun reports whether two cases differ at most in what they expect.
func SameRun(a, b *props.Counterexample) bool { return runOf(a) == runOf(b) }

func runOf(c *props.Counterexample) string {
	header, expectation, _ := strings.Cut(c.Case, "\nexpect ")
	_, rest, _ := strings.Cut(expectation, "\n")
	return header + "\n" + rest
}

// Unreached lists the rare situations of a subject that its campaign never reached.
// A replay or an exploration is not expected to reach any.
func Unreached(e props.Evidence) []string {
	var names []string
	for _, s := range e.Situations {
		if s.Reached == 0 && e.Method == props.Sampled {
			names = append(names, s.Name)
		}
	}
	return names
}

// Group splits items by key, in the order in which the keys first appear.
func Group[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[key(item)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
