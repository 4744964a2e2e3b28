package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/model/yrctarjan"
	"github.com/oblige/oblige/yrc"
)

// The theorems of yrc_tarjan_proof.lean speak of the snapshot: the fields and
// counts as one capture read them, each at its own moment. The cell graph, the
// sums and the flags come from the memory layer. The SCCs, the cross edges,
// extRefs and the marks are the collector's.

// snapshot is what the running collection has read and stated so far.
type snapshot struct {
	fields []field
	// linked are the edges that it recorded, and skipped those that it refused or pruned.
	linked, skipped []field
	verdicts        []verdict
	demoted         bool
}

// field is a field of from, which held to. That is nil if the field was.
type field struct {
	from, to *cell
	index    int
}

// verdict is what the collector said of an SCC.
type verdict struct {
	unexplained   int
	dead, demoted bool
}

func (s *snapshot) reset() {
	*s = snapshot{fields: s.fields[:0], linked: s.linked[:0], skipped: s.skipped[:0], verdicts: s.verdicts[:0]}
}

// judged takes a Judged or a Demoted event of a capture of so many cells.
func (s *snapshot) judged(e *yrc.Event, cells int) error {
	if e.Index < 0 || e.Index >= cells {
		return fmt.Errorf("a capture of %d cells has no SCC %d", cells, e.Index)
	}
	for len(s.verdicts) <= e.Index {
		s.verdicts = append(s.verdicts, verdict{})
	}
	if v := &s.verdicts[e.Index]; e.Kind == yrc.Demoted {
		v.demoted, s.demoted = true, true
	} else {
		v.unexplained, v.dead = e.Value, e.Flag
	}
	return nil
}

// checkCondensation judges a capture that still owns all its cells.
func (m *Monitor) checkCondensation(t *thread, s *snapshot) {
	for _, n := range t.nodes {
		if n.scc < 0 || n.scc >= len(s.verdicts) {
			return
		}
	}
	i := &m.companions.condensed
	m.traceCells(t, s)
	consistent := m.sumCounts(t, s)
	// Most captures find one SCC. With no cross edges, hcount and himpl imply
	// all other hypotheses but h_conn and h_seed_exact.
	if consistent && len(i.Sccs) == 1 {
		i.hfix = i.ScanEq()
		implFixpointIsSpec.Check(m.judge, i)
		if len(t.nodes) > 1 || i.Sccs[0].Seed {
			i.countFlags(t.nodes)
			tarjanComplete.Check(m.judge, i.derive())
		}
		return
	}
	i.derive()
	liveNotDead.Check(m.judge, i)
	notLiveDead.Check(m.judge, i)
	scanDeadIffNotLive.Check(m.judge, i)
	if s.demoted {
		demotionClosureSound.Check(m.judge, i)
	}
	if !consistent {
		return
	}
	implFixpointIsSpec.Check(m.judge, i)
	capturedLiveScc.Check(m.judge, i)
	tarjanSound.Check(m.judge, i)
	if i.countFlags(t.nodes) {
		i.deriveLiveness()
	}
	liveSccCellsLive.Check(m.judge, i)
	tarjanComplete.Check(m.judge, i)
}

// countFlags takes each flag for an outside reference, as h_seed_exact does.
// h_ext cannot, since no count includes it.
func (i *condensed) countFlags(nodes []node) (changed bool) {
	for x := range nodes {
		if c := &i.g.Cells[x]; nodes[x].cell.seenFlagged && !c.ExtRef {
			c.ExtRef, changed = true, true
		}
	}
	return changed
}

// traceCells builds the cell graph. A refused or pruned edge whose target was
// claimed later comes from one more cell, which stands for the rest of the heap.
func (m *Monitor) traceCells(t *thread, s *snapshot) {
	g, skips, rest := &m.companions.condensed.g, m.companions.skips, len(t.nodes)
	inside := func(f field) bool { return f.to != nil && f.from.owner == t.current && f.to.owner == t.current }
	for _, f := range s.skipped {
		if inside(f) {
			skips[Edge{From: f.from.node, To: f.to.node}]++
		}
	}
	g.Cells = g.Cells[:0]
	for _, n := range t.nodes {
		g.Cells = append(g.Cells, Cell{Captured: true, Scc: n.scc})
	}
	if len(skips) > 0 {
		g.Cells = append(g.Cells, Cell{ExtRef: true})
	}
	g.Reset(len(g.Cells))
	for _, f := range s.fields {
		if !inside(f) {
			continue
		}
		e := Edge{From: f.from.node, To: f.to.node}
		if len(skips) > 0 && skips[e] > 0 {
			skips[e]--
			e.From = rest
		}
		g.Add(e.From, e.To)
	}
	if len(skips) > 0 {
		clear(skips)
	}
}

// sumCounts builds the condensation, and reports whether the snapshot could be
// a heap at all. It could not if a count is below the edges found into its
// cell, as when an increment is still queued.
func (m *Monitor) sumCounts(t *thread, s *snapshot) (consistent bool) {
	i := &m.companions.condensed
	i.Sccs = i.Sccs[:0]
	for _, v := range s.verdicts {
		i.Sccs = append(i.Sccs, Scc{Dead: v.dead, Demoted: v.demoted})
	}
	consistent = true
	for x, n := range t.nodes {
		scc, edges := &i.Sccs[n.scc], i.g.InCount(x)
		scc.SumRefs, scc.Seed = scc.SumRefs+n.cell.savedRefs, scc.Seed || n.cell.seeded
		i.g.Cells[x].ExtRef, consistent = n.cell.savedRefs > edges, consistent && n.cell.savedRefs >= edges
	}
	for _, e := range i.g.Edges {
		if u, v := i.g.Cells[e.From], &i.g.Cells[e.To]; !u.Captured {
			v.ExtRef = true
		} else if u.Scc == v.Scc {
			i.Sccs[v.Scc].Internal++
		}
	}
	i.Reset(len(i.Sccs))
	for _, f := range s.linked {
		if f.from.owner == t.current && f.to.owner == t.current {
			if from, to := t.nodes[f.from.node].scc, t.nodes[f.to.node].scc; from != to {
				i.Add(from, to)
			}
		}
	}
	for n, v := range s.verdicts {
		// The scan takes a negative remainder for a reason to live, as it does a positive one.
		ext := v.unexplained + i.DeadInCount(n) - i.InCount(n)
		i.Sccs[n].ExtRefs = max(ext, -ext)
	}
	return consistent
}
