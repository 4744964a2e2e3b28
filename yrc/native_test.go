package yrc_test

import (
	"flag"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

var fullSize = flag.Bool("full", false, "run upstream's workloads at their published sizes")

// scaled is n, or a fiftieth of it in a quick run.
func scaled(n int) int {
	if *fullSize {
		return n
	}
	return max(n/50, 2)
}

// The fields of a ring's cells.
const next, prev = 0, 1

// cellBytes is the size of a cell with two fields in Nim: two header words, an id and the fields.
const cellBytes = 40

// world is a native heap that counts what it creates and destroys.
type world struct {
	t             testing.TB
	heap          *yrc.Heap
	threads       atomic.Int64
	created, peak atomic.Int64

	mu        sync.Mutex
	destroyed map[yrc.ID]bool
}

func newWorld(t testing.TB, fields int) *world {
	w := &world{t: t, destroyed: map[yrc.ID]bool{}}
	cfg := yrc.Defaults()
	cfg.Fields = fields
	cfg.Destructor = func(th *yrc.Thread, c yrc.Cell) {
		for field := range fields {
			if th.Field(c, field) != 0 {
				t.Errorf("the destructor of cell %d sees field %d set", c.ID(), field)
			}
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.destroyed[c.ID()] {
			t.Errorf("cell %d is destroyed twice", c.ID())
		}
		w.destroyed[c.ID()] = true
	}
	w.heap = yrc.New(cfg)
	return w
}

// thread is a mutator of a world.
type thread struct {
	yrc.Thread
	*world
}

// run runs each body on a goroutine of its own, as a thread that exits afterwards.
func (w *world) run(bodies ...func(*thread)) {
	threads := make([]func(*sched.Thread), len(bodies))
	for i, body := range bodies {
		threads[i] = func(cpu *sched.Thread) {
			th := &thread{world: w}
			th.Attach(w.heap, int(w.threads.Add(1)))
			th.On(cpu)
			body(th)
			th.Exit()
		}
	}
	sched.Native(threads...)
}

func repeat(n int, body func(*thread)) []func(*thread) {
	bodies := make([]func(*thread), n)
	for i := range bodies {
		bodies[i] = body
	}
	return bodies
}

// assertAllDestroyed has a last thread run the given number of full collections.
func (w *world) assertAllDestroyed(collections int) {
	w.run(func(th *thread) {
		for range collections {
			th.FullCollect()
		}
	})
	assert.Zero(w.t, w.heap.Live(), "cells left")
	assert.EqualValues(w.t, w.created.Load(), len(w.destroyed), "cells destroyed")
}

func (th *thread) cell(id int) yrc.Cell {
	th.created.Add(1)
	if live := int64(th.heap.Live()); live > th.peak.Load() {
		th.peak.Store(live)
	}
	return th.New(uint64(id))
}

// ring returns the first of n cells, with the ids from base, each linked to the next.
func (th *thread) ring(n, base int, doubly bool) yrc.Cell {
	link := func(from, to yrc.Cell) {
		th.Assign(from, next, to)
		if doubly {
			th.Assign(to, prev, from)
		}
	}
	first := th.cell(base)
	last := first
	th.Copy(last)
	for i := 1; i < n; i++ {
		c := th.cell(base + i)
		link(last, c)
		th.Drop(last)
		last = c
	}
	link(last, first)
	th.Drop(last)
	return first
}

func (th *thread) assertRing(first yrc.Cell, n, base int) {
	c := first
	for i := range n {
		if c == 0 || th.Value(c) != uint64(base+i) {
			th.t.Errorf("the ring from %d is broken at %d", base, i)
			return
		}
		c = th.Field(c, next)
	}
	assert.Equal(th.t, first, c, "the ring closes")
}

// lcg is the generator of upstream's fuzz_graph.
type lcg uint32

func (g *lcg) below(n int) int {
	*g = *g*1664525 + 1013904223
	return int(*g>>16) % n
}
