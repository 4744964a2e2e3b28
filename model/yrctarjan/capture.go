// Package yrctarjan holds the types and definitions of yrc_tarjan_proof.lean:
// a graph of cells, its condensation, and what it means for either to be live.
//
// Each definition takes time linear in the graph and allocates nothing once
// warm. A slice that one returns is good until the next call of the same one.
package yrctarjan

import "slices"

// Scc is the value of each of the proof's functions at one SCC.
type Scc struct {
	ExtRefs, SumRefs, Internal int
	Seed, Dead                 bool
	// Demoted is the proof's K.
	Demoted bool
}

// Condensation is the SCCs of a capture and the cross edges between them.
type Condensation struct {
	Sccs []Scc
	Graph
	live []bool
}

// Descends is horder: every cross edge runs from a higher number to a lower.
func (c *Condensation) Descends() bool {
	return !slices.ContainsFunc(c.Edges, func(e Edge) bool { return e.From <= e.To })
}

// DeadInCount is the number of edges into s from SCCs that are marked dead.
func (c *Condensation) DeadInCount(s int) (n int) {
	c.neighbours(s, backwards, func(u int) {
		if c.Sccs[u].Dead {
			n++
		}
	})
	return n
}

// LiveScc says of each SCC whether it, or one that leads to it, has an outside reference or a seed.
func (c *Condensation) LiveScc() []bool {
	c.live = c.live[:0]
	for _, s := range c.Sccs {
		c.live = append(c.live, s.ExtRefs > 0 || s.Seed)
	}
	c.spread(c.live)
	return c.live
}

// ScanEq reports whether exactly those SCCs are marked dead that have no
// outside reference, no seed and only dead predecessors.
func (c *Condensation) ScanEq() bool {
	for n, s := range c.Sccs {
		if s.Dead != (s.ExtRefs == 0 && !s.Seed && c.DeadInCount(n) == c.InCount(n)) {
			return false
		}
	}
	return true
}

// ImplEq reports whether exactly those SCCs are marked dead that are not forced
// live, and whose counts are used up by their own edges and those of dead SCCs.
func (c *Condensation) ImplEq() bool {
	for n, s := range c.Sccs {
		deadIn := c.DeadInCount(n)
		if forced := s.Seed || deadIn < c.InCount(n); s.Dead != (!forced && s.SumRefs == s.Internal+deadIn) {
			return false
		}
	}
	return true
}

// Cell is the value of each of the proof's functions at one cell.
type Cell struct {
	Captured, ExtRef bool
	// Scc means nothing unless the cell is captured.
	Scc int
}

// CellGraph is a heap, some of whose cells a capture has put in SCCs.
type CellGraph struct {
	Cells []Cell
	Graph
	live []bool
	// member is, for each SCC, the index plus one of some cell in it.
	member []int
}

// CellLive says of each cell whether a path leads to it from one with an outside reference.
func (g *CellGraph) CellLive() []bool {
	g.live = g.live[:0]
	for _, c := range g.Cells {
		g.live = append(g.live, c.ExtRef)
	}
	g.spread(g.live)
	return g.live
}

// Connected is h_conn: within each of the n SCCs, every cell has an EdgePath to every other.
func (g *CellGraph) Connected(n int) bool {
	g.member = slices.Grow(g.member[:0], n)[:n]
	clear(g.member)
	searched := false
	for v, c := range g.Cells {
		if !c.Captured {
			continue
		}
		// Most SCCs are single cells, which need no search.
		if other := g.member[c.Scc]; other != 0 {
			if !searched {
				g.components()
				searched = true
			}
			if g.nodes[other-1].mark != g.nodes[v].mark {
				return false
			}
		}
		g.member[c.Scc] = v + 1
	}
	return true
}

// Condense makes cross the edges between captured cells that are in different ones of the n SCCs.
func (g *CellGraph) Condense(n int, cross *Graph) {
	cross.Reset(n)
	for _, e := range g.Edges {
		if u, v := g.Cells[e.From], g.Cells[e.To]; u.Captured && v.Captured && u.Scc != v.Scc {
			cross.Add(u.Scc, v.Scc)
		}
	}
}
