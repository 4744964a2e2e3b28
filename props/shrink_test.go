package props_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/props"
)

func readCase(t *testing.T, text string) *props.Case {
	t.Helper()
	c, err := props.ReadCase("test.case", strings.NewReader(text), toy)
	require.NoError(t, err)
	return c
}

func TestShrinkingReachesKnownMinima(t *testing.T) {
	for _, want := range []struct {
		fault, by, scenario string
		memory              props.Memory
		preemptions         int
	}{
		{"toy/no-lock", "toy/sum hkept", `^t0 add [01]\nt1 add [01]\n$`, props.SC, 1},
		{"toy/no-fence", "toy/flags conclusion", `^t0 look 0\nt1 look 0\n$`, props.TSO, 0},
		{"toy/lock-order", "execution/deadlock conclusion", `^t0 swap 0\nt1 swap 0\n$`, props.SC, 1},
		{"toy/off-by-one", "toy/sum conclusion", `^t0 add 61\n$`, "", 0},
	} {
		t.Run(want.fault, func(t *testing.T) {
			for seed := range uint64(10) {
				r, err := props.Hunt(t.Context(), props.Options{Seed: seed}, toy, want.fault)
				require.NoError(t, err)
				require.True(t, r.Caught)
				c := readCase(t, r.Case)
				assert.Equal(t, want.by, c.Expect.String())
				assert.Regexp(t, want.scenario, c.Scenario)
				assert.Equal(t, want.memory, c.Memory, r.Case)
				assert.Equal(t, want.preemptions, r.Preemptions, r.Case)
			}
		})
	}
}
