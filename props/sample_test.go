package props_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/props"
)

func TestAShortCampaignRepeatsAnExecutionOfEachBatch(t *testing.T) {
	executions := 0
	s := props.Define(props.Spec[[]int]{
		About:    props.About{Name: "counted"},
		Generate: func(t *rapid.T) []int { return rapid.SliceOf(rapid.Int()).Draw(t, "ops") },
		Start:    func(*props.Env) func([]int) { return func([]int) { executions++ } },
	})
	_, err := props.Check(t.Context(), props.Options{Runs: 640, Workers: 1}, s)
	require.NoError(t, err)
	assert.Equal(t, 650, executions)
}
