package lemmas

import (
	"fmt"
	"slices"

	"github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/model/yrcproof"
	. "github.com/oblige/oblige/obligations"
)

// §4 to §6 of yrc_proof.lean: a validated set is closed, and is one collection's alone.

// member is a cell of a dead set: its count, the edges into it that the
// collection has put down to that set, and its other references.
type member struct {
	x              cellName
	rc, inD, extIn int
}

type validation struct{ members []member }

func (i *validation) String() string {
	text := fmt.Sprintf("%d members", len(i.members))
	shown := 0
	for _, c := range i.members {
		if (len(i.members) <= 8 || c.rc != c.inD || c.extIn != 0) && shown < 8 {
			text += fmt.Sprintf("; %v has rc = %d, inD = %d, extIn = %d", c.x, c.rc, c.inD, c.extIn)
			shown++
		}
	}
	return text
}

var validatedNoExternal = New(Spec[*validation]{
	ID: "yrc/validated_no_external", Source: safetyProof,
	Gloss: "If the counts of a dead set are exact and its own edges use them up, nothing else refers to a member.",
	Given: []Clause[*validation]{
		Owed("h_exact", "at the commit, each member's count is the edges recorded from the dead set plus its references from outside", func(i *validation) bool {
			return !slices.ContainsFunc(i.members, func(c member) bool { return c.rc != c.inD+c.extIn })
		}).By("yrc.Thread.recheck"),
		Owed("h_check", "the members' counts add up to the edges recorded among them", func(i *validation) bool {
			rc, inD := 0, 0
			for _, c := range i.members {
				rc, inD = rc+c.rc, inD+c.inD
			}
			return rc == inD
		}).By("yrc.Thread.findDead"),
	},
	Then: func(i *validation) bool {
		return !slices.ContainsFunc(i.members, func(c member) bool { return c.extIn != 0 })
	},
	Model: genValidation,
})

// accounts is a dead set D within a collection's partition, and an edge from u to c.
type accounts struct {
	legend
	s                      State
	dead, members, claimed Set
	// counted are the cells whose extIn is not 0.
	counted Set
	u, c    Obj
}

func (i *accounts) String() string {
	return fmt.Sprintf("%vs = %v, D = %v, members = %v, claimed = %v; extIn ≥ 1 on %v; u = %d, c = %d",
		i.legend, i.s, i.dead, i.members, i.claimed, i.counted, i.u, i.c)
}

var (
	hmemDead = Owed("hmem", "the list of members covers the dead set", func(i *accounts) bool { return i.dead.Within(i.members) }).
			By("yrc.Thread.recheck").NoFault("A collection states its dead set by listing the members, so the two are one list.")
	hEdgesCounted = Owed("h_edges_counted", "an edge into the dead set from outside leaves a part of its target's count unexplained",
		func(i *accounts) bool { return (i.s.Targets(^i.dead) & i.dead).Within(i.counted) }).By("yrc.Thread.recheck")
	hZero = Owed("h_zero", "the edges recorded from the dead set explain each member's whole count",
		func(i *accounts) bool { return i.members&i.counted == 0 }).By("yrc.Thread.findDead")
)

var validatedClosed = New(Spec[*accounts]{
	ID: "yrc/validated_closed", Source: safetyProof,
	Gloss: "A dead set whose outside counts are all 0 is closed.",
	Given: []Clause[*accounts]{
		hmemDead,
		Owed("h_roots_counted", "a thread's reference into the dead set leaves a part of its target's count unexplained",
			func(i *accounts) bool { return (i.s.Roots & i.dead).Within(i.counted) }).By("yrc.Thread.recheck"),
		hEdgesCounted,
		hZero,
	},
	Then:  func(i *accounts) bool { return Closed(i.s, i.dead) },
	Model: genAccounts,
})

var crossTargetLive = New(Spec[*accounts]{
	ID: "yrc/cross_target_live", Source: safetyProof,
	Gloss: "A collection does not free a cell to which an edge leads from outside its partition.",
	Given: []Clause[*accounts]{
		Owed("hDsub", "every cell of the dead set still carries the collection's tag",
			func(i *accounts) bool { return i.dead.Within(i.claimed) }).By("yrc.Thread.claimCell"),
		hmemDead,
		hEdgesCounted,
		hZero,
		Premise("hedge", "u points to c at the commit", func(i *accounts) bool { return i.s.Edges[i.u].Has(i.c) }),
		Premise("hu", "u is outside the partition", func(i *accounts) bool { return !i.claimed.Has(i.u) }),
	},
	Then:  func(i *accounts) bool { return !i.dead.Has(i.c) },
	Model: genAccounts,
})

