// Package model holds the reachability oracle: a heap as a bare graph, which
// shares no code with any collector. Its sub-packages hold the types and
// definitions of each proof.
package model

import "iter"

// Cell is the identity of a heap cell. 0 is nil.
type Cell uint64

// Graph is a set of cells, the references in their fields, and how many roots
// hold each. Its memory is bounded by the cells in it, and is reused after
// [Graph.Remove] and [Graph.Reset]. The zero value is empty.
//
// A cell that is not in the graph has no roots and no fields, and changes to it are ignored.
type Graph struct {
	dense  []nodeID
	sparse map[Cell]nodeID
	far    map[slot]edgeID

	// Element 0 of each is unused, so that a zero id means none.
	nodes      []node
	edges      []edge
	spareNodes []nodeID
	spareEdges []edgeID

	// version changes whenever a reference goes, which voids every node.rooted.
	version uint64
	work    []nodeID
}

type (
	nodeID int32
	edgeID int32
)

const (
	// denseCells is the number of ids that are looked up in a slice.
	denseCells = 1 << 20
	// nearFields is the number of fields that a node indexes itself.
	nearFields = 4
)

type node struct {
	cell     Cell
	roots    int
	inDegree int32
	near     [nearFields]edgeID
	out, in  edgeID // list heads
	knowledge
}

// edge is a field that has been written. It lasts as long as its cell.
type edge struct {
	value          Cell
	from, to       nodeID // to is 0 for nil and for a dangling reference
	nextOut        edgeID
	prevIn, nextIn edgeID
	field          int
}

type slot struct {
	node  nodeID
	field int
}

// Reset removes every cell.
func (g *Graph) Reset() {
	for i := range g.nodes {
		if c := g.nodes[i].cell; c < Cell(len(g.dense)) {
			g.dense[c] = 0
		}
	}
	clear(g.sparse)
	clear(g.far)
	g.nodes, g.edges = g.nodes[:0], g.edges[:0]
	g.spareNodes, g.spareEdges = g.spareNodes[:0], g.spareEdges[:0]
}

func (g *Graph) find(c Cell) nodeID {
	if c < Cell(len(g.dense)) {
		return g.dense[c]
	}
	return g.sparse[c]
}

func (g *Graph) index(c Cell, n nodeID) {
	switch {
	case c < denseCells:
		for Cell(len(g.dense)) <= c {
			g.dense = append(g.dense, 0)
		}
		g.dense[c] = n
	case n == 0:
		delete(g.sparse, c)
	case g.sparse == nil:
		g.sparse = map[Cell]nodeID{c: n}
	default:
		g.sparse[c] = n
	}
}

// place puts v in a spare element of pool, or else in a new one.
func place[T any, ID ~int32](pool *[]T, spare *[]ID, v T) ID {
	if last := len(*spare) - 1; last >= 0 {
		id := (*spare)[last]
		*spare = (*spare)[:last]
		(*pool)[id] = v
		return id
	}
	if len(*pool) == 0 {
		var unused T
		*pool = append(*pool, unused)
	}
	if len(*pool) == cap(*pool) {
		// append grows a large slice by a quarter, and so leaves four times its size behind.
		*pool = append(make([]T, 0, 2*len(*pool)), *pool...)
	}
	*pool = append(*pool, v)
	return ID(len(*pool) - 1)
}

// Has reports whether c has been added and not removed.
func (g *Graph) Has(c Cell) bool { return g.find(c) != 0 }

// Len is the number of cells.
func (g *Graph) Len() int { return max(len(g.nodes)-1, 0) - len(g.spareNodes) }

// Fields is the number of fields that have been written, over all cells.
func (g *Graph) Fields() int { return max(len(g.edges)-1, 0) - len(g.spareEdges) }

// Cells yields every cell, in an order that depends only on the calls made.
func (g *Graph) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for i := range g.nodes {
			if c := g.nodes[i].cell; c != 0 && !yield(c) {
				return
			}
		}
	}
}

