package yrc

import "github.com/oblige/oblige/sched"

// This file is the memory layer. Every access to a cell goes through it and is
// reported by it, so the algorithm cannot touch a cell unobserved.

// rc is a count word: (references − 1) × 16, plus flags.
type rc int64

const (
	oneRef      rc = 16
	inRootsFlag rc = 8
)

func (r rc) refs() int { return int(r>>4) + 1 }

// flagged means that exactly one candidate buffer or running slice lists the cell.
func (r rc) flagged() bool { return r&inRootsFlag != 0 }

func (t *Thread) load(c Cell, word int, o sched.Order, at string) uint64 {
	v := t.cpu.Load(t.h.cells.word(c, word), o, at)
	t.emit(Event{Kind: Touched, Cell: c.ID()})
	return v
}

func (t *Thread) loadRC(c Cell, o sched.Order, at string) rc { return rc(t.load(c, rcWord, o, at)) }

func (t *Thread) addRC(c Cell, delta rc, at string) {
	now := rc(t.cpu.Add(t.h.cells.word(c, rcWord), int64(delta), sched.AcqRel, at)) + delta
	t.emit(Event{Kind: Counted, Cell: c.ID(), Value: now.refs(), Flag: now.flagged()})
}

func (t *Thread) casRC(c Cell, old, now rc, at string) (rc, bool) {
	seen, ok := t.cpu.CAS(t.h.cells.word(c, rcWord), uint64(old), uint64(now), at)
	if ok {
		t.emit(Event{Kind: Counted, Cell: c.ID(), Value: now.refs(), Flag: now.flagged()})
	} else {
		t.emit(Event{Kind: Touched, Cell: c.ID()})
	}
	return rc(seen), ok
}

func (t *Thread) loadClaim(c Cell, at string) ClaimWord {
	return ClaimWord(t.load(c, claimWord, sched.Relaxed, at))
}

// readClaim loads the word on which a capture will decide.
func (t *Thread) readClaim(c Cell, at string) ClaimWord {
	w := ClaimWord(t.cpu.Load(t.h.cells.word(c, claimWord), sched.Acquire, at))
	t.emit(Event{Kind: ClaimRead, Cell: c.ID(), Word: w})
	return w
}

func (t *Thread) storeClaim(c Cell, w ClaimWord, o sched.Order, at string) {
	t.cpu.Store(t.h.cells.word(c, claimWord), uint64(w), o, at)
	t.emit(Event{Kind: ClaimWrote, Cell: c.ID(), Word: w})
}

func (t *Thread) casClaim(c Cell, old, w ClaimWord, at string) (ClaimWord, bool) {
	seen, ok := t.cpu.CAS(t.h.cells.word(c, claimWord), uint64(old), uint64(w), at)
	if ok {
		t.emit(Event{Kind: ClaimWrote, Cell: c.ID(), Word: w})
	} else {
		t.emit(Event{Kind: ClaimRead, Cell: c.ID(), Word: ClaimWord(seen)})
	}
	return ClaimWord(seen), ok
}

func (t *Thread) field(c Cell, field int) *sched.Word {
	if uint(field) >= uint(t.h.cfg.Fields) {
		panic("yrc: no such field")
	}
	return t.h.cells.word(c, headerWords+field)
}

func (t *Thread) loadField(as Kind, c Cell, field int, at string) Cell {
	v := Cell(t.cpu.Load(t.field(c, field), sched.Plain, at))
	t.emit(Event{Kind: as, Cell: c.ID(), Index: field, Target: v.ID()})
	return v
}

func (t *Thread) exchangeField(c Cell, field int, v Cell, at string) Cell {
	old := Cell(t.cpu.Swap(t.field(c, field), uint64(v), sched.AcqRel, at))
	t.emit(Event{Kind: Stored, Cell: c.ID(), Index: field, Target: v.ID()})
	return old
}

func (t *Thread) clearField(c Cell, field int, at string) {
	t.cpu.Store(t.field(c, field), 0, sched.Plain, at)
	t.emit(Event{Kind: Cleared, Cell: c.ID(), Index: field})
}

func (t *Thread) allocate(value uint64, at string) Cell {
	t.cpu.Bump(&t.h.cells.live, 1, sched.AcqRel, at)
	t.cpu.Writes(&t.h.cells.ghost)
	c := t.h.cells.allocate()
	t.h.cells.word(c, valueWord).Set(value)
	t.emit(Event{Kind: Allocated, Cell: c.ID()})
	return c
}

func (t *Thread) dispose(c Cell, at string) {
	t.cpu.Bump(&t.h.cells.live, -1, sched.AcqRel, at)
	t.cpu.Writes(&t.h.cells.ghost)
	t.emit(Event{Kind: Freed, Cell: c.ID()})
	t.h.cells.dispose(c)
}

// slotsInPlay bounds a scan of the slot table.
func (t *Thread) slotsInPlay(at string) int {
	n := int(t.cpu.Load(&t.h.parSlots, sched.Acquire, at))
	t.emit(Event{Kind: BoundRead, Value: n})
	return n
}

func (t *Thread) loadThreshold() int {
	n := int(t.cpu.Load(&t.h.threshold, sched.Plain, "threshold.load"))
	t.emit(Event{Kind: ThresholdRead, Value: n})
	return n
}

func (t *Thread) setThreshold(n int) {
	t.cpu.Store(&t.h.threshold, uint64(n), sched.Plain, "threshold.store")
	t.emit(Event{Kind: ThresholdSet, Value: n})
}

// rankedLock is a mutex with its place in the lock order.
type rankedLock struct {
	sched.Mutex
	rank int
}

func (t *Thread) lock(l *rankedLock, at string) {
	t.cpu.Lock(&l.Mutex, at)
	t.emit(Event{Kind: Locked, Index: l.rank})
}

func (t *Thread) unlock(l *rankedLock, at string) {
	t.cpu.Unlock(&l.Mutex, at)
	t.emit(Event{Kind: Unlocked, Index: l.rank})
}

// WatchSlots makes s report each change of the first n slots and their bound at
// the moment it reaches memory, which under TSO is later than the store.
// thread maps the writer to the id of its [Thread].
func (h *Heap) WatchSlots(s *sched.Scheduler, n int, thread func(*sched.Thread) int) {
	var e Event
	watch := func(w *sched.Word, kind Kind, slot int) {
		s.Watch(w, func(writer *sched.Thread, v uint64) {
			e = Event{Kind: kind, Thread: thread(writer), Index: slot, Value: int(v)}
			h.cfg.Observe(&e)
		})
	}
	h.slots = grow(h.slots, n)
	watch(&h.parSlots, BoundSet, 0)
	for k, slot := range h.slots {
		watch(&slot.tag, TagSet, k)
		watch(&slot.phase, PhaseSet, k)
	}
}
