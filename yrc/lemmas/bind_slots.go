package lemmas

import (
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
)

func (m *Monitor) needSlots(n int) {
	for len(m.slots) < n {
		m.table, m.slots = append(m.table, SlotState{}), append(m.slots, slot{grownAt: Never})
	}
}

func (m *Monitor) inPlay() int { return m.parSlots[len(m.parSlots)-1].Value }

func (m *Monitor) isActive(tag Tag) bool {
	return tag != 0 && slices.ContainsFunc(m.table, func(st SlotState) bool { return st.Tag == tag })
}

// find returns the collection that w names, or nil if it is long gone.
func (m *Monitor) find(w Watched) *collection {
	for _, col := range [...]*collection{m.slots[w.Slot].latest, m.slots[w.Slot].previous} {
		if col != nil && col.tag == w.Tag {
			return col
		}
	}
	return nil
}

func (m *Monitor) boundSet(n int) {
	before := m.parSlots[len(m.parSlots)-1]
	if n == before.Value {
		return
	}
	m.needSlots(n)
	for k := before.Value; k < n; k++ {
		m.slots[k].grownAt = m.now
	}
	// A bound that only rises changes fewer than MaxPar times. One that does
	// not has been reported, and its old changes may go.
	if len(m.parSlots) > 2*m.MaxPar {
		m.parSlots = slices.Delete(m.parSlots, 0, 1)
	}
	m.parSlots = append(m.parSlots, Change[int]{From: m.now, Value: n})
	i := &m.scratch.persistence
	*i = persistence{parSlots: m.parSlots, k: before.Value - 1, t: before.From, later: m.now}
	inPlayPersists.Check(m.judge, i)
}

func (m *Monitor) boundRead(t *thread) {
	t.scanAt, t.tagsAtScan = m.now, t.tagsAtScan[:0]
	for _, st := range m.table {
		t.tagsAtScan = append(t.tagsAtScan, st.Tag)
	}
}

// slotSet applies a store by t that has reached slot k.
func (m *Monitor) slotSet(t *thread, k int, store func(*SlotState)) {
	s := &m.slots[k]
	store(&m.table[k])
	st := m.table[k]
	if last := s.latest; last != nil {
		if last.capturing() {
			last.shown = append(last.shown, Change[SlotState]{From: m.now, Value: st})
		}
		if st.Tag != last.tag && last.active.At(m.now) {
			last.active = append(last.active, Change[bool]{From: m.now})
		}
	}
	col := t.current
	if col == nil || col.slot != k {
		return
	}
	store(&col.own)
	switch {
	case col.start == Never && col.own.Tag == col.tag:
		col.start = m.now
		col.shown = append(col.shown, Change[SlotState]{From: m.now, Value: st})
		col.active = append(col.active, Change[bool]{From: m.now, Value: true})
		s.latest, s.previous = col, s.latest
		m.captureBegan(col)
	case col.capturing() && col.own.Phase != Capturing:
		col.finish = m.now - 1
		// Any commit could have watched this capture, and passed its check now.
		m.scratch.alone[0] = Watched{Slot: col.slot, Tag: col.tag}
		m.checkGrace(m.scratch.alone[:], col)
	}
}

func (m *Monitor) captureBegan(col *collection) {
	for i := range m.threads {
		if other := m.threads[i].current; other != nil && other != col && other.capturing() {
			m.reach(CapturesOverlap)
			break
		}
	}
	m.checkWaits()
}

// mergeLocked notes the busy slots. Under gMergeLock a slot can only become
// free, so one that the search finds busy was busy here.
func (m *Monitor) mergeLocked(t *thread) {
	t.busyAtLock = t.busyAtLock[:0]
	for _, st := range m.table {
		t.busyAtLock = append(t.busyAtLock, st.Tag != 0)
	}
}

func (m *Monitor) slotChosen(t *thread, outcome SlotOutcome) {
	i := &m.scratch.slotChoice
	*i = slotChoice{busy: append(i.busy[:0], t.busyAtLock...), inPlay: m.inPlay(), maxPar: m.MaxPar, outcome: outcome, k: m.inPlay() - 1}
	for len(i.busy) < len(m.table) {
		i.busy = append(i.busy, false)
	}
	switch outcome.Choice {
	case Reuse:
		i.busy[outcome.K] = m.table[outcome.K].Tag != 0
	case Park:
		m.reach(TableFull)
	}
	parkOnlyWhenSaturated.Check(m.judge, i)
	noParkBelowCapacity.Check(m.judge, i)
	grownSlotNotInPlay.Check(m.judge, i)
}

// tGrow is when col's slot was put in play. If it never was, the slot has to
// be under the bound when the tag is stored.
func (m *Monitor) tGrow(col *collection) Time {
	if grownAt := m.slots[col.slot].grownAt; grownAt != Never {
		return grownAt
	}
	return col.start
}

// tagged returns the collection with this tag, if no other has taken its slot since.
func (m *Monitor) tagged(tag Tag) *collection {
	for _, s := range m.slots {
		if s.latest != nil && s.latest.tag == tag {
			return s.latest
		}
	}
	return nil
}

// checkScan judges isActiveTag on the word that t read last, which has the owner's tag.
func (m *Monitor) checkScan(t *thread, owner *collection, found bool) {
	k, tag := owner.slot, owner.tag
	for len(t.tagsAtScan) <= k {
		t.tagsAtScan = append(t.tagsAtScan, 0)
	}
	i := &m.scratch.scan
	*i = scan{
		parSlots: m.parSlots, k: k, tGrow: m.tGrow(owner), tTag: owner.start, tRead: t.readAt, tScan: t.scanAt,
		t: tag, tagsAtScan: t.tagsAtScan, stayed: m.table[k].Tag == tag, found: found,
	}
	if i.tGrow > t.current.start {
		m.reach(SlotGrownUnderReader)
	}
	scanCoversTaggedSlot.Check(m.judge, i)
	activeTagNeverMissed.Check(m.judge, i)
}
