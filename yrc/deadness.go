package yrc

import "github.com/oblige/oblige/sched"

// unexplained counts the references that come neither from the SCC nor from dead ones.
func (s *scc) unexplained() int { return s.sumRefs - s.internal - s.deadIn }

// findDead is the scan of yrc_tarjan_proof.lean. Cross edges descend, so one
// pass from the highest SCC sees all predecessors of each before judging it.
func (t *Thread) findDead() {
	for _, n := range t.members {
		// A flagged cell is in some buffer, which must not be left dangling.
		if member := &t.nodes[n]; t.loadRC(member.cell, sched.Acquire, "dead.flag").flagged() || t.has(FalseSeed) && member.age > 0 {
			if !t.has(SeedIgnored) {
				t.sccs[member.scc].marks |= forcedLive
			}
			t.emit(Event{Kind: Seeded, Cell: member.cell.ID()})
		}
	}
	for i := len(t.sccs) - 1; i >= 0; i-- {
		s := &t.sccs[i]
		s.dead = s.marks&forcedLive == 0 && s.unexplained() == 0
		t.emit(Event{Kind: Judged, Index: i, Value: s.unexplained(), Flag: s.dead})
		for _, target := range t.crossOf(s) {
			if s.dead {
				t.sccs[target].deadIn++
			} else {
				t.sccs[target].marks |= forcedLive
			}
		}
	}
}
