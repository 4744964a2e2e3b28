package yrc_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

// These have the shapes and sizes of upstream's tests/yrc, and run on goroutines.

func TestMicro(t *testing.T) {
	w := newWorld(t, 1)
	w.run(func(th *thread) { th.Drop(th.ring(3, 0, false)) })
	w.assertAllDestroyed(1)
}

func TestRings(t *testing.T) {
	w := newWorld(t, 2)
	w.run(func(th *thread) {
		for _, shape := range []struct{ count, size int }{{2000, 10}, {100, 5}, {500, 1}} {
			for range shape.count {
				th.Drop(th.ring(shape.size, 0, true))
			}
		}
		kept := th.ring(7, 100, true)
		th.FullCollect()
		th.assertRing(kept, 7, 100)
		assert.Equal(t, 7, w.heap.Live())
		th.Drop(kept)
	})
	w.assertAllDestroyed(1)
}

func TestParallelLoop(t *testing.T) {
	w := newWorld(t, 2)
	w.run(func(th *thread) {
		handles := []yrc.Cell{0, th.cell(1), th.cell(2), th.cell(3), th.cell(4)}
		for _, edge := range [][3]int{{1, 0, 4}, {4, 0, 2}, {4, 1, 3}, {2, 0, 1}, {3, 0, 1}} {
			th.Assign(handles[edge[0]], edge[1], handles[edge[2]])
		}
		for _, c := range handles[1:] {
			assert.Equal(t, 4, w.heap.Live())
			th.Drop(c)
			th.FullCollect()
		}
	})
	w.assertAllDestroyed(0)
}

func TestPartial(t *testing.T) {
	w := newWorld(t, 1)
	w.run(func(th *thread) {
		th.Disable()
		for range 300 {
			th.Drop(th.ring(4, 0, false))
		}
		p := th.Prepare()
		assert.Positive(t, p)
		assert.Equal(t, 1200, w.heap.Live())
		th.PartialCollect(p / 2)
		assert.LessOrEqual(t, th.Prepare(), p/2)
		th.PartialCollect(0)
		assert.Zero(t, th.Prepare())

		th.Enable()
		for range 100 {
			th.Drop(th.ring(4, 0, false))
		}
		assert.Less(t, w.heap.Live(), 400, "automatic collection is back on")
	})
	w.assertAllDestroyed(1)
}

func TestLeak(t *testing.T) {
	w := newWorld(t, 1)
	w.run(func(th *thread) {
		for range scaled(30 * 10_000) {
			th.Drop(th.ring(8, 0, false))
		}
	})
	// Upstream allows 64 MiB, which even a quick run that never collected would meet.
	assert.Less(t, w.peak.Load()*cellBytes, int64(1<<20))
	w.assertAllDestroyed(1)
}

func TestFuzzGraph(t *testing.T) {
	const fields = 3
	w := newWorld(t, fields)
	w.run(func(th *thread) {
		var handles [50]yrc.Cell
		g := lcg(12345)
		for step := range 20_000 {
			switch h := &handles[g.below(len(handles))]; g.below(4) {
			case 0:
				th.Drop(*h)
				*h = th.cell(step)
			case 1:
				if *h != 0 {
					th.Assign(*h, g.below(fields), handles[g.below(len(handles))])
				}
			case 2:
				th.Drop(*h)
				*h = 0
			case 3:
				if *h != 0 {
					th.Assign(*h, g.below(fields), 0)
				}
			}
		}
		for _, c := range handles {
			th.Drop(c)
		}
	})
	w.assertAllDestroyed(2)
}

func TestSharedCycle(t *testing.T) {
	w := newWorld(t, 1)
	w.run(func(main *thread) {
		shared := main.ring(5, 10, false)
		w.run(repeat(4, func(th *thread) {
			th.Copy(shared)
			th.assertRing(shared, 5, 10)
			own := th.ring(5, 20, false)
			th.Drop(shared)
			th.FullCollect()
			th.assertRing(own, 5, 20)
			th.Drop(own)
		})...)
		main.assertRing(shared, 5, 10)
		main.Drop(shared)
	})
	w.assertAllDestroyed(2)
}

func TestCasRace(t *testing.T) {
	w := newWorld(t, 1)
	w.run(func(main *thread) {
		var mu sync.Mutex
		head := main.ring(6, 0, false)
		w.run(repeat(4, func(th *thread) {
			for range 50 {
				mu.Lock()
				for range 6 {
					// Replace the cell after the head, and make the new one the head.
					old := th.Field(head, next)
					fresh := th.cell(int(th.Value(old)))
					th.Assign(fresh, next, th.Field(old, next))
					th.Assign(head, next, fresh)
					th.Drop(head)
					head = fresh
				}
				mu.Unlock()
				th.Drop(th.ring(3, 0, false))
			}
		})...)
		main.assertRing(head, 6, 0)
		main.Drop(head)
	})
	assert.EqualValues(t, 6+4*50*(6+3), w.created.Load())
	w.assertAllDestroyed(2)
}

