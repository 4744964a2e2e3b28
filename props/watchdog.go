package props

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/oblige/oblige/sched"
)

const (
	// graceForAdvancing multiplies the patience with an execution that counts steps, and with a slow crew.
	graceForAdvancing = 12
	tickEvery         = 100 * time.Millisecond
)

var defaultPatience = 10 * time.Second

// vitals are what the watchdog can see of a worker.
type vitals struct {
	// goroutine is nil once the worker has ended.
	goroutine atomic.Pointer[string]
	inHand    atomic.Pointer[inHand]
	// moves counts signs of life between executions.
	moves atomic.Uint64
}

// inHand is the scenario that a worker runs.
type inHand struct {
	setup    *setup
	scenario scenario
	env      *Env
}

// polled is a context whose every poll is a sign of life, for work that can go on for long without an execution.
type polled struct {
	context.Context
	by *worker
}

func (p polled) Err() error {
	p.by.moves.Add(1)
	return p.Context.Err()
}

// pulse is the watchdog's last sight of a worker.
type pulse struct {
	of                   *vitals
	inHand               *inHand
	beat, strides, moves uint64
	// still counts the ticks for which one execution, or one gap between two, has lasted.
	still float64
}

func (p *pulse) take() {
	now := pulse{of: p.of, inHand: p.of.inHand.Load(), moves: p.of.moves.Load()}
	if now.inHand != nil {
		now.beat, now.strides = now.inHand.env.Sched.Beat(), now.inHand.env.strides.Load()
	}
	if now.beat == p.beat && now.moves == p.moves && now.inHand == p.inHand && p.of.goroutine.Load() != nil {
		if now.still = p.still + 1; now.strides != p.strides {
			now.still = p.still + 1.0/graceForAdvancing
		}
	}
	*p = now
}

// watchdog finds the workers that a subject has hung.
type watchdog struct {
	pulses []pulse
	// limit is in ticks, not by the clock, so that a suspended process is not taken for a stuck one.
	limit float64
	// stuck is the first hang in an execution, and err the first outside one.
	stuck *finding
	err   error
}

func (c crew) watchdog() *watchdog {
	d := &watchdog{limit: max(1, float64(cmp.Or(c.patience, defaultPatience)/tickEvery))}
	if c.slow {
		d.limit *= graceForAdvancing
	}
	return d
}

// look is called at each tick, and counts the workers that hang.
func (d *watchdog) look() (hung int) {
	stacks := sync.OnceValue(sched.Stacks)
	for i := range d.pulses {
		p := &d.pulses[i]
		if p.take(); p.still < d.limit {
			continue
		}
		if p.beat%2 == 1 {
			if hung++; d.stuck == nil {
				d.stuck = &finding{setup: p.inHand.setup, scenario: p.inHand.scenario, violation: stuckViolation(p.inHand.env.Sched.Stuck())}
			}
			continue
		}
		stack := stacks()[*cmp.Or(p.of.goroutine.Load(), new(""))]
		if name := callbackIn(stack); name != "" {
			hung++
			d.err = cmp.Or(d.err, fmt.Errorf("%s does not return: it %s%s", name, hangOf(stack, "spins", "blocks"), topFrame(stack)))
		} else {
			// The work is oblige's own, or the worker waits for another.
			p.still = 0
		}
	}
	return hung
}

// callback is a part of a subject that runs outside executions, with the function of ours that calls it.
type callback struct{ name, frame string }

// callbacks are told apart by the stack, so that calling one costs nothing. One that runs within another comes first.
var callbacks = []callback{
	{"the subject's Format", "props.(*typed[...]).text("},
	{"the subject's Ops", "props.(*typed[...]).ops("},
	{"the subject's Parse", "props.(*Spec[...]).parse("},
	{"the subject's Start", "props.newRunner("},
	{"a function given to Env.Cleanup", "props.(*runner).close("},
	{"the function given to Env.Needs", "props.(*runner).standsAlone("},
	{"the subject's Simplify", "props.(*shrinker).simplify("},
	{"the subject's Small", "props.(*lister).list("},
	{"an obligation's Model, or one of its clauses,", "obligations.(*Obligation[...]).CheckModel("},
	{"the subject's Generate", "rapid.(*Generator[...]).value("},
	{"the subject's Generate", "rapid.(*Generator[...]).Example("},
}

// callbackIn names the callback that a printed stack is in, or is empty.
func callbackIn(stack string) string {
	if i := slices.IndexFunc(callbacks, func(c callback) bool { return strings.Contains(stack, "/"+c.frame) }); i >= 0 {
		return callbacks[i].name
	}
	return ""
}

// panicInCallback describes a panic, given the stack of the function that recovered. It is nil if no callback is to blame.
func panicInCallback(p any, stack string) error {
	if name := callbackIn(stack); name != "" {
		return fmt.Errorf("%s panicked: %v%s", name, p, panicSite(stack))
	}
	return nil
}
