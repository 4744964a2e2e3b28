// Package dice draws evenly from rapid, whose integers favour small values.
package dice

import (
	"math/bits"
	"math/rand/v2"
	"reflect"

	"pgregory.net/rapid"
)

// Dice draws bit by bit. False bits, towards which rapid shrinks, give the first and simplest choice.
type Dice struct{ *rapid.T }

var bit = rapid.Bool()

// Below draws from 0 to n-1. Unless n is a power of two, one number may be a quarter likelier than another.
func (d Dice) Below(n int) int {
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

// OneIn is true about once in n draws.
func (d Dice) OneIn(n int) bool {
	for ; n%2 == 0; n /= 2 {
		if !bit.Draw(d.T, "") {
			return false
		}
	}
	return d.Below(n) == n-1
}

// Pick draws one of the choices.
func Pick[T any](d Dice, choices ...T) T { return choices[d.Below(len(choices))] }

var word = rapid.Uint64()

// Seed draws a seed for another source of randomness. One draw of rapid's would often repeat.
func (d Dice) Seed() (seed uint64) {
	for range 4 {
		seed = Mix(seed, word.Draw(d.T, "seed"))
	}
	return seed
}

// Mix derives a seed from another and a number.
func Mix(seed, n uint64) uint64 { return rand.NewPCG(seed, n).Uint64() }

// IsRapids reports whether a recovered panic is rapid's own, by which it rejects a draw.
func IsRapids(p any) bool {
	return reflect.TypeOf(p).PkgPath() == reflect.TypeFor[rapid.T]().PkgPath()
}
