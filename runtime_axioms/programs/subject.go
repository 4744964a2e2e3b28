// Package programs holds a runtime to the axioms by running whole programs on
// it. It generates them, simplifies them, and tells their runs as stories.
package programs

import (
	"fmt"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

// Limits bound a checked program. They are lower than those of a plain run,
// since the monitor keeps the old value of every byte that a step changes.
var Limits = interp.Limits{Steps: 10_000_000, Depth: 10_000, Memory: 16 << 20}

// The situations that a run can reach. Those from rewritten on need a collector.
const (
	ranToEnd = iota
	trapped
	refused
	staleLoaded
	rewritten
	sweptGarbage
	sweptFreed
	reusedGarbage
	reusedFreed
	comparedWhole
)

var situations = []string{
	ranToEnd:      "a program runs to its end",
	trapped:       "a program traps",
	refused:       "an allocation is refused",
	staleLoaded:   "a stale pointer is loaded from memory",
	rewritten:     "a stored capability is rewritten to the free singleton",
	sweptGarbage:  "an unreachable live object is swept",
	sweptFreed:    "a freed object is swept",
	reusedGarbage: "the address of an unreachable object is reused",
	reusedFreed:   "the address of a freed object is reused",
	comparedWhole: "a whole run is compared with InterpRuntime's",
}

// Subject makes a subject of the runtimes that start returns, one for each
// worker. It fills in about's situations, with those of a collector if collects is set.
func Subject(about props.About, collects bool, start func(*props.Env) runtimeaxioms.Start) *props.Subject {
	about.Situations, about.Sweep = situations, sweep
	if !collects {
		about.Situations = situations[:rewritten]
	}
	return props.Define(props.Spec[*ir.Program]{
		About:    about,
		Generate: Generate,
		Format:   (*ir.Program).String,
		Parse:    ir.Parse,
		Ops:      (*ir.Program).Instructions,
		Simplify: simplify,
		Small:    small,
		Start: func(env *props.Env) func(*ir.Program) {
			return newRunner(env, len(about.Situations), start(env)).run
		},
	})
}

// runner runs one worker's programs under a monitor.
type runner struct {
	*runtimeaxioms.Monitor
	env        *props.Env
	situations int
	start      runtimeaxioms.Start
	subject    recording
	reference  recording
	spans      spans
	story      story
	// counted is the number of steps that env has been told of.
	counted uint64
}

func newRunner(env *props.Env, situations int, start runtimeaxioms.Start) *runner {
	r := &runner{Monitor: runtimeaxioms.NewMonitor(env.Judge), env: env, situations: situations, start: start}
	r.Observe = r.observe
	r.subject.machine = interp.Machine{Limits: Limits, Output: &r.subject.output, Watcher: r}
	r.reference.machine = interp.Machine{Limits: Limits, Output: &r.reference.output, Watcher: &r.reference}
	r.story = story{env: env, monitor: r.Monitor, space: &r.subject.machine.Space}
	env.Picture(r.story.picture)
	return r
}

func (r *runner) reached(situation int) {
	if situation < r.situations {
		r.env.Reached(situation)
	}
}

func (r *runner) run(p *ir.Program) {
	if r.env.Telling() {
		p = r.story.begin(p)
	}
	m := &r.subject.machine
	r.subject.load(p)
	r.counted = 0
	r.spans.reset(r.env.Judge, &m.Space)
	r.Start(&m.Space, r.start)
	trap := m.Run(r.Monitor)
	r.subject.trap = trap
	r.countSteps()
	if r.env.Telling() {
		r.story.end(trap)
	}
	r.Settle()
	r.Audit()
	r.spans.end()
	switch {
	case trap == nil:
		r.reached(ranToEnd)
	case trap.Kind.CutShort() && len(r.env.Judge.Violations()) == 0:
		r.env.Abort(fmt.Errorf("line %d of the program: %s, the limit for a checked program", trap.Line(), trap.Message))
	default:
		r.reached(trapped)
		if trap.Pointer != nil {
			r.Stray(trap.Pointer.Addr)
		}
	}
	if judge := r.env.Judge; judge.Judges(sameBehaviour) || judge.Judges(sameTrapKind) {
		r.reference.runOnBump(p)
		c := compare(&r.subject, &r.reference)
		sameBehaviour.Check(judge, c)
		sameTrapKind.Check(judge, c)
		if c.whole {
			r.reached(comparedWhole)
		}
	}
}

// stepsPerCount is how often a long run shows the campaign that it is not stuck.
const stepsPerCount = 4096

func (r *runner) pulse() {
	if r.subject.machine.Steps()-r.counted >= stepsPerCount {
		r.countSteps()
	}
}

func (r *runner) countSteps() {
	steps := r.subject.machine.Steps()
	r.env.Steps(int(steps - r.counted))
	r.counted = steps
}

// Step judges the instruction before s, now that its effect is known.
func (r *runner) Step(s interp.Step) bool {
	if r.env.Telling() {
		r.story.step(s)
	}
	r.Settle()
	r.spans.step(s)
	r.pulse()
	if s.Stmt.Op == ir.Load && s.Stmt.Type == ir.Ptr {
		space := &r.subject.machine.Space
		if c := space.Word(s.Args[0].Bits()).Cap; c.IsObject() && space.Freed(c.Base) {
			r.reached(staleLoaded)
		}
	}
	return r.subject.Step(s)
}

func (r *runner) observe(e runtimeaxioms.Event) {
	if r.env.Telling() {
		r.story.event(e)
	}
	r.spans.event(e)
	r.pulse()
	switch {
	case e.Kind == runtimeaxioms.Allocated && e.Pointer == filc.Pointer{}:
		r.reached(refused)
	case e.Reuse == runtimeaxioms.AfterGarbage:
		r.reached(reusedGarbage)
	case e.Reuse == runtimeaxioms.AfterFree:
		r.reached(reusedFreed)
	}
	for range e.Rewrites {
		r.reached(rewritten)
	}
	for _, object := range e.Swept {
		if object.Life == filc.Freed {
			r.reached(sweptFreed)
		} else {
			r.reached(sweptGarbage)
		}
	}
}
