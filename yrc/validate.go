package yrc

import "github.com/oblige/oblige/sched"

// markDirtyFromQueues is the peek: a queued change makes a saved count wrong.
// It takes no lock and consumes nothing.
func (t *Thread) markDirtyFromQueues() {
	if t.has(NoPeek) {
		return
	}
	for _, s := range t.h.stripes {
		if t.has(LockedPeek) {
			t.lock(&s.consumerLock, "peek.lock")
			t.unlock(&s.consumerLock, "peek.unlock")
		}
		if !t.h.cfg.DirectIncs {
			for i := range t.peekLen(&s.toInc) {
				t.markDirty(Cell(t.cpu.Load(&s.toInc.entries[i].ready, sched.Acquire, "peek.inc")))
			}
		}
		for i := range t.peekLen(&s.toDec) {
			if e := &s.toDec.entries[i]; t.cpu.Load(&e.ready, sched.Acquire, "peek.ready") != 0 {
				t.markDirty(Cell(t.cpu.Load(&e.cell, sched.Plain, "peek.dec")))
			}
		}
	}
}

func (t *Thread) peekLen(q *queue) int {
	return min(int(t.cpu.Load(&q.reserved, sched.Acquire, "peek.len")), len(q.entries))
}

func (t *Thread) markDirty(c Cell) {
	if c == 0 {
		return
	}
	t.emit(Event{Kind: Peeked, Cell: c.ID()})
	if s := t.sccOf(t.loadClaim(c, "peek.claim")); s != nil {
		s.marks |= dirty
	}
}

// sccOf returns nil unless the word is one of this collection's claims.
func (t *Thread) sccOf(w ClaimWord) *scc {
	if w.Tag() != t.tag {
		return nil
	}
	return &t.sccs[t.nodes[w.Index()].scc]
}

// recheck demotes each dead SCC that a mutator may have touched, and keeps a
// candidate for each SCC whose verdict may be wrong.
func (t *Thread) recheck() {
	for i := len(t.sccs) - 1; i >= 0; i-- {
		s := &t.sccs[i]
		switch {
		case s.dead && (s.marks&dirty != 0 || t.countsChanged(s)):
			s.dead = false
			t.emit(Event{Kind: Demoted, Index: i})
			// hK_closed: its targets were dead only because it was.
			for _, target := range t.crossOf(s) {
				if t.sccs[target].dead && !t.has(NoDemotionSpread) {
					t.sccs[target].marks |= dirty
				}
			}
		case s.dead || !t.mayBeGarbage(s):
			continue
		}
		t.register(t.nodes[t.membersOf(s)[0]].cell)
	}
	for _, n := range t.members {
		if member := &t.nodes[n]; t.sccs[member.scc].dead {
			t.emit(Event{Kind: Condemned, Cell: member.cell.ID()})
		}
	}
	t.emit(Event{Kind: Validated})
	if t.has(LateCrossPend) {
		for _, c := range t.crossPend {
			t.register(c)
		}
	}
}

// countsChanged takes a flag for a change: an increment and a decrement leave
// the count as it was.
func (t *Thread) countsChanged(s *scc) bool {
	if t.has(NoRecheck) {
		return false
	}
	for _, n := range t.membersOf(s) {
		member := &t.nodes[n]
		count := t.loadRC(member.cell, sched.Acquire, "recheck.count")
		if count.refs() != member.refs || count.flagged() && !t.has(RecheckIgnoresFlag) {
			return true
		}
	}
	return false
}

// mayBeGarbage reports whether an SCC that looks live could be garbage that no
// future decrement will register.
func (t *Thread) mayBeGarbage(s *scc) bool {
	// Its outside reference may come from a cycle through a pruned edge.
	return t.prunedAny && !t.has(ForgetPruned) ||
		// Or through a refused one. The source is ours to flag; the target is not.
		s.marks&refused != 0 && !t.has(LateCrossPend) ||
		// Or a decrement overtook its increment, which registers nothing when it lands.
		s.unexplained() < 0 && !t.has(NegativeSumIsLive)
}
