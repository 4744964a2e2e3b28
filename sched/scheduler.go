package sched

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

const (
	// MaxThreads is the most threads that one Run takes.
	MaxThreads = 32
	// DefaultMaxSteps is the step limit when [Options] gives none.
	DefaultMaxSteps = 100_000
)

// Options sets up one execution.
type Options struct {
	// Strategy makes the choices. With nil, each thread runs until it ends or blocks.
	Strategy Strategy
	Seed     uint64
	Memory   Memory
	// MaxSteps bounds each call of Run or Alone; beyond it lies [Livelock]. The
	// strategy has the first half. The second is scheduled fairly, so that a thread
	// which a strategy starves is not blamed on the program.
	MaxSteps int
	// Record fills in Result.Schedule.
	Record bool
	// Observe is called after each step, before the plain code that follows it.
	Observe func(Event)
}

// Scheduler runs executions, one at a time, and reuses its threads between them.
// It is not safe for concurrent use: give each worker its own.
type Scheduler struct {
	options Options
	turns
	result Result
	// ending is set once the execution is over, while the threads unwind.
	ending bool
	// careful says that every step must be seen: recorded, observed or traced.
	careful   bool
	tracing   bool
	buffering bool
	// flushing is the store on its way to memory; its word is nil otherwise.
	flushing buffered

	threads []*Thread
	alone   Thread
	// running has the turn. It is nil outside Run and Alone.
	running *Thread
	// begun holds the threads that are inside their function.
	begun   Set
	caller  fibre
	exiting bool
	closed  bool

	explorer explorer
	recorder recorder
	watchdog watchdog
	watchers watchers
}

// New returns a scheduler. Close it to end its goroutines.
func New() *Scheduler {
	s := &Scheduler{}
	s.alone.s, s.choice.s = s, s
	return s
}

// Close ends the scheduler's goroutines. Call it between executions.
func (s *Scheduler) Close() {
	s.closed = true
	for _, t := range s.threads {
		// Deferred, because a thread that called runtime.Goexit passes it on.
		defer func() {
			if !t.fibre.ended {
				s.caller.handTo(&t.fibre)
			}
		}()
	}
}

// unwind is the panic that takes a thread out of an execution that is over.
type unwind struct{}

// Execute runs body, which calls [Scheduler.Run] and [Scheduler.Alone], as one
// execution. A deadlock, a livelock or a panic ends it and is reported in the result.
func (s *Scheduler) Execute(o Options, body func()) Result {
	if s.closed {
		panic("sched: Execute on a closed scheduler")
	}
	s.watchdog.begin(&s.caller)
	defer s.watchdog.end()

	o.MaxSteps = cmp.Or(o.MaxSteps, DefaultMaxSteps)
	if o.Strategy == nil {
		o.Strategy = inTurn{}
	}
	s.options, s.result, s.ending = o, Result{}, false
	s.trace(false)
	s.careful = o.Record || o.Observe != nil
	s.steps, s.log, s.latest, s.overlong = 0, s.log[:0], Nobody, false
	s.noted, s.selected, s.passed = 0, 0, false
	s.recorder.reset()
	o.Strategy.Begin(o.Seed)
	s.protect(body)
	s.choice.Step = s.steps
	o.Strategy.End(&s.choice)
	s.result.Steps += s.steps
	s.result.Schedule = s.recorder.schedule
	return s.result
}

func (s *Scheduler) protect(body func()) {
	defer func() { s.recovered(recover()) }()
	body()
}

// recovered turns a panic of the program into the execution's outcome.
func (s *Scheduler) recovered(p any) {
	if p == nil || s.ending {
		return
	}
	s.end(Panicked, fmt.Sprintf("%s panicked: %v", Name(s.Running()), p))
	s.result.Panic, s.result.Stack = p, string(debug.Stack())
}

// end gives the execution its outcome, unless it has one.
func (s *Scheduler) end(o Outcome, message string) {
	if !s.ending {
		s.interrupt()
		s.ending, s.result.Outcome, s.result.Message = true, o, message
	}
}

// Stop ends the execution from inside, as [Stopped]. It does not return.
func (s *Scheduler) Stop() {
	s.end(Stopped, "")
	panic(unwind{})
}

