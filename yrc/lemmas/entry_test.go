package lemmas

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

// Each script is of a collector that keeps one promise if ok, and otherwise breaks it.
func TestEachPromiseOfTheEntriesCanBreak(t *testing.T) {
	drain := yrc.Event{Kind: yrc.Locked, Index: 1}
	began := func(epoch int, solo bool) yrc.Event {
		return yrc.Event{Kind: yrc.Began, Word: yrc.StampWord(epoch, 0), Flag: solo}
	}
	with := func(kind yrc.Kind, value int) yrc.Event { return yrc.Event{Kind: kind, Value: value} }
	only := func(ok bool, e yrc.Event) yrc.Event { return either(ok, e, yrc.Event{Kind: yrc.Slept}) }
	call := func(m *CallMonitor, entry Entry, events ...yrc.Event) {
		m.Enter(0, entry, 0)
		for _, e := range events {
			m.Observe(&e)
		}
		m.Leave(0, 0)
	}
	scripts := map[obligations.Statement]func(m *CallMonitor, ok bool){
		collectsWhenDue: func(m *CallMonitor, ok bool) {
			call(m, PartialCollect, drain, with(yrc.Gathered, 1), only(ok, with(yrc.Rooted, 0)))
		},
		drainsItsStripes:        func(m *CallMonitor, ok bool) { call(m, Exit, only(ok, drain)) },
		prepareCountsCandidates: func(m *CallMonitor, ok bool) { call(m, Prepare, drain, with(yrc.Gathered, either(ok, 0, 1))) },
		fullCollectReleases: func(m *CallMonitor, ok bool) {
			call(m, FullCollect, drain, with(yrc.Parked, 0), only(ok, with(yrc.GraceEnded, 0)))
		},
		thresholdAdapts: func(m *CallMonitor, ok bool) {
			call(m, Mutate, yrc.Event{Kind: yrc.Overflowed, Flag: true}, with(yrc.ThresholdRead, 2), drain, with(yrc.Gathered, 2),
				began(0, true), with(yrc.Rooted, 0), with(yrc.Rooted, 0), with(yrc.Saved, 0), with(yrc.Saved, 0),
				with(yrc.ThresholdRead, 2), with(yrc.ThresholdSet, either(ok, 3, 2)))
		},
		thresholdReadsBack: func(m *CallMonitor, ok bool) { call(m, Disable, only(ok, with(yrc.ThresholdSet, never))) },
		epochAdvances: func(m *CallMonitor, ok bool) {
			call(m, Mutate, with(yrc.Finished, 0), with(yrc.Finished, 0), began(either(ok, 1, 0), true))
		},
		soloWhenAlone: func(m *CallMonitor, ok bool) { call(m, Mutate, began(0, ok)) },
		sequenceRunsInsideFence: func(m *CallMonitor, ok bool) {
			m.Enter(0, InSequence, 0)
			m.Observe(new(only(ok, with(yrc.FenceEntered, 0))))
			m.Changed(0)
			m.Leave(0, 0)
		},
		destructorRunsOnce: func(m *CallMonitor, ok bool) {
			call(m, Mutate, with(yrc.Freed, 0))
			m.Destroyed(either(ok, 1, 2))
		},
		valuesReadBack:   func(m *CallMonitor, ok bool) { m.ValueRead(7, either[uint64](ok, 7, 0)) },
		liveCellsCounted: func(m *CallMonitor, ok bool) { m.Counted(1, either(ok, 1, 0)) },
	}
	for _, s := range Entries {
		for _, ok := range []bool{true, false} {
			judge := obligations.NewJudge(Entries...)
			m := NewCallMonitor(judge)
			m.Reset(Policy{NumStripes: 1, EpochLen: 2, Threshold: 2, MaxThreshold: 8}, 1)
			m.Alone = true
			scripts[s](m, ok)
			var broken []string
			for _, v := range judge.Violations() {
				broken = append(broken, v.ID)
			}
			assert.Positive(t, judge.Instances(s), s.Info().ID)
			assert.Equal(t, either(ok, nil, []string{s.Info().ID}), broken)
		}
	}
}
