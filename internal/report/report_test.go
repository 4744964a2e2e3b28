package report_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/reporttest"
	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func TestNoFailureIsSummedUpAsAPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		result := &props.Result{Interrupted: rapid.Bool().Draw(t, "interrupted")}
		verdicts := rapid.SliceOfN(rapid.SampledFrom(report.Verdicts), 1, 5).Draw(t, "verdicts")
		for _, v := range verdicts {
			id := rapid.SampledFrom([]string{"a/x", "a/y", "b/x"}).Draw(t, "id")
			result.Outcomes = append(result.Outcomes, props.Outcome{ID: id, Verdict: v})
		}
		r := &report.Report{Check: result}
		failed := result.Interrupted || slices.ContainsFunc(verdicts, report.NeedsAttention)
		if rapid.Bool().Draw(t, "hunted") {
			r.Faults = []props.FaultResult{{Caught: rapid.Bool().Draw(t, "caught")}}
			failed = failed || !r.Faults[0].Caught
		}
		assert.Equal(t, failed, report.NeedsAttention(r.Verdict()))
	})
}

func TestHeadline(t *testing.T) {
	assert.Equal(t, "6 obligations: 1 violated, 1 vacuous, 1 undecided, 2 hold, 1 not checked. 1 of 2 faults caught.", reporttest.Sample("").Headline())
	shared := &props.Result{Outcomes: []props.Outcome{
		{ID: "heap/a", Subject: "x", Verdict: obligations.Holds},
		{ID: "heap/a", Subject: "y", Verdict: obligations.Holds},
		{ID: "heap/b", Subject: "x", Verdict: obligations.Holds},
	}}
	assert.Equal(t, "All 2 obligations hold.", (&report.Report{Check: shared}).Headline())
}

func TestCatchesComeFromTheHunts(t *testing.T) {
	r := reporttest.Sample("")
	assert.Equal(t, []string{"toy/publish-late"}, r.Matrix().Caught("heap/no_use_after_free"))
	assert.Equal(t, []string{"toy/publish-late"}, r.Matrix().Breakers("toy/published", "hpub"))
	assert.Empty(t, r.Matrix().Breakers("toy/published", "hscan"))

	o := r.Obligations()[0]
	var untested []string
	for _, h := range o.Hypotheses {
		if r.Matrix().Untested(o, h) {
			untested = append(untested, h.Name)
		}
	}
	assert.Equal(t, []string{"hscan"}, untested)
}

func TestAFindingShowsItsHypothesisAndItsGravestHarm(t *testing.T) {
	f := props.FaultResult{Fault: props.Fault{Name: "toy/late"}}
	found := func(id string, role obligations.Role, ops int, faults ...string) *props.Counterexample {
		return &props.Counterexample{Violation: obligations.Violation{ID: id}, Role: role, Ops: ops, Faults: append(faults, f.Name)}
	}
	r := &report.Report{Cases: []*props.Counterexample{
		found("heap/garbage_collected", "", 2),
		found("heap/no_use_after_free", "", 9),
		found("heap/no_use_after_free", "", 8),
		found("heap/no_use_after_free", "", 1, "toy/unrelated"),
		found("toy/safe", "", 3),
		found("toy/safe", obligations.RoleOwed, 5),
	}}
	assert.Same(t, r.Cases[5], r.Cause(f))
	assert.Same(t, r.Cases[2], r.Harm(f))
}

func TestAnInterruptedHuntIsNoMiss(t *testing.T) {
	r := &report.Report{Faults: []props.FaultResult{{Caught: true}, {Interrupted: true}}}
	assert.Equal(t, "Interrupted. 1 of 2 faults caught.", r.Headline())
}
