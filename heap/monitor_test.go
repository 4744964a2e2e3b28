package heap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
)

// chain builds root → 1 → 2 → … → n.
func chain(m *heap.Monitor, n heap.Cell) {
	m.Alloc(1)
	m.Hold(1)
	for c := heap.Cell(2); c <= n; c++ {
		m.Alloc(c)
		m.Store(c-1, 0, c)
	}
}

// sound is a whole execution of a correct collector.
func sound(m *heap.Monitor) {
	m.Reset()
	chain(m, 3)
	m.Store(3, 1, 2)
	m.Load(1, 0, 2)
	m.Settled()
	m.Store(1, 0, 0)
	m.Free(3)
	m.Touch(2)
	m.Free(2)
	m.Settled()
}

func TestASoundRunMeetsEveryObligation(t *testing.T) {
	judge := obligations.NewJudge(heap.Obligations...)
	m := heap.NewMonitor(judge)
	assert.Zero(t, testing.AllocsPerRun(10, func() { sound(m) }))
	assert.Empty(t, judge.Violations())
	for _, o := range heap.Obligations {
		assert.Positive(t, judge.Instances(o), o.Info().ID)
	}
}

func TestEachObligationCanFail(t *testing.T) {
	cut := func(m *heap.Monitor) { m.Store(11, 0, 0); m.Free(12) }
	for _, c := range []struct {
		id, values string
		events     func(*heap.Monitor)
	}{
		{"reachable_not_freed", "cell 1 is freed while reachable: root → cell 1", func(m *heap.Monitor) { m.Free(1); m.Drop(1) }},
		{"reachable_not_freed", "root → cell 1 → cell 2 → cell 3", func(m *heap.Monitor) { m.Free(3) }},
		{"reachable_not_freed", "cell 9 → (2 more) → cell 12", func(m *heap.Monitor) { m.Free(12) }},
		{"reachable_not_freed", "cell 1 is freed", func(m *heap.Monitor) { m.Alloc(1); m.Drop(1) }},
		{"no_use_after_free", "cell 12 is used after it was freed", func(m *heap.Monitor) { cut(m); m.Touch(12) }},
		{"no_use_after_free", "cell 12", func(m *heap.Monitor) { cut(m); m.Hold(12); m.Drop(12) }},
		{"no_use_after_free", "cell 12", func(m *heap.Monitor) { cut(m); m.Store(1, 1, 12) }},
		{"no_use_after_free", "cell 12", func(m *heap.Monitor) { cut(m); m.Store(12, 1, 1) }},
		{"no_use_after_free", "cell 12", func(m *heap.Monitor) { cut(m); m.Load(12, 1, 5) }},
		{"no_double_free", "cell 12 is freed a second time", func(m *heap.Monitor) { cut(m); m.Free(12) }},
		{"fields_read_back", "field 0 of cell 1 reads as nil, but cell 2 was written", func(m *heap.Monitor) { m.Load(1, 0, 0) }},
		{"garbage_collected", "not freed: cell 11, cell 12", func(m *heap.Monitor) { m.Store(10, 0, 0); m.Settled() }},
		{"garbage_collected", "cell 8 and 4 more", func(m *heap.Monitor) { m.Drop(1); m.Settled() }},
	} {
		t.Run(c.id, func(t *testing.T) {
			judge := obligations.NewJudge(heap.Obligations...)
			m := heap.NewMonitor(judge)
			chain(m, 12)
			c.events(m)
			require.Len(t, judge.Violations(), 1)
			assert.Equal(t, "heap/"+c.id, judge.Violations()[0].ID)
			assert.Contains(t, judge.Violations()[0].Values, c.values)
		})
	}
}

func TestADropWithoutAHoldIsTheWorkloadsMistake(t *testing.T) {
	m := heap.NewMonitor(obligations.NewJudge())
	m.Name = func(heap.Cell) string { return "a" }
	m.Alloc(1)
	assert.PanicsWithValue(t, "heap: Drop of a, which no root holds", func() { m.Drop(1) })
}

func BenchmarkTouch(b *testing.B) {
	m := heap.NewMonitor(obligations.NewJudge(heap.Obligations...))
	m.Alloc(1)
	for b.Loop() {
		m.Touch(1)
	}
}

func BenchmarkExecution(b *testing.B) {
	m := heap.NewMonitor(obligations.NewJudge(heap.Obligations...))
	for b.Loop() {
		sound(m)
	}
}
