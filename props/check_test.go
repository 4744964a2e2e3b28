package props_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
)

func check(t *testing.T, o props.Options, subjects ...*props.Subject) *props.Result {
	t.Helper()
	r, err := props.Check(t.Context(), o, subjects...)
	require.NoError(t, err)
	return r
}

func verdicts(r *props.Result) map[string]obligations.Verdict {
	all := map[string]obligations.Verdict{}
	for _, o := range r.Outcomes {
		all[o.ID] = o.Verdict
	}
	return all
}

func counterexample(t *testing.T, r *props.Result, id string) *props.Counterexample {
	t.Helper()
	i := slices.IndexFunc(r.Outcomes, func(o props.Outcome) bool { return o.ID == id })
	require.GreaterOrEqual(t, i, 0, "no outcome for %s in %v", id, verdicts(r))
	require.Equal(t, obligations.Violated, r.Outcomes[i].Verdict)
	return r.Outcomes[i].Counterexample
}

func asJSON(t require.TestingT, r *props.Result) string {
	text, err := json.MarshalIndent(r, "", " ")
	require.NoError(t, err)
	return string(text)
}

// variant is the toy with a change.
func variant(change func(*props.Spec[[]op])) *props.Subject {
	spec := toySpec()
	change(&spec)
	return props.Define(spec)
}

// before is the toy with f run before each execution.
func before(f func(*props.Env, []op)) *props.Subject {
	return variant(func(s *props.Spec[[]op]) {
		s.Start = func(e *props.Env) func([]op) {
			run := startToy(e)
			return func(ops []op) {
				f(e, ops)
				run(ops)
			}
		}
	})
}

func TestTheReferenceHoldsWithItsEvidence(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	r := check(t, props.Options{Runs: 1000}, toy)
	assert.Equal(t, map[string]obligations.Verdict{"toy/sum": obligations.Holds, "toy/flags": obligations.Holds}, verdicts(r))
	assert.EqualValues(t, 1000, r.Executions)
	assert.EqualValues(t, 1000, r.Outcomes[0].RunInstances)
	assert.EqualValues(t, 100, r.Outcomes[0].ModelInstances)
	e := r.Subjects[0]
	assert.Positive(t, e.Memory[props.SC])
	assert.Positive(t, e.Memory[props.TSO])
	assert.Positive(t, e.Situations[0].Reached)
	assert.Less(t, e.Scenarios, e.Executions/2, "a concurrent scenario gets many schedules")
}

var manyFaults = []string{"toy/no-lock", "toy/no-fence", "toy/lock-order"}

func TestEachViolatedObligationGetsItsOwnCase(t *testing.T) {
	r := check(t, props.Options{Faults: manyFaults}, toy)
	assert.EqualValues(t, toy.Runs, r.Executions)
	for i, id := range []string{"toy/sum", "toy/flags", props.Deadlock} {
		c := counterexample(t, r, id)
		assert.Equal(t, manyFaults[i:i+1], c.Faults, "only the culprit stays on")
		assert.Equal(t, 2, c.Ops, c.Case)
		again, err := props.Replay(t.Context(), props.Options{}, readCase(t, c.Case))
		require.NoError(t, err)
		assert.Equal(t, c.Story, counterexample(t, again, id).Story)
	}
}

func TestAFaultOfWeakMemoryIsHiddenUnderSC(t *testing.T) {
	o := props.Options{Faults: []string{"toy/no-fence"}, Memory: props.SC}
	assert.Zero(t, check(t, o, toy).Count(obligations.Violated))
	o.Memory = props.TSO
	assert.Equal(t, props.TSO, counterexample(t, check(t, o, toy), "toy/flags").Memory)
}

func TestNeitherWorkersNorShardsChangeTheResult(t *testing.T) {
	for seed := range uint64(6) {
		o := props.Options{Seed: seed, Runs: 50 + 97*int64(seed), Workers: 1, Faults: manyFaults[:seed%4]}
		want := asJSON(t, check(t, o, toy))
		o.Workers = 3
		assert.Equal(t, want, asJSON(t, check(t, o, toy)))

		var shards []*props.Result
		for i, n := 0, 1+int(seed); i < n; i++ {
			o.Shard = &props.Shard{Index: n - 1 - i, Count: n}
			shard, err := props.ReadResult("shard", bytes.NewBufferString(asJSON(t, check(t, o, toy))))
			require.NoError(t, err)
			shards = append(shards, shard)
		}
		merged, err := props.Merge(shards...)
		require.NoError(t, err)
		assert.Equal(t, want, asJSON(t, merged))
	}
}