// issued are tags in the order of their issue.
type issued struct{ issue []yrcopt.Tag }

func (i *issued) String() string {
	return fmt.Sprintf("the tags %v were issued in that order", i.issue)
}

var tagsDistinct = New(Spec[*issued]{
	ID: "yrc/tags_distinct", Source: safetyProof,
	Gloss: "No two collections get the same tag.",
	Given: []Clause[*issued]{
		Owed("hmono", "each tag is above the one issued before it", func(i *issued) bool {
			for n := 1; n < len(i.issue); n++ {
				if i.issue[n-1] >= i.issue[n] {
					return false
				}
			}
			return true
		}).By("yrc.Thread.takeSlot"),
	},
	Then: func(i *issued) bool {
		for n, tag := range i.issue {
			if slices.Contains(i.issue[:n], tag) {
				return false
			}
		}
		return true
	},
	Model: genIssued,
})

// partitions is a cell that carries the tag stamp, and two running collections.
type partitions struct {
	x                 cellName
	stamp, tagA, tagB yrcopt.Tag
	// inA and inB say whether each has claimed the cell and not given it up.
	inA, inB bool
}

func (i partitions) String() string {
	return fmt.Sprintf("%v carries tag %d; collection %d has it: %t; collection %d has it: %t", i.x, i.stamp, i.tagA, i.inA, i.tagB, i.inB)
}

var partitionsDisjoint = New(Spec[partitions]{
	ID: "yrc/partitions_disjoint", Source: safetyProof,
	Gloss: "No cell belongs to two running collections.",
	Given: []Clause[partitions]{
		Owed("hne", "two running collections have different tags", func(i partitions) bool { return i.tagA != i.tagB }).By("yrc.Thread.takeSlot"),
		Definition("stamp", "a cell carries the tag of the running collection that has claimed it", func(i partitions) bool {
			return (!i.inA || i.stamp == i.tagA) && (!i.inB || i.stamp == i.tagB)
		}).By("yrc.Thread.claimCell"),
	},
	Then:  func(i partitions) bool { return !i.inA || !i.inB },
	Model: genPartitions,
})

// lateCapture is what a capture has claimed and snapshotted after another collection's commit of D.
type lateCapture struct {
	legend
	s                   State
	dead, claimed, snap Set
}

func (i *lateCapture) String() string {
	return fmt.Sprintf("%vs = %v, D = %v, claimedC = %v, snap = %v", i.legend, i.s, i.dead, i.claimed, i.snap)
}

var postCommitSnapMissesDead = New(Spec[*lateCapture]{
	ID: "yrc/post_commit_snap_misses_dead", Source: safetyProof,
	Gloss: "A field that a capture reads after another collection's commit points to none of the dead cells.",
	Given: []Clause[*lateCapture]{
		Owed("hdisj", "a capture claims no cell of another collection's dead set",
			func(i *lateCapture) bool { return i.claimed&i.dead == 0 }).By("yrc.Thread.claimCell"),
		Owed("hclosed", "no root, and no edge from outside, points into the dead set",
			func(i *lateCapture) bool { return Closed(i.s, i.dead) }).By("yrc.Thread.recheck"),
		Owed("hsnap", "a snapshot is the present value of a field of a cell that the capture has claimed",
			func(i *lateCapture) bool { return i.snap.Within(i.s.Targets(i.claimed)) }).By("yrc.Thread.trace"),
	},
	Then:  func(i *lateCapture) bool { return i.dead&i.snap == 0 },
	Model: genLateCapture,
})

var graceNoUseAfterFree = New(Spec[*exposure]{
	ID: "yrc/grace_no_use_after_free", Source: safetyProof,
	Gloss: "If the free waits for the captures that began before the commit, none of them touches a freed cell.",
	Given: []Clause[*exposure]{
		hDeref,
		Owed("h_grace", "a capture that began before the commit ends before the free",
			func(i *exposure) bool { return i.start >= i.commitT || i.finish < i.freeT }).By("yrc.Thread.awaitGrace"),
		hMiss,
	},
	Then:  touchPrecedesFree,
	Model: genGraceBeforeFree,
})
