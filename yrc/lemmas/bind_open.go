package lemmas

import (
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// floatEpochs is the bound that the proofs suggest.
const floatEpochs = 2

func countIf[T any](l []T, holds func(*T) bool) (n int) {
	for i := range l {
		if holds(&l[i]) {
			n++
		}
	}
	return n
}

// checkBeginning judges what has to be over when col begins.
func (m *Monitor) checkBeginning(p *peer, col *collection) {
	m.checkReleased(p)
	if col.solo {
		soloGateWaitBounded.check(m, cellName{}, countIf(m.threads, func(t *thread) bool { return t.current != nil && t.current.capturing() }), 0)
	}
	if p.turnedAway > 0 {
		slotWaitBounded.check(m, cellName{}, p.turnedAway, len(m.threads)-1)
	}
	for n := range m.threads {
		if parked := m.threads[n].peer.parked; parked != nil {
			slotRetentionBounded.check(m, cellName{}, col.epoch-parked.epoch, floatEpochs)
		}
	}
	if m.judge.Judges(floatWithinTwoEpochs) {
		m.checkFloat(col.epoch)
	}
}

// checkFloat visits the whole heap, which only the witness of its statement asks for.
func (m *Monitor) checkFloat(epoch int) {
	for x := range m.heap.Cells() {
		if c := m.cell(yrc.ID(x)); !m.heap.Reachable(x) {
			if !c.floats {
				c.floats, c.floatsSince = true, epoch
			}
			floatWithinTwoEpochs.check(m, c.name, epoch-c.floatsSince, floatEpochs)
		}
	}
}

// checkReleased judges the batch of a thread that has parked one since it was last judged.
func (m *Monitor) checkReleased(p *peer) {
	if p.hasParked {
		batchFreedByNextCollection.check(m, cellName{}, either(p.parked != nil, 1, 0), 0)
		p.hasParked = false
	}
}

func (m *Monitor) parked(p *peer, col *collection) {
	p.parked, p.hasParked = col, true
	parkedBatchesLeaveASlot.check(m, cellName{}, countIf(m.threads, func(t *thread) bool { return t.peer.parked != nil }), m.inPlay()-1)
}

func (m *Monitor) checkDestructor(c *cell) {
	destructorSeesNilFields.check(m, c.name, c.pointers, 0)
	destructorLagsOneCollection.check(m, c.name, m.companions.collections-c.collectionsAtDeath, 1)
}

// checkPruned runs at commitT, when only the collection itself could have unflagged its cells.
func (m *Monitor) checkPruned(t *thread, p *peer) {
	if len(p.pruned) == 0 {
		return
	}
	listed := zeroes(m.companions.listed, len(t.nodes))
	known := func(scc int) bool { return scc >= 0 && scc < len(listed) }
	for _, n := range t.nodes {
		if n.cell.flagged && known(n.scc) {
			listed[n.scc] = true
		}
	}
	for _, c := range p.pruned {
		if c.owner == t.current && c.batch != t.current && known(t.nodes[c.node].scc) {
			prunedSurvivorListed.check(m, c.name, either(listed[t.nodes[c.node].scc], 0, 1), 0)
		}
	}
	m.companions.listed = listed
}

// blocked notes a step at which the thread may have had to wait.
func (p *peer) blocked(t *thread) {
	if p.searching && t.current != nil && t.current.capturing() {
		p.stalls++
	}
}

func (m *Monitor) slept(t *thread, p *peer) {
	p.blocked(t)
	if batch := t.batch; batch != nil {
		lastLook := max(t.waitStart, p.sleptAt)
		stillThere := slices.ContainsFunc(batch.watched, func(other *collection) bool { return other.active.At(lastLook) })
		graceWaitBounded.check(m, cellName{}, either(stillThere, 0, len(batch.watch)), 0)
	}
	p.sleptAt = m.now
}

func (m *Monitor) fenceRaised(p *peer, collector bool) {
	s := p.passing(collector)
	if collector {
		p.sequencesAtRaise = m.companions.sequences
	} else if s.inc != Never {
		p.retreats++
	}
	s.inc = m.now
}

func (m *Monitor) fenceEntered(p *peer, collector bool) {
	s := p.passing(collector)
	switch s.chk = m.now; {
	case !collector:
		m.companions.sequences++
		sequenceWaitBounded.check(m, cellName{}, p.retreats, len(m.threads)-1)
		p.retreats = 0
	case m.companions.sequences > 0 && s.inc != Never:
		fenceWaitBounded.check(m, cellName{}, m.companions.sequences-p.sequencesAtRaise, 0)
	}
}
