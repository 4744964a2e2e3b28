package sched_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/bench/workload"
	"github.com/oblige/oblige/sched"
)

func TestReductionRunsOneExecutionForEachTrace(t *testing.T) {
	s := newScheduler(t)
	for _, row := range []struct {
		program workload.Program
		memory  sched.Memory
		traces  int
	}{
		{workload.Readers(8), sched.SC, 256},
		{workload.Readers(13), sched.SC, 8192},
		{workload.LastZero(5), sched.SC, 64},
		{workload.LastZero(10), sched.SC, 3328},
		{workload.LastZero(10), sched.TSO, 3328},
		{workload.Indexer(12), sched.SC, 8},
		{workload.Indexer(12), sched.TSO, 8},
		{workload.Filesystem(14), sched.SC, 2},
		{workload.Filesystem(19), sched.SC, 64},
		{workload.Filesystem(19), sched.TSO, 64},
		{workload.Counter(1), sched.SC, 60},
		{workload.Counter(2), sched.SC, 76338},
		{workload.Treiber(workload.Nothing), sched.SC, 140330},
	} {
		if testing.Short() && row.traces > 10000 {
			continue
		}
		c := s.Explore(sched.Search{Memory: row.memory, NoCache: true}, row.program.Body(s), nil)
		assert.True(t, c.Complete, c.Why)
		assert.Equal(t, row.traces, c.Traces, "%s under %s", row.program.Name, row.memory)
		assert.Zero(t, c.Pruned, "%s under %s", row.program.Name, row.memory)
	}
}

func TestTheCacheFinishesWhatReductionCannot(t *testing.T) {
	s := newScheduler(t)
	body := workload.Counter(3).Body(s) // 204,015,132 traces
	assert.True(t, s.Explore(sched.Search{MaxExecutions: 10000}, body, nil).Complete)
	c := s.Explore(sched.Search{MaxExecutions: 10000, NoCache: true}, body, nil)
	assert.False(t, c.Complete)
	assert.Equal(t, "the limit of 10000 executions was reached", c.Why)
	assert.Equal(t, 10000, c.Executions)
}

func TestHazardPointersNeedTheirScanAndUnderTSOTheirFence(t *testing.T) {
	s := newScheduler(t)
	for omit, safe := range map[workload.Omission][2]bool{
		workload.Nothing: {true, true}, workload.Fence: {true, false}, workload.Scan: {false, false},
	} {
		body := workload.Treiber(omit).Body(s)
		for _, memory := range []sched.Memory{sched.SC, sched.TSO} {
			c := s.Explore(sched.Search{Memory: memory}, body, nil)
			require.Equal(t, safe[memory], c.Complete, "omission %d under %s", omit, memory)
			if c.Complete {
				continue
			}
			assert.Contains(t, c.Why, "a freed node was read")
			schedule := s.Execute(sched.Options{Strategy: s.Last(), Memory: memory, Record: true}, body).Schedule
			assert.Equal(t, "a freed node was read", s.Execute(sched.Options{Strategy: sched.Replay(schedule), Memory: memory}, body).Panic)
		}
	}
}

func TestAPreemptionBoundHidesDeeperBugs(t *testing.T) {
	s := newScheduler(t)
	body := needle{padding: 200}.body(s)
	shallow := s.Explore(sched.Search{Bounded: true, Preemptions: 1}, body, nil)
	assert.True(t, shallow.Complete)
	assert.Less(t, shallow.Executions, 50, "private steps are not worth a preemption")
	assert.Contains(t, s.Explore(sched.Search{Bounded: true, Preemptions: 2}, body, nil).Why, "found")
}

func TestIndependentStepsCostNoExecutions(t *testing.T) {
	s := newScheduler(t)
	executions := func(padding int) int {
		return s.Explore(sched.Search{}, needle{padding: padding}.body(s), func(sched.Result) bool { return true }).Executions
	}
	assert.LessOrEqual(t, executions(300), 2*executions(1))
}

func TestGhostsKeepOrdersThatWordsDoNotShow(t *testing.T) {
	s := newScheduler(t)
	orders := func(declare func(*sched.Thread, *sched.Ghost)) int {
		var ghost sched.Ghost
		var order string
		seen := map[string]bool{}
		thread := func(t *sched.Thread) {
			t.Yield("before")
			declare(t, &ghost)
			order += sched.Name(t.ID())
		}
		s.Explore(sched.Search{}, func() {
			order = ""
			s.Run(thread, thread, thread)
			seen[order] = true
		}, nil)
		return len(seen)
	}
	assert.Equal(t, 6, orders((*sched.Thread).Writes))
	assert.Equal(t, 1, orders((*sched.Thread).Reads))
}

func TestBumpsCommuteUnlessWatched(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	bump := func(t *sched.Thread) { t.Bump(&w, 1, sched.Relaxed, "bump") }
	traces := func() int {
		return s.Explore(sched.Search{NoCache: true}, func() { w.Set(0); s.Run(bump, bump, bump) }, nil).Traces
	}
	assert.Equal(t, 1, traces())
	s.Watch(&w, func(*sched.Thread, uint64) {})
	assert.Equal(t, 6, traces())
}

func TestSearchesThatCannotBeTrustedSaySo(t *testing.T) {
	s := newScheduler(t)
	var w sched.Word
	write := func(t *sched.Thread) { t.Store(&w, 1, sched.SeqCst, "write") }
	runs := 0
	for why, body := range map[string]func(){
		"may spin outside Await": func() {
			w.Set(0)
			s.Run(func(t *sched.Thread) {
				for t.Load(&w, sched.SeqCst, "spin") == 0 {
					t.Yield("again")
				}
			}, write)
		},
		"not deterministic": func() {
			runs++
			s.Run(func(t *sched.Thread) { t.Store(&w, 2, sched.SeqCst, sched.Name(runs)) }, write)
		},
	} {
		c := s.Explore(sched.Search{MaxSteps: 1000}, body, nil)
		assert.False(t, c.Complete)
		assert.Contains(t, c.Why, why)
	}
}

func TestVisitMayRepeatEachExecution(t *testing.T) {
	s := newScheduler(t)
	body, schedules := workload.LastZero(5).Body(s), map[string]bool{}
	c := s.Explore(sched.Search{}, body, func(sched.Result) bool {
		schedules[s.Execute(sched.Options{Strategy: s.Last(), Record: true}, body).Schedule.String()] = true
		return true
	})
	assert.True(t, c.Complete)
	assert.Len(t, schedules, 64)
}

func TestFreshWordsAreNoticed(t *testing.T) {
	s := newScheduler(t)
	c := s.Explore(sched.Search{}, func() { workload.LastZero(3).Body(s)() }, nil)
	assert.True(t, c.Complete)
	assert.True(t, c.Moving)
	assert.False(t, s.Explore(sched.Search{}, workload.LastZero(3).Body(s), nil).Moving)
}