func TestSeedsDiffer(t *testing.T) {
	assert.NotEqual(t, check(t, props.Options{Seed: 1}, toy).Steps, check(t, props.Options{Seed: 2}, toy).Steps)
}

func TestMergeRefusesAnIncompleteOrMixedSet(t *testing.T) {
	shard := func(i, n int, seed uint64) *props.Result {
		return check(t, props.Options{Seed: seed, Runs: 10, Shard: &props.Shard{Index: i, Count: n}}, toy)
	}
	for message, shards := range map[string][]*props.Result{
		"shard 1/3 is missing":             {shard(0, 3, 1), shard(2, 3, 1)},
		"shard 0/3 is missing, and 1 more": {shard(2, 3, 1)},
		"shard 0/2 is given twice":         {shard(0, 2, 1), shard(0, 2, 1), shard(1, 2, 1)},
		"seed=1 against seed=2":            {shard(0, 2, 1), shard(1, 2, 2)},
		"different splits":                 {shard(0, 2, 1), shard(1, 3, 1)},
		"not that of a shard":              {check(t, props.Options{Runs: 10}, toy)},
		"no shards":                        nil,
	} {
		_, err := props.Merge(shards...)
		assert.ErrorContains(t, err, message)
	}
}

func TestVacuity(t *testing.T) {
	never := func(id string, change func(*obligations.Spec[int])) *obligations.Obligation[int] {
		spec := obligations.Spec[int]{
			ID: id, Then: func(n int) bool { return n < 10 },
			Model: func(t *rapid.T, _ obligations.Omit) int { return rapid.IntRange(0, 9).Draw(t, "n") },
		}
		change(&spec)
		return obligations.New(spec)
	}
	unrun := never("toy/unrun", func(*obligations.Spec[int]) {})
	pure := never("toy/pure", func(s *obligations.Spec[int]) { s.ModelOnly = "arithmetic" })
	bare := never("toy/bare", func(s *obligations.Spec[int]) { s.ModelOnly, s.Model = "arithmetic", nil })
	wrong := never("toy/wrong", func(s *obligations.Spec[int]) { s.Then = func(n int) bool { return n < 5 } })
	witnessed := never("toy/witnessed", func(s *obligations.Spec[int]) { s.Existential = true })
	unwitnessed := never("toy/unwitnessed", func(s *obligations.Spec[int]) { s.Existential = true })
	s := before(func(e *props.Env, ops []op) {
		witnessed.Check(e.Judge, len(ops))
		unwitnessed.Check(e.Judge, 10)
	})
	s.Obligations = []obligations.Statement{unrun, pure, bare, wrong, witnessed, unwitnessed}

	r := check(t, props.Options{Runs: 200}, s)
	assert.Equal(t, map[string]obligations.Verdict{
		"toy/unrun": obligations.Vacuous, "toy/pure": obligations.Holds, "toy/bare": obligations.Vacuous,
		"toy/wrong": obligations.Violated, "toy/witnessed": obligations.Holds, "toy/unwitnessed": obligations.Vacuous,
	}, verdicts(r))

	shard := check(t, props.Options{Runs: 200, Shard: &props.Shard{Count: 1}}, s)
	assert.Zero(t, shard.Count(obligations.Vacuous), "a shard does not judge vacuity")
	merged, err := props.Merge(shard)
	require.NoError(t, err)
	assert.Equal(t, verdicts(r), verdicts(merged))
}

func TestMishapsAreViolationsThatNameTheirCause(t *testing.T) {
	for fault, want := range map[string]struct{ id, values string }{
		"toy/overflow":   {props.Panic, `^overflow, in props_test\.\(\*counter\)\.add at props/toy_test\.go:\d+$`},
		"toy/lock-order": {props.Deadlock, `swap\.second`},
		"toy/livelock":   {props.Livelock, `add\.retry`},
		"toy/leak":       {props.Nondeterminism, `when repeated .* state that outlives an execution`},
	} {
		r, err := props.Hunt(t.Context(), props.Options{Seed: 1}, toy, fault)
		require.NoError(t, err)
		require.Equal(t, want.id, r.By, fault)
		assert.Regexp(t, want.values, r.Counterexample.Values)
		again, err := props.Replay(t.Context(), props.Options{}, readCase(t, r.Case))
		require.NoError(t, err)
		counterexample(t, again, want.id)
	}
}

