package props

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/sched"
)

const (
	// batchSize is the executions in one job: the unit that workers and shards share out.
	batchSize = 64
	// staleSchedules in a row end a concurrent scenario: those that reach no new set of
	// obligations and situations. Most scenarios cannot show a bug under any schedule,
	// and those in which the schedule changes what is judged are the likelier ones.
	staleSchedules = 2
	// auditEvery is how often a batch repeats its first execution, to check that it is the same.
	auditEvery = 4
	// auditedAtFirst batches all do so, or a short campaign would hardly look.
	auditedAtFirst = 64
)

// sampling returns the lane that samples a setup's share of a budget of executions, or without end if that is 0.
func sampling(s *setup, seed uint64, budget int64, shard Shard) *lane {
	length := budget
	if budget == 0 {
		budget, length = math.MaxInt64, int64(s.subject.Runs)
	}
	batch := int64(shard.Index - shard.Count)
	return &lane{
		setup:  s,
		length: math.Ceil(float64(length) / batchSize / float64(shard.Count)),
		next: func() job {
			batch += int64(shard.Count)
			first := batch * batchSize
			if first >= budget {
				return nil
			}
			return func(ctx context.Context, r *runner) *tally {
				return r.batch(ctx, seed, first, min(batchSize, budget-first))
			}
		},
	}
}

// scenarioSeed is the seed of the scenario that starts at a campaign's given
// execution. The first is the campaign's own, so that a campaign with the seed
// that rapid reports for a failure begins with that failure.
func scenarioSeed(seed uint64, execution int64) uint64 {
	if execution == 0 {
		return seed
	}
	return dice.Mix(dice.Mix(seed, 0), uint64(execution))
}

// batch runs n executions, the first of which has the given number in its campaign.
func (r *runner) batch(ctx context.Context, seed uint64, first, n int64) *tally {
	t := newTally(r.subject)
	var audit func()
	reached := make([]uint64, 0, batchSize)
	// A livelock costs as much as thousands of executions, so it ends its batch.
	for livelock := false; t.executions < n && !livelock; {
		if t.cut = ctx.Err() != nil || r.env.enough; t.cut {
			break
		}
		r.drawn = scenarioSeed(seed, first+t.executions)
		d := r.subject.generator.Example(int(r.drawn))
		if d.err != nil {
			panic(halt{d.err})
		}
		r.take(d.scenario)
		t.scenarios++
		reached = reached[:0]
		for i, stale := uint64(0), 0; stale < staleSchedules && t.executions < n; i++ {
			schedule := dice.Mix(d.seed, i)
			if batch := first / batchSize; t.executions == 0 && (batch < auditedAtFirst || batch%auditEvery == 0) {
				audit = r.audit(t, schedule, first)
			} else {
				r.sample(schedule, r.memory...)
			}
			livelock = r.result.Outcome == sched.Livelock
			switch set := r.collect(t); {
			case livelock || !r.concurrent():
				stale = staleSchedules
			case slices.Contains(reached, set):
				stale++
			default:
				reached, stale = append(reached, set), 0
			}
			r.count(t, first+t.executions)
		}
	}
	t.enough = r.env.enough
	r.collect(t)
	if audit != nil {
		audit()
	}
	return t
}

// fingerprint is what two runs of one execution must agree on.
type fingerprint struct {
	steps, instances        int64
	preemptions, violations int
}

func (f fingerprint) String() string {
	return fmt.Sprintf("%d steps, %d preemptions, %d instances and %d violations", f.steps, f.preemptions, f.instances, f.violations)
}

// audit samples the scenario in hand, which must be freshly taken. The function
// it returns runs that execution again, and adds a finding to t if it differs.
// Other executions in between expose state that the subject fails to reset.
func (r *runner) audit(t *tally, seed uint64, found int64) (again func()) {
	run := func() fingerprint {
		var f fingerprint
		for _, n := range r.env.Judge.Counts {
			f.instances -= n
		}
		r.sample(seed, r.memory...)
		for _, n := range r.env.Judge.Counts {
			f.instances += n
		}
		f.steps, f.preemptions, f.violations = r.steps(), r.result.Preemptions, len(r.broke)
		return f
	}
	sc, before := r.scenario, run()
	if r.subject.Unrepeatable {
		return func() {}
	}
	return func() {
		r.take(sc)
		if after := run(); after != before {
			t.keep(r.differs(found, fmt.Sprintf("an execution had %v, and when repeated %v", before, after)))
		}
		r.collect(nil)
	}
}

// differs is the finding that the scenario in hand does not repeat.
func (r *runner) differs(found int64, how string) *finding {
	const causes = "; look for state that outlives an execution, map order, clocks and random numbers"
	return &finding{setup: r.setup, scenario: r.scenario, found: found, violation: mishapViolation(Nondeterminism, how+causes)}
}
