package trace

import (
	"bytes"
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
	"github.com/oblige/oblige/yrc/lemmas"
)

// retained reads a trace until it ends or is refused, and returns the bytes that the checker then holds.
func retained(t *testing.T, text []byte) (*checker, int64, error) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	rd, err := newReader("", bytes.NewReader(text))
	require.NoError(t, err)
	c := &checker{reader: rd}
	c.begin(heap.Obligations)
	before := live()
	for err == nil {
		err = c.step()
	}
	return c, live() - before, err
}

// slack is well above what the runtime allocates when it starts a thread on a busy machine.
const slack = 64 << 10

// rings records a YRC collector that makes, drops and collects so many small rings beside one that it keeps.
func rings(out io.Writer, n int) {
	config := yrc.Defaults()
	config.NumStripes, config.FenceCounters = 1, 1
	w := NewYRCWriter(out, lemmas.Constants{MaxPar: config.MaxPar, PromoteAge: config.PromoteAge, AgeCap: config.AgeCap})
	config.Observe = w.YRC
	h, s := yrc.New(config), sched.New()
	defer s.Close()
	h.WatchSlots(s, 1, func(*sched.Thread) int { return 0 })
	var t yrc.Thread
	t.Attach(h, 0)
	ring := func() yrc.Cell {
		c := t.New(0)
		w.YRC(&yrc.Event{Kind: yrc.Held, Cell: c.ID()})
		t.Assign(c, 0, c)
		return c
	}
	s.Execute(sched.Options{MaxSteps: 1 << 30}, func() {
		s.Alone(func(cpu *sched.Thread) {
			t.On(cpu)
			kept := ring()
			for range n {
				c := ring()
				t.Assign(c, 1, kept)
				w.YRC(&yrc.Event{Kind: yrc.Released, Cell: c.ID()})
				t.Drop(c)
				t.FullCollect()
			}
		})
	})
	End(out, nil)
}

func TestALongRunOfYRCIsCheckedInTheMemoryOfAShortOne(t *testing.T) {
	var held [2]int64
	for i, n := range []int{300, 6000} {
		var text bytes.Buffer
		rings(&text, n)
		c, size, err := retained(t, text.Bytes())
		require.ErrorIs(t, err, io.EOF)
		require.Empty(t, c.found)
		require.Greater(t, c.events, int64(30*n))
		held[i] = size
	}
	assert.Less(t, held[1], held[0]+slack)
}

func TestNoEventPilesUp(t *testing.T) {
	flood := func(k yrc.Kind) int64 {
		var text bytes.Buffer
		w := NewYRCWriter(&text, lemmas.Constants{MaxPar: 2})
		tagged := yrc.TagWord(1, 0)
		for _, e := range []yrc.Event{
			{Kind: yrc.Allocated, Cell: 1}, {Kind: yrc.Held, Cell: 1}, {Kind: yrc.Locked},
			{Kind: yrc.Began, Value: 1}, {Kind: yrc.PhaseSet, Value: 1}, {Kind: yrc.TagSet, Value: 1},
			{Kind: yrc.ClaimWrote, Cell: 1, Word: tagged}, {Kind: yrc.Grouped, Cell: 1},
		} {
			w.YRC(&e)
		}
		for range 12_000 {
			w.YRC(&yrc.Event{Kind: k, Cell: 1, Target: 1, Value: 1, Word: tagged})
		}
		_, size, _ := retained(t, text.Bytes())
		return size
	}
	flood(yrc.Touched) // whatever is made once is made now
	least := flood(yrc.Touched)
	for _, k := range kinds {
		if k.level != heapLevel {
			assert.Less(t, flood(k.yrc), least+slack, k.name)
		}
	}
}
