package yrc

import "github.com/oblige/oblige/sched"

// watched names a collection by its slot and tag. Tag 0 names none.
type watched struct{ slot, tag int }

// batch is a dead set that waits for captures to end, with the collection that parked it.
type batch struct {
	watched
	cells []Cell    // gPendingCells
	watch []watched // gPendingWatch
}

// buildPendingWatch lists the captures that may hold a stale pointer into the
// dead set. One that starts later cannot reach it.
func (t *Thread) buildPendingWatch() {
	t.watch = t.watch[:0]
	inPlay := t.slotsInPlay("watch.bound")
	if t.has(ShortWatchList) {
		inPlay--
	}
	for k, s := range t.h.slots[:inPlay] {
		if k == t.slot {
			continue
		}
		tag := int(t.cpu.Load(&s.tag, sched.Acquire, "watch.tag"))
		if tag != 0 && t.cpu.Load(&s.phase, sched.Acquire, "watch.phase") == capturing {
			t.watch = append(t.watch, watched{k, tag})
			t.emit(Event{Kind: Watching, Index: k, Value: tag})
		}
	}
	t.emit(Event{Kind: Scanned})
}

// park is finishParked. The tag stays, so that a stale pointer to a parked cell
// is refused; the phase goes, so that nobody waits for this slot.
func (t *Thread) park() {
	s := t.h.slots[t.slot]
	if !t.has(PhaseKeptOnParking) {
		t.cpu.Store(&s.phase, idle, sched.Release, "finish.phase")
	}
	p := &t.pending
	p.watched, p.cells, p.watch = watched{t.slot, t.tag}, append(p.cells[:0], t.dead...), append(p.watch[:0], t.watch...)
	if t.has(TagClearedOnParking) {
		t.cpu.Store(&s.tag, 0, sched.SeqCst, "finish.tag")
	}
}

// releasePending frees the parked batch, if there is one, once its grace period is over.
func (t *Thread) releasePending() {
	p := &t.pending
	if p.tag == 0 {
		return
	}
	t.awaitGrace(p.watched, p.watch)
	p.tag = 0
	t.cpu.Store(&t.h.slots[p.slot].tag, 0, t.seqCst(WeakTagClear), "release.tag")
	t.wake()
	t.state = collecting
	for _, c := range p.cells {
		t.free(c)
	}
	t.state = hasNoLock
}

func (t *Thread) awaitGrace(parked watched, watch []watched) {
	t.emit(Event{Kind: GraceBegan, Index: parked.slot, Value: parked.tag})
	if !t.has(NoGraceWait) {
		t.parkUntil("grace.await", func() bool { return t.graceSatisfied(watch) })
	}
	t.emit(Event{Kind: GraceEnded, Index: parked.slot, Value: parked.tag})
}

func (t *Thread) graceSatisfied(watch []watched) bool {
	for _, w := range watch {
		s := t.h.slots[w.slot]
		if (t.has(GraceIgnoresTag) || t.cpu.Load(&s.tag, sched.Acquire, "grace.tag") == uint64(w.tag)) &&
			t.cpu.Load(&s.phase, sched.Acquire, "grace.phase") == capturing {
			return false
		}
	}
	return true
}
