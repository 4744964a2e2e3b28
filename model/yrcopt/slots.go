package yrcopt

import "fmt"

// SlotChoice is a constructor of Lean's SlotOutcome.
type SlotChoice uint8

// What a thread that wants to collect can do about a slot.
const (
	Reuse SlotChoice = iota
	Grow
	Park
)

// SlotOutcome is startCollection's slot decision. K is 0 for Park.
type SlotOutcome struct {
	Choice SlotChoice
	K      int
}

func (o SlotOutcome) String() string {
	if o.Choice == Park {
		return "park"
	}
	return fmt.Sprintf("%s %d", [...]string{"reuse", "grow"}[o.Choice], o.K)
}

// SlotClaim reports whether the outcome is one that the proof allows.
func SlotClaim(busy func(k int) bool, inPlay, maxPar int, o SlotOutcome) bool {
	if o.Choice == Reuse {
		return o.K < inPlay && !busy(o.K)
	}
	for k := range inPlay {
		if !busy(k) {
			return false
		}
	}
	if o.Choice == Grow {
		return o.K == inPlay && inPlay < maxPar
	}
	return maxPar <= inPlay
}
