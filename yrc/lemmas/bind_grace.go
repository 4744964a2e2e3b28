package lemmas

import (
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// touched judges an access. For a collection it is one of the proof's derefs,
// unless the collection owns the cell or keeps it alive by a flag or a count.
func (m *Monitor) touched(t *thread, id yrc.ID) {
	if col := t.current; col != nil {
		if c := m.cell(id); c.owner != col {
			if h := c.heldBy(col); !h.listed && h.counted == 0 {
				m.checkExposure(col, c, m.now)
			}
		}
	}
	m.heap.Touch(shadow(id))
}

func (m *Monitor) counted(t *thread, c *cell, refs int, flagged bool) {
	if t.current != nil {
		h := c.heldBy(t.current)
		h.listed = h.listed && flagged
		if refs < c.refs && h.counted > 0 {
			h.counted--
		}
	}
	c.lowered = c.lowered || c.saved && refs < c.refs && c.owner != t.current
	c.refs, c.flagged = refs, flagged
}

func (m *Monitor) traced(col *collection, target yrc.ID) {
	switch {
	case target == 0:
	case col.commitT == Never:
		m.snapshotted(col, m.cell(target))
	default:
		m.cell(target).heldBy(col).counted++
	}
}

func (m *Monitor) snapshotted(col *collection, c *cell) *hold {
	h := c.heldBy(col)
	h.snap = true
	if c.batch != nil {
		m.checkExposure(col, c, Never)
	}
	return h
}

// checkExposure judges col's capture window against the fate of c.
func (m *Monitor) checkExposure(col *collection, c *cell, deref Time) {
	i := &m.scratch.exposure
	*i = exposure{
		x: c.name, start: col.start, finish: col.until(m.now), deref: deref,
		snap:    slices.ContainsFunc(c.holds, func(h hold) bool { return h.by == col && h.snap }),
		commitT: Never, releaseT: Never, freeT: Never,
	}
	if batch := c.batch; batch != nil && batch != col {
		i.dead, i.commitT, i.releaseT, i.freeT = true, batch.commitT, batch.releaseT, c.freeT
	}
	deferredGraceNoUseAfterFree.Check(m.judge, i)
	if i.dead {
		graceNoUseAfterFree.Check(m.judge, i)
	}
}

func (m *Monitor) validated(t *thread) {
	col := t.current
	col.commitT = m.now
	for x := range t.nodes {
		n := &t.nodes[x]
		c := n.cell
		n.peeked, n.dead = c.peeked, c.batch == col
		if c.owner == col {
			m.checkInterference(c)
		}
		if c.batch == col {
			col.hasDead, c.garbageAtCommit = true, !m.heap.Reachable(shadow(c.name.id))
			m.checkDeferral(c, m.now, Never)
			deadCellsUnlisted.Check(m.judge, m.countOf(c))
		}
	}
}

func (m *Monitor) checkDeferral(c *cell, commitT, freeT Time) {
	i := &m.scratch.deferral
	*i = deferral{x: c.name, commitT: commitT, freeT: freeT, unreachable: i.unreachable[:0]}
	if commitT != Never {
		i.unreachable = append(i.unreachable, Change[bool]{From: commitT, Value: c.garbageAtCommit})
	}
	if freeT != Never {
		i.unreachable = append(i.unreachable, Change[bool]{From: freeT, Value: !m.heap.Reachable(shadow(c.name.id))})
	}
	deferredFreeSafe.Check(m.judge, i)
}

func (m *Monitor) freed(c *cell) {
	c.freeT = m.now
	batch := c.batch
	if batch == nil {
		m.checkDeferral(c, Never, m.now)
		return
	}
	for i := range m.threads {
		if other := m.threads[i].latest; other != nil && other != batch && other.start != Never && other.finish >= batch.commitT {
			m.checkExposure(other, c, Never)
		}
	}
	m.checkDeferral(c, batch.commitT, m.now)
}

func (m *Monitor) watching(col *collection, w Watched) {
	col.watch = append(col.watch, w)
	if other := m.find(w); other != nil {
		col.watched = append(col.watched, other)
	}
}

// scanned judges the watch list. An empty one releases the batch at once.
func (m *Monitor) scanned(col *collection) {
	for n := range m.threads {
		other := m.threads[n].latest
		if other == nil || other == col || other.start == Never {
			continue
		}
		i := &m.scratch.inflight
		*i = inflight{
			parSlots: m.parSlots, s: other.slot, tg: other.tag, tGrow: m.tGrow(other), tTag: other.start,
			commitT: col.commitT, shown: other.shown, watch: col.watch, outlastsScan: other.capturing(),
		}
		watchCoversInflightCapture.Check(m.judge, i)
	}
	if len(col.watch) == 0 {
		col.releaseT = m.now
	}
}

func (m *Monitor) graceBegan(t *thread, batch *collection) {
	t.batch, t.waitStart = batch, m.now
	m.checkWaits()
}

func (m *Monitor) graceEnded(t *thread) {
	batch := t.batch
	if batch == nil {
		return
	}
	t.batch, batch.releaseT = nil, m.now
	t.waitEnd = m.now
	for _, other := range batch.watched {
		m.checkGrace(batch.watch, other)
	}
	clear(batch.watched)
	batch.watched = batch.watched[:0]
}

// checkGrace judges a check of w that passes now, against one capture on it.
func (m *Monitor) checkGrace(w WatchList, col *collection) {
	i := &m.scratch.graceCheck
	*i = graceCheck{w: w, s: col.slot, tg: col.tag, start: col.start, finish: col.until(m.now), t: m.now, shown: col.shown, table: m.table}
	graceCheckSound.Check(m.judge, i)
}

// fenceLeft judges the thread's last wait. If that ended in time, so did the earlier ones.
func (m *Monitor) fenceLeft(t *thread) {
	if t.waitEnd != 0 {
		graceWaitOutsideFence.Check(m.judge, fencing{t.waitStart, t.waitEnd, t.fenceEnter, m.now, t.waitEnd})
		t.waitEnd = 0
	}
}

// checkWaits runs whenever a thread begins to capture or to wait.
func (m *Monitor) checkWaits() {
	i := &m.scratch.waitGraph
	i.capturing, i.releasing = i.capturing[:0], i.releasing[:0]
	for n := range m.threads {
		t := &m.threads[n]
		i.capturing, i.releasing = append(i.capturing, t.current != nil && t.current.capturing()), append(i.releasing, t.batch != nil)
	}
	if i.a = slices.Index(i.releasing, true); i.a < 0 {
		return
	}
	for b := range m.threads {
		i.b, i.c = b, b
		releaseWaitDepthOne.Check(m.judge, i)
		releaseWaitAcyclic.Check(m.judge, i)
	}
}
