package props

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

// The schedules tried on a case that leaves them to a search, unless [Options.Runs] says otherwise.
const (
	runsToPass = 1_000
	runsToFail = 100_000
)

// Replay runs a case and tells its story.
//
// A schedule is followed exactly; without one, schedules are sampled. A case
// with a fault on, or a witness of a refuted statement, must fail as it
// expects: if not, Replay returns an error. Any other case that expects a
// violation may have been repaired since. If it no longer fails, its schedule
// is followed as far as it applies and then others are sampled.
func Replay(ctx context.Context, o Options, c *Case) (*Result, error) {
	s, sc, err := c.load(&o)
	if err != nil {
		return nil, err
	}
	p := &replayer{Case: c, options: &o, setup: s, scenario: sc, total: newTally(s.subject)}
	team := o.crew(nil)
	team.size = 1
	stuck, err := team.run(context.WithoutCancel(ctx), func(_ context.Context, w *worker) { p.run(ctx, w) })
	if err != nil {
		return nil, c.named(err)
	}
	if stuck != nil {
		if c.mustFail() && !c.expects(stuck.violation) {
			return nil, c.failsOtherwise("it hung instead: " + stuck.violation.Values)
		}
		hang, err := o.untold(stuck)
		if err != nil {
			return nil, err
		}
		p = &replayer{total: newTally(s.subject), found: []*Counterexample{hang}}
	}

	r := o.newResult(ctx, nil)
	e := p.total.evidence(s, Replayed)
	e.Scenarios, e.Bounds = 1, p.how
	if len(p.found) == 0 {
		e.Story = p.story
	}
	r.add(e, s.subject, p.total, stuck == nil && !r.Interrupted)
	for _, found := range p.found {
		r.violate(found)
	}
	// What the case is about comes first.
	if i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.ID == c.Expect.ID }); i > 0 {
		r.Outcomes = slices.Concat(r.Outcomes[i:i+1], r.Outcomes[:i], r.Outcomes[i+1:])
	}
	r.Elapsed = time.Since(o.start)
	if o.Export != nil && p.trace != nil {
		if p.trace.size > maxExport {
			return nil, c.errorf("its trace passes the limit of %d bytes for an export", maxExport)
		}
		_, err = p.trace.kept.WriteTo(o.Export)
	}
	return r, err
}

// maxExport bounds a trace, which waits in memory until its execution is known to be the one told.
const maxExport = 64 << 20

// export keeps a trace up to the limit.
type export struct {
	kept bytes.Buffer
	size int
}

func (e *export) Write(text []byte) (int, error) {
	if e.size += len(text); e.size > maxExport {
		return len(text), nil
	}
	return e.kept.Write(text)
}

// load returns the case's scenario and its setup, which judges a refuted statement if the case is its witness.
func (c *Case) load(o *Options) (*setup, scenario, error) {
	if err := o.begin(c.Subject); err != nil {
		return nil, nil, err
	}
	sc, err := watched(o.Patience, func(*worker) (scenario, error) { return c.parse(source.Lines("", c.Scenario)) })
	if err != nil {
		return nil, nil, c.named(err)
	}
	subject := *c.Subject
	if refuted := c.refutes(); refuted != nil {
		subject.Obligations = append(slices.Clip(subject.Obligations), refuted)
	}
	s := o.setup(&subject, c.Faults...)
	s.memory, s.keepScenario = cmp.Or(o.Memory, c.Memory).models(), true
	return s, sc, nil
}

// refutes returns the refuted statement of which the case is a witness, or nil.
func (c *Case) refutes() obligations.Statement {
	for _, o := range c.Subject.Refuted {
		if o.Info().ID == c.Expect.ID {
			return o
		}
	}
	return nil
}

// mustFail reports whether no repair can excuse the case from failing as it expects.
func (c *Case) mustFail() bool { return c.Expect.ID != "" && (len(c.Faults) > 0 || c.refutes() != nil) }

func (c *Case) expects(v obligations.Violation) bool {
	return v.ID == c.Expect.ID && (c.Expect.Broken == "" || v.Broken == c.Expect.Broken)
}

