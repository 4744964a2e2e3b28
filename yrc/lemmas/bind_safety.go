package lemmas

import (
	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/model/yrcproof"
	"github.com/oblige/oblige/yrc"
)

// The State of yrc_proof.lean is the shadow graph, cut down to the cells that
// an instance names. Two more stand for all the others.
const (
	this Obj = iota
	that
	// fellows is the rest of the dead set, and outside the rest of the heap.
	fellows
	outside

	everything Set = 1<<Objs - 1

	aroundFormat = "0 is %[1]v, 2 the rest of its dead set and 3 the rest of the heap"
	oneFormat    = "0 is %[1]v"
	pairFormat   = "0 is %v and 1 is %v"
)

// around is the shadow graph as c sees it, with fromDead of its edges coming from its dead set.
func (m *Monitor) around(c *cell) State {
	x := shadow(c.name.id)
	roots := m.heap.Roots(x)
	fromOutside := m.heap.Refs(x)-roots > c.fromDead
	s := State{Roots: Only(this, roots > 0), Allocated: everything &^ Only(this, m.heap.Freed(x))}
	s.Edges[fellows], s.Edges[outside] = Only(this, c.fromDead > 0), Only(this, fromOutside)
	if roots == 0 && m.heap.Reachable(x) {
		s.Roots |= 1 << outside
		s.Edges[outside] |= Only(fellows, !fromOutside)
	}
	return s
}

// checkCommit judges the dead set against the shadow graph at commitT.
func (m *Monitor) checkCommit(t *thread, s *snapshot) {
	col, stolen, deadStolen := t.current, false, false
	for x, n := range t.nodes {
		// A cell that another collection has condemned keeps that one's tally.
		if n.cell.fromPartition = 0; n.cell.batch == col || n.cell.diedAt == 0 {
			n.cell.tally = tally{}
		}
		stolen = stolen || n.cell.owner != col || n.cell.node != x
		deadStolen = deadStolen || n.cell.owner != col && n.cell.batch == col
	}
	m.tallyEdges(col, s)
	dead := &m.companions.validation
	dead.members = dead.members[:0]
	for _, n := range t.nodes {
		c, x := n.cell, shadow(n.cell.name.id)
		refs := m.heap.Refs(x)
		foreignEdge := refs-m.heap.Roots(x) > c.fromPartition
		if c.batch == col {
			dead.members = append(dead.members, member{x: c.name, rc: c.savedRefs, inD: c.recorded, extIn: refs - c.fromDead})
			m.condemned(c)
		}
		if c.batch == col || foreignEdge {
			m.checkAccounts(col, c, foreignEdge, deadStolen)
		}
	}
	if len(dead.members) > 0 {
		validatedNoExternal.Check(m.judge, dead)
	}
	if len(t.nodes) > 0 && !stolen {
		m.checkCondensation(t, s)
	}
}

func (m *Monitor) tallyEdges(col *collection, s *snapshot) {
	for _, f := range s.linked {
		if f.from.batch == col && f.to.batch == col {
			f.to.recorded++
		}
	}
	for _, f := range s.fields {
		now := yrc.ID(m.heap.Field(shadow(f.from.name.id), f.index))
		if now == 0 {
			continue
		}
		to := m.cell(now)
		if (f.from.owner == col || f.from.batch == col) && (to.owner == col || to.batch == col) {
			to.fromPartition++
		}
		if f.from.batch == col {
			f.from.pointers++
			to.fromDead += either(to.batch == col, 1, 0)
		}
	}
}

func (m *Monitor) condemned(c *cell) {
	if c.diedAt == 0 {
		m.companions.unfreed++
	}
	c.diedAt, c.atCommit, c.collectionsAtDeath = m.now, m.around(c), m.companions.collections
	i := &m.companions.standing
	*i = standing{legend: legend{[2]cellName{c.name}, aroundFormat}, s: c.atCommit, set: 1<<this | 1<<fellows}
	closedUnreachable.Check(m.judge, i)
}

// checkAccounts takes extIn as the collector does: the part of the saved count that its dead set does not explain.
func (m *Monitor) checkAccounts(col *collection, c *cell, foreignEdge, deadStolen bool) {
	i := &m.companions.accounts
	*i = accounts{
		legend: legend{[2]cellName{c.name}, aroundFormat}, u: outside, c: this, s: State{Allocated: everything},
		dead: 1 << fellows, claimed: Only(this, c.owner == col) | Only(fellows, !deadStolen),
		counted: Only(this, c.savedRefs > c.recorded),
	}
	if c.batch == col {
		i.s, i.dead = c.atCommit, i.dead|1<<this
		// An edge into the rest of the set is judged with its own target.
		i.s.Edges[outside] &^= 1 << fellows
	}
	if i.members = i.dead; c.batch == col {
		validatedClosed.Check(m.judge, i)
	}
	if foreignEdge {
		i.s.Edges[outside] |= 1 << this
	} else {
		i.u = fellows
	}
	crossTargetLive.Check(m.judge, i)
}

// clearing keeps the tallies of a dead set in step with its commit, which is about to clear a field.
func (m *Monitor) clearing(e *yrc.Event) {
	c, old := m.cell(e.Cell), yrc.ID(m.heap.Field(shadow(e.Cell), e.Index))
	if old == 0 || c.diedAt == 0 {
		return
	}
	c.pointers--
	if to := m.cell(old); to.batch == c.batch && !m.heap.Reachable(shadow(e.Cell)) {
		to.fromDead--
	}
}

