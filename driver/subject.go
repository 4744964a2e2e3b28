// Package driver holds a collector in another process to the heap contract.
// The process speaks JSON lines on its standard input and output, as
// docs/drivers.md describes.
package driver

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Name is what a case calls a driver.
const Name = "driver"

// DefaultTimeout is how long a driver may take over one reply, unless a [Config] says otherwise.
const DefaultTimeout = 5 * time.Second

// Config says how to run a driver.
type Config struct {
	// Command is the program and its arguments.
	Command []string
	// Timeout is how long the driver may take over one reply.
	Timeout time.Duration
}

// Subject returns the subject that runs the driver. Each worker has a process
// of its own, which is ended soon after ctx is done.
func Subject(ctx context.Context, config Config) *props.Subject {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	c := &campaign{Config: config, ctx: ctx}
	return props.Define(props.Spec[program]{
		About: props.About{
			Name:         Name,
			Suite:        "driver",
			Summary:      "A collector in another process, behind the driver protocol.",
			Obligations:  Obligations,
			Runs:         2000,
			Unrepeatable: true,
		},
		Generate: generate,
		Format:   program.String,
		Parse:    parse,
		Simplify: simplify,
		Start:    c.start,
	})
}

// campaign is what the workers share.
type campaign struct {
	Config
	ctx context.Context
	// harmful is set once the driver has done harm. What follows is shrinking.
	harmful atomic.Bool
	// haste, once the driver has hung, is the shorter timeout that lets shrinking get on.
	haste atomic.Int64
}

// worker runs programs on one process after another.
type worker struct {
	*campaign
	env     *props.Env
	session *session
	// program is the latest, and used its session, unless that was new.
	program program
	used    *session
	// observer reports to the campaign, and second to no one.
	observer, second *observer
}

// maxHistory is the number of operations after which a process is replaced,
// and so about the longest case that a bug may need.
const maxHistory = 200_000

func (c *campaign) start(env *props.Env) func(program) {
	if len(c.Command) == 0 {
		env.Abort(errors.New("no driver is named: give its command after --"))
	}
	w := &worker{campaign: c, env: env, observer: newObserver(env.Judge), second: newObserver(obligations.NewJudge(Obligations...))}
	env.Cleanup(func() { w.end(grace) })
	env.Needs(w.needs)
	env.Picture(w.observer.picture)
	return w.run
}

// run judges p. A process serves many programs, since it is slow to start.
func (w *worker) run(p program) {
	w.observer.tell = nil
	if w.env.Telling() {
		w.observer.tell = func(lane, text string) { w.env.TellAt(lane, text, "") }
	}
	if w.env.Telling() || slices.Contains(p, op{verb: opReset}) || w.session != nil && len(w.session.history) > maxHistory {
		w.end(grace)
	}
	w.program, w.used = p, w.session
	w.env.Steps(w.try(w.observer))
	if w.observer.harmed() {
		w.env.Enough()
	}
}

// needs returns all that the process was given, if the latest program alone
// does not show v on a new one, where a case is replayed.
func (w *worker) needs(v obligations.Violation) string {
	if w.used == nil {
		return ""
	}
	w.end(0)
	w.second.judge.Forget()
	w.try(w.second)
	if slices.ContainsFunc(w.second.judge.Violations(), func(again obligations.Violation) bool { return again.ID == v.ID }) {
		return ""
	}
	return w.used.history.String()
}

// try runs the program on the current process or else a new one, and ends a process that has come to harm.
func (w *worker) try(o *observer) (requests int) {
	var err error
	if w.session == nil {
		if w.session, err = open(w.ctx, w.Command, w.Timeout); err != nil {
			w.refuse(err)
			return 0
		}
	}
	s := w.session
	if s.timeout = time.Duration(w.haste.Load()); s.timeout == 0 || w.env.Telling() {
		s.timeout = w.Timeout
	}
	if requests, err = s.run(w.program, o); err == nil && !o.harmed() {
		return requests
	}
	w.end(0)
	if errors.Is(context.Cause(s.killed), errTimeout) {
		w.haste.CompareAndSwap(0, int64(min(w.Timeout, max(w.Timeout/25, 4*s.slowest))))
	}
	if err != nil {
		w.refuse(err)
	} else {
		w.harmful.Store(true)
	}
	return requests
}

// refuse ends the campaign with err, unless that would cost what it has found:
// a collector that corrupts its heap may print anything, and an interrupted campaign reports itself.
func (w *worker) refuse(err error) {
	if w.ctx.Err() == nil && !w.harmful.Load() {
		w.env.Abort(err)
	}
}

func (w *worker) end(patience time.Duration) {
	if w.session != nil {
		w.session.stop(patience)
		w.session = nil
	}
}

// simplify proposes what edits of single lines cannot reach: fewer roots and fewer fields.
func simplify(p program) iter.Seq[program] {
	return func(yield func(program) bool) {
		flat := slices.Clone(p)
		for i := range flat {
			flat[i].field = 0
		}
		for _, q := range []program{p.renumbered(), flat} {
			if !slices.Equal(p, q) && !yield(q) {
				return
			}
		}
	}
}
