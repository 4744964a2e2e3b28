package yrcopt

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
)

// The proof's functions of time are plain tables here.
func TestATimelineIsItsFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.IntRange(0, 2), 1, 8).Draw(t, "values")
		var l Timeline[int]
		for at, v := range values {
			if at == 0 || v != values[at-1] {
				l = append(l, Change[int]{Time(at), v})
			}
		}
		require.Equal(t, slices.IsSorted(values), Monotone(l))
		for first := range values {
			require.Equal(t, values[first], l.At(Time(first)))
			for last := range values {
				during := values[first:max(first, last+1)]
				want := !slices.ContainsFunc(during, func(v int) bool { return v != 1 })
				require.Equal(t, want, l.Throughout(Time(first), Time(last), 1))
			}
		}
	})
}