func TestThreads(t *testing.T) {
	w := newWorld(t, 2)
	w.run(repeat(4, func(th *thread) {
		kept, base := th.ring(5, 0, true), 0
		for round := 1; round <= max(scaled(30_000), 1024); round++ {
			th.Drop(th.ring(3+round%8, 0, true))
			if round%256 == 0 {
				th.assertRing(kept, 5, base)
				th.Drop(kept)
				kept, base = th.ring(5, round, true), round
			}
			if round%1024 == 0 {
				th.FullCollect()
			}
		}
		th.assertRing(kept, 5, base)
		th.Drop(kept)
	})...)
	w.assertAllDestroyed(4)
}

func TestSatb(t *testing.T) {
	const size, mutators = 64, 3
	w := newWorld(t, 2)
	var running atomic.Int64
	running.Store(mutators)
	rewire := func(th *thread) {
		defer running.Add(-1)
		g := lcg(th.threads.Load())
		for done, total := 0, scaled(400_000); done < total; {
			base := g.below(1000) * size
			ring := []yrc.Cell{th.ring(size, base, false)}
			for len(ring) < size {
				ring = append(ring, th.Field(ring[len(ring)-1], next))
			}
			for n := 1; n <= scaled(32_768) && done < total; n, done = n+1, done+1 {
				th.Assign(ring[g.below(size)], prev, ring[g.below(size)])
				if n%scaled(8192) != 0 {
					continue
				}
				th.assertRing(ring[0], size, base)
				for _, c := range ring {
					assert.Contains(t, append(ring, 0), th.Field(c, prev))
				}
			}
			th.Drop(ring[0])
		}
	}
	w.run(append(repeat(mutators, rewire), func(th *thread) {
		for running.Load() > 0 {
			th.FullCollect()
		}
	})...)
	w.assertAllDestroyed(4)
}

// web is a ring whose cells have three more edges each, to anywhere in it.
func (th *thread) web(n int, g *lcg) []yrc.Cell {
	cells := []yrc.Cell{th.ring(n, 0, false)}
	for len(cells) < n {
		cells = append(cells, th.Field(cells[len(cells)-1], next))
	}
	for _, c := range cells {
		for field := 1; field < 4; field++ {
			th.Assign(c, field, cells[g.below(n)])
		}
	}
	for range 6 {
		th.Copy(cells[0])
		th.Drop(cells[0])
		th.PartialCollect(0)
	}
	return cells
}

func TestGenerational(t *testing.T) {
	w := newWorld(t, 4)
	w.run(repeat(4, func(th *thread) {
		g := lcg(7)
		kept := th.web(scaled(8000), &g)
		for range scaled(40) {
			passing := th.web(800, &g)
			for i := range 16 {
				ring, into := th.ring(100, 0, false), [][]yrc.Cell{kept, passing}[i%2]
				th.Assign(ring, 1, into[g.below(len(into))])
				th.Drop(ring)
			}
			th.Drop(passing[0])
		}
		th.FullCollect()
		th.assertRing(kept[0], len(kept), 0)
		assert.Less(t, w.heap.Live()*cellBytes, 8<<20)
		th.Drop(kept[0])
	})...)
	w.assertAllDestroyed(4)
}

func TestLostRegistration(t *testing.T) {
	w := newWorld(t, 1)
	for range scaled(100) {
		shared, collecting := make(chan yrc.Cell), make(chan struct{})
		w.run(func(th *thread) {
			th.Disable()
			// The slice is captured last entry first: the shared cell, then the long chain.
			chain := yrc.Cell(0)
			for i := range 50_000 {
				c := th.cell(i)
				th.MoveIn(c, next, chain)
				chain = c
			}
			th.Drop(chain)
			c := th.ring(1, 0, false)
			th.Prepare()
			shared <- c
			close(collecting)
			th.PartialCollect(0)
		}, func(th *thread) {
			c := <-shared
			<-collecting
			th.Drop(c)
			th.Prepare()
		})
	}
	w.assertAllDestroyed(4)
}

func BenchmarkNativeRings(b *testing.B) {
	heap := yrc.New(yrc.Defaults())
	sched.Native(func(cpu *sched.Thread) {
		th := &thread{world: &world{t: b, heap: heap}}
		th.Attach(heap, 0)
		th.On(cpu)
		for b.Loop() {
			th.Drop(th.ring(8, 0, true))
		}
	})
}