// reclaimed judges the free of c, with s the state just before it.
func (m *Monitor) reclaimed(p *peer, c *cell, s State) {
	i := &m.companions.interval
	i.standing = standing{legend: legend{[2]cellName{c.name}, aroundFormat}, s: s}
	yrcSafety.Check(m.judge, &i.standing)

	own := c.diedAt != 0 && c.batch == p.sweeping
	if m.companions.unfreed > either(own, 1, 0) {
		step := &m.companions.transition
		*step = transition{legend: legend{[2]cellName{c.name}, oneFormat}, step: Step{Action: ForeignFree}}
		step.s = State{Roots: Reachable(s) & (1 << this), Allocated: everything}
		step.set = 1<<fellows | Only(this, c.diedAt != 0 && !own)
		m.checkStep(step)
	}
	if c.diedAt == 0 {
		return
	}
	i.s, i.after, i.set, i.lawless = c.atCommit, s, 1<<this|1<<fellows, m.companions.lawlessAt > c.diedAt
	deadInvStable.Check(m.judge, i)
	garbageStability.Check(m.judge, i)
	commitFreeSafe.Check(m.judge, i)
	m.checkDestructor(c)
	m.companions.unfreed--
	c.diedAt = 0
}

// place puts a cell that a mutator uses in the state, where a root stands for
// any path to it. It gives up on a live cell that no thread holds: the path to
// one can be as long as the heap, and its use cannot concern a dead set.
func (m *Monitor) place(i *transition, x Obj, id yrc.ID) bool {
	c, cell := m.cell(id), shadow(id)
	held, freed := m.heap.Roots(cell) > 0, m.heap.Freed(cell)
	i.cells[x] = c.name
	i.set |= Only(x, c.diedAt != 0)
	i.s.Allocated &^= Only(x, freed)
	i.s.Roots |= Only(x, held || c.diedAt != 0 && m.heap.Reachable(cell))
	return held || freed || c.diedAt != 0
}

// mutating takes an event of the program that has yet to reach the shadow graph.
func (m *Monitor) mutating(t *thread, e *yrc.Event) {
	action := RootDrop
	switch {
	case e.Kind == yrc.Allocated:
		action, t.peer.fresh = Alloc, e.Cell
	case e.Kind == yrc.Held && e.Cell == t.peer.fresh:
		// In the model, allocating a cell and holding it are one step.
		t.peer.fresh = 0
		return
	case e.Kind == yrc.Held:
		action = RootCopy
	case e.Kind == yrc.Stored && e.Target == 0:
		action = WriteNil
	case e.Kind == yrc.Stored:
		action = Write
		m.storing(e.Cell, e.Target)
	}
	if m.companions.unfreed > 0 && e.Cell != 0 {
		m.stepping(action, e.Cell, e.Target)
	}
}

// stepping judges a step of a mutator that is about to be taken while some dead set is unfreed.
func (m *Monitor) stepping(action Action, x, src yrc.ID) {
	i := &m.companions.transition
	*i = transition{legend: legend{format: oneFormat}, s: State{Allocated: everything}, set: 1 << fellows, step: Step{Action: action, Old: outside}}
	known := m.place(i, this, x)
	if action == Write && src != x {
		i.format, i.step.Src = pairFormat, that
		known = m.place(i, that, src) && known
	}
	if known {
		m.checkStep(i)
	}
}

func (m *Monitor) checkStep(i *transition) {
	if i.after = i.s.After(i.step); !MutStep(i.set, i.s, i.step) {
		m.companions.lawlessAt = m.now
	}
	stepPreservesDeadInv.Check(m.judge, i)
}

// storing judges a write of b to a field of a.
func (m *Monitor) storing(a, b yrc.ID) {
	i := &m.companions.transition
	*i = transition{legend: legend{[2]cellName{{a, m}, {b, m}}, pairFormat}, step: Step{Action: Write, X: this, Old: outside, Src: that}}
	i.s = State{Roots: Only(this, m.heap.Roots(shadow(a)) > 0), Allocated: everything &^ Only(that, m.heap.Freed(shadow(b)))}
	// The shadow graph has no edge to a freed cell.
	i.after = i.s
	i.after.Edges[this] = i.s.Allocated & (1 << that)
	noLostObject.Check(m.judge, i)
}

// checkSnapshot judges a field that col has read while some dead set is unfreed.
func (m *Monitor) checkSnapshot(col *collection, f field) {
	i := &m.companions.lateCapture
	*i = lateCapture{
		legend: legend{[2]cellName{f.from.name, f.to.name}, pairFormat}, s: State{Allocated: everything},
		dead: Only(this, f.from.diedAt != 0) | Only(that, f.to.diedAt != 0) | 1<<fellows, claimed: Only(this, f.from.owner == col), snap: 1 << that,
	}
	i.s.Edges[this] = Only(that, m.heap.Field(shadow(f.from.name.id), f.index) == heap.Cell(f.to.name.id))
	postCommitSnapMissesDead.Check(m.judge, i)
}

func (m *Monitor) tagIssued(tag yrcopt.Tag) {
	i := &m.companions.issued
	if i.issue = append(i.issue, tag); len(i.issue) == 2 {
		tagsDistinct.Check(m.judge, i)
		i.issue = append(i.issue[:0], tag)
	}
}

// claiming judges a claim that col is about to write against each other running collection.
func (m *Monitor) claiming(col *collection, e *yrc.Event) {
	if col == nil || e.Word.IsStamp() {
		return
	}
	for n := range m.threads {
		if other := m.threads[n].current; other != nil && other != col && m.table[other.slot].Tag == other.tag {
			c := m.cell(e.Cell)
			partitionsDisjoint.Check(m.judge, partitions{c.name, e.Word.Tag(), col.tag, other.tag, true, c.owner == other})
		}
	}
}
