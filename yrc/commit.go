package yrc

import (
	"math"
	"slices"

	"github.com/oblige/oblige/sched"
)

// commitDead cuts the dead cells loose and frees them, or reports that they
// must be parked.
func (t *Thread) commitDead() (parked bool) {
	t.dead = t.dead[:0]
	if slices.ContainsFunc(t.sccs, func(s scc) bool { return !s.dead || s.marks&(pruned|refused) != 0 }) {
		t.commitMixed()
	} else if freed := t.commitAllDead(); freed {
		return false
	}
	switch {
	case len(t.dead) == 0:
		return false
	case len(t.watch) > 0 && t.has(WaitInsideFence):
		t.awaitGrace(watched{t.slot, t.tag}, t.watch)
	case len(t.watch) > 0 && !t.has(FreeBeforeGrace), t.has(AlwaysPark):
		t.emit(Event{Kind: Parked})
		return true
	}
	for _, c := range t.dead {
		t.free(c)
	}
	return false
}

// commitAllDead needs no decrements: every edge ends at another dead cell.
func (t *Thread) commitAllDead() (freed bool) {
	if len(t.nodes) == 0 {
		return false
	}
	t.buildPendingWatch()
	// Tracing reads the targets' descriptors, so none is freed until all are traced.
	freed = len(t.watch) == 0 && t.has(FreeWhileTracing)
	for i := range t.nodes {
		c := t.nodes[i].cell
		for t.trace(c); len(t.snapshots) > 0; {
			if edge := pop(&t.snapshots); !t.has(FieldsNotCleared) {
				t.clearField(c, edge.field, "commit.clear")
			}
		}
		t.dead = append(t.dead, c)
		if freed {
			t.free(c)
		}
	}
	return freed
}

func (t *Thread) commitMixed() {
	for _, n := range t.members {
		if member := &t.nodes[n]; t.sccs[member.scc].dead {
			for t.trace(member.cell); len(t.snapshots) > 0; {
				t.cut(member, pop(&t.snapshots))
			}
			t.dead = append(t.dead, member.cell)
		}
	}
	for i := range t.sccs {
		if s := &t.sccs[i]; !s.dead && s.marks&(dirty|pruned) == 0 {
			t.stamp(s)
		}
	}
	if len(t.dead) > 0 {
		t.buildPendingWatch()
	}
}

// cut removes an edge of a dead cell.
func (t *Thread) cut(dead *node, edge snapshot) {
	t.clearField(dead.cell, edge.field, "commit.clear")
	word := t.loadClaim(edge.target, "commit.claim")
	switch s := t.sccOf(word); {
	case s != nil && s.dead:
	case s != nil && (dead.marks&refused == 0 || t.has(LateCrossPend)), !word.IsStamp() && t.has(CommitSkipsTagged):
		// A survivor of ours was judged with this edge already discounted,
		// unless the edge was refused and its target claimed later.
		t.addRC(edge.target, -oneRef, "commit.dec")
	case t.has(SplitCommitDecrement):
		t.addRC(edge.target, -oneRef, "commit.dec")
		t.register(edge.target)
	default:
		t.decrement(edge.target)
	}
}

// stamp gives the whole SCC one age, so that it is promoted as one: §A of the
// proof. Each store gives up the cell, which is not touched again.
func (t *Thread) stamp(s *scc) {
	youngest, oldest := math.MaxInt32, 0
	for _, n := range t.membersOf(s) {
		youngest, oldest = min(youngest, t.nodes[n].age), max(oldest, t.nodes[n].age)
	}
	for _, n := range t.membersOf(s) {
		age := youngest
		switch {
		case t.has(PerCellAges):
			age = t.nodes[n].age
		case t.has(OldestAge):
			age = oldest
		}
		t.storeClaim(t.nodes[n].cell, StampWord(t.epoch, age+1), sched.Relaxed, "commit.stamp")
	}
}

// free skips a flagged cell, which some buffer still lists.
func (t *Thread) free(c Cell) {
	if t.loadRC(c, sched.Acquire, "free.flag").flagged() {
		return
	}
	if destroy := t.h.cfg.Destructor; destroy != nil {
		destroy(t, c)
	}
	t.dispose(c, "free")
}
