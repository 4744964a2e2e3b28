package yrctarjan

import (
	"fmt"
	"slices"
	"strings"
)

// Edge is an edge between cells, or between SCCs.
type Edge struct{ From, To int }

// Graph is a list of edges, with multiplicity, between nodes numbered from 0.
// Its searches take linear time, use no recursion, and reuse their buffers.
type Graph struct {
	Edges []Edge

	nodes []node
	// next chains the edges that share a source, and those that share a target.
	// An edge is known by its index plus one, so that 0 ends a chain.
	next [][2]int
	work []int
}

type direction int

const (
	forwards direction = iota
	backwards
)

type node struct {
	first   [2]int
	inCount int
	// mark and cursor belong to the search in progress.
	mark, cursor int
}

// Reset leaves n nodes and no edges.
func (g *Graph) Reset(n int) {
	g.Edges, g.next, g.nodes = g.Edges[:0], g.next[:0], slices.Grow(g.nodes[:0], n)[:n]
	clear(g.nodes)
}

// Add adds an edge.
func (g *Graph) Add(from, to int) {
	source, target := &g.nodes[from], &g.nodes[to]
	g.Edges, g.next = append(g.Edges, Edge{from, to}), append(g.next, [2]int{source.first[forwards], target.first[backwards]})
	source.first[forwards], target.first[backwards] = len(g.Edges), len(g.Edges)
	target.inCount++
}

// InCount is the number of edges into v.
func (g *Graph) InCount(v int) int { return g.nodes[v].inCount }

// neighbours calls visit on the other end of each edge of v.
func (g *Graph) neighbours(v int, d direction, visit func(int)) {
	for e := g.nodes[v].first[d]; e != 0; e = g.next[e-1][d] {
		if d == forwards {
			visit(g.Edges[e-1].To)
		} else {
			visit(g.Edges[e-1].From)
		}
	}
}

// Includes reports whether g has each edge of other, which has the same nodes.
func (g *Graph) Includes(other *Graph) bool {
	if slices.Equal(g.Edges, other.Edges) {
		return true
	}
	g.unmark()
	all := true
	for u := range g.nodes {
		g.neighbours(u, forwards, func(v int) { g.nodes[v].mark = u + 1 })
		other.neighbours(u, forwards, func(v int) { all = all && g.nodes[v].mark == u+1 })
	}
	return all
}

func (g *Graph) unmark() {
	for v := range g.nodes {
		g.nodes[v].mark = 0
	}
}

// flood gives the mark to start, and to each unmarked node to which unmarked nodes lead from it.
func (g *Graph) flood(start, mark int, d direction) {
	if g.nodes[start].mark != 0 {
		return
	}
	base := len(g.work)
	g.nodes[start].mark, g.work = mark, append(g.work, start)
	for len(g.work) > base {
		g.neighbours(g.pop(), d, func(v int) {
			if g.nodes[v].mark == 0 {
				g.nodes[v].mark, g.work = mark, append(g.work, v)
			}
		})
	}
}

func (g *Graph) pop() int {
	last := len(g.work) - 1
	v := g.work[last]
	g.work = g.work[:last]
	return v
}

// spread extends a set of nodes along the edges.
func (g *Graph) spread(set []bool) {
	if len(g.Edges) == 0 || !slices.Contains(set, true) || !slices.Contains(set, false) {
		return
	}
	g.unmark()
	for v, in := range set {
		if in {
			g.flood(v, 1, forwards)
		}
	}
	for v := range set {
		set[v] = g.nodes[v].mark != 0
	}
}

// components gives two nodes the same mark exactly if each has a path to the
// other. It is Kosaraju's method, so that it shares no idea with the collector's.
func (g *Graph) components() {
	// The path grows from the front of g.work, and the finished nodes from its back.
	g.work = slices.Grow(g.work[:0], len(g.nodes))[:len(g.nodes)]
	depth, finished := 0, len(g.nodes)
	enter := func(v int) {
		if n := &g.nodes[v]; n.mark == 0 {
			n.mark, n.cursor, g.work[depth] = 1, n.first[forwards], v
			depth++
		}
	}
	g.unmark()
	for root := range g.nodes {
		for enter(root); depth > 0; {
			v := g.work[depth-1]
			if e := g.nodes[v].cursor; e != 0 {
				g.nodes[v].cursor = g.next[e-1][forwards]
				enter(g.Edges[e-1].To)
			} else {
				depth, finished = depth-1, finished-1
				g.work[finished] = v
			}
		}
	}
	g.unmark()
	for i := range g.nodes {
		g.flood(g.work[i], i+1, backwards)
	}
	g.work = g.work[:0]
}

// shown is how many edges String prints.
const shown = 24

func (g *Graph) String() string {
	var edges []string
	for _, e := range g.Edges[:min(len(g.Edges), shown)] {
		edges = append(edges, fmt.Sprintf("%d→%d", e.From, e.To))
	}
	if len(g.Edges) > shown {
		edges = append(edges, "…")
	}
	return "[" + strings.Join(edges, " ") + "]"
}
