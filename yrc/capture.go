package yrc

import (
	"slices"

	"github.com/oblige/oblige/sched"
)

// graph is what a capture found. A node's index is its discovery number, and
// the low half of its claim word.
type graph struct {
	nodes []node
	// sccs are numbered as they complete, so cross edges run from high to low.
	sccs    []scc
	members []int
	cross   []int

	frames    []frame
	stack     []int
	snapshots []snapshot
	// targets are those of the edges whose source's SCC is not complete yet.
	targets []int
}

const onStack = -1

type node struct {
	cell      Cell
	refs, age int
	low, scc  int
	marks     mark
}

// mark is something learnt about a node, which holds of its whole SCC.
type mark uint8

const (
	// pruned: an edge was not followed because of its target's stamp.
	pruned mark = 1 << iota
	// refused: an edge was not followed because another collection owns its target.
	refused
	// dirty: a mutator may have changed it since its claim.
	dirty
	forcedLive
)

type scc struct {
	// members lists nodes, the last discovered first. cross lists the target
	// SCC of each edge that leaves.
	members, cross            span
	sumRefs, internal, deadIn int
	marks                     mark
	dead                      bool
}

type span struct{ from, to int }

func (g *graph) membersOf(s *scc) []int { return g.members[s.members.from:s.members.to] }
func (g *graph) crossOf(s *scc) []int   { return g.cross[s.cross.from:s.cross.to] }

// frame is a call of Tarjan's recursion, with the heights of two stacks at its start.
type frame struct{ node, snapshots, targets int }

// snapshot is TraceEntry: a field as it was read, which may be stale by now.
type snapshot struct {
	field  int
	target Cell
}

// capture runs Tarjan's search from each slice entry, the last one first.
func (t *Thread) capture() {
	t.nodes, t.sccs, t.members, t.cross = t.nodes[:0], t.sccs[:0], t.members[:0], t.cross[:0]
	t.frames, t.stack, t.snapshots, t.targets = t.frames[:0], t.stack[:0], t.snapshots[:0], t.targets[:0]
	t.crossPend, t.prunedAny = t.crossPend[:0], false
	for _, root := range slices.Backward(t.slice) {
		if d, n := t.claimCell(root, 0); d == Claim {
			t.descend(n)
		}
		for len(t.frames) > 0 {
			if top := t.frames[len(t.frames)-1]; len(t.snapshots) > top.snapshots {
				t.follow(top.node, pop(&t.snapshots))
			} else {
				t.ascend()
			}
		}
	}
}

func (t *Thread) descend(n int) {
	t.frames = append(t.frames, frame{n, len(t.snapshots), len(t.targets)})
	t.stack = append(t.stack, n)
	t.trace(t.nodes[n].cell)
}

// trace pushes a snapshot of each field that is not nil.
func (t *Thread) trace(c Cell) {
	for field := range t.h.cfg.Fields {
		target := t.loadField(Traced, c, field, "trace.field")
		if target == 0 {
			continue
		}
		if t.h.cfg.Polymorphic {
			t.load(target, descriptorWord, sched.Plain, "trace.descriptor")
		}
		t.snapshots = append(t.snapshots, snapshot{field, target})
	}
}

func (t *Thread) follow(from int, s snapshot) {
	source := t.nodes[from].cell
	d, to := t.claimCell(s.target, source)
	switch d {
	case Prune:
		t.nodes[from].marks |= pruned
		t.prunedAny = true
		return
	case Refuse:
		t.nodes[from].marks |= refused
		t.crossPend = append(t.crossPend, s.target)
		return
	}
	// The target's count was saved after the snapshot. If the edge went in
	// between, it would cancel some other reference, perhaps a mutator's, or
	// keep garbage alive. The flag puts off the verdict to a later collection.
	if to > from && !t.has(StaleEdge) && t.loadField(Touched, source, s.field, "trace.again").address() != s.target.address() {
		t.register(s.target)
	}
	if d == Mine && t.has(WrongEdgeTarget) {
		to, s.target = 0, t.nodes[0].cell
	}
	t.emit(Event{Kind: Linked, Cell: source.ID(), Target: s.target.ID()})
	if t.has(BackEdgeForgotten) && to < from && t.nodes[to].scc == onStack {
		return
	}
	t.targets = append(t.targets, to)
	if d == Claim {
		t.descend(to)
	} else if t.nodes[to].scc == onStack || t.has(WrongLowLink) && to >= t.frames[0].node {
		t.nodes[from].low = min(t.nodes[from].low, to)
	}
}

func (t *Thread) ascend() {
	f := pop(&t.frames)
	if low := t.nodes[f.node].low; low < f.node {
		parent := &t.nodes[t.frames[len(t.frames)-1].node]
		parent.low = min(parent.low, low)
		return
	}
	number := len(t.sccs)
	s := scc{members: span{from: len(t.members)}, cross: span{from: len(t.cross)}}
	for n := -1; n != f.node; {
		n = pop(&t.stack)
		member := &t.nodes[n]
		member.scc = number
		s.sumRefs += member.refs
		s.marks |= member.marks
		t.members = append(t.members, n)
		t.emit(Event{Kind: Grouped, Cell: member.cell.ID(), Index: number})
	}
	for _, to := range t.targets[f.targets:] {
		if target := t.nodes[to].scc; target == number {
			s.internal++
		} else {
			t.cross = append(t.cross, target)
		}
	}
	if t.has(CrossEdgeInternal) {
		s.internal = len(t.targets) - f.targets
	}
	t.targets = t.targets[:f.targets]
	s.members.to, s.cross.to = len(t.members), len(t.cross)
	t.sccs = append(t.sccs, s)
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
