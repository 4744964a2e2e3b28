package props

import (
	"io"
	"slices"
	"sync/atomic"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
)

// Env is what a subject sees of the campaign that runs it. Each worker has its own.
type Env struct {
	// Judge takes the subject's run instances.
	Judge *obligations.Judge
	// Sched runs the subject's threads. A sequential subject leaves it alone.
	Sched *sched.Scheduler

	about    *About
	faults   []string
	reached  []int64
	steps    int64
	strides  atomic.Uint64
	teller   *teller
	picture  func() State
	export   io.Writer
	cleanups []func()
	aborted  error
	needs    func(obligations.Violation) string
	enough   bool
}

// Fault reports whether the named fault is on. The answer is fixed for the
// Env's life, so read it once, in [Spec.Start].
func (e *Env) Fault(name string) bool { return slices.Contains(e.faults, name) }

// Reached counts a rare state, given by its index in [About.Situations].
func (e *Env) Reached(situation int) { e.reached[situation]++ }

// Steps counts steps that do not cross the scheduler. An execution that keeps
// counting them is given longer before it is [Stuck].
func (e *Env) Steps(n int) {
	const stepsPerStride = 4096
	if e.steps%stepsPerStride+int64(n) >= stepsPerStride {
		e.strides.Add(1)
	}
	e.steps += int64(n)
}

// Telling reports whether this execution is told as a story. Few are, so ask
// before building a text for [Env.Tell].
func (e *Env) Telling() bool { return e.teller != nil }

// Tell adds a step to the story, if one is being told. A violation marks the
// latest step, so tell an event before judging it.
//
// The step's file:line is that of the nearest caller outside the package that
// calls Tell, or else that of the call itself. Functions whose name starts with
// "emit" and the files in [About.Plumbing] are passed over.
func (e *Env) Tell(thread, text string) {
	if e.teller != nil {
		e.teller.tell(thread, text, e.toldSite())
	}
}

// TellAt is [Env.Tell] for a step whose place, which may be empty, is not in Go code.
func (e *Env) TellAt(thread, text, at string) {
	if e.teller != nil {
		e.teller.tell(thread, text, at)
	}
}

// Open starts a named span of a thread's steps, with the next step.
func (e *Env) Open(thread, window string) {
	if e.teller != nil {
		e.teller.openWindow(thread, window)
	}
}

// Close ends a span, with the latest step.
func (e *Env) Close(thread, window string) {
	if e.teller != nil {
		e.teller.closeWindow(thread, window)
	}
}

// Picture sets the function that draws the subject after each told step.
func (e *Env) Picture(draw func() State) { e.picture = draw }

// Export is where the subject writes a trace of this execution, or nil if none is wanted.
func (e *Env) Export() io.Writer { return e.export }

// Cleanup registers f to be called when the worker is done with the subject.
func (e *Env) Cleanup(f func()) { e.cleanups = append(e.cleanups, f) }

// Needs is for a sequential subject that carries state from one execution to
// the next. Before a violation of the latest execution is kept as a case, f is
// asked for the text of a longer scenario that it needs, or "" if it needs none.
func (e *Env) Needs(f func(obligations.Violation) string) { e.needs = f }

// Enough ends the sampling of this subject after this execution. It is for a
// violation that would make each further execution costly.
func (e *Env) Enough() { e.enough = true }

// Abort ends the whole campaign with err, which blames the input and not the
// subject. It does not return.
func (e *Env) Abort(err error) {
	e.aborted = err
	panic(halt{err})
}
