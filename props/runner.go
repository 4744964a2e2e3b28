package props

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

// setup is a subject with a fixed set of faults. Each worker starts it once.
type setup struct {
	subject *Subject
	faults  []string
	// memory lists the models that a search takes in turn.
	memory []sched.Memory
	// export, if set, takes the trace of a told execution.
	export io.Writer
	// keepScenario leaves only the schedule to shrinking.
	keepScenario bool
	// control, if set, lacks the fault that is hunted. What breaks there too does not count.
	control *setup
}

// finding is a violation with all that is needed to run it again.
type finding struct {
	setup     *setup
	violation obligations.Violation
	// found is its place in the campaign.
	found    int64
	drawn    uint64
	scenario scenario
	// threaded is false for a sequential execution, which has no memory model and no schedule.
	threaded    bool
	memory      sched.Memory
	schedule    sched.Schedule
	preemptions int
}

// same reports whether two violations are one bug, as far as shrinking can tell.
func same(a, b obligations.Violation) bool {
	if a.ID == Panic && b.ID == Panic {
		site := func(v obligations.Violation) string {
			return v.Values[max(0, strings.LastIndex(v.Values, inFunction)):]
		}
		return site(a) == site(b)
	}
	return breakOf(a) == breakOf(b)
}

func breakOf(v obligations.Violation) Break { return Break{v.ID, v.Broken} }

// runner executes the scenarios of one setup on one worker.
type runner struct {
	*setup
	worker    *worker
	env       *Env
	body      func()
	portfolio *sched.Portfolio
	scenario  scenario
	// drawn is the seed from which the scenario was drawn, if it was.
	drawn uint64

	// The latest execution: how it was run, how it ended and what it broke.
	options sched.Options
	result  sched.Result
	broke   []obligations.Violation

	// executions and work count all that the runner has run, in executions and steps.
	executions, work int64
	// counted is how much of the Env's counts has gone into tallies.
	counted counts
	// recorded holds what this worker has a finding of already.
	recorded map[Break]bool
}

func newRunner(w *worker, s *setup) *runner {
	r := &runner{setup: s, worker: w, portfolio: sched.NewPortfolio(), env: &Env{
		Judge:   obligations.NewJudge(s.subject.Obligations...),
		Sched:   sched.New(),
		about:   &s.subject.About,
		faults:  s.faults,
		reached: make([]int64, len(s.subject.Situations)),
		export:  s.export,
	}}
	r.counted, r.recorded = newCounts(s.subject), map[Break]bool{}
	r.env.Judge.Terse = !s.subject.Unrepeatable
	// The runner is listed first, so that it is closed even if Start aborts.
	w.runners[s] = r
	run := s.subject.start(r.env)
	r.body = func() {
		r.env.Judge.Forget()
		r.env.steps = 0
		run(r.scenario)
	}
	return r
}

func (r *runner) close() {
	delete(r.worker.runners, r.setup)
	r.env.Sched.Close()
	for _, cleanup := range slices.Backward(r.env.cleanups) {
		r.worker.moves.Add(1)
		cleanup()
	}
}

// take makes sc the scenario of the executions that follow.
func (r *runner) take(sc scenario) {
	r.scenario = sc
	r.portfolio.Reset()
	r.worker.inHand.Store(&inHand{r.setup, sc, r.env})
}

func (r *runner) execute(o sched.Options) {
	r.ended(o, r.env.Sched.Execute(o, r.body))
}

// ended takes note of an execution.
func (r *runner) ended(o sched.Options, result sched.Result) {
	if r.env.aborted != nil {
		panic(halt{r.env.aborted})
	}
	r.options, r.result = o, result
	r.executions++
	r.work += r.steps()
	r.broke = append(r.broke[:0], r.env.Judge.Violations()...)
	if v, ok := mishapOf(&r.result); ok {
		r.broke = append(r.broke, v)
	}
}

// sample runs the scenario in hand under a random schedule and one of the memory models.
func (r *runner) sample(seed uint64, memory ...sched.Memory) {
	// The model is drawn, since taking turns could pair it with one strategy of the portfolio.
	r.execute(sched.Options{Strategy: r.portfolio, Seed: seed, Memory: memory[dice.Mix(seed, 0)%uint64(len(memory))]})
}