func TestAViolationThatDoesNotRecur(t *testing.T) {
	flaky := func() *props.Subject {
		var runs atomic.Int64
		return before(func(e *props.Env, _ []op) {
			if runs.Add(1) == 20 {
				sumIsRight.Check(e.Judge, sum{1, 2})
			}
		})
	}
	r := check(t, props.Options{Runs: 64}, flaky())
	counterexample(t, r, "toy/sum")
	assert.Contains(t, counterexample(t, r, props.Nondeterminism).Values, "toy/sum broke once")

	outside := flaky()
	outside.Unrepeatable = true
	r = check(t, props.Options{Runs: 64}, outside)
	assert.Equal(t, "{Got:1 Want:2}", counterexample(t, r, "toy/sum").Values)
	assert.NotContains(t, verdicts(r), props.Nondeterminism)
}

func TestTheWatchdogNamesAHang(t *testing.T) {
	var released atomic.Bool
	release := make(chan struct{})
	defer close(release)
	defer released.Store(true)
	for cause, hang := range map[string]func(*sched.Thread){
		`blocks outside the scheduler \(chan receive\), in .* at props/check_test\.go`: func(*sched.Thread) { <-release },
		`spins without giving the scheduler a turn`: func(*sched.Thread) {
			for !released.Load() {
				continue
			}
		},
	} {
		s := before(func(e *props.Env, _ []op) { e.Sched.Run(hang) })
		r := check(t, props.Options{Workers: 1, Patience: 200 * time.Millisecond}, s)
		assert.Regexp(t, cause, counterexample(t, r, props.Stuck).Values)
		assert.Equal(t, obligations.Undecided, verdicts(r)["toy/sum"])
	}
}

func TestAHangIsNotTheFailureThatACaseExpects(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	s := before(func(*props.Env, []op) { <-release })
	replay := func(header string) (*props.Result, error) {
		c, err := props.ReadCase("hang.case", strings.NewReader("oblige case 1\nsubject toy\n"+header+"\nt0 add 5\n"), s)
		require.NoError(t, err)
		return props.Replay(t.Context(), props.Options{Patience: 200 * time.Millisecond}, c)
	}
	_, err := replay("expect toy/small")
	assert.ErrorContains(t, err, "it expects toy/small, and it hung instead: it blocks outside the scheduler")
	r, err := replay("fault toy/no-lock\nexpect " + props.Stuck)
	require.NoError(t, err)
	counterexample(t, r, props.Stuck)
}

func TestAnInterruptKeepsWhatWasFound(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var runs atomic.Int64
	s := before(func(*props.Env, []op) {
		if runs.Add(1) == 500 {
			interrupt()
		}
	})
	r, err := props.Check(ctx, props.Options{Runs: 1 << 40, Faults: []string{"toy/no-lock"}}, s)
	require.NoError(t, err)
	assert.True(t, r.Interrupted)
	assert.Equal(t, obligations.Undecided, verdicts(r)["toy/flags"])
	c := counterexample(t, r, "toy/sum")
	assert.NotNil(t, c.Story)
	assert.Equal(t, 2, c.Ops, "it is still shrunk")
	_, err = props.Replay(t.Context(), props.Options{}, readCase(t, c.Case))
	assert.NoError(t, err)
}

func TestALimitOnTimeIsABudget(t *testing.T) {
	r := check(t, props.Options{Time: 50 * time.Millisecond}, toy)
	assert.False(t, r.Interrupted)
	assert.Zero(t, r.Count(obligations.Undecided))
}

func TestAbortIsAnErrorAndCleansUp(t *testing.T) {
	bad := errors.New("bad input")
	var open atomic.Int64
	s := variant(func(s *props.Spec[[]op]) {
		s.Start = func(e *props.Env) func([]op) {
			open.Add(1)
			e.Cleanup(func() { open.Add(-1) })
			return func([]op) { e.Sched.Run(func(*sched.Thread) { e.Abort(bad) }) }
		}
	})
	_, err := props.Check(t.Context(), props.Options{}, s)
	assert.ErrorIs(t, err, bad)
	assert.Zero(t, open.Load())
}

