package props

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/oblige/oblige/sched"
)

// shrinkGrace is how long shrinking goes on after an interrupt. Whoever stops a
// long search on seeing a violation wants a case that can be read.
const shrinkGrace = 2 * time.Second

// counterexamples shrinks and tells the findings. If cut short, it tells the
// smallest that it has. A finding that does not recur comes with one of [Nondeterminism].
func (o *Options) counterexamples(ctx context.Context, executions int64, findings []*finding) ([]*Counterexample, error) {
	best := make([]atomic.Pointer[finding], len(findings))
	for i, f := range findings {
		best[i].Store(f)
	}
	var shrunk atomic.Int64
	team := o.crew(func() Progress {
		return Progress{Doing: "shrinking", Executions: executions, Violations: len(findings), Done: float64(shrunk.Load()) / float64(len(findings))}
	})
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shrinkGrace, cancel) })()
	// A candidate whose execution hangs ends the shrinking, and is not reported: it is not what was found.
	_, err := team.each(graced, len(findings), func(ctx context.Context, w *worker, i int) {
		ctx, cancel := within(ctx, o.ShrinkTime)
		defer cancel()
		if f := findings[i]; f.repeatable() {
			shrink(polled{ctx, w}, w.runner(f.setup), f, best[i].Store)
		}
		shrunk.Add(1)
	})
	if err != nil {
		return nil, err
	}

	told := make([]atomic.Pointer[[]*Counterexample], len(findings))
	_, err = team.each(context.WithoutCancel(ctx), len(findings), func(_ context.Context, w *worker, i int) {
		if f := findings[i]; f.repeatable() {
			told[i].Store(new(w.retell(best[i].Load(), f)))
		}
	})
	if err != nil {
		return nil, err
	}
	var all []*Counterexample
	for i := range findings {
		if c := told[i].Load(); c != nil {
			all = append(all, *c...)
			continue
		}
		c, err := o.untold(best[i].Load())
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// untold is [finding.counterexample] for a caller that is no worker.
func (o *Options) untold(f *finding) (*Counterexample, error) {
	return watched(o.Patience, func(*worker) (*Counterexample, error) { return f.counterexample(), nil })
}

// repeatable reports whether running the finding again can show it again.
func (f *finding) repeatable() bool {
	return f.violation.ID != Stuck && f.violation.ID != Nondeterminism
}

// retell tells the first of the findings that recurs.
func (w *worker) retell(findings ...*finding) []*Counterexample {
	var r *runner
	for _, f := range findings {
		r = w.runner(f.setup)
		r.take(f.scenario)
		story := r.tell(f.memory, sched.Replay(f.schedule))
		if r.shows(f.violation) {
			return []*Counterexample{r.told(f, story)}
		}
	}
	f := findings[len(findings)-1]
	if r.subject.Unrepeatable {
		return []*Counterexample{f.counterexample()}
	}
	how := f.violation.ID + " broke once, and not when the execution was told"
	if v, ok := mishapOf(&r.result); ok {
		how += ", which ended with " + v.Values
	}
	return []*Counterexample{f.counterexample(), r.differs(f.found, how).counterexample()}
}

// told is the counterexample of a finding that the latest execution, which has this story, shows.
func (r *runner) told(f *finding, story *Story) *Counterexample {
	c := f.counterexample()
	c.Story = story
	for _, v := range r.broke {
		if breakOf(v) == breakOf(f.violation) {
			c.Violation = v
		} else {
			c.Also = append(c.Also, v)
		}
	}
	return c
}

// counterexample describes the finding, without a story.
func (f *finding) counterexample() *Counterexample {
	s := f.setup.subject
	saved := Case{Subject: s, Faults: f.setup.faults, Expect: breakOf(f.violation), Scenario: f.scenario.text()}
	if f.threaded {
		saved.Memory, saved.Schedule = Memory(f.memory.String()), append(sched.Schedule{}, f.schedule...)
	}
	c := &Counterexample{
		Violation: f.violation, Subject: s.Name, Faults: saved.Faults, Memory: saved.Memory,
		Found: f.found, Ops: f.scenario.ops(), Preemptions: f.preemptions, Case: saved.String(),
	}
	c.Role = s.info(c.ID).Role(c.Broken)
	return c
}
