package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// §C4 to §C8: a parked batch is nobody else's, stays dead, and stalls nobody.

// decision is claimCell's answer r on a cell whose claim word was word.
type decision struct {
	x                    cellName
	myTag                Tag
	curEpoch, promoteAge int
	word                 Word
	// active says whether the word's tag is in the slot table.
	active bool
	r      ClaimResult

	// For a cell of another collection's dead set: that collection's times,
	// whether its tag was in the table, and the time u of the decision.
	commitT, releaseT, u Time
	activeAt             Timeline[bool]
}

func (i *decision) String() string {
	text := fmt.Sprintf("collection %d in epoch %d read %v from %v (active: %t) and chose %v", i.myTag, i.curEpoch, i.word, i.x, i.active, i.r)
	if i.activeAt != nil {
		text += fmt.Sprintf(" at u = %v; the owner has commitT = %v, releaseT = %v, active = %v", i.u, i.commitT, i.releaseT, i.activeAt)
	}
	return text
}

func (i *decision) allowed(active bool) bool {
	return ClaimDecision(i.myTag, i.curEpoch, i.promoteAge, func(Tag) bool { return active }, i.word, i.r)
}

const decisionMeans = "the capture's decision on the cell is the one that ClaimDecision gives"

var (
	hne      = Premise("hne", "the tag is another collection's", func(i *decision) bool { return i.word.Tag != i.myTag })
	isTagged = Guard("the cell carries a tag", func(i *decision) bool { return i.word.Kind == KindTag })
)

func isRefused(i *decision) bool { return i.r == Refuse }

var taggedCellRefused = New(Spec[*decision]{
	ID: "yrc/tagged_cell_refused", Source: optProof(523),
	Gloss: "A cell that carries another collection's active tag is refused.",
	Given: []Clause[*decision]{
		hne,
		Premise("ha", "the tag is active", func(i *decision) bool { return i.active }),
		Owed("h", decisionMeans, func(i *decision) bool { return i.allowed(i.active) }).By("yrc.Thread.decide"),
		isTagged,
	},
	Then:  isRefused,
	Model: genDecision,
})

var noForeignClaimWhileParked = New(Spec[*decision]{
	ID: "yrc/no_foreign_claim_while_parked", Source: optProof(540),
	Gloss: "A capture that reaches a parked cell through a stale pointer refuses it.",
	Given: []Clause[*decision]{
		Owed("hretain", "the owner's tag stays active from its commit to its release",
			func(i *decision) bool { return i.activeAt.Throughout(i.commitT, i.releaseT, true) }).By("yrc.Thread.park"),
		hne,
		Premise("h1", "the decision comes after the commit", func(i *decision) bool { return i.commitT <= i.u }),
		Premise("h2", "and before the release", func(i *decision) bool { return i.u <= i.releaseT }),
		Owed("h", decisionMeans, func(i *decision) bool { return i.allowed(i.activeAt.At(i.u)) }).By("yrc.Thread.decide"),
		isTagged,
	},
	Then:  isRefused,
	Model: genParkedDecision,
})

// deferral is one cell of a dead set, from its commit to its free.
type deferral struct {
	x              cellName
	commitT, freeT Time
	unreachable    Timeline[bool]
}

func (i *deferral) String() string {
	at := func(event string, t Time) string {
		switch {
		case t == Never:
			return "not yet " + event
		case i.unreachable.At(t):
			return fmt.Sprintf("%s at %v, while unreachable", event, t)
		}
		return fmt.Sprintf("%s at %v, while reachable", event, t)
	}
	return fmt.Sprintf("%v is %s, and %s", i.x, at("validated as dead", i.commitT), at("freed", i.freeT))
}

var deferredFreeSafe = New(Spec[*deferral]{
	ID: "yrc/deferred_free_safe", Source: optProof(558),
	Gloss: "A cell that was garbage at its commit is still garbage when it is freed, however much later.",
	Given: []Clause[*deferral]{
		Owed("hcommit", "every cell of a validated dead set is unreachable",
			func(i *deferral) bool { return i.unreachable.At(i.commitT) }).By("yrc.Thread.recheck"),
		Owed("hstable", "a dead cell that is unreachable stays so", func(i *deferral) bool {
			for n := 1; n < len(i.unreachable); n++ {
				if i.unreachable[n-1].Value && !i.unreachable[n].Value {
					return false
				}
			}
			return true
		}).By("the mutators").NoFault("Only a program that forges a reference can break it, and no operation of a case does. A unit test feeds the monitor such a run."),
		Owed("hlater", "a cell is freed only after a collection has validated it as dead",
			func(i *deferral) bool { return i.commitT <= i.freeT }).By("yrc.Thread.commitDead"),
	},
	Then:  func(i *deferral) bool { return i.unreachable.At(i.freeT) },
	Model: genDeferral,
})

// fencing is a grace wait, and the first fence of its thread that had not been left by then.
type fencing struct{ waitStart, waitEnd, fenceEnter, fenceExit, t Time }

func (i fencing) String() string {
	return fmt.Sprintf("the thread waited from %v to %v and was in the fence from %v to %v (t = %v)", i.waitStart, i.waitEnd, i.fenceEnter, i.fenceExit, i.t)
}

var graceWaitOutsideFence = New(Spec[fencing]{
	ID: "yrc/grace_wait_outside_fence", Source: optProof(570),
	Gloss: "A grace wait never holds the fence, so it stalls no sequence operation.",
	Given: []Clause[fencing]{
		Owed("horder", "the wait ends before the thread enters the fence",
			func(i fencing) bool { return i.waitEnd < i.fenceEnter }).By("yrc.Thread.start"),
		Premise("hw", "t is within the wait", func(i fencing) bool { return i.waitStart <= i.t && i.t <= i.waitEnd }),
	},
	Then:  func(i fencing) bool { return i.t < i.fenceEnter || i.fenceExit < i.t },
	Model: genFencing,
})

// waitGraph says, for each thread at one moment, whether it captures and whether it waits in releasePending.
type waitGraph struct {
	capturing, releasing []bool
	a, b, c              int
}

func (i *waitGraph) String() string {
	return fmt.Sprintf("capturing = %v, releasing = %v; a = %d, b = %d, c = %d", i.capturing, i.releasing, i.a, i.b, i.c)
}

func (i *waitGraph) waits(a, b int) bool {
	return Waits(func(t int) bool { return i.capturing[t] }, func(t int) bool { return i.releasing[t] }, a, b)
}

var waitHypotheses = []Clause[*waitGraph]{
	Owed("hexcl", "a thread that waits for its batch is not capturing", func(i *waitGraph) bool {
		for t, releasing := range i.releasing {
			if releasing && i.capturing[t] {
				return false
			}
		}
		return true
	}).By("yrc.Thread.start"),
	Premise("h1", "a waits on b's capture", func(i *waitGraph) bool { return i.waits(i.a, i.b) }),
}

var releaseWaitDepthOne = New(Spec[*waitGraph]{
	ID: "yrc/release_wait_depth_one", Source: optProof(586),
	Gloss: "A thread whose capture is waited for does not itself wait.",
	Given: waitHypotheses,
	Then:  func(i *waitGraph) bool { return !i.waits(i.b, i.c) },
	Model: genWaitGraph,
})

var releaseWaitAcyclic = New(Spec[*waitGraph]{
	ID: "yrc/release_wait_acyclic", Source: optProof(595),
	Gloss: "No two threads wait for each other's captures.",
	Given: waitHypotheses,
	Then:  func(i *waitGraph) bool { return !i.waits(i.b, i.a) },
	Model: genWaitGraph,
})
