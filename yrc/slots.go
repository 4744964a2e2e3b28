package yrc

import "github.com/oblige/oblige/sched"

// The phases of a slot.
const (
	idle = iota
	capturing
	committing
)

// slot publishes one collection: §B and §C of the proof.
type slot struct{ tag, phase sched.Word }

// seqCst is the order of a store that the given fault weakens.
func (t *Thread) seqCst(weakened Fault) sched.Order {
	if t.has(weakened) {
		return sched.Release
	}
	return sched.SeqCst
}

// takeSlot publishes a new collection as capturing, unless the table is full.
func (t *Thread) takeSlot() bool {
	h := t.h
	t.lock(&h.mergeLock, "slot.lock")
	inPlay := int(t.cpu.Load(&h.parSlots, sched.Plain, "slot.bound"))
	k := 0
	for k < inPlay && t.cpu.Load(&h.slots[k].tag, sched.Relaxed, "slot.find") != 0 {
		k++
	}
	switch {
	case k < inPlay:
		t.emit(Event{Kind: SlotReused, Index: k})
	case inPlay < h.cfg.MaxPar && !t.has(FixedSlotTable):
		t.emit(Event{Kind: SlotGrown, Index: k})
		// hpub: whoever sees the tag must find its slot under the bound.
		if !t.has(TagBeforeBound | BoundNotPublished) {
			t.publishBound(k + 1)
		}
	default:
		t.emit(Event{Kind: SlotsFull})
		t.unlock(&h.mergeLock, "slot.unlock")
		return false
	}

	t.cpu.Writes(&h.merged)
	if k == 0 || !t.has(ReusedTag) {
		h.tagCounter = h.tagCounter%(h.cfg.TagSpace-1) + 1
	}
	t.slot, t.tag = k, h.tagCounter
	t.epoch = int(t.cpu.Load(&h.epoch, sched.Relaxed, "slot.epoch") % stampBase)
	t.solo = !h.cfg.NoSolo
	for other := 0; other < inPlay && t.solo; other++ {
		t.solo = other == k || t.cpu.Load(&h.slots[other].tag, sched.Relaxed, "slot.others") == 0
	}
	if t.solo = t.solo || k == 0 && t.has(SoloInFirstSlot); t.solo {
		t.cpu.Store(&h.soloCapture, 1, sched.Release, "slot.solo")
	}
	t.emit(Event{Kind: Began, Index: k, Value: t.tag, Word: StampWord(t.epoch, 0), Flag: t.solo})
	// The phase goes first: a watch scan that sees the tag then sees the capture.
	t.cpu.Store(&h.slots[k].phase, capturing, sched.Release, "slot.phase")
	t.cpu.Store(&h.slots[k].tag, uint64(t.tag), t.seqCst(WeakTagStore), "slot.tag")
	if k == inPlay && t.has(TagBeforeBound) {
		t.publishBound(k + 1)
	}
	t.unlock(&h.mergeLock, "slot.unlock")
	return true
}

func (t *Thread) publishBound(n int) {
	t.cpu.Store(&t.h.parSlots, uint64(n), t.seqCst(WeakBoundStore), "slot.grow")
}

// anySlotFree comes true in time: the last batch to be parked watches a capture
// that parks nothing, so parked batches alone never fill the table.
func (t *Thread) anySlotFree() bool {
	return t.anySlotHolds(0, t.slotsInPlay("full.bound"), "full.tag")
}

func (t *Thread) isActiveTag(tag, inPlay int) bool { return t.anySlotHolds(tag, inPlay, "active.tag") }

func (t *Thread) anySlotHolds(tag, inPlay int, at string) bool {
	for _, s := range t.h.slots[:inPlay] {
		if t.cpu.Load(&s.tag, sched.Acquire, at) == uint64(tag) {
			return true
		}
	}
	return false
}

// endCapture promises that the collection will touch only cells that it owns,
// or keeps alive by a flag or a count.
func (t *Thread) endCapture() {
	t.cpu.Store(&t.h.slots[t.slot].phase, committing, sched.Release, "capture.end")
	if t.solo {
		t.cpu.Store(&t.h.soloCapture, 0, sched.Release, "capture.open")
	}
	t.wake()
}

// vacateSlot ends a collection that parked nothing.
func (t *Thread) vacateSlot() {
	s := t.h.slots[t.slot]
	// Once the tag is 0 the slot is another's, whose phase a late store would wipe.
	if !t.has(TagClearedBeforePhase) {
		t.cpu.Store(&s.phase, idle, sched.Release, "finish.phase")
	}
	t.cpu.Store(&s.tag, 0, t.seqCst(WeakTagClear), "finish.tag")
	if t.has(TagClearedBeforePhase) {
		t.cpu.Store(&s.phase, idle, sched.Release, "finish.phase")
	}
	if t.has(ShrinkingBound) && t.slot > 0 {
		t.cpu.CAS(&t.h.parSlots, uint64(t.slot+1), uint64(t.slot), "finish.shrink")
	}
}
