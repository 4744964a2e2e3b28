package props

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/oblige/oblige/sched"
)

const (
	// scenariosPerJob is the unit in which workers and shards share out a sweep.
	scenariosPerJob = 16
	// runsAfterViolation lets a search that has failed look for other violations, and no longer.
	runsAfterViolation = 10_000
)

// Explore runs a case's scenario under every schedule, up to equivalence, with
// the case's faults on. The memory model is that of the options, or else of
// the case, or else [SC]. What a search that was cut short did not break is undecided.
func Explore(ctx context.Context, o Options, c *Case) (*Result, error) {
	o.Exhaustive, o.Memory = true, cmp.Or(o.Memory, c.Memory, SC)
	s, sc, err := c.load(&o)
	if err != nil {
		return nil, err
	}
	l := o.exhausting(s, slices.Values([]sized{{scenario: sc}}))
	r, _, err := o.exhaust(ctx, []*lane{l}, func(l *lane, e *Evidence) {
		e.Bounds = o.schedules() + " of the case"
		if !l.finished() {
			e.Bounds = "not " + e.Bounds + ": " + o.whyCut(ctx, l)
		}
	})
	return r, err
}

// sweep runs every small scenario of each subject under every schedule.
func sweep(ctx context.Context, o Options, subjects []*Subject) (*Result, []*finding, error) {
	if !slices.ContainsFunc(subjects, func(s *Subject) bool { return s.small != nil }) {
		return nil, nil, errors.New("none of the subjects checked can list its small scenarios, so there is nothing to exhaust")
	}
	o.Memory = cmp.Or(o.Memory, SC)
	var lanes []*lane
	for _, s := range subjects {
		lanes = append(lanes, o.exhausting(o.setup(s), s.upTo(cmp.Or(o.Ops, s.Sweep))))
	}
	return o.exhaust(ctx, lanes, func(l *lane, e *Evidence) {
		s := l.setup.subject
		if s.small == nil {
			e.Bounds = "nothing: the subject cannot list its small scenarios"
			return
		}
		wanted, cut := cmp.Or(o.Ops, s.Sweep), ""
		if e.Ops = wanted; !l.finished() {
			e.Ops, cut = l.total.covered, fmt.Sprintf("; not up to %d: %s", wanted, o.whyCut(ctx, l))
		}
		e.Bounds = "every scenario that the subject lists of up to " + english.Plural(e.Ops, "operation", "")
		if e.Memory != nil {
			e.Bounds += ", under " + o.schedules()
		}
		e.Bounds += cut
	})
}

func (o *Options) schedules() string {
	if o.Preemptions == nil {
		return "every schedule"
	}
	return "every schedule with at most " + english.Plural(*o.Preemptions, "preemption", "")
}

func (o *Options) whyCut(ctx context.Context, l *lane) string {
	switch {
	case ctx.Err() != nil:
		return "the search was interrupted"
	case l.total.why != "":
		return l.total.why
	case o.Runs > 0 && l.total.executions >= o.Runs:
		return "the limit of " + english.Plural(int(o.Runs), "execution", "") + " was reached"
	case o.Time > 0:
		return "time ran out"
	}
	return "a subject hung"
}

// exhaust runs the lanes of an exhaustive search. describe fills in the bounds of each.
func (o *Options) exhaust(ctx context.Context, lanes []*lane, describe func(*lane, *Evidence)) (*Result, []*finding, error) {
	_, err := o.search(ctx, "exploring", lanes...)
	var subjects []*Subject
	for _, l := range lanes {
		err = cmp.Or(err, l.stop())
		subjects = append(subjects, l.setup.subject)
	}
	if err != nil {
		return nil, nil, err
	}
	r := o.newResult(ctx, subjects)
	for _, l := range lanes {
		e := l.total.evidence(l.setup, Exhaustive)
		e.Budget, e.Only = o.Runs, o.Memory
		describe(l, &e)
		r.add(e, l.setup.subject, l.total, l.finished())
	}
	findings, err := o.conclude(ctx, r, lanes)
	return r, findings, err
}

// exhausting returns the lane that explores this shard's share of the scenarios.
func (o *Options) exhausting(s *setup, scenarios iter.Seq[sized]) *lane {
	list := newLister(o, scenarios)
	l := &lane{setup: s, stop: list.close}
	if o.Runs > 0 {
		l.enough = func(t *tally) bool { return t.executions > o.Runs }
	}
	shard := o.shard()
	l.next = func() job {
		mine := list.next()
		if list.err != nil {
			panic(halt{list.err})
		}
		if mine == nil {
			return nil
		}
		// Only the last job can be short, so a job's first scenario follows from how many came before it.
		first := int64(l.handed*shard.Count+shard.Index) * scenariosPerJob
		return func(ctx context.Context, r *runner) *tally {
			t := newTally(s.subject)
			for i, next := range mine {
				if !t.cut {
					t.covered = next.ops - 1
				}
				if t.why == "" && t.cut {
					break
				}
				r.take(next.scenario)
				r.explore(ctx, o, l, t, first+int64(i))
			}
			if t.sc+t.tso > 0 {
				// How many executions a search takes depends on the searches that its scheduler ran before.
				r.close()
			}
			return t
		}
	}
	return l
}

// explore runs the scenario in hand under every schedule. Its place in the campaign is found.
func (r *runner) explore(ctx context.Context, o *Options, l *lane, t *tally, found int64) {
	search := sched.Search{Memory: r.memory[0]}
	if o.Preemptions != nil {
		search.Bounded, search.Preemptions = true, *o.Preemptions
	}
	// The scheduler is busy until the search ends, so the schedules of violations are recorded after it.
	var failures []func()
	var ran, sinceViolation int64
	limited := false
	t.scenarios++
	coverage := r.env.Sched.Explore(search, r.body, func(result sched.Result) bool {
		if limited = ctx.Err() != nil || o.Runs > 0 && t.executions >= o.Runs; limited {
			return false
		}
		r.ended(sched.Options{Memory: search.Memory}, result)
		t.note(r)
		l.running.Add(1)
		ran++
		for _, v := range r.broke {
			if r.isNew(v) {
				r.recorded[breakOf(v)] = true
				again := sched.Options{Strategy: r.env.Sched.Last(), Memory: search.Memory, Record: true}
				failures = append(failures, func() {
					r.execute(again)
					f, _ := r.record(v)
					f.found = found
					t.keep(f)
				})
			}
		}
		if sinceViolation > 0 || len(r.broke) > 0 {
			sinceViolation++
		}
		return sinceViolation <= runsAfterViolation && result.Outcome != sched.Livelock
	})
	l.running.Add(-ran)
	r.collect(t)
	if r.result.Outcome == sched.Diverged {
		t.keep(r.differs(found, r.result.Message))
	}
	for _, record := range failures {
		record()
	}
	r.collect(nil)

	switch t.cut = t.cut || !coverage.Complete; {
	case coverage.Complete:
	case limited:
		t.why = ""
	case sinceViolation > 0:
		t.why = "the search ended after a violation"
	default:
		t.why = coverage.Why
	}
}
