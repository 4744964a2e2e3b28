package yrcopt

import "fmt"

// The phases of a slot.
const (
	Idle       = 0
	Capturing  = 1
	Committing = 2
)

// SlotState is one slot's published state.
type SlotState struct {
	Tag   Tag
	Phase int
}

func (st SlotState) String() string { return fmt.Sprintf("tag %d phase %d", st.Tag, st.Phase) }

// FinishParked ends a collection whose batch is parked: the tag stays.
func FinishParked(st SlotState) SlotState { return SlotState{Tag: st.Tag, Phase: Idle} }

// ReleaseSlot gives up the tag after the grace wait.
func ReleaseSlot(st SlotState) SlotState { return SlotState{Tag: 0, Phase: st.Phase} }

// Watched is one capture that a parked batch must outlive.
type Watched struct {
	Slot int
	Tag  Tag
}

func (w Watched) String() string { return fmt.Sprintf("(slot %d, tag %d)", w.Slot, w.Tag) }

// WatchList is gPendingWatch.
type WatchList []Watched

// GraceSatisfied reports whether no watched capture shows in its slot at time t.
// slotAt stands for Lean's tagAt and phaseAt together.
func GraceSatisfied(slotAt func(slot, t int) SlotState, w WatchList, t int) bool {
	for _, p := range w {
		if slotAt(p.Slot, t) == (SlotState{Tag: p.Tag, Phase: Capturing}) {
			return false
		}
	}
	return true
}

// Waits reports whether thread a is blocked in releasePending on b's capture.
func Waits(capturing, releasing func(thread int) bool, a, b int) bool {
	return releasing(a) && capturing(b)
}
