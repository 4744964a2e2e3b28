package props

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// job is a piece of a campaign whose tally does not depend on who runs it, or when.
type job func(context.Context, *runner) *tally

// lane is the jobs of one setup. Their tallies are added up in the order of the
// jobs, which makes the total the same for any number of workers.
type lane struct {
	setup *setup
	// next returns the next job, or nil after the last.
	next func() job
	// length is the expected number of jobs. Lanes advance in proportion to theirs.
	length float64
	// enough, if set, ends the lane early.
	enough func(total *tally) bool
	// stop, if set, frees what next holds.
	stop func() error
	// running counts the executions of long jobs that are not yet in total.
	running atomic.Int64

	total         *tally
	handed, added int
	waiting       map[int]*tally
	// drained lanes have no more jobs; satisfied ones want no more tallies.
	drained, satisfied bool
}

func (l *lane) share() float64 { return float64(l.handed) / max(l.length, 1) }

func (l *lane) add(t *tally) {
	if !l.satisfied {
		l.total.add(t)
		l.satisfied = t.enough || l.enough != nil && l.enough(l.total)
	}
}

// finished reports whether every job was run to its end.
func (l *lane) finished() bool {
	return l.drained && !l.satisfied && l.added == l.handed && !l.total.cut
}

// campaign hands the jobs of its lanes to workers.
type campaign struct {
	mu    sync.Mutex
	lanes []*lane
}

// run works until the lanes are done or ctx is. It returns a finding if a subject hung.
func (c *campaign) run(ctx context.Context, team crew) (*finding, error) {
	for _, l := range c.lanes {
		l.total, l.waiting = newTally(l.setup.subject), map[int]*tally{}
	}
	stuck, err := team.run(ctx, func(ctx context.Context, w *worker) {
		for l, number, job := c.take(ctx); job != nil; l, number, job = c.take(ctx) {
			c.deliver(l, number, job(ctx, w.runner(l.setup)))
		}
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.lanes {
		// These wait for a job that hung.
		for _, number := range slices.Sorted(maps.Keys(l.waiting)) {
			l.add(l.waiting[number])
		}
		l.waiting = nil
		if stuck != nil && stuck.setup == l.setup {
			stuck.found = l.total.executions
			l.total.keep(stuck)
		}
	}
	return stuck, err
}

// take returns a job of the lane that is furthest behind.
func (c *campaign) take(ctx context.Context) (*lane, int, job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for ctx.Err() == nil {
		var behind *lane
		for _, l := range c.lanes {
			if !l.drained && !l.satisfied && (behind == nil || l.share() < behind.share()) {
				behind = l
			}
		}
		if behind == nil {
			break
		}
		if job := behind.next(); job != nil {
			behind.handed++
			return behind, behind.handed - 1, job
		}
		behind.drained = true
	}
	return nil, 0, nil
}

func (c *campaign) deliver(l *lane, number int, t *tally) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l.waiting == nil {
		return // The watchdog has given this worker up.
	}
	for l.waiting[number] = t; l.waiting[l.added] != nil; l.added++ {
		l.add(l.waiting[l.added])
		delete(l.waiting, l.added)
	}
}

// progress counts what has been done so far.
func (c *campaign) progress() Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	var p Progress
	var added, length float64
	for _, l := range c.lanes {
		p.Executions += l.total.executions + l.running.Load()
		p.Violations += len(l.total.findings)
		added, length = added+float64(l.added), length+l.length
	}
	if length > 0 {
		p.Done = min(1, added/length)
	}
	return p
}