func (c *Case) failsOtherwise(how string) error {
	return c.errorf("the case does not fail as recorded: it expects %s, and %s", c.Expect, how)
}

// replayer is one replay.
type replayer struct {
	*Case
	options  *Options
	setup    *setup
	scenario scenario

	total *tally
	how   string
	// The latest told execution: its story, its trace, and what it broke.
	story *Story
	trace *export
	found []*Counterexample
}

func (p *replayer) run(ctx context.Context, w *worker) {
	memory := p.setup.memory[0]
	r := p.tell(w, memory, sched.Replay(p.Schedule))
	diverged := r.result.Outcome == sched.Diverged
	repaired := p.repaired || p.Expect.ID != "" && !p.mustFail()
	switch {
	case diverged && !repaired:
		panic(halt{p.errorf("cannot replay: %s", r.result.Message)})
	case diverged:
		r = p.tell(w, memory, sched.Follow(p.Schedule, nil))
	}
	p.total.note(r)
	r.collect(p.total)

	settled := p.Schedule != nil && !repaired || !r.concurrent()
	switch {
	case p.shown(r):
		return
	case p.Expect.ID == Nondeterminism:
		p.repeat(ctx, w.runner(p.setup))
	case !settled:
		p.search(ctx, w)
	}
	if p.mustFail() && !slices.ContainsFunc(p.found, func(c *Counterexample) bool { return p.expects(c.Violation) }) && ctx.Err() == nil {
		instead := "nothing broke"
		if len(p.found) > 0 {
			instead = breakOf(p.found[0].Violation).String() + " broke instead"
		}
		panic(halt{p.failsOtherwise(instead)})
	}
}

// shown reports whether the runner's latest execution ends the replay.
func (p *replayer) shown(r *runner) bool {
	if p.mustFail() {
		return slices.ContainsFunc(r.broke, p.expects)
	}
	return len(r.broke) > 0
}

// tell runs one execution on a runner of its own, so that an exported trace holds no other.
func (p *replayer) tell(w *worker, memory sched.Memory, strategy sched.Strategy) *runner {
	s := *p.setup
	if p.options.Export != nil {
		p.trace = &export{}
		s.export = p.trace
	}
	r := w.runner(&s)
	r.take(p.scenario)
	p.story, p.found = r.tell(memory, strategy), nil
	for _, v := range r.broke {
		f, _ := r.record(v)
		p.found = append(p.found, r.told(f, p.story))
	}
	return r
}

func (p *replayer) runs() int {
	if p.mustFail() {
		return int(cmp.Or(p.options.Runs, runsToFail))
	}
	return int(cmp.Or(p.options.Runs, runsToPass))
}

// search samples schedules, and tells the first that shows what is looked for.
func (p *replayer) search(ctx context.Context, w *worker) {
	r := w.runner(p.setup)
	r.take(p.scenario)
	before := p.total.executions
	shown := r.search(ctx, p.options.Seed, p.runs(), p.setup.memory, func() bool {
		p.total.note(r)
		return p.shown(r)
	})
	r.collect(p.total)
	p.how = fmt.Sprintf("one schedule, and then %d sampled", p.total.executions-before)
	if !shown {
		return
	}
	f, _ := r.record(r.broke[max(0, slices.IndexFunc(r.broke, p.expects))])
	shrink(ctx, r, f, func(calmer *finding) { f = calmer })
	if !p.shown(p.tell(w, f.memory, sched.Replay(f.schedule))) {
		p.found = append(p.found, f.counterexample())
	}
}

// repeat looks for a schedule that differs when it is run again.
func (p *replayer) repeat(ctx context.Context, r *runner) {
	for i := 0; i < p.runs() && len(p.total.findings) == 0 && ctx.Err() == nil; i++ {
		r.take(p.scenario)
		r.audit(p.total, dice.Mix(p.options.Seed, uint64(i)), 0)()
		p.total.note(r)
	}
	for _, f := range p.total.findings {
		p.found = append(p.found, f.counterexample())
	}
}
