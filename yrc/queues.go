package yrc

import (
	"slices"

	"github.com/oblige/oblige/sched"
)

// stripe holds the count changes that its threads have put off. Producers take
// no lock: they reserve an entry, then fill it.
type stripe struct {
	toInc, toDec queue
	consumerLock rankedLock
}

type queue struct {
	// reserved counts reservations, and runs past the entries once they are full.
	reserved sched.Word
	entries  []entry
}

// entry is ready once ready is not 0. In toInc that word is the cell itself;
// in toDec it is the descriptor, written after the cell.
type entry struct{ ready, cell sched.Word }

func (s *stripe) reset(rank, size int) {
	s.consumerLock = rankedLock{rank: rank}
	for _, q := range []*queue{&s.toInc, &s.toDec} {
		q.reserved.Set(0)
		q.entries = slices.Grow(q.entries[:0], size)[:size]
		clear(q.entries)
	}
}

func (t *Thread) ownStripe() *stripe { return t.h.stripes[t.id%len(t.h.stripes)] }

// reserve returns nil if the queue is full.
func (t *Thread) reserve(q *queue, at string) *entry {
	if position := int(t.cpu.Add(&q.reserved, 1, sched.AcqRel, at)); position < len(q.entries) {
		return &q.entries[position]
	}
	t.emit(Event{Kind: Overflowed, Flag: q == &t.ownStripe().toDec})
	return nil
}

func (t *Thread) enqueueInc(c Cell) bool {
	e := t.reserve(&t.ownStripe().toInc, "inc.reserve")
	switch {
	case e == nil:
		return false
	case t.has(WeakIncEntry):
		t.cpu.Store(&e.ready, uint64(c), sched.Release, "inc.publish")
	default:
		t.cpu.Swap(&e.ready, uint64(c), sched.AcqRel, "inc.publish")
	}
	return true
}

func (t *Thread) enqueueDec(c Cell) bool {
	e := t.reserve(&t.ownStripe().toDec, "dec.reserve")
	if e == nil {
		return false
	}
	t.cpu.Store(&e.cell, uint64(c), sched.Plain, "dec.cell")
	t.cpu.Store(&e.ready, 1, sched.Release, "dec.publish")
	return true
}

// drain applies a stripe's increments, then its decrements.
func (t *Thread) drain(s *stripe) {
	t.lock(&s.consumerLock, "drain.lock")
	t.consume(&s.toInc, func(_ *entry, ready uint64) { t.addRC(Cell(ready), oneRef, "drain.inc") })
	t.consume(&s.toDec, func(e *entry, _ uint64) {
		c := Cell(t.cpu.Load(&e.cell, sched.Plain, "drain.cell"))
		switch {
		case t.has(SplitDrainDecrement):
			t.addRC(c, -oneRef, "drain.dec")
			t.register(c)
		case t.has(FreeAtZero) && t.loadRC(c, sched.Acquire, "drain.rc") == 0:
			t.free(c)
		default:
			t.decrement(c)
		}
	})
	if t.has(NestedLock) {
		t.lock(&t.h.mergeLock, "drain.merge")
		t.unlock(&t.h.mergeLock, "drain.merged")
	}
	t.unlock(&s.consumerLock, "drain.unlock")
}

// consume applies each entry before it empties it, so that a peek finds every
// change either in the queue or in the count.
func (t *Thread) consume(q *queue, apply func(e *entry, ready uint64)) {
	for done := 0; ; {
		reserved := t.cpu.Load(&q.reserved, sched.Acquire, "drain.len")
		if reserved == 0 {
			return
		}
		for ; done < min(int(reserved), len(q.entries)); done++ {
			e := &q.entries[done]
			var ready uint64
			t.cpu.Await("drain.await", func() bool {
				ready = t.cpu.Load(&e.ready, sched.Acquire, "drain.entry")
				return ready != 0
			})
			apply(e, ready)
			t.cpu.Store(&e.ready, 0, sched.Relaxed, "drain.empty")
		}
		if done == len(q.entries) {
			// Later reservations found the queue full and wrote nothing.
			t.cpu.Swap(&q.reserved, 0, sched.AcqRel, "drain.reset")
			return
		}
		if _, ok := t.cpu.CAS(&q.reserved, reserved, 0, "drain.reset"); ok {
			return
		}
	}
}