// Running is the index of the thread whose step is in progress, or -1 outside Run.
func (s *Scheduler) Running() int {
	if s.running == nil {
		return -1
	}
	return s.running.index()
}

// enter checks that Run or Alone may start.
func (s *Scheduler) enter(name string) {
	switch {
	case s.Beat()%2 == 0:
		panic("sched: " + name + " outside Execute")
	case s.ending:
		panic(unwind{})
	case s.running != nil:
		panic("sched: " + name + " inside a thread")
	}
	s.live, s.locking, s.sleeping, s.awaiting, s.woken, s.filled = 0, 0, 0, 0, 0, 0
	s.quantum = 0
}

func (t *Thread) reset() {
	t.credit, t.awaiting = 0, false
	t.buffer, t.awaited = t.buffer[:0], t.awaited[:0]
	t.direct = !t.s.careful && !t.s.buffering
}

// Alone runs f on the caller's stack, with no choices and no store buffer: for
// set-up and wind-down. A wait that would block is a deadlock.
func (s *Scheduler) Alone(f func(*Thread)) {
	s.enter("Alone")
	t, before := &s.alone, s.steps
	s.buffering, s.running = false, t
	t.reset()
	s.limit = before + s.options.MaxSteps
	defer func() {
		s.interrupt()
		s.result.Steps += s.steps - before
		s.steps, s.running = before, nil
	}()
	f(t)
}

// Run runs the functions as concurrent threads, and returns when all have ended
// and their stores are visible. If the execution ends first, it does not return.
func (s *Scheduler) Run(threads ...func(*Thread)) {
	s.enter("Run")
	if len(threads) > MaxThreads {
		panic(fmt.Sprintf("sched: %d threads, but the limit is %d", len(threads), MaxThreads))
	}
	s.buffering = s.options.Memory == TSO
	for i, body := range threads {
		if i == len(s.threads) {
			t := &Thread{s: s, id: i}
			t.fibre.start(t.serve)
			s.threads = append(s.threads, t)
		}
		t := s.threads[i]
		t.reset()
		clear(t.notable[:])
		t.body, t.next = body, Access{Op: OpStart, At: "start"}
	}
	s.result.Threads = max(s.result.Threads, len(threads))
	s.live = 1<<len(threads) - 1
	s.choice.Current = Nobody
	s.fairFrom, s.limit = s.steps+s.options.MaxSteps/2, s.steps+s.options.MaxSteps
	if first := s.choose(); first != nil {
		s.caller.handTo(&first.fibre)
	}
	s.recorder.pause(s)
	for a := range s.begun.All {
		s.caller.handTo(&s.threads[a].fibre)
	}
	s.running = nil
	if s.exiting {
		defer s.Close()
		runtime.Goexit()
	}
	if s.ending {
		panic(unwind{})
	}
	s.trace(false)
}

// trace turns the explorer's view of each step on or off.
func (s *Scheduler) trace(on bool) {
	if on == s.tracing {
		return
	}
	s.tracing, s.careful = on, on
	for _, t := range s.threads {
		t.traced, t.direct = on, !on && !s.buffering && !t.awaiting
	}
}

// serve is the life of a thread's goroutine.
func (t *Thread) serve() {
	t.s.watchdog.enrol(&t.fibre)
	for !t.s.closed {
		if next := t.runBody(); next != nil {
			t.fibre.handTo(&next.fibre)
		} else {
			t.fibre.handTo(&t.s.caller)
		}
	}
}

// runBody runs the thread's function, and returns who has the turn after it.
func (t *Thread) runBody() (next *Thread) {
	s, self, returned := t.s, only(Actor(t.id)), false
	defer func() {
		if returned {
			return
		}
		s.begun &^= self
		p := recover()
		s.recovered(p)
		if p == nil && !s.closed {
			// runtime.Goexit, as from t.FailNow: Run passes it on to its caller.
			s.end(Stopped, "")
			s.exiting = true
			t.fibre.handTo(&s.caller)
		}
	}()
	s.begun |= self
	t.noteStep()
	t.body(t)
	s.begun &^= self
	s.live &^= self
	s.interrupt()
	next = s.choose()
	returned = true
	return next
}
