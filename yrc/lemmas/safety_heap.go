package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/model/yrcproof"
	. "github.com/oblige/oblige/obligations"
)

// §1 to §3 of yrc_proof.lean: what is closed is garbage, and stays so.

// legend says what the numbered cells of a run instance stand for.
type legend struct {
	cells [2]cellName
	// format is given the cells. It is empty in a model instance.
	format string
}

func (l legend) String() string {
	if l.format == "" {
		return ""
	}
	return fmt.Sprintf(l.format, l.cells[0], l.cells[1]) + ": "
}

// standing is a cell x, or a set S, in the state s.
type standing struct {
	legend
	s   State
	set Set
	x   Obj
}

func (i *standing) String() string {
	return fmt.Sprintf("%vs = %v, S = %v, x = %d", i.legend, i.s, i.set, i.x)
}

var yrcSafety = New(Spec[*standing]{
	ID: "yrc/yrc_safety", Source: safetyProof,
	Gloss: "No thread can reach a cell that the collector frees.",
	Given: []Clause[*standing]{
		Owed("h_freed", "no path leads to a freed cell from one that a thread holds",
			func(i *standing) bool { return CollectorFrees(i.s, i.x) }).By("yrc.Thread.free"),
	},
	Then:  func(i *standing) bool { return !Reachable(i.s).Has(i.x) },
	Model: genStanding,
})

var closedUnreachable = New(Spec[*standing]{
	ID: "yrc/closed_unreachable", Source: safetyProof,
	Gloss: "No thread can reach a member of a closed set.",
	Given: []Clause[*standing]{
		Owed("h", "no root, and no edge from outside, points into a validated dead set",
			func(i *standing) bool { return Closed(i.s, i.set) }).By("yrc.Thread.recheck"),
	},
	Then:  func(i *standing) bool { return Reachable(i.s)&i.set == 0 },
	Model: genStanding,
})

// transition is a step from s to after, while the set S is dead.
type transition struct {
	legend
	s, after State
	set      Set
	step     Step
}

func (i *transition) String() string {
	return fmt.Sprintf("%vS = %v; %v leads from %v to %v", i.legend, i.set, i.step, i.s, i.after)
}

var noLostObject = New(Spec[*transition]{
	ID: "yrc/no_lost_object", Source: safetyProof,
	Gloss: "A cell that is stored in one that a thread holds is reachable afterwards.",
	Given: []Clause[*transition]{
		Premise("h_root_a", "a thread holds the cell that is written to", func(i *transition) bool { return i.s.Roots.Has(i.step.X) }),
		Definition("writeBarrier", "the store makes an edge, so its target has not been freed",
			func(i *transition) bool { return i.after == WriteBarrier(i.s, i.step.X, i.step.Old, i.step.Src) }).By("yrc.Thread.Assign"),
	},
	Then:  func(i *transition) bool { return Reachable(i.after).Has(i.step.Src) },
	Model: genWrite,
})

const (
	hinvMeans = "a validated dead set is closed, and none of it has been freed"
	stepMeans = "a mutator uses only cells that it can reach, and a free by anyone else takes an unreachable cell outside the dead set"
)

var stepPreservesDeadInv = New(Spec[*transition]{
	ID: "yrc/step_preserves_deadInv", Source: safetyProof,
	Gloss: "No single step of a mutator, the allocator or another collection opens a closed set or frees a part of it.",
	Given: []Clause[*transition]{
		Owed("hinv", hinvMeans, func(i *transition) bool { return DeadInv(i.s, i.set) }).By("yrc.Thread.recheck"),
		Owed("hstep", stepMeans, func(i *transition) bool { return MutStep(i.set, i.s, i.step) }).By("yrc.Thread.free"),
	},
	Then:  func(i *transition) bool { return DeadInv(i.after, i.set) },
	Model: genTransition,
})

// interval is a dead set S at its commit, in s, and when x is freed, in after.
type interval struct {
	standing
	after State
	// lawless says that a step in between was no MutStep.
	lawless bool
}

func (i *interval) String() string {
	return fmt.Sprintf("%v; s' = %v; each step from s to s' was a MutStep: %t", &i.standing, i.after, !i.lawless)
}

var stability = []Clause[*interval]{
	Owed("hinv", hinvMeans, func(i *interval) bool { return DeadInv(i.s, i.set) }).By("yrc.Thread.recheck"),
	Owed("hsteps", "from the commit to the free, "+stepMeans, func(i *interval) bool { return !i.lawless }).By("yrc.Thread.free"),
}

var deadInvStable = New(Spec[*interval]{
	ID: "yrc/deadInv_stable", Source: safetyProof,
	Gloss: "A closed set stays closed and allocated, whatever the other threads do.",
	Given: stability,
	Then:  func(i *interval) bool { return DeadInv(i.after, i.set) },
	Model: genInterval,
})

var garbageStability = New(Spec[*interval]{
	ID: "yrc/garbage_stability", Source: safetyProof,
	Gloss: "A member of a set that was closed never becomes reachable again.",
	Given: stability,
	Then:  func(i *interval) bool { return Reachable(i.after)&i.set == 0 },
	Model: genInterval,
})

var commitFreeSafe = New(Spec[*interval]{
	ID: "yrc/commit_free_safe", Source: safetyProof,
	Gloss: "A member of a set that was closed at the commit may be freed at any later time.",
	Given: stability,
	Then:  func(i *interval) bool { return !i.set.Has(i.x) || CollectorFrees(i.after, i.x) },
	Model: genInterval,
})
