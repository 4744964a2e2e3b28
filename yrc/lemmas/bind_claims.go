package lemmas

import (
	"math"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// decided judges claimCell's decision r on c, reached from the given cell or as a root.
func (m *Monitor) decided(t *thread, c *cell, from yrc.ID, r ClaimResult) {
	col := t.current
	owner := m.tagged(t.read.Tag())
	// A solo capture makes no scan.
	if owner != nil && owner != col && !col.solo {
		m.checkScan(t, owner, r == Refuse)
	}

	i := &m.scratch.decision
	*i = decision{x: c.name, myTag: col.tag, curEpoch: col.epoch, promoteAge: m.PromoteAge, word: modelWord(t.read), r: r}
	if from == 0 {
		i.promoteAge = math.MaxInt
	}
	// If the tag left the table during the scan, either answer is right.
	i.active = m.isActive(i.word.Tag) || r == Refuse && t.activeAtRead
	taggedCellRefused.Check(m.judge, i)
	// The tag that protects a batch protects the survivors that carry it too.
	if owner != nil && owner.hasDead {
		i.commitT, i.releaseT, i.u, i.activeAt = owner.commitT, owner.releaseT, m.now, owner.active
		noForeignClaimWhileParked.Check(m.judge, i)
		if r == Refuse && c.batch == owner {
			m.reach(DeadCellRefused)
		}
	}
	claimDecisionFollowed.Check(m.judge, i)

	switch r {
	case Mine:
		tagWrapIsHarmless.Check(m.judge, recognition{c.name, col.tag, c.owner == col})
		return
	case Refuse:
		m.reach(CellRefused)
		return
	case Prune:
		m.reach(EdgePruned)
		if source := m.cell(from); source.owner == col {
			t.nodes[source.node].pruned = true
		}
	}
	if from != 0 {
		m.descended(t, m.cell(from), c, r)
	}
}
