package dice

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

const draws = 4000

func tally[T comparable](draw func(Dice) T) map[T]int {
	counts := map[T]int{}
	generator := rapid.Custom(func(t *rapid.T) T { return draw(Dice{t}) })
	for seed := range draws {
		counts[generator.Example(seed)]++
	}
	return counts
}

func TestDrawsAreNearlyEven(t *testing.T) {
	for _, n := range []int{2, 3, 8, 12} {
		counts := tally(func(d Dice) int { return d.Below(n) })
		for i := range n {
			assert.InEpsilon(t, draws/n, counts[i], 0.3, "%d of %d", i, n)
		}
		assert.Len(t, counts, n)
		assert.InEpsilon(t, draws/n, tally(func(d Dice) bool { return d.OneIn(n) })[true], 0.3, "one in %d", n)
	}
}

func TestSeedsHardlyRepeat(t *testing.T) {
	assert.Greater(t, len(tally(Dice.Seed)), draws*99/100)
}
