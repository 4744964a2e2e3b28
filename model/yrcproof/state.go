// Package yrcproof holds the types and definitions of yrc_proof.lean.
//
// Its theorems speak of one cell or one step at a time, so a [State] has room
// for a few cells only, and is a value that costs nothing to copy. Threads are
// left out: no theorem depends on which one holds a root.
package yrcproof

import (
	"fmt"
	"math/bits"
	"strings"
)

// Objs is the number of cells that a [State] can speak of.
const Objs = 4

// Obj is a cell, below [Objs].
type Obj uint8

// Set is a predicate on cells.
type Set uint8

// Only is the set of x alone if in is true, and otherwise empty.
func Only(x Obj, in bool) Set {
	if in {
		return 1 << x
	}
	return 0
}

// Has reports whether x is in s.
func (s Set) Has(x Obj) bool { return s>>x&1 == 1 }

// Within reports whether s is a subset of other.
func (s Set) Within(other Set) bool { return s&^other == 0 }

// All yields the members.
func (s Set) All(yield func(Obj) bool) {
	for s != 0 && yield(Obj(bits.TrailingZeros8(uint8(s)))) {
		s &= s - 1
	}
}

func (s Set) String() string {
	var members []string
	for x := range s.All {
		members = append(members, fmt.Sprint(x))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// State is the heap at one time. Edges[u] is the set of cells that u points to.
type State struct {
	Edges            [Objs]Set
	Roots, Allocated Set
}

func (s State) String() string {
	var edges []string
	for u, targets := range s.Edges {
		for v := range targets.All {
			edges = append(edges, fmt.Sprintf("%d→%d", u, v))
		}
	}
	return fmt.Sprintf("(roots %v, edges %v, allocated %v)", s.Roots, edges, s.Allocated)
}

// Targets are the cells that some member of from points to.
func (s State) Targets(from Set) (to Set) {
	for u, targets := range s.Edges {
		if from.Has(Obj(u)) {
			to |= targets
		}
	}
	return to
}

// HeapReachable is the set of cells to which a path leads from a member of from.
func HeapReachable(s State, from Set) Set {
	for before := Set(0); from != before; {
		before, from = from, from|s.Targets(from)
	}
	return from
}

// Reachable is the set of cells that some thread can get at.
func Reachable(s State) Set { return HeapReachable(s, s.Roots) }

// CollectorFrees reports whether x is not anchored: no root cell has a path to it.
func CollectorFrees(s State, x Obj) bool {
	for r := range s.Roots.All {
		if HeapReachable(s, 1<<r).Has(x) {
			return false
		}
	}
	return true
}

// Closed reports whether no root, and no edge from outside, points into set.
func Closed(s State, set Set) bool { return (s.Roots|s.Targets(^set))&set == 0 }

// DeadInv reports whether set is closed and all of it is still allocated.
func DeadInv(s State, set Set) bool { return Closed(s, set) && set.Within(s.Allocated) }
