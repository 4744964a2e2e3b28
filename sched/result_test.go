package sched_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/sched"
)

func TestOutcomes(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	var m sched.Mutex
	lock := func(t *sched.Thread) { t.Lock(&m, "take") }
	wait := func(t *sched.Thread) { t.Await("flag", func() bool { return t.Load(&w, sched.Acquire, "look") == 1 }) }
	loop := func(t *sched.Thread) {
		for {
			t.Yield("round")
		}
	}
	spin := func(t *sched.Thread) {
		for t.Load(&w, sched.Acquire, "spin") == 0 {
			t.Yield("again")
		}
	}
	raise := func(t *sched.Thread) { t.Store(&w, 1, sched.Release, "raise") }
	for _, test := range []struct {
		body    func()
		outcome sched.Outcome
		message string
	}{
		{func() { s.Run() }, sched.Finished, ""},
		{func() { s.Run(wait, raise) }, sched.Finished, ""},
		{func() { s.Run(spin, raise) }, sched.Finished, ""},
		{func() { s.Run(wait, func(*sched.Thread) { s.Stop() }, loop) }, sched.Stopped, ""},
		{func() { s.Run(func(t *sched.Thread) { lock(t); wait(t) }, lock) }, sched.Deadlock, "A waits at flag; B waits at take for a mutex that A holds"},
		{func() { s.Alone(wait) }, sched.Deadlock, "main waits at flag"},
		{func() { s.Alone(lock); s.Alone(lock) }, sched.Deadlock, "main waits at take for a mutex that main holds"},
		{func() { s.Run(loop, wait) }, sched.Livelock, "no end after 500 steps: A is at round; B is at flag"},
		{func() { s.Alone(loop) }, sched.Livelock, "no end after 500 steps: main is at round"},
		{func() { s.Run(wait, func(*sched.Thread) { panic("ouch") }) }, sched.Panicked, "B panicked: ouch"},
		{func() { s.Run(func(t *sched.Thread) { t.Unlock(&m, "drop") }) }, sched.Panicked, "A panicked: sched: A unlocks a mutex that it does not hold, at drop"},
		{func() { s.Run(func(*sched.Thread) { s.Run() }) }, sched.Panicked, "A panicked: sched: Run inside a thread"},
		{func() { s.Run(make([]func(*sched.Thread), 33)...) }, sched.Panicked, "main panicked: sched: 33 threads, but the limit is 32"},
		{func() { s.Run(func(t *sched.Thread) { t.Await("outer", func() bool { wait(t); return true }) }) }, sched.Panicked, "A panicked: sched: Await inside the condition of another, at flag"},
		{func() {
			var stale *sched.Thread
			s.Alone(func(t *sched.Thread) { stale = t })
			s.Run(func(*sched.Thread) { raise(stale) })
		}, sched.Panicked, "A panicked: sched: a thread took a step out of its turn, at raise"},
	} {
		for _, memory := range []sched.Memory{sched.SC, sched.TSO} {
			w, m = sched.Word{}, sched.Mutex{}
			r := s.Execute(sched.Options{MaxSteps: 500, Memory: memory}, test.body)
			assert.Equal(t, test.outcome, r.Outcome, test.message)
			assert.Equal(t, test.message, r.Message)
		}
	}
	assert.PanicsWithValue(t, "sched: Run outside Execute", func() { s.Run() })
}

func TestAPanicUnwindsEveryThread(t *testing.T) {
	s, failure, unwound := newScheduler(t), errors.New("failure"), 0
	var m sched.Mutex
	holder := func(t *sched.Thread) {
		defer func() { unwound++ }()
		t.Lock(&m, "lock")
		defer t.Unlock(&m, "unlock")
		t.Await("never", func() bool { return false })
	}
	r := s.Execute(sched.Options{}, func() {
		s.Run(holder, holder, func(*sched.Thread) { panic(failure) })
		t.Error("Run returned")
	})
	assert.Equal(t, failure, r.Panic)
	assert.Contains(t, r.Stack, "result_test.go")
	assert.Equal(t, 2, unwound)
}

func TestGoexitInAThreadReachesTheCaller(t *testing.T) {
	for seed := range uint64(20) {
		s, returned := sched.New(), make(chan bool, 2)
		go func() {
			defer close(returned)
			defer s.Close()
			s.Execute(sched.Options{Strategy: sched.NewWalk(1), Seed: seed}, func() {
				busy := func(t *sched.Thread) { pad(t, 9) }
				s.Run(busy, func(t *sched.Thread) { pad(t, 5); runtime.Goexit() }, busy, busy)
			})
			returned <- true
		}()
		require.False(t, <-returned)
	}
}

func TestAStuckThreadCanBeFound(t *testing.T) {
	s, blocked, release, done := sched.New(), make(chan bool), make(chan bool), make(chan bool)
	go func() {
		defer close(done)
		defer s.Close()
		s.Execute(sched.Options{}, func() { s.Run(func(*sched.Thread) {}, func(*sched.Thread) { blockOutside(blocked, release) }) })
	}()
	<-blocked
	assert.EqualValues(t, 1, s.Beat())
	assert.Contains(t, s.Stuck(), "blockOutside")
	close(release)
	<-done
	assert.EqualValues(t, 2, s.Beat())
}

func blockOutside(blocked, release chan bool) {
	close(blocked)
	<-release
}

func TestEventsAndWatchesTellWhenAStoreIsSeen(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	var story []string
	s.Watch(&w, func(t *sched.Thread, v uint64) { story = append(story, fmt.Sprint("watch ", t.ID(), s.Running(), v)) })
	observe := func(e sched.Event) {
		if e.Op != sched.OpStart {
			assert.Equal(t, "result_test.go", filepath.Base(e.File))
		}
		story = append(story, sched.Name(e.Thread)+" "+e.String())
	}
	schedule := parseSchedule(t, "B until second 1; A runs; flush B first; B runs")
	r := s.Execute(sched.Options{Strategy: sched.Replay(schedule), Memory: sched.TSO, Observe: observe}, func() {
		s.Run(func(t *sched.Thread) { t.CAS(&w, 1, 2, "try") }, func(t *sched.Thread) {
			t.Store(&w, 1, sched.Release, "first")
			t.Store(&w, 1<<40, sched.Release, "second")
			t.Load(&w, sched.Acquire, "own")
			t.Fence("drain")
		})
		s.Alone(func(t *sched.Thread) { t.Swap(&w, ^uint64(0), sched.Relaxed, "last") })
	})
	assert.Equal(t, []string{
		"B start", "B first: store 1, buffered", "A start", "A try: cas fails, sees 0",
		"B first: flush 0 -> 1", "watch 1 1 1", "B second: store 0x10000000000, buffered", "B own: load 0x10000000000",
		"B second: flush 1 -> 0x10000000000", "watch 1 1 1099511627776", "B drain: fence",
		"main last: swap 0x10000000000 -> -1", "watch 0 -1 18446744073709551615",
	}, story)
	assert.Equal(t, sched.Result{Steps: 9, Preemptions: 1, Threads: 2, Branched: true}, r)
}
