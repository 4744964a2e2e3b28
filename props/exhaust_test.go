package props_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func TestExplore(t *testing.T) {
	explore := func(o props.Options, text string) *props.Result {
		r, err := props.Explore(t.Context(), o, readCase(t, "oblige case 1\nsubject toy\n"+text))
		require.NoError(t, err)
		return r
	}
	const adds, looks = "t0 add 7\nt1 add 8\nt2 add 9\n", "fault toy/no-fence\nt0 look 0\nt1 look 0\n"

	r := explore(props.Options{}, adds)
	assert.Equal(t, 2, r.Count(obligations.Holds))
	assert.Equal(t, "every schedule of the case", r.Subjects[0].Bounds)
	assert.Equal(t, props.Exhaustive, r.Subjects[0].Method)

	r = explore(props.Options{Runs: 2}, adds)
	assert.Equal(t, 2, r.Count(obligations.Undecided))
	assert.EqualValues(t, 2, r.Executions)
	assert.Contains(t, r.Subjects[0].Bounds, "the limit of 2 executions was reached")

	c := counterexample(t, explore(props.Options{}, "fault toy/no-lock\n"+adds), "toy/sum")
	assert.Equal(t, adds, readCase(t, c.Case).Scenario, "the scenario is the user's")
	assert.Equal(t, 1, c.Preemptions)

	r = explore(props.Options{Preemptions: new(0)}, "fault toy/no-lock\n"+adds)
	assert.Zero(t, r.Count(obligations.Violated))
	assert.Equal(t, "every schedule with at most 0 preemptions of the case", r.Subjects[0].Bounds)

	assert.Zero(t, explore(props.Options{}, looks).Count(obligations.Violated))
	counterexample(t, explore(props.Options{}, "memory tso\n"+looks), "toy/flags")
	counterexample(t, explore(props.Options{Memory: props.TSO}, "memory sc\n"+looks), "toy/flags")
	counterexample(t, explore(props.Options{}, "fault toy/livelock\nt0 add 99\nt1 add 1\n"), props.Livelock)
}

func TestSweep(t *testing.T) {
	r := check(t, props.Options{Exhaustive: true}, toy, fields)
	assert.Equal(t, 2, r.Count(obligations.Holds))
	assert.EqualValues(t, 4+12, r.Subjects[0].Scenarios)
	assert.Equal(t, "every scenario that the subject lists of up to 2 operations, under every schedule", r.Subjects[0].Bounds)
	assert.Contains(t, r.Subjects[1].Bounds, "cannot list")

	lost := props.Options{Exhaustive: true, Ops: 1, Faults: []string{"toy/no-lock"}}
	assert.Zero(t, check(t, lost, toy).Count(obligations.Violated))
	lost.Ops = 2
	counterexample(t, check(t, lost, toy), "toy/sum")

	r = check(t, props.Options{Exhaustive: true, Ops: 5, Runs: 100}, toy)
	assert.Equal(t, 2, r.Count(obligations.Undecided))
	assert.Equal(t, "every scenario that the subject lists of up to 3 operations, under every schedule; not up to 5: the limit of 100 executions was reached", r.Subjects[0].Bounds)

	_, err := props.Check(t.Context(), props.Options{Exhaustive: true}, fields)
	assert.ErrorContains(t, err, "nothing to exhaust")
}

func TestNeitherWorkersNorShardsChangeASweep(t *testing.T) {
	o := props.Options{Exhaustive: true, Ops: 4, Workers: 1, Memory: props.TSO, Faults: manyFaults}
	want := asJSON(t, check(t, o, toy))
	o.Workers = 3
	assert.Equal(t, want, asJSON(t, check(t, o, toy)))
	var shards []*props.Result
	for i := range 3 {
		o.Shard = &props.Shard{Index: i, Count: 3}
		shards = append(shards, check(t, o, toy))
	}
	merged, err := props.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, want, asJSON(t, merged))
}
