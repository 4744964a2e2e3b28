package props_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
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

func TestAScenarioIsSampledWhileItsSchedulesReachSomethingNew(t *testing.T) {
	perScenario := func(situations int) float64 {
		s := props.Define(props.Spec[[]int]{
			About:    props.About{Name: "racing", Situations: make([]string, situations)},
			Generate: func(t *rapid.T) []int { return rapid.SliceOf(rapid.Int()).Draw(t, "ops") },
			Start: func(env *props.Env) func([]int) {
				var turns sched.Word
				thread := func(t *sched.Thread) {
					for range 20 {
						if turn := int(t.Add(&turns, 1, sched.SeqCst, "turn")); t.ID() == 0 && turn < situations {
							env.Reached(turn)
						}
					}
				}
				return func([]int) {
					turns.Set(0)
					env.Sched.Run(thread, thread)
				}
			},
		})
		r, err := props.Check(t.Context(), props.Options{Runs: 6400}, s)
		require.NoError(t, err)
		return float64(r.Executions) / float64(r.Subjects[0].Scenarios)
	}
	assert.InDelta(t, 3, perScenario(0), 0.1)
	assert.Greater(t, perScenario(40), 6.0)
}
