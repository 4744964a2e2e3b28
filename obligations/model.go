package obligations

import (
	"fmt"
	"iter"
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
)

// ModelResult is the outcome of testing a transcription on generated instances.
type ModelResult struct {
	// Generated is false for an obligation without a model generator.
	Generated bool `json:"generated"`
	// Instances met every hypothesis; for an existential statement, they are witnesses.
	Instances int `json:"instances"`
	// Violation is set if the hypotheses did not imply the conclusion.
	Violation *Violation `json:"violation,omitempty"`
	// Needed has one entry for each named hypothesis.
	Needed []Need `json:"needed,omitempty"`
}

// Need says whether the conclusion can fail once a hypothesis is left out.
type Need struct {
	Hypothesis string `json:"hypothesis"`
	// Counterexample is empty if none appeared.
	Counterexample string `json:"counterexample,omitempty"`
}

// CheckModel tests that the hypotheses imply the conclusion on n instances, and
// looks for a counterexample among n more with each hypothesis left out.
func (o *Obligation[I]) CheckModel(seed uint64, n int) ModelResult {
	if o.info.Unfilled {
		return ModelResult{Violation: &Violation{ID: o.info.ID, Broken: Conclusion, Meaning: unfilled}}
	}
	if o.model == nil {
		return ModelResult{}
	}
	result := ModelResult{Generated: true}
	for instance := range o.instances(seed, n, "") {
		switch {
		case o.then(instance):
			result.Instances++
		case !o.info.Existential:
			result.Instances++
			// Of the counterexamples, the shortest is the easiest to read.
			values := fmt.Sprintf("%+v", instance)
			if result.Violation == nil || len(values) < len(result.Violation.Values) {
				result.Violation = &Violation{ID: o.info.ID, Broken: Conclusion, Meaning: o.info.Gloss, Values: values}
			}
		}
	}
	for _, h := range o.info.Hypotheses {
		need := Need{Hypothesis: h.Name}
		for instance := range o.instances(seed, n, Omit(h.Name)) {
			if !o.then(instance) {
				need.Counterexample = fmt.Sprintf("%+v", instance)
				break
			}
		}
		result.Needed = append(result.Needed, need)
	}
	return result
}

// instances yields those of n draws that meet every clause but the omitted one.
func (o *Obligation[I]) instances(seed uint64, n int, omit Omit) iter.Seq[I] {
	// After a panic rapid draws again in silence, which would hide the instances that the model cannot build.
	var panicked error
	generator := rapid.Custom(func(t *rapid.T) I {
		defer func() {
			if p := recover(); p != nil {
				if !dice.IsRapids(p) {
					panicked = fmt.Errorf("%s: %v", o.info.ID, p)
				}
				panic(p)
			}
		}()
		return o.model(t, omit)
	})
	return func(yield func(I) bool) {
		seeds := rand.New(rand.NewPCG(seed, 0))
		for range n {
			instance := generator.Example(seeds.Int())
			if panicked != nil {
				panic(panicked)
			}
			if meets(o.picks, instance, omit) && meets(o.promises, instance, omit) && !yield(instance) {
				return
			}
		}
	}
}

func meets[I any](clauses []Clause[I], instance I, omit Omit) bool {
	for _, c := range clauses {
		if (omit == "" || Omit(c.Name) != omit) && !c.Holds(instance) {
			return false
		}
	}
	return true
}