// search samples the scenario in hand at most n times, and reports whether an execution met the goal.
func (r *runner) search(ctx context.Context, seed uint64, n int, memory []sched.Memory, goal func() bool) bool {
	for i := 0; i < n && ctx.Err() == nil; i++ {
		if r.sample(dice.Mix(seed, uint64(i)), memory...); goal() {
			return true
		}
		if !r.concurrent() {
			break
		}
	}
	return false
}

// seek looks for a violation in sc with so many executions, half by the guides and half in a fresh search.
func (r *runner) seek(ctx context.Context, v obligations.Violation, sc scenario, memory sched.Memory, effort int, guides ...sched.Strategy) bool {
	r.take(sc)
	share := max(1, effort/2/len(guides))
	for i := 0; i < share && ctx.Err() == nil; i++ {
		for _, guide := range guides {
			r.execute(sched.Options{Strategy: guide, Seed: uint64(i * effort), Memory: memory})
			if r.shows(v) || !r.concurrent() {
				return r.shows(v)
			}
		}
	}
	return r.search(ctx, uint64(effort), effort-share*len(guides), []sched.Memory{memory}, func() bool { return r.shows(v) })
}

// controlEffort is small, since what breaks without a fault mostly does so on the same schedule.
const controlEffort = 8

// needsFault reports whether the finding is the hunted fault's doing, if there is one.
func (r *runner) needsFault(f *finding) bool {
	if r.control == nil {
		return true
	}
	defer r.worker.inHand.Store(r.worker.inHand.Load())
	return !r.worker.runner(r.control).seek(context.Background(), f.violation, f.scenario, f.memory, controlEffort, sched.Near(f.schedule))
}

// concurrent reports whether another schedule could change the latest execution.
func (r *runner) concurrent() bool { return r.result.Threads > 1 }

func (r *runner) steps() int64 { return int64(r.result.Steps) + r.env.steps }

// shows reports whether the latest execution had the violation.
func (r *runner) shows(v obligations.Violation) bool { return r.find(v) >= 0 }

// find returns the index of the violation in broke, or -1.
func (r *runner) find(v obligations.Violation) int {
	return slices.IndexFunc(r.broke, func(b obligations.Violation) bool { return same(b, v) })
}

// record returns the latest execution as a finding of v. It runs it again to
// learn the schedule, and reports whether v recurred.
func (r *runner) record(v obligations.Violation) (f *finding, recurs bool) {
	f = &finding{setup: r.setup, violation: v, drawn: r.drawn, scenario: r.scenario, memory: r.options.Memory}
	f.threaded = r.result.Branched || r.result.Threads > 0 && f.memory == sched.TSO
	if !f.threaded {
		return f, r.standsAlone(f)
	}
	if !r.options.Record {
		r.execute(sched.Options{Strategy: r.env.Sched.Last(), Seed: r.options.Seed, Memory: f.memory, Record: true})
	}
	f.schedule, f.preemptions = slices.Clone(r.result.Schedule), r.result.Preemptions
	return f, r.shows(v)
}

// standsAlone reports whether f needs no earlier execution, and otherwise gives it the scenario that it needs.
func (r *runner) standsAlone(f *finding) bool {
	if r.env.needs == nil {
		return true
	}
	text := r.env.needs(f.violation)
	if text == "" {
		return true
	}
	sc, err := r.subject.parse(source.Lines("", text))
	if err != nil {
		panic(halt{err})
	}
	f.scenario = sc
	return false
}

// tell runs the scenario in hand once, with values in its violations, and returns the story.
func (r *runner) tell(memory sched.Memory, strategy sched.Strategy) *Story {
	t, judge := newTeller(r.env), r.env.Judge
	terse := judge.Terse
	r.env.teller, judge.Terse, judge.OnViolation = t, false, t.blame
	r.execute(sched.Options{Strategy: strategy, Memory: memory, Record: true, Observe: t.observe})
	r.env.teller, judge.Terse, judge.OnViolation = nil, terse, nil
	if v, ok := mishapOf(&r.result); ok {
		t.blame(v)
	}
	return t.finish()
}
