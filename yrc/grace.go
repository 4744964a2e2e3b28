package yrc

import "github.com/oblige/oblige/sched"

// watched names a collection by its slot and tag. Tag 0 names none.
type watched struct{ slot, tag int }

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
	t.cpu.Writes(&s.batch)
	s.cells, s.watch = append(s.cells[:0], t.dead...), append(s.watch[:0], t.watch...)
	t.pending = watched{t.slot, t.tag}
	t.cpu.Store(&s.parked, uint64(t.tag), sched.Release, "finish.park")
	if t.has(TagClearedOnParking) {
		t.cpu.Store(&s.tag, 0, sched.SeqCst, "finish.tag")
	}
}

// releasePending frees the batch that this thread parked, if it is still there.
func (t *Thread) releasePending() {
	batch := t.pending
	t.pending = watched{}
	t.release(batch)
}

// release frees a parked batch, unless another thread has taken it.
func (t *Thread) release(batch watched) {
	if batch.tag == 0 {
		return
	}
	s := t.h.slots[batch.slot]
	if _, ours := t.cpu.CAS(&s.parked, uint64(batch.tag), 0, "release.take"); !ours {
		return
	}
	t.cpu.Writes(&s.batch)
	t.freeing, s.cells = s.cells, t.freeing
	t.awaitGrace(batch, s.watch)
	t.cpu.Store(&s.tag, 0, t.seqCst(WeakTagClear), "release.tag")
	t.wake()
	t.state = collecting
	for _, c := range t.freeing {
		t.free(c)
	}
	t.state = hasNoLock
}

func (t *Thread) awaitGrace(batch watched, watch []watched) {
	t.emit(Event{Kind: GraceBegan, Index: batch.slot, Value: batch.tag})
	if !t.has(NoGraceWait) {
		t.parkUntil("grace.await", func() bool { return t.graceSatisfied(watch) })
	}
	t.emit(Event{Kind: GraceEnded, Index: batch.slot, Value: batch.tag})
}

func (t *Thread) graceSatisfied(watch []watched) bool {
	for _, w := range watch {
		s := t.h.slots[w.slot]
		if t.cpu.Load(&s.tag, sched.Acquire, "grace.tag") == uint64(w.tag) &&
			t.cpu.Load(&s.phase, sched.Acquire, "grace.phase") == capturing {
			return false
		}
	}
	return true
}
