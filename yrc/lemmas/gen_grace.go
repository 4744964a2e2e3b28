package lemmas

import (
	"pgregory.net/rapid"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

func genSlotState(t *rapid.T) SlotState { return SlotState{Tag: upTo(t, 2), Phase: upTo(t, 2)} }

func genParking(t *rapid.T, omit Omit) parking {
	st := genSlotState(t)
	return parking{st: st, after: FinishParked(st), t: either(omit != "h", st.Tag, upTo(t, 2))}
}

func genInflight(t *rapid.T, omit Omit) *inflight {
	s := genScan(t, omit)
	i := &inflight{parSlots: s.parSlots, s: s.k, tg: s.t, tGrow: s.tGrow, tTag: s.tTag, commitT: s.tRead}
	i.shown = Timeline[SlotState]{{Value: either(omit != "hcapturing", SlotState{Tag: i.tg, Phase: Capturing}, genSlotState(t))}}
	return i
}

func genGraceCheck(t *rapid.T, omit Omit) *graceCheck {
	i := &graceCheck{tg: 1, start: Time(1 + upTo(t, 3))}
	i.finish = atLeast(t, i.start, true)
	i.shown = Timeline[SlotState]{
		{},
		{From: i.start, Value: either(omit != "hcap", SlotState{Tag: i.tg, Phase: Capturing}, genSlotState(t))},
		{From: i.finish + 1, Value: SlotState{Tag: upTo(t, 2), Phase: Committing}},
	}
	if omit != "hw" || coin(t) {
		i.w = WatchList{{Slot: i.s, Tag: i.tg}}
	}
	// With every hypothesis kept, only a time after the capture can satisfy the check.
	i.t = either(omit == "", atLeast(t, i.finish+1, true), atLeast(t, i.start, omit != "hstart"))
	i.table = []SlotState{i.shown.At(i.t)}
	return i
}

func genExposure(t *rapid.T, omit Omit) *exposure {
	i := &exposure{start: Time(upTo(t, 4)), commitT: Time(upTo(t, 4)), dead: upTo(t, 3) < 3, deref: Never}
	i.finish = atLeast(t, i.start, true)
	early := i.start < i.commitT
	i.snap = early || !i.dead || omit == "h_miss"
	switch {
	case omit == "h_deref":
		i.deref = Time(upTo(t, 12))
	case i.snap:
		i.deref = i.finish - Time(upTo(t, int(i.finish-i.start)))
	}
	i.releaseT = atLeast(t, either(early, i.finish+1, i.commitT), omit != "h_watched")
	i.freeT = atLeast(t, i.releaseT, omit != "h_release")
	return i
}

func genDecision(t *rapid.T, omit Omit) *decision {
	i := &decision{myTag: 1, word: Tagged(atLeast(t, 2, omit != "hne")), active: omit != "ha" || coin(t)}
	i.decide(t, i.active, omit)
	return i
}

// decide picks the result that ClaimDecision allows, unless h is omitted.
func (i *decision) decide(t *rapid.T, active bool, omit Omit) {
	for i.r = ClaimResult(upTo(t, 3)); omit != "h" && !i.allowed(active); {
		i.r = (i.r + 1) % 4
	}
}

func genParkedDecision(t *rapid.T, omit Omit) *decision {
	i := &decision{myTag: 1, word: Tagged(atLeast(t, 2, omit != "hne")), commitT: Time(1 + upTo(t, 3))}
	i.u = atLeast(t, i.commitT, omit != "h1")
	i.releaseT = atLeast(t, i.u, omit != "h2")
	lost := either(omit != "hretain", atLeast(t, max(i.commitT, i.releaseT)+1, true), atLeast(t, i.commitT+1, true))
	i.activeAt = Timeline[bool]{{}, {From: i.commitT, Value: true}, {From: lost}}
	i.active = i.activeAt.At(i.u)
	i.decide(t, i.active, omit)
	return i
}

func genDeferral(t *rapid.T, omit Omit) *deferral {
	dies := Time(1 + upTo(t, 3))
	i := &deferral{commitT: atLeast(t, dies, omit != "hcommit"), unreachable: Timeline[bool]{{}, {From: dies, Value: true}}}
	i.freeT = atLeast(t, i.commitT, omit != "hlater")
	if omit == "hstable" {
		i.unreachable = append(i.unreachable, Change[bool]{From: atLeast(t, i.commitT+1, true)})
	}
	return i
}

func genFencing(t *rapid.T, omit Omit) fencing {
	i := fencing{waitStart: Time(upTo(t, 3))}
	i.t = atLeast(t, i.waitStart, true)
	i.waitEnd = atLeast(t, i.t, omit != "hw")
	i.fenceEnter = atLeast(t, i.waitEnd+1, omit != "horder")
	i.fenceExit = atLeast(t, i.fenceEnter, true)
	return i
}

func genWaitGraph(t *rapid.T, omit Omit) *waitGraph {
	const threads = 3
	i := &waitGraph{capturing: times(threads, func() bool { return coin(t) }), releasing: make([]bool, threads), b: 1, c: upTo(t, threads-1)}
	if omit != "h1" {
		i.capturing[i.a], i.capturing[i.b] = omit == "hexcl" && coin(t), true
	}
	for thread, capturing := range i.capturing {
		i.releasing[thread] = (omit == "hexcl" || !capturing) && coin(t)
	}
	i.releasing[i.a] = i.releasing[i.a] || omit != "h1"
	return i
}
