package lemmas

import "github.com/oblige/oblige/yrc"

// interference is what has happened to a cell since its owner claimed it.
type interference struct {
	// saved: the owner has read the count. peeked: it found the cell in a queue.
	saved, peeked bool
	// lowered: another thread has lowered the saved count.
	// unlinked: a mutator has removed an edge to it from another of the owner's cells.
	lowered, unlinked bool
}

// overwritten runs before the shadow graph takes a mutator's store.
func (m *Monitor) overwritten(t *thread, e *yrc.Event) {
	// A removal counts only if it was complete before the peek: until then the
	// mutator holds the edge's source, which keeps both ends live. This
	// exchange shows that the last one is complete, store buffer and all.
	if c := t.unlinking; c != nil && c.owner == t.unlinkingFrom && !c.owner.judged {
		c.unlinked = true
	}
	t.unlinking = nil
	owner := m.cell(e.Cell).owner
	if owner == nil {
		return
	}
	if old := m.cell(yrc.ID(m.heap.Field(shadow(e.Cell), e.Index))); old.owner == owner && old.saved {
		t.unlinking, t.unlinkingFrom = old, owner
	}
}

func (m *Monitor) checkInterference(c *cell) {
	i := trace{c.name, c.flagged, c.peeked}
	if c.lowered {
		decrementLeavesTrace.Check(m.judge, i)
	}
	if c.unlinked {
		unlinkLeavesTrace.Check(m.judge, i)
	}
}
