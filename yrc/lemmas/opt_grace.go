package lemmas

import (
	"fmt"
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// §C1 to §C3: a parked batch outlives the captures that may point into it.

// parking is a slot before a collection finishes with a parked batch, and what
// that collection's own stores made of it.
type parking struct {
	st, after SlotState
	t         Tag
}

func (i parking) String() string {
	return fmt.Sprintf("the slot went from %v to %v (t = %d)", i.st, i.after, i.t)
}

var finishParked = Definition("finishParked", "finishing with a parked batch clears the phase and keeps the tag",
	func(i parking) bool { return i.after == FinishParked(i.st) }).By("yrc.Thread.park")

var finishParkedKeepsTag = New(Spec[parking]{
	ID: "yrc/finishParked_keeps_tag", Source: optProof(419),
	Gloss: "A collection that parks its batch keeps its tag.",
	Given: []Clause[parking]{finishParked},
	Then:  func(i parking) bool { return FinishParked(i.st).Tag == i.st.Tag },
	Model: genParking,
})

var parkedSlotBlocksNobody = New(Spec[parking]{
	ID: "yrc/parked_slot_blocks_nobody", Source: optProof(424),
	Gloss: "No grace period waits for a slot whose batch is parked.",
	Given: []Clause[parking]{finishParked},
	Then:  func(i parking) bool { return FinishParked(i.st) != SlotState{Tag: i.t, Phase: Capturing} },
	Model: genParking,
})

var parkedSlotStillTagged = New(Spec[parking]{
	ID: "yrc/parked_slot_still_tagged", Source: optProof(430),
	Gloss: "The tag that protects a parked batch is still in its slot.",
	Given: []Clause[parking]{
		Premise("h", "the slot held tag t", func(i parking) bool { return i.st.Tag == i.t }),
		finishParked,
	},
	Then:  func(i parking) bool { return FinishParked(i.st).Tag == i.t },
	Model: genParking,
})

// inflight is another thread's capture at the moment of a commit.
type inflight struct {
	parSlots             Timeline[int]
	s                    int
	tg                   Tag
	tGrow, tTag, commitT Time
	shown                Timeline[SlotState]
	watch                WatchList
	// outlastsScan means that it was still capturing when the list was complete.
	outlastsScan bool
}

func (i *inflight) String() string {
	return fmt.Sprintf("parSlots = %v; slot %d was put in play at tGrow = %v and got tag %d at tTag = %v; the commit at %v watches %v",
		i.parSlots, i.s, i.tGrow, i.tg, i.tTag, i.commitT, i.watch)
}

func (i *inflight) capturing() bool {
	return i.shown.At(i.commitT) == SlotState{Tag: i.tg, Phase: Capturing}
}

var watchCoversInflightCapture = New(Spec[*inflight]{
	ID: "yrc/watch_covers_inflight_capture", Source: optProof(446),
	Gloss: "The watch list names every capture that is in flight at the commit.",
	Given: []Clause[*inflight]{
		hmono(func(i *inflight) Timeline[int] { return i.parSlots }),
		Owed("hgrow", hgrowMeans, func(i *inflight) bool { return i.s < i.parSlots.At(i.tGrow) }).By("yrc.Thread.takeSlot"),
		Owed("hpub", hpubMeans, func(i *inflight) bool { return i.tGrow <= i.tTag }).By("yrc.Thread.takeSlot"),
		Premise("hread", "the capture's tag was stored before the commit", func(i *inflight) bool { return i.tTag <= i.commitT }),
		Premise("hcapturing", "its slot shows it capturing at the commit", (*inflight).capturing),
		Definition("WatchList", "a capture that lasts through the scan is on the list", func(i *inflight) bool {
			return !i.outlastsScan || slices.Contains(i.watch, Watched{Slot: i.s, Tag: i.tg})
		}).By("yrc.Thread.buildPendingWatch"),
	},
	Then:  func(i *inflight) bool { return i.s < i.parSlots.At(i.commitT) && i.capturing() },
	Model: genInflight,
})

// graceCheck is a grace wait that ended at t, and one capture that it watched.
type graceCheck struct {
	w                WatchList
	s                int
	tg               Tag
	start, finish, t Time
	// shown is slot s over time, and table is every slot at t.
	shown Timeline[SlotState]
	table []SlotState
}

func (i *graceCheck) String() string {
	return fmt.Sprintf("the capture with tag %d runs from %v to %v, while slot %d shows %v; a check of %v passes at %v",
		i.tg, i.start, i.finish, i.s, i.shown, i.w, i.t)
}

var graceCheckSound = New(Spec[*graceCheck]{
	ID: "yrc/grace_check_sound", Source: optProof(462),
	Gloss: "When the grace check passes, every watched capture has finished.",
	Given: []Clause[*graceCheck]{
		Premise("hw", "the capture is on the watch list", func(i *graceCheck) bool { return slices.Contains(i.w, Watched{Slot: i.s, Tag: i.tg}) }),
		Owed("hcap", "a slot shows its tag and phase 1 for as long as its capture runs", func(i *graceCheck) bool {
			return i.shown.Throughout(i.start, i.finish, SlotState{Tag: i.tg, Phase: Capturing})
		}).By("yrc.Thread.vacateSlot"),
		Premise("hstart", "the capture began before the check", func(i *graceCheck) bool { return i.start <= i.t }),
		Owed("hsat", "the wait ends only when no watched slot shows its capture", func(i *graceCheck) bool {
			return GraceSatisfied(func(slot, _ int) SlotState { return i.table[slot] }, i.w, int(i.t))
		}).By("yrc.Thread.awaitGrace"),
	},
	Then:  func(i *graceCheck) bool { return i.finish < i.t },
	Model: genGraceCheck,
})

// exposure is a CaptureWindow and a dead set, cut down to one cell x. The
// theorem speaks of each cell and each dereference alone, so nothing is lost.
type exposure struct {
	x             cellName
	start, finish Time
	snap          bool
	// deref is when the capture touched x without owning it or keeping it alive, or Never.
	deref Time

	dead                     bool
	commitT, releaseT, freeT Time
}

func (i *exposure) String() string {
	text := fmt.Sprintf("a capture runs from %v to %v", i.start, i.finish)
	switch {
	case i.deref == Never && i.snap:
		text += fmt.Sprintf(" and holds a pointer to %v", i.x)
	case i.deref == Never:
	case !i.snap:
		text += fmt.Sprintf(" and touches %v at %v with no snapshot of it", i.x, i.deref)
	case i.deref > i.finish:
		text += fmt.Sprintf(", and its collection touches %v afterwards, at %v", i.x, i.deref)
	default:
		text += fmt.Sprintf(" and touches %v at %v", i.x, i.deref)
	}
	if i.dead {
		text += fmt.Sprintf("; another collection has %v in its dead set, with commitT = %v, releaseT = %v, freeT = %v", i.x, i.commitT, i.releaseT, i.freeT)
	}
	return text
}

var (
	hDeref = Owed("h_deref", "a collection touches a cell that it neither owns nor keeps alive only inside its capture window, and only one that it snapshotted",
		func(i *exposure) bool { return i.deref == Never || i.start <= i.deref && i.deref <= i.finish && i.snap }).By("yrc.Thread.collect")
	hMiss = Owed("h_miss", "a capture that starts after the commit never gets hold of a dead cell",
		func(i *exposure) bool { return i.commitT > i.start || !i.dead || !i.snap }).By("yrc.Thread.recheck")
)

func touchPrecedesFree(i *exposure) bool { return !i.dead || i.deref == Never || i.deref < i.freeT }

var deferredGraceNoUseAfterFree = New(Spec[*exposure]{
	ID: "yrc/deferred_grace_no_use_after_free", Source: optProof(487),
	Gloss: "No capture touches a dead cell at or after the time that it is freed.",
	Given: []Clause[*exposure]{
		hDeref,
		Owed("h_watched", "a capture that began before the commit ends before the batch is released",
			func(i *exposure) bool { return i.start >= i.commitT || i.finish < i.releaseT }).By("yrc.Thread.buildPendingWatch"),
		Owed("h_release", "the batch is freed only after its release",
			func(i *exposure) bool { return i.releaseT <= i.freeT }).By("yrc.Thread.commitDead"),
		hMiss,
	},
	Then:  touchPrecedesFree,
	Model: genExposure,
})
