package model

// knowledge is what earlier searches have learnt about a node.
type knowledge struct {
	// garbage nodes have no root, and only garbage nodes point to them. A
	// mutator cannot reach garbage, so each node is normally marked just once.
	garbage bool
	// towards is the edge by which the last search came back to this node.
	towards edgeID
	// rooted is version+1 if the node was found reachable at that version.
	rooted uint64
}

// Reachable reports whether a path leads from a root to c.
//
// It searches backwards from c, so the answer no costs the garbage that leads
// to c and was not known yet: amortised constant time for each field written.
// The answer yes is remembered until a reference goes.
func (g *Graph) Reachable(c Cell) bool {
	id := g.find(c)
	return id != 0 && g.search(id) != 0
}

// search returns a node that is known to be reachable and leads to start, or 0.
func (g *Graph) search(start nodeID) nodeID {
	if g.nodes[start].garbage {
		return 0
	}
	// The garbage mark doubles as the visited mark, and is taken back if a root turns up.
	g.nodes[start].garbage, g.nodes[start].towards = true, 0
	g.work = append(g.work[:0], start)
	for i := 0; i < len(g.work); i++ {
		n := &g.nodes[g.work[i]]
		if n.roots > 0 || n.rooted == g.version+1 {
			g.found(g.work[i])
			return g.work[i]
		}
		for e := n.in; e != 0; e = g.edges[e].nextIn {
			if from := g.edges[e].from; !g.nodes[from].garbage {
				g.nodes[from].garbage, g.nodes[from].towards = true, e
				g.work = append(g.work, from)
			}
		}
	}
	return 0
}

// found ends a search that has met a reachable node.
func (g *Graph) found(id nodeID) {
	for _, visited := range g.work {
		g.nodes[visited].garbage = false
	}
	for n := &g.nodes[id]; ; n = &g.nodes[g.edges[n.towards].to] {
		n.rooted = g.version + 1
		if n.towards == 0 {
			return
		}
	}
}

// revive forgets that id, and what it leads to, was garbage.
func (g *Graph) revive(id nodeID) {
	if !g.nodes[id].garbage {
		return
	}
	g.nodes[id].garbage = false
	g.work = append(g.work[:0], id)
	g.spread(func(n *node) bool {
		was := n.garbage
		n.garbage = false
		return was
	})
}

// spread follows fields from the nodes in g.work, and goes on from each node that enter accepts.
func (g *Graph) spread(enter func(*node) bool) {
	for i := 0; i < len(g.work); i++ {
		for e := g.nodes[g.work[i]].out; e != 0; e = g.edges[e].nextOut {
			if to := g.edges[e].to; to != 0 && enter(&g.nodes[to]) {
				g.work = append(g.work, to)
			}
		}
	}
}

// Garbage counts the cells that are not reachable, in time linear in the graph.
// Until a reference goes, [Graph.Reachable] then says yes in constant time.
func (g *Graph) Garbage() int {
	g.version++
	g.work = g.work[:0]
	for i := range g.nodes {
		if n := &g.nodes[i]; n.roots > 0 {
			n.rooted = g.version + 1
			g.work = append(g.work, nodeID(i))
		}
	}
	g.spread(func(n *node) bool {
		known := n.rooted == g.version+1
		n.rooted = g.version + 1
		return !known
	})
	return g.Len() - len(g.work)
}

// Path returns a shortest path to c: a cell that a root holds, and the fields
// to follow from it. The cell is nil if c is not reachable.
func (g *Graph) Path(c Cell) (held Cell, fields []int) {
	id := g.find(c)
	if id == 0 {
		return 0, nil
	}
	g.version++ // so that the search goes all the way to a root
	if id = g.search(id); id == 0 {
		return 0, nil
	}
	for e := g.nodes[id].towards; e != 0; e = g.nodes[g.edges[e].to].towards {
		fields = append(fields, g.edges[e].field)
	}
	return g.nodes[id].cell, fields
}
