package sched_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/sched"
)

func newScheduler(t testing.TB) *sched.Scheduler {
	s := sched.New()
	t.Cleanup(s.Close)
	return s
}

// everything uses each kind of step, and checks what the threads must agree on.
func everything(run func(...func(*sched.Thread))) {
	var sum, guarded, arrived, swapped, counter sched.Word
	var m sched.Mutex
	thread := func(t *sched.Thread) {
		t.Add(&sum, int64(t.ID()), sched.Relaxed, "sum")
		t.Lock(&m, "lock")
		t.Store(&guarded, t.Load(&guarded, sched.Plain, "read")+1, sched.Plain, "write")
		t.Unlock(&m, "unlock")
		for v, ok := uint64(0), false; !ok; {
			v, ok = t.CAS(&counter, v, v+1, "count")
		}
		t.Swap(&swapped, 7, sched.AcqRel, "swap")
		t.Fence("fence")
		t.Yield("")
		t.Bump(&arrived, 1, sched.Release, "arrive")
		t.Await("barrier", func() bool { return t.Load(&arrived, sched.Acquire, "arrived") == 3 })
		t.Store(&swapped, 9, sched.Release, "last")
	}
	run(thread, thread, thread)
	if got := [...]uint64{sum.Peek(), guarded.Peek(), counter.Peek(), swapped.Peek()}; got != [...]uint64{3, 3, 3, 9} {
		panic(fmt.Sprint("wrong final values ", got))
	}
}

func TestNative(t *testing.T) {
	for range 100 {
		assert.NotPanics(t, func() { everything(sched.Native) })
	}
}

func TestEveryWayToRepeatAnExecutionAgrees(t *testing.T) {
	s, p := newScheduler(t), sched.NewPortfolio()
	body := func() {
		everything(s.Run)
		s.Alone(func(t *sched.Thread) { t.Yield("between") })
		everything(s.Run)
	}
	for seed := range uint64(100) {
		memory := sched.Memory(seed % 2)
		tell := func(strategy sched.Strategy) (r sched.Result, story []sched.Event) {
			r = s.Execute(sched.Options{Strategy: strategy, Memory: memory, Record: true, Observe: func(e sched.Event) {
				e.Word = nil
				story = append(story, e)
			}}, body)
			return r, story
		}
		first := s.Execute(sched.Options{Strategy: p, Seed: seed, Memory: memory}, body)
		require.Equal(t, sched.Finished, first.Outcome, first.Message)
		again, story := tell(s.Last())
		first.Schedule = again.Schedule
		require.Equal(t, first, again)
		for _, strategy := range []sched.Strategy{sched.Replay(first.Schedule), sched.Follow(first.Schedule, nil), sched.Near(first.Schedule)} {
			replayed, retold := tell(strategy)
			require.Equal(t, first, replayed)
			require.Equal(t, story, retold)
		}
	}
}

func TestCloseLeaksNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	for seed := range uint64(50) {
		s := sched.New()
		s.Execute(sched.Options{Strategy: sched.NewWalk(1), Seed: seed, MaxSteps: 1 + int(seed)}, func() { everything(s.Run) })
		s.Close()
		s.Close()
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}
