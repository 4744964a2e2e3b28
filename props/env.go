package props

import (
	"io"
	"slices"

	"github.com/oblige/oblige/obligations"
)

// Env is what a subject sees of the campaign that runs it. Each worker has its own.
type Env struct {
	// Judge takes the subject's run instances.
	Judge *obligations.Judge

	faults   []string
	reached  []int64
	steps    int64
	telling  bool
	picture  func() State
	export   io.Writer
	cleanups []func()
}

// Fault reports whether the named fault is on. The answer is fixed for the Env's life.
func (e *Env) Fault(name string) bool { return slices.Contains(e.faults, name) }

// Reached counts a rare state, given by its index in [About.Situations].
func (e *Env) Reached(situation int) { e.reached[situation]++ }

// Steps counts steps that do not cross the scheduler.
func (e *Env) Steps(n int) { e.steps += int64(n) }

// Telling reports whether this execution is told as a story.
func (e *Env) Telling() bool { return e.telling }

// Tell adds a step to the story, if one is being told.
func (e *Env) Tell(thread, text string) {}

// Open starts a named span of a thread's steps.
func (e *Env) Open(thread, window string) {}

// Close ends a span.
func (e *Env) Close(thread, window string) {}

// Picture sets the function that draws the subject after each told step.
func (e *Env) Picture(draw func() State) { e.picture = draw }

// Export is where the subject writes a trace of this execution, or nil if none is wanted.
func (e *Env) Export() io.Writer { return e.export }

// Cleanup registers f to be called when the worker is done with the subject.
func (e *Env) Cleanup(f func()) { e.cleanups = append(e.cleanups, f) }

// Abort ends the whole campaign with err, which blames the input and not the subject. It does not return.
func (e *Env) Abort(err error) { panic(err) }
