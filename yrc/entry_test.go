package yrc

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
)

func TestThresholdAdapts(t *testing.T) {
	cfg := Defaults()
	for name, c := range map[string]struct{ threshold, dead, captured, roots, want int }{
		"all dead":            {128, 10, 10, 10, 128},
		"half dead":           {128, 5, 10, 10, 84},
		"floor":               {18, 5, 10, 10, 16},
		"mostly live":         {128, 1, 200, 128, 192},
		"deep and live":       {128, 1, 2000, 200, 288},
		"twice the roots":     {128, 1, 200, 70, 140},
		"ceiling":             {2000, 1, 5000, 4000, 2048},
		"restart after zero":  {0, 1, 200, 128, 192},
		"disabled stays so":   {math.MaxInt, 1, 200, 128, math.MaxInt},
		"nothing is captured": {128, 0, 0, 1, 84},
	} {
		assert.Equal(t, c.want, cfg.adapt(c.threshold, c.dead, c.captured, c.roots), name)
	}
}

func TestTagsAndStampsAreNeverConfused(t *testing.T) {
	t.Run("property", rapid.MakeCheck(func(t *rapid.T) {
		high, low := rapid.IntRange(1, stampBase-1).Draw(t, "high"), rapid.IntRange(0, math.MaxInt32).Draw(t, "low")
		tag, stamp := TagWord(high, low), StampWord(high+stampBase, low)
		assert.Equal(t, []int{high, low, 0}, []int{tag.Tag(), tag.Index(), tag.Age()})
		assert.Equal(t, []int{high, low, 0}, []int{stamp.Epoch(), stamp.Age(), stamp.Tag()})
	}))
}
