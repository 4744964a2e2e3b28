package lemmas

import (
	"slices"

	"pgregory.net/rapid"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// genSlotInPlay draws a slot at or just under the bound, where a scan can miss it.
func genSlotInPlay(t *rapid.T, bound int, kept bool) int {
	if kept {
		return bound - 1 - upTo(t, bound-1)
	}
	return below(t, bound, false)
}

func genPersistence(t *rapid.T, omit Omit) *persistence {
	i := &persistence{parSlots: genParSlots(t, omit != "hmono"), t: Time(upTo(t, 5))}
	i.k, i.later = genSlotInPlay(t, i.parSlots.At(i.t), omit != "hk"), atLeast(t, i.t, omit != "h")
	return i
}

func genScan(t *rapid.T, omit Omit) *scan {
	i := &scan{parSlots: genParSlots(t, omit != "hmono"), tGrow: Time(upTo(t, 6)), t: 1, tagsAtScan: make([]Tag, 10)}
	i.k = genSlotInPlay(t, i.parSlots.At(i.tGrow), omit != "hgrow")
	i.tTag = atLeast(t, i.tGrow, omit != "hpub")
	i.tRead = atLeast(t, i.tTag, omit != "hread")
	i.tScan = atLeast(t, i.tRead, omit != "hafter")
	i.tagsAtScan[i.k] = either(omit != "hheld", i.t, upTo(t, 2))
	return i
}

func genEarlyScan(t *rapid.T, _ Omit) *scan { return genScan(t, "hafter") }

// genChoice draws which slots are busy, and makes the decision that follows.
func genChoice(t *rapid.T, inPlay, maxPar int, allBusy bool) *slotChoice {
	i := &slotChoice{inPlay: inPlay, maxPar: maxPar, busy: times(inPlay, func() bool { return allBusy || coin(t) })}
	switch free := slices.Index(i.busy, false); {
	case free >= 0:
		i.outcome = SlotOutcome{Choice: Reuse, K: free}
	case inPlay < maxPar:
		i.outcome = SlotOutcome{Choice: Grow, K: inPlay}
	default:
		i.outcome = SlotOutcome{Choice: Park}
	}
	return i
}

func genSaturation(t *rapid.T, omit Omit) *slotChoice {
	maxPar := 1 + upTo(t, 3)
	i := genChoice(t, atLeast(t, maxPar, omit != "h"), maxPar, omit != "h")
	i.outcome = SlotOutcome{Choice: Park}
	return i
}

func genRoom(t *rapid.T, omit Omit) *slotChoice {
	maxPar := 1 + upTo(t, 3)
	return genChoice(t, below(t, maxPar, omit != "hroom"), maxPar, coin(t))
}

func genGrowth(t *rapid.T, omit Omit) *slotChoice {
	inPlay := 1 + upTo(t, 3)
	i := genChoice(t, inPlay, atLeast(t, inPlay+1, true), true)
	i.k = below(t, inPlay, omit != "hk")
	return i
}
