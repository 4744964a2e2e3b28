package subject

import (
	"math/bits"

	"pgregory.net/rapid"
)

// dice draws evenly, where rapid's integers favour small values. All-false
// bits, towards which rapid shrinks, give the first and simplest choice.
type dice struct{ *rapid.T }

var bit = rapid.Bool()

func (d dice) below(n int) int {
	width := bits.Len(uint(n - 1))
	if n&(n-1) != 0 {
		width += 2
	}
	drawn := 0
	for range width {
		if drawn <<= 1; bit.Draw(d.T, "") {
			drawn++
		}
	}
	return drawn * n >> width
}

// oneIn is for a power of two, and stops at the first false bit.
func (d dice) oneIn(n int) bool {
	for ; n > 1; n /= 2 {
		if !bit.Draw(d.T, "") {
			return false
		}
	}
	return true
}

func (d dice) among(s varSet) int { return s.nth(d.below(s.size())) }

func pick[T any](d dice, choices ...T) T { return choices[d.below(len(choices))] }
