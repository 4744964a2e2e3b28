package sched

import "slices"

// This is Optimal-DPOR (Abdulla, Aronis, Jonsson and Sagonas, POPL 2014), with
// races reversed at the end of each execution as in the journal version of 2017.
// Each state holds a wakeup tree: the orders that are still to be tried from it.

// maxBranches bounds the memory of the wakeup trees.
const maxBranches = 1 << 18

// branch is a node of a wakeup tree.
type branch struct {
	footprint
	child, sibling *branch
}

type wakeups struct {
	// handedDown is the subtree of the branch last taken, for the next new state.
	handedDown *branch
	branches   int
	// spare links the branches that have been taken, for reuse.
	spare    *branch
	reversed []*footprint
	flipped  footprint
	// finals holds the final states seen, and recurred counts those seen again.
	finals   map[uint64]bool
	recurred int
}

// followGuide takes the first branch of n's tree.
func (x *explorer) followGuide(n *node) Actor {
	b := n.guide
	n.guide, x.handedDown = b.sibling, b.child
	b.sibling, x.spare = x.spare, b
	x.branches--
	return b.actor
}

// planReversals adds to the trees the reverse of each race of a finished execution.
func (x *explorer) planReversals() {
	if x.caching && x.statesRecur() || x.branches > maxBranches {
		x.useSourceSets()
		return
	}
	for q, n := range x.path {
		for _, p := range n.races {
			x.plan(p, q)
		}
	}
}

// statesRecur reports whether enough executions end in a known state for a cache to pay.
func (x *explorer) statesRecur() bool {
	const patience, maxFinals = 16, 1 << 18
	switch {
	case x.finals[x.state]:
		x.recurred++
	case x.finals == nil || len(x.finals) == maxFinals:
		x.finals, x.recurred = map[uint64]bool{x.state: true}, 0
	default:
		x.finals[x.state] = true
	}
	return x.recurred > patience+len(x.finals)/2
}

// plan adds the order in which step q comes before step p.
func (x *explorer) plan(p, q int) {
	n, order := x.path[p], x.reversed[:0]
	slot := x.slot(n.actor)
	for _, e := range x.path[p+1:] {
		if e.floor != n.floor {
			break
		}
		if int(e.clock[slot]) <= p {
			order = append(order, &e.footprint)
		}
	}
	racer := x.path[q]
	order = append(order, &racer.footprint)
	if racer.access.Op == OpCAS {
		// Before p it sees what p saw, and writes only if that is what it expects.
		m := reading
		if valueBefore(n, racer) == racer.access.expected {
			m = writing
		}
		x.flipped.actor, x.flipped.uses = racer.actor, append(x.flipped.uses[:0], useOf(racer.uses[0].location(), m))
		order[len(order)-1] = &x.flipped
	}
	x.reversed = order
	for i := range n.sleepers {
		if _, ok := x.canLead(&n.sleepers[i], order); ok {
			return
		}
	}
	x.insert(&n.guide, order)
}

// valueBefore is what racer would find in its word if it overtook n.
func valueBefore(n, racer *node) uint64 {
	switch n.uses[0].mode() {
	case writing:
		return n.old
	case bumping:
		return racer.old - (n.now - n.old)
	}
	return racer.old
}

// canLead reports whether f is a weak initial of order: some execution that extends
// the order is equivalent to one that starts with f. at is f's place in it, if any.
func (x *explorer) canLead(f *footprint, order []*footprint) (at int, ok bool) {
	for i := range order {
		if order[i].actor == f.actor {
			return i, true
		}
		if x.conflict(f, order[i].uses) {
			return 0, false
		}
	}
	return len(order), true
}

// insert adds an order to a tree, unless one of its leaves leads there anyway.
func (x *explorer) insert(link **branch, order []*footprint) {
	for b := *link; b != nil; b = *link {
		at, ok := x.canLead(&b.footprint, order)
		if !ok {
			link = &b.sibling
			continue
		}
		if at < len(order) {
			order = slices.Delete(order, at, at+1)
		}
		if b.child == nil || len(order) == 0 {
			return
		}
		link = &b.child
	}
	for _, f := range order {
		b := x.spare
		if b == nil {
			b = &branch{}
		}
		x.spare = b.sibling
		b.actor, b.uses, b.child, b.sibling = f.actor, append(b.uses[:0], f.uses...), nil, nil
		*link, link = b, &b.child
	}
	x.branches += len(order)
}
