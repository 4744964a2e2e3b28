package props

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/oblige/oblige/sched"
)

// worker is one goroutine of a crew, with the runners that it has started.
type worker struct {
	runners map[*setup]*runner
	vitals
}

// runner returns the worker's runner for a setup.
func (w *worker) runner(s *setup) *runner {
	if r := w.runners[s]; r != nil {
		return r
	}
	return newRunner(w, s)
}

// halt unwinds a worker from [Env.Abort] or from an error in the subject's definition.
type halt struct{ err error }

// halted returns the error that a recovered panic stands for. A panic of oblige's own goes on.
func halted(p any) error {
	if p == nil {
		return nil
	}
	if h, ok := p.(halt); ok {
		return h.err
	}
	if err := panicInCallback(p, string(debug.Stack())); err != nil {
		return err
	}
	panic(p)
}

func (w *worker) serve(ctx context.Context, job func(context.Context, *worker)) (err error) {
	w.goroutine.Store(new(sched.Goroutine()))
	defer w.goroutine.Store(nil)
	defer func() { err = cmp.Or(err, halted(recover())) }()
	defer func() {
		for _, r := range w.runners {
			r.close()
		}
	}()
	defer func() { err = halted(recover()) }()
	job(ctx, w)
	return nil
}

var errGoexit = errors.New("the subject ended its goroutine, as t.FailNow does; report a failure through an obligation or a panic")

// crew is a set of workers under a watchdog. All of a subject's code runs on one.
type crew struct {
	size     int
	patience time.Duration
	// slow says that a job gives no sign of life, and so is given longer.
	slow bool
	// tick, if set, is called several times a second on the caller's goroutine.
	tick func()
}

// run calls job once on each worker. If a subject hangs, the others are cancelled, and
// its worker is abandoned: Go cannot end a goroutine. A hang outside an execution is an error.
func (c crew) run(ctx context.Context, job func(context.Context, *worker)) (stuck *finding, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dog := c.watchdog()
	ended := make(chan error, c.size)
	for range c.size {
		w := &worker{runners: map[*setup]*runner{}}
		dog.pulses = append(dog.pulses, pulse{of: &w.vitals})
		go func() {
			err := errGoexit
			defer func() { ended <- err }()
			err = w.serve(ctx, job)
		}()
	}

	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for running, hung := c.size, 0; running > hung; {
		select {
		case e := <-ended:
			if running, hung = running-1, 0; e != nil {
				err = cmp.Or(err, e)
				cancel()
			}
		case <-ticker.C:
			if hung = dog.look(); hung > 0 {
				cancel()
			}
			if c.tick != nil {
				c.tick()
			}
		}
	}
	return dog.stuck, cmp.Or(err, dog.err)
}

// each calls job for 0 to n-1, spread over the workers.
func (c crew) each(ctx context.Context, n int, job func(context.Context, *worker, int)) (stuck *finding, err error) {
	var next atomic.Int64
	c.size = min(c.size, n)
	return c.run(ctx, func(ctx context.Context, w *worker) {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			w.moves.Add(1)
			job(ctx, w, i)
		}
	})
}

// watched calls f, which calls a subject outside any execution, on a worker of its own.
func watched[T any](patience time.Duration, f func(*worker) (T, error)) (T, error) {
	var value, none T
	_, err := crew{size: 1, patience: patience}.run(context.Background(), func(_ context.Context, w *worker) {
		var err error
		if value, err = f(w); err != nil {
			panic(halt{err})
		}
	})
	if err != nil {
		return none, err
	}
	return value, nil
}
