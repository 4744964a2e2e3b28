package marksweep

import "slices"

// Graph lists, for each class, the classes to which it has an edge.
type Graph [][]Atom

// Graph returns the class graph: B, ?B, multi B and both sides of a map give
// an edge to B. An id gives none.
func (d *Declarations) Graph() Graph {
	g := make(Graph, len(d.Classes))
	for c, class := range d.Classes {
		for _, f := range class.Fields {
			if f.Type.Form == Map && f.Type.Key.IsClass() {
				g[c] = append(g[c], f.Type.Key)
			}
			if !f.Type.IsID() && f.Type.Elem.IsClass() {
				g[c] = append(g[c], f.Type.Elem)
			}
		}
	}
	return g
}

// Traced defines the classification: a class is traced if it lies on a cycle
// of the class graph, or if one of its values escapes.
func (d *Declarations) Traced() []bool {
	traced := d.Graph().OnCycle()
	for _, e := range d.Escapes {
		traced[e.Class] = true
	}
	return traced
}

// Reaches reports whether a path of one or more edges leads from one class to
// another. It is the definition, and too slow to ask of every class of a large graph.
func (g Graph) Reaches(from, to Atom) bool {
	seen := make([]bool, len(g))
	for _, next := range g[from] {
		g.visit(next, seen, func(Atom) {})
	}
	return seen[to]
}

// OnCycle is Reaches(c, c) for every class, in linear time.
func (g Graph) OnCycle() []bool {
	component := g.Components()
	onCycle := make([]bool, len(g))
	for c, targets := range g {
		onCycle[c] = slices.ContainsFunc(targets, func(t Atom) bool { return component[t] == component[c] })
	}
	return onCycle
}

// Components names each class's strongly connected component by one of its
// members. It follows Kosaraju, so that it shares no mistake with a port of Tarjan.
func (g Graph) Components() []Atom {
	finished := make([]Atom, 0, len(g))
	seen := make([]bool, len(g))
	for c := range g {
		g.visit(Atom(c), seen, func(done Atom) { finished = append(finished, done) })
	}
	clear(seen)
	component, reversed := make([]Atom, len(g)), g.reversed()
	for _, leader := range slices.Backward(finished) {
		reversed.visit(leader, seen, func(member Atom) { component[member] = leader })
	}
	return component
}

// LeadsTo reports for each class whether one or more edges lead from it to a marked class.
func (g Graph) LeadsTo(marked []bool) []bool {
	leads, reversed := make([]bool, len(g)), g.reversed()
	for c, holders := range reversed {
		if marked[c] {
			for _, holder := range holders {
				reversed.visit(holder, leads, func(Atom) {})
			}
		}
	}
	return leads
}

// visit searches depth first, and calls done on leaving each class not seen before.
func (g Graph) visit(c Atom, seen []bool, done func(Atom)) {
	if seen[c] {
		return
	}
	seen[c] = true
	for _, next := range g[c] {
		g.visit(next, seen, done)
	}
	done(c)
}

func (g Graph) reversed() Graph {
	r := make(Graph, len(g))
	for c, targets := range g {
		for _, t := range targets {
			r[t] = append(r[t], Atom(c))
		}
	}
	return r
}