func TestABrokenSpecIsAnErrorThatNamesItsCause(t *testing.T) {
	_, err := props.Check(t.Context(), props.Options{}, variant(func(s *props.Spec[[]op]) {
		generate := s.Generate
		s.Generate = func(t *rapid.T) []op { return []op{generate(t)[0]} }
	}))
	assert.Regexp(t, `Generate panicked: .*out of range.* at props/check_test\.go`, err)

	for _, exit := range []func(*props.Env, []op){
		func(*props.Env, []op) { runtime.Goexit() },
		func(e *props.Env, _ []op) {
			e.Sched.Run(func(*sched.Thread) {}, func(*sched.Thread) { runtime.Goexit() })
		},
	} {
		_, err = props.Check(t.Context(), props.Options{}, before(exit))
		assert.ErrorContains(t, err, "as t.FailNow does")
	}
}

func TestBadOptions(t *testing.T) {
	for message, o := range map[string]props.Options{
		"negative":     {Runs: -1},
		"workers":      {Workers: 1 << 20},
		"memory model": {Memory: "arm"},
		"no shard 2/2": {Shard: &props.Shard{Index: 2, Count: 2}},
		"toy/nothing":  {Faults: []string{"toy/nothing"}},
	} {
		_, err := props.Check(t.Context(), o, toy)
		assert.ErrorContains(t, err, message)
	}
}

func TestHunt(t *testing.T) {
	hunt := func(o props.Options, fault string) props.FaultResult {
		r, err := props.Hunt(t.Context(), o, toy, fault)
		require.NoError(t, err)
		return r
	}
	assert.Equal(t, hunt(props.Options{Workers: 1}, "toy/no-fence"), hunt(props.Options{Workers: 4}, "toy/no-fence"))

	first := hunt(props.Options{}, "toy/no-fence")
	assert.True(t, hunt(props.Options{Runs: first.Executions}, "toy/no-fence").Caught)
	assert.False(t, hunt(props.Options{Runs: first.Executions - 1}, "toy/no-fence").Caught)

	harmless := hunt(props.Options{}, "toy/harmless")
	assert.False(t, harmless.Caught)
	assert.EqualValues(t, toy.Runs, harmless.Executions)
	assert.False(t, hunt(props.Options{}, "toy/shadowed").Caught, "what breaks without the fault does not catch it")
	assert.False(t, hunt(props.Options{By: func(b props.Break) bool { return b.ID == "toy/flags" }}, "toy/no-lock").Caught)
}

func TestTheStoryPlacesEachStep(t *testing.T) {
	r, err := props.Hunt(t.Context(), props.Options{}, toy, "toy/no-lock")
	require.NoError(t, err)
	c := r.Counterexample
	assert.Equal(t, obligations.RoleOwed, c.Role)
	assert.Equal(t, "no update is lost", c.Meaning)
	assert.Contains(t, c.Values, "Want:")
	assert.Subset(t, c.Story.Threads, []string{"A", "B", "main"})
	assert.Len(t, c.Story.Windows, 2)
	last := c.Story.Steps[len(c.Story.Steps)-1]
	assert.Equal(t, []string{"toy/sum"}, last.Breaks)
	assert.Regexp(t, `^props/toy_test\.go:\d+$`, last.At)
	assert.True(t, slices.ContainsFunc(c.Story.Steps, func(s props.Step) bool { return s.Detail && s.At != "" }))
	assert.True(t, slices.ContainsFunc(c.Story.Steps, func(s props.Step) bool { return s.State != nil }))
}

func TestAStoryHoldsAListingOnce(t *testing.T) {
	s := variant(func(s *props.Spec[[]op]) {
		s.Start = func(e *props.Env) func([]op) {
			line := 0
			e.Picture(func() props.State { return props.State{Program: []string{"a", "b"}, Line: line} })
			return func([]op) {
				for line = 1; line <= 2; line++ {
					e.Tell("main", "runs")
				}
			}
		}
	})
	c, err := props.ReadCase("x.case", strings.NewReader("oblige case 1\nsubject toy\n"), s)
	require.NoError(t, err)
	r, err := props.Replay(t.Context(), props.Options{}, c)
	require.NoError(t, err)
	steps := r.Subjects[0].Story.Steps
	assert.Equal(t, []*props.State{{Program: []string{"a", "b"}, Line: 1}, {Line: 2}}, []*props.State{steps[0].State, steps[1].State})
}

func BenchmarkCampaign(b *testing.B) {
	b.ReportAllocs()
	_, err := props.Check(b.Context(), props.Options{Runs: int64(b.N), Workers: 1}, toy)
	require.NoError(b, err)
}
