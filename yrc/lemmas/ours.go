package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// What the proofs rely on or leave open.

var claimDecisionFollowed = New(Spec[*decision]{
	ID: "yrc/claim_decision_followed", Ours: true,
	Gloss: "Every decision of a capture, on any claim word, is the one that the proof's ClaimDecision gives.",
	Then:  func(i *decision) bool { return i.allowed(i.active) },
})

// count is a cell's count word beside the references that really exist.
type count struct {
	x          cellName
	refs, real int
	flagged    bool
}

func (i count) String() string {
	return fmt.Sprintf("%v has count %d and %d references; flagged: %t", i.x, i.refs, i.real, i.flagged)
}

var deadCellsUnlisted = New(Spec[count]{
	ID: "yrc/dead_cells_unlisted", Ours: true,
	Gloss: "No candidate buffer lists a cell of a validated dead set.",
	Then:  func(i count) bool { return !i.flagged },
})

// trace is a captured cell at validation, which another thread has changed since its count was saved.
type trace struct {
	x               cellName
	flagged, peeked bool
}

func (i trace) String() string {
	return fmt.Sprintf("%v lost a reference after its count was saved; flagged: %t, peeked: %t", i.x, i.flagged, i.peeked)
}

func (i trace) visible() bool { return i.flagged || i.peeked }

var decrementLeavesTrace = New(Spec[trace]{
	ID: "yrc/decrement_leaves_trace", Ours: true,
	Gloss: "At validation, a captured cell that another thread has decremented is flagged or was peeked. Otherwise an increment can hide the change, or the cell is never looked at again.",
	Then:  trace.visible,
})

var unlinkLeavesTrace = New(Spec[trace]{
	ID: "yrc/unlink_leaves_trace", Ours: true,
	Gloss: "At validation, the target of an edge that a mutator removed from the captured graph before the peek is flagged or was peeked. Otherwise the stale edge can cancel a real reference.",
	Then:  trace.visible,
})

var countsExact = New(Spec[count]{
	ID: "yrc/counts_exact", Ours: true,
	Gloss: "Once all queues are drained and all batches freed, each count is the number of references to its cell.",
	Then:  func(i count) bool { return i.refs == i.real },
})

// survivor is an SCC after the commit of its collection.
type survivor struct {
	x                                      cellName
	dead, pruned, peeked, demoted, stamped bool
}

func (i survivor) String() string {
	return fmt.Sprintf("the SCC of %v is dead: %t, pruned: %t, peeked: %t, demoted: %t, stamped: %t", i.x, i.dead, i.pruned, i.peeked, i.demoted, i.stamped)
}

var cleanSurvivorsStamped = New(Spec[survivor]{
	ID: "yrc/clean_survivors_stamped", Ours: true,
	Gloss: "A commit stamps no SCC that is dead, has a pruned edge or was peeked. It stamps every other, unless that was demoted.",
	Then: func(i survivor) bool {
		if i.dead || i.pruned || i.peeked {
			return !i.stamped
		}
		return i.stamped || i.demoted
	},
})

// What the proofs' comments suggest, and a committed case refutes.

var noInternalPruneFromRoots = New(Spec[*descent]{
	ID: "yrc/no_internal_prune_from_roots", Ours: true,
	Gloss: "uniform_no_internal_prune without hdescended: a capture that enters a uniformly stamped SCC at a root prunes no edge inside it.",
	Given: []Clause[*descent]{huni},
	Then:  func(i *descent) bool { return !i.pruned },
})

// retrace is a capture of a cell that had been promoted in the given epoch.
type retrace struct {
	x                    cellName
	promotedIn, curEpoch int
}

func (i retrace) String() string {
	return fmt.Sprintf("%v was promoted in epoch %d and traced again in epoch %d", i.x, i.promotedIn, i.curEpoch)
}

var tracedOncePerEpoch = New(Spec[retrace]{
	ID: "yrc/traced_once_per_epoch", Ours: true,
	Gloss: "Once a long-lived cell is promoted, no capture traces it again in that epoch.",
	Then:  func(i retrace) bool { return i.promotedIn != i.curEpoch },
})

// recognition is a capture that took a cell for one of its own.
type recognition struct {
	x       cellName
	myTag   Tag
	claimed bool
}

func (i recognition) String() string {
	return fmt.Sprintf("collection %d found its tag on %v; it had claimed that cell: %t", i.myTag, i.x, i.claimed)
}

var tagWrapIsHarmless = New(Spec[recognition]{
	ID: "yrc/tag_wrap_is_harmless", Ours: true,
	Gloss: "Even after the tag counter wraps, a collection finds its tag only on cells that it has claimed.",
	Then:  func(i recognition) bool { return i.claimed },
})
