package yrc

import "github.com/oblige/oblige/sched"

// collection is the state of a thread's current collection.
type collection struct {
	slot, tag, epoch int
	// solo means that no other collection captures meanwhile, so claims need no CAS.
	solo bool

	slice []Cell
	// unclaimed holds the addresses of the slice entries that are still flagged for us.
	unclaimed map[uint32]struct{}

	graph
	crossPend []Cell
	prunedAny bool

	dead  []Cell
	watch []watched
}

// collect runs one collection of the candidates from keepBelow upward, if
// there are at least minRoots, and reports whether it did.
func (t *Thread) collect(minRoots, keepBelow int, stripes []*stripe) bool {
	if !t.start(minRoots, keepBelow, stripes) {
		return false
	}
	t.capture()
	if t.has(LatePeek) {
		t.endCapture()
	}
	t.settleSlice()
	t.findDead()
	// The peek reads the claim words of cells that others may free, so it
	// belongs in the window that their grace waits cover.
	t.markDirtyFromQueues()
	if !t.has(LatePeek) {
		t.endCapture()
	}
	t.recheck()
	t.finish(t.commitDead())
	return true
}

// start is startCollection.
func (t *Thread) start(minRoots, keepBelow int, stripes []*stripe) bool {
	// hexcl: waiting for other captures while capturing could deadlock.
	if !t.has(ReleaseAfterSlot) {
		t.releasePending()
	}
	for t.gather(stripes); ; t.gather([]*stripe{t.ownStripe()}) {
		if n := len(t.candidates); n < minRoots || n <= keepBelow {
			return false
		}
		if t.takeSlot() {
			break
		}
		t.parkUntil("slot.await", t.anySlotFree)
	}
	if t.has(ReleaseAfterSlot) {
		t.releasePending()
	}
	t.takeSlice(keepBelow)
	t.enterFence()
	if !t.solo && !t.has(NoSoloGate) {
		t.parkUntil("solo.await", func() bool { return t.cpu.Load(&t.h.soloCapture, sched.Acquire, "solo.check") == 0 })
	}
	t.state = collecting
	return true
}

// gather turns queued drops and orphans into candidates.
func (t *Thread) gather(stripes []*stripe) {
	for _, s := range stripes {
		t.drain(s)
	}
	t.adoptOrphans()
	t.emit(Event{Kind: Gathered, Value: len(t.candidates)})
}

func (t *Thread) takeSlice(keepBelow int) {
	t.slice = append(t.slice[:0], t.candidates[keepBelow:]...)
	t.candidates = t.candidates[:keepBelow]
	if t.unclaimed == nil {
		t.unclaimed = map[uint32]struct{}{}
	}
	clear(t.unclaimed)
	for _, c := range t.slice {
		t.unclaimed[c.address()] = struct{}{}
		t.emit(Event{Kind: Rooted, Cell: c.ID()})
	}
}

// settleSlice hands back the roots that another collection owns. Their flags
// stay on: the owner may call them live because of those very flags.
func (t *Thread) settleSlice() {
	for _, c := range t.slice {
		_, refused := t.unclaimed[c.address()]
		switch {
		case refused && !t.has(DropRefusedRoot):
			t.candidates = append(t.candidates, c)
		case refused || t.has(LateUnflag):
			t.unflag(c, t.loadRC(c, sched.Relaxed, "unflag.load"))
		}
	}
}

// finish is finishCollection.
func (t *Thread) finish(parked bool) {
	h := t.h
	t.state = hasNoLock
	t.leaveFence()
	if n := t.cpu.Add(&h.collections, 1, sched.Relaxed, "finish.count") + 1; n%uint64(h.cfg.EpochLen) == 0 {
		t.cpu.Bump(&h.epoch, 1, sched.Relaxed, "finish.epoch")
	}
	if parked {
		t.park()
	} else {
		t.vacateSlot()
	}
	if parked || !t.has(NoWake) {
		t.wake()
	}
	t.emit(Event{Kind: Finished})
}
