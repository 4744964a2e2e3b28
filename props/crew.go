package props

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	defaultPatience = 10 * time.Second
	// graceForAdvancing multiplies the patience with an execution that counts steps.
	graceForAdvancing = 12
	tickEvery         = 100 * time.Millisecond
)

// worker is one goroutine of a crew, with the runners that it has started.
type worker struct {
	runners map[*setup]*runner
	inHand  atomic.Pointer[inHand]
}

// inHand is what the watchdog knows of a worker.
type inHand struct {
	setup    *setup
	scenario scenario
	env      *Env
}

// pulse is the watchdog's last sight of a worker.
type pulse struct {
	inHand        *inHand
	beat, strides uint64
	// still counts the ticks for which one execution has been running.
	still float64
}

func (p *pulse) take(w *worker) {
	now := pulse{inHand: w.inHand.Load()}
	if now.inHand != nil {
		now.beat, now.strides = now.inHand.env.Sched.Beat(), now.inHand.env.strides.Load()
	}
	if now.beat%2 == 1 && now.beat == p.beat && now.inHand == p.inHand {
		if now.still = p.still + 1; now.strides != p.strides {
			now.still = p.still + 1.0/graceForAdvancing
		}
	}
	*p = now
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

func (w *worker) serve(ctx context.Context, job func(context.Context, *worker)) (err error) {
	defer func() {
		for _, r := range w.runners {
			r.close()
		}
		switch p := recover().(type) {
		case nil:
		case halt:
			err = p.err
		default:
			panic(p)
		}
	}()
	job(ctx, w)
	return nil
}

var errGoexit = errors.New("the subject ended its goroutine, as t.FailNow does; report a failure through an obligation or a panic")

// crew is a set of workers under a watchdog.
type crew struct {
	size     int
	patience time.Duration
	// tick, if set, is called several times a second on the caller's goroutine.
	tick func()
}

// run calls job once on each worker. If a subject hangs, the others are
// cancelled, and its worker is abandoned: Go cannot end a goroutine.
func (c crew) run(ctx context.Context, job func(context.Context, *worker)) (stuck *finding, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := make([]*worker, c.size)
	ended := make(chan error, c.size)
	for i := range workers {
		w := &worker{runners: map[*setup]*runner{}}
		workers[i] = w
		go func() {
			err := errGoexit
			defer func() { ended <- err }()
			err = w.serve(ctx, job)
		}()
	}

	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	// Ticks are counted, not the clock, so that a suspended process is not taken for a stuck one.
	limit := max(1, float64(cmp.Or(c.patience, defaultPatience)/tickEvery))
	pulses := make([]pulse, c.size)
	for running, hung := c.size, 0; running > hung; {
		select {
		case e := <-ended:
			if running, hung = running-1, 0; e != nil {
				err = cmp.Or(err, e)
				cancel()
			}
		case <-ticker.C:
			hung = 0
			for i, w := range workers {
				p := &pulses[i]
				if p.take(w); p.still < limit {
					continue
				}
				if hung++; stuck == nil {
					stuck = &finding{setup: p.inHand.setup, scenario: p.inHand.scenario, violation: stuckViolation(p.inHand.env.Sched.Stuck())}
					cancel()
				}
			}
			if c.tick != nil {
				c.tick()
			}
		}
	}
	return stuck, err
}

// each calls job for 0 to n-1, spread over the workers.
func (c crew) each(ctx context.Context, n int, job func(context.Context, *worker, int)) (stuck *finding, err error) {
	var next atomic.Int64
	c.size = min(c.size, n)
	return c.run(ctx, func(ctx context.Context, w *worker) {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			job(ctx, w, i)
		}
	})
}
