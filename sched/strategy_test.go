package sched_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/bench/workload"
	"github.com/oblige/oblige/sched"
)

// pad takes n steps that no other thread can see.
func pad(t *sched.Thread, n int) {
	for range n {
		t.Yield("pad")
	}
}

// needle fails only with two preemptions at exact points: each thread must look
// while the other's flag is briefly up.
type needle struct{ padding int }

func (n needle) body(s *sched.Scheduler) func() {
	var flags [2]sched.Word
	var saw [2]uint64
	thread := func(t *sched.Thread) {
		pad(t, n.padding)
		t.Store(&flags[t.ID()], 1, sched.SeqCst, "raise")
		saw[t.ID()] = t.Load(&flags[1-t.ID()], sched.SeqCst, "look")
		t.Store(&flags[t.ID()], 0, sched.SeqCst, "lower")
		pad(t, n.padding)
	}
	return func() {
		clear(flags[:])
		if s.Run(thread, thread); saw == [2]uint64{1, 1} {
			panic("found")
		}
	}
}

// hits counts the failures among 1000 executions.
func hits(s *sched.Scheduler, strategy sched.Strategy, body func()) (n int) {
	for seed := range uint64(1000) {
		if s.Execute(sched.Options{Strategy: strategy, Seed: seed}, body).Outcome.Failed() {
			n++
		}
	}
	return n
}

func TestAWalkFindsWhatNeedsManySwitches(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	var alternations uint64
	thread := func(t *sched.Thread) {
		for range 6 {
			if old := t.Swap(&w, uint64(t.ID()), sched.SeqCst, "mark"); old != uint64(t.ID()) {
				alternations++
			}
		}
	}
	body := func() {
		alternations = 0
		w.Set(0)
		if s.Run(thread, thread); alternations >= 8 {
			panic("found")
		}
	}
	assert.Greater(t, hits(s, sched.NewWalk(1), body), 20)
	assert.Zero(t, hits(s, sched.NewPCT(3), body))
}

func TestPCTFindsWhatNeedsALongDelay(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	body := func() {
		w.Set(0)
		s.Run(func(t *sched.Thread) {
			for range 60 {
				t.Add(&w, 1, sched.SeqCst, "count")
			}
		}, func(t *sched.Thread) {
			if t.Load(&w, sched.SeqCst, "look") == 50 {
				panic("found")
			}
		})
	}
	assert.Greater(t, hits(s, sched.NewPCT(2), body), 2)
	assert.Zero(t, hits(s, sched.NewWalk(1), body))
}

func TestPOSWaitsOutIndependentSteps(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	body := func() {
		w.Set(0)
		s.Run(func(t *sched.Thread) {
			pad(t, 30)
			t.Store(&w, 1, sched.SeqCst, "raise")
			t.Store(&w, 0, sched.SeqCst, "lower")
		}, func(t *sched.Thread) {
			if t.Load(&w, sched.SeqCst, "look") == 1 {
				panic("found")
			}
		})
	}
	assert.Greater(t, hits(s, sched.NewPOS(), body), 10)
	assert.Zero(t, hits(s, sched.NewWalk(1), body))
}

func TestNotableEventsAreOrderedHoweverFarApart(t *testing.T) {
	s := newScheduler(t)
	found := func(notable bool) int {
		var order []int
		thread := func(t *sched.Thread) {
			for i := range 4 {
				pad(t, []int{200, 5, 30, 5}[i])
				if order = append(order, t.ID()); notable {
					t.Notable(7)
				}
			}
		}
		return hits(s, sched.NewPortfolio(), func() {
			order = order[:0]
			if s.Run(thread, thread); slices.Equal(order, []int{0, 1, 0, 1, 0, 1, 0, 1}) {
				panic("found")
			}
		})
	}
	// Half of the executions take each of the 70 orders about as often.
	assert.InDelta(t, 7, found(true), 5)
	assert.Less(t, found(false), 2)
}

func TestAPortfolioDependsOnlyOnWhatFollowedReset(t *testing.T) {
	s, p := newScheduler(t), sched.NewPortfolio()
	schedules := func(body func()) (all []sched.Schedule) {
		p.Reset()
		for seed := range uint64(60) {
			all = append(all, s.Execute(sched.Options{Strategy: p, Seed: seed, Memory: sched.TSO, Record: true}, body).Schedule)
		}
		return all
	}
	first := schedules(func() { everything(s.Run) })
	schedules(workload.Mix().Body(s))
	assert.Equal(t, first, schedules(func() { everything(s.Run) }))
}

func TestSamplingAllocatesNothing(t *testing.T) {
	s, p := newScheduler(t), sched.NewPortfolio()
	for _, program := range []workload.Program{workload.Mix(), workload.Treiber(workload.Nothing), workload.Filesystem(14)} {
		body, seed := program.Body(s), uint64(0)
		sample := func() {
			seed++
			s.Execute(sched.Options{Strategy: p, Seed: seed, Memory: sched.Memory(seed % 2)}, body)
		}
		p.Reset()
		for range 200 {
			sample()
		}
		assert.Zero(t, testing.AllocsPerRun(200, sample), program.Name)
	}
}