// Add adds c, with no root and with nil in every field, unless it is nil or there already.
func (g *Graph) Add(c Cell) {
	if c != 0 && !g.Has(c) {
		g.index(c, place(&g.nodes, &g.spareNodes, node{cell: c}))
	}
}

// Remove takes c out, with its roots and fields. Fields that point to it
// dangle: they keep their value but lead nowhere, even if c is added again.
func (g *Graph) Remove(c Cell) {
	id := g.find(c)
	if id == 0 {
		return
	}
	n := &g.nodes[id]
	for n.in != 0 {
		g.unlink(n.in)
	}
	for e := n.out; e != 0; e = g.edges[e].nextOut {
		g.unlink(e)
		if field := g.edges[e].field; uint(field) >= nearFields {
			delete(g.far, slot{id, field})
		}
		g.spareEdges = append(g.spareEdges, e)
	}
	*n = node{}
	g.spareNodes = append(g.spareNodes, id)
	g.index(c, 0)
	g.version++
}

// Hold adds a root reference to c.
func (g *Graph) Hold(c Cell) {
	if id := g.find(c); id != 0 {
		g.nodes[id].roots++
		g.revive(id)
	}
}

// Drop takes a root reference from c, and reports whether it had one.
func (g *Graph) Drop(c Cell) bool {
	id := g.find(c)
	if id == 0 || g.nodes[id].roots == 0 {
		return false
	}
	g.nodes[id].roots--
	g.version++
	return true
}

// Roots counts the root references to c.
func (g *Graph) Roots(c Cell) int {
	if id := g.find(c); id != 0 {
		return g.nodes[id].roots
	}
	return 0
}

// Refs counts the roots and the fields that point to c.
func (g *Graph) Refs(c Cell) int {
	if id := g.find(c); id != 0 {
		return g.nodes[id].roots + int(g.nodes[id].inDegree)
	}
	return 0
}

// Field is the value last stored in a field of c.
func (g *Graph) Field(c Cell, field int) Cell {
	if id := g.find(c); id != 0 {
		if e := g.edgeAt(id, field); e != 0 {
			return g.edges[e].value
		}
	}
	return 0
}

// Store writes v to a field of c.
func (g *Graph) Store(c Cell, field int, v Cell) {
	from := g.find(c)
	if from == 0 {
		return
	}
	e := g.edgeAt(from, field)
	if e == 0 {
		e = g.newEdge(from, field)
	}
	g.unlink(e)
	g.edges[e].value = v
	if to := g.find(v); to != 0 {
		g.link(e, to)
		if !g.nodes[from].garbage {
			g.revive(to)
		}
	}
}

func (g *Graph) edgeAt(n nodeID, field int) edgeID {
	if uint(field) < nearFields {
		return g.nodes[n].near[field]
	}
	return g.far[slot{n, field}]
}

func (g *Graph) newEdge(from nodeID, field int) edgeID {
	n := &g.nodes[from]
	n.out = place(&g.edges, &g.spareEdges, edge{from: from, field: field, nextOut: n.out})
	switch {
	case uint(field) < nearFields:
		n.near[field] = n.out
	case g.far == nil:
		g.far = map[slot]edgeID{{from, field}: n.out}
	default:
		g.far[slot{from, field}] = n.out
	}
	return n.out
}

func (g *Graph) link(id edgeID, to nodeID) {
	e, n := &g.edges[id], &g.nodes[to]
	e.to, e.prevIn, e.nextIn = to, 0, n.in
	if n.in != 0 {
		g.edges[n.in].prevIn = id
	}
	n.in = id
	n.inDegree++
}

func (g *Graph) unlink(id edgeID) {
	e := &g.edges[id]
	if e.to == 0 {
		return
	}
	n := &g.nodes[e.to]
	if e.prevIn != 0 {
		g.edges[e.prevIn].nextIn = e.nextIn
	} else {
		n.in = e.nextIn
	}
	if e.nextIn != 0 {
		g.edges[e.nextIn].prevIn = e.prevIn
	}
	n.inDegree--
	e.to = 0
	g.version++
}
