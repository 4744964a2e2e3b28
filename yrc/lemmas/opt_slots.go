package lemmas

import (
	"fmt"
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// §B: demand-grown collector slots.

// scan is a reader that saw the tag of slot k, and then loaded the bound.
type scan struct {
	parSlots                  Timeline[int]
	k                         int
	tGrow, tTag, tRead, tScan Time

	// t is the tag, and tagsAtScan the table when the bound was loaded.
	t          Tag
	tagsAtScan []Tag
	// stayed means that the tag was still there when the scan ended.
	stayed, found bool
}

func (i *scan) String() string {
	return fmt.Sprintf("parSlots = %v; slot %d was put in play at tGrow = %v and got tag %d at tTag = %v; the reader saw the tag at tRead = %v and loaded the bound at tScan = %v",
		i.parSlots, i.k, i.tGrow, i.t, i.tTag, i.tRead, i.tScan)
}

// Hypotheses that several theorems share, over whichever instance holds the values.

func hmono[I any](parSlots func(I) Timeline[int]) Clause[I] {
	return Owed("hmono", "gParSlots never falls", func(i I) bool { return Monotone(parSlots(i)) }).By("yrc.Thread.takeSlot")
}

const (
	hgrowMeans = "a slot is put under the bound before it is used"
	hpubMeans  = "the wider bound is published before the tag"
)

var scanHypotheses = []Clause[*scan]{
	hmono(func(i *scan) Timeline[int] { return i.parSlots }),
	Owed("hgrow", hgrowMeans, func(i *scan) bool { return i.k < i.parSlots.At(i.tGrow) }).By("yrc.Thread.takeSlot"),
	Owed("hpub", hpubMeans, func(i *scan) bool { return i.tGrow <= i.tTag }).By("yrc.Thread.takeSlot"),
	Premise("hread", "the reader saw the tag", func(i *scan) bool { return i.tTag <= i.tRead }),
	Owed("hafter", "the bound is loaded after the claim word", func(i *scan) bool { return i.tRead <= i.tScan }).By("yrc.Thread.decide"),
}

// persistence is slot k at two times, the proof's t and t'.
type persistence struct {
	parSlots Timeline[int]
	k        int
	t, later Time
}

func (i *persistence) String() string {
	return fmt.Sprintf("parSlots = %v; slot %d at %v and at %v", i.parSlots, i.k, i.t, i.later)
}

var inPlayPersists = New(Spec[*persistence]{
	ID: "yrc/in_play_persists", Source: optProof(301),
	Gloss: "A slot that is in play stays in play.",
	Given: []Clause[*persistence]{
		hmono(func(i *persistence) Timeline[int] { return i.parSlots }),
		Premise("h", "the second time is not before the first", func(i *persistence) bool { return i.t <= i.later }),
		Premise("hk", "the slot is in play at the first", func(i *persistence) bool { return i.k < i.parSlots.At(i.t) }),
	},
	Then:  func(i *persistence) bool { return i.k < i.parSlots.At(i.later) },
	Model: genPersistence,
})

var scanCoversTaggedSlot = New(Spec[*scan]{
	ID: "yrc/scan_covers_tagged_slot", Source: optProof(312),
	Gloss: "A scan whose bound is loaded after a tagged claim word covers the slot that wrote the tag.",
	Given: scanHypotheses,
	Then:  func(i *scan) bool { return i.k < i.parSlots.At(i.tScan) },
	Model: genScan,
})

var activeTagNeverMissed = New(Spec[*scan]{
	ID: "yrc/active_tag_never_missed", Source: optProof(326),
	Gloss: "The scan finds every active tag, so no collection claims a cell that another owns.",
	Given: append(slices.Clip(scanHypotheses),
		Premise("hheld", "the slot still holds the tag at the scan", func(i *scan) bool { return i.tagsAtScan[i.k] == i.t }),
		Definition("isActiveTag", "a tag that stays in its slot is found",
			func(i *scan) bool { return i.found || !i.stayed }).By("yrc.Thread.isActiveTag"),
	),
	Then: func(i *scan) bool {
		for j, t := range i.tagsAtScan {
			if j < i.parSlots.At(i.tScan) && t == i.t {
				return true
			}
		}
		return false
	},
	Model: genScan,
})

var scanBeforeReadMayMiss = New(Spec[*scan]{
	ID: "yrc/scan_before_read_may_miss", Source: optProof(340), Existential: true,
	ModelOnly: "It is a counterexample to an order that the collector does not use.",
	Gloss:     "A bound loaded before the claim word can miss a slot that is put in play in between.",
	Then: func(i *scan) bool {
		return Monotone(i.parSlots) && i.tScan < i.tGrow && i.k < i.parSlots.At(i.tGrow) && i.k >= i.parSlots.At(i.tScan)
	},
	Model: genEarlyScan,
})

// slotChoice is one decision of startCollection.
type slotChoice struct {
	busy           []bool
	inPlay, maxPar int
	outcome        SlotOutcome
	k              int
}

func (i *slotChoice) String() string {
	return fmt.Sprintf("%d of %d slots in play, busy = %v; the thread chose to %v", i.inPlay, i.maxPar, i.busy, i.outcome)
}

func (i *slotChoice) isBusy(k int) bool { return k < len(i.busy) && i.busy[k] }

func (i *slotChoice) allows(o SlotOutcome) bool { return SlotClaim(i.isBusy, i.inPlay, i.maxPar, o) }

var slotClaim = Definition("SlotClaim", "a thread reuses a free slot, or else grows the table, and waits only when the table is full",
	func(i *slotChoice) bool { return i.allows(i.outcome) }).By("yrc.Thread.takeSlot")

var parkOnlyWhenSaturated = New(Spec[*slotChoice]{
	ID: "yrc/park_only_when_saturated", Source: optProof(370),
	Gloss: "A thread waits for a slot only when all MaxPar slots are busy.",
	Given: []Clause[*slotChoice]{
		Owed("h", "the decision to wait is one that SlotClaim allows",
			func(i *slotChoice) bool { return i.allows(SlotOutcome{Choice: Park}) }).By("yrc.Thread.takeSlot"),
		Guard("the thread chose to wait", func(i *slotChoice) bool { return i.outcome.Choice == Park }),
	},
	Then: func(i *slotChoice) bool {
		return i.maxPar <= i.inPlay && all(i.busy[:i.inPlay], func(busy bool) bool { return busy })
	},
	Model: genSaturation,
})

var noParkBelowCapacity = New(Spec[*slotChoice]{
	ID: "yrc/no_park_below_capacity", Source: optProof(377),
	Gloss: "No thread waits for a slot while the table has room.",
	Given: []Clause[*slotChoice]{
		Premise("hroom", "fewer than MaxPar slots are in play", func(i *slotChoice) bool { return i.inPlay < i.maxPar }),
		slotClaim,
	},
	Then:  func(i *slotChoice) bool { return !i.allows(SlotOutcome{Choice: Park}) },
	Model: genRoom,
})

var grownSlotNotInPlay = New(Spec[*slotChoice]{
	ID: "yrc/grown_slot_not_in_play", Source: optProof(386),
	Gloss: "The slot that a thread adds is none of those in play.",
	Given: []Clause[*slotChoice]{
		Premise("hk", "slot k is in play", func(i *slotChoice) bool { return i.k < i.inPlay }),
		Guard("the thread grew the table", func(i *slotChoice) bool { return i.outcome.Choice == Grow }),
		slotClaim,
	},
	Then:  func(i *slotChoice) bool { return i.inPlay != i.k },
	Model: genGrowth,
})
