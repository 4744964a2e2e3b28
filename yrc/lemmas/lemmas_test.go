package lemmas

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

func TestOptProofIsWhole(t *testing.T) {
	hypotheses, owed := 0, 0
	var modelOnly []string
	for _, s := range optTheorems {
		info := s.Info()
		hypotheses += len(info.Hypotheses)
		for _, h := range info.Hypotheses {
			if h.Role == obligations.RoleOwed {
				owed++
			}
		}
		if info.ModelOnly != "" {
			modelOnly = append(modelOnly, info.Name())
		}
	}
	assert.Equal(t, []int{32, 81, 33}, []int{len(optTheorems), hypotheses, owed})
	assert.Equal(t, []string{
		"listMin_le", "listMin_ge", "listMin_const",
		"perCell_ages_diverge", "diverged_ages_prune_internally", "scan_before_read_may_miss",
	}, modelOnly)
}

// unneeded are the hypotheses without which their theorem is still true.
var unneeded = map[string][]string{
	// A cell outside the SCC keeps its word under both schemes.
	"uniform_age_le_perCell":          {"hm"},
	"uniform_never_hastens_promotion": {"hm"},
	// The conclusion is about each member.
	"uniform_age_succ": {"hne"},
	// Any first age will do.
	"age_promotes_if_restamped": {"h0"},
}

func TestModelInstancesAreBuiltNotFiltered(t *testing.T) {
	const draws = 300
	for _, s := range slices.Concat(optTheorems, safetyTheorems, tarjanTheorems) {
		t.Run(s.Info().Name(), func(t *testing.T) {
			result := s.CheckModel(1, draws)
			require.Nil(t, result.Violation)
			if s.Info().Existential {
				assert.Positive(t, result.Instances)
			} else {
				assert.Equal(t, draws, result.Instances)
			}
			var idle []string
			for _, need := range result.Needed {
				if need.Counterexample == "" {
					idle = append(idle, need.Hypothesis)
				}
			}
			assert.Equal(t, unneeded[s.Info().Name()], idle)
		})
	}
}

// No case can forge a reference, so no fault breaks hstable.
func TestAResurrectedCellBreaksHstable(t *testing.T) {
	judge := obligations.NewJudge(deferredFreeSafe)
	m := NewMonitor(judge, heap.NewMonitor(judge))
	m.Reset(Constants{MaxPar: 1, PromoteAge: 3, AgeCap: 1000})
	for _, e := range []yrc.Event{
		{Kind: yrc.Allocated, Cell: 1},
		{Kind: yrc.Began, Value: 1, Word: yrc.StampWord(0, 0)},
		{Kind: yrc.ClaimWrote, Cell: 1, Word: yrc.TagWord(1, 0)},
		{Kind: yrc.Condemned, Cell: 1},
		{Kind: yrc.Validated},
		{Kind: yrc.Held, Cell: 1, Thread: 1},
		{Kind: yrc.Freed, Cell: 1},
	} {
		require.NoError(t, m.Observe(&e))
	}
	require.Len(t, judge.Violations(), 1)
	assert.Equal(t, "hstable", judge.Violations()[0].Broken)
}

func TestASurvivorWithoutItsStampIsReported(t *testing.T) {
	judge := obligations.NewJudge(cleanSurvivorsStamped)
	m := NewMonitor(judge, heap.NewMonitor(judge))
	m.Reset(Constants{MaxPar: 1, PromoteAge: 3, AgeCap: 1000})
	for _, e := range []yrc.Event{
		{Kind: yrc.Allocated, Cell: 1},
		{Kind: yrc.Began, Value: 1, Word: yrc.StampWord(0, 0)},
		{Kind: yrc.ClaimWrote, Cell: 1, Word: yrc.TagWord(1, 0)},
		{Kind: yrc.Grouped, Cell: 1},
		{Kind: yrc.Validated},
		{Kind: yrc.Finished},
	} {
		require.NoError(t, m.Observe(&e))
	}
	require.Len(t, judge.Violations(), 1)
	assert.Contains(t, judge.Violations()[0].Values, "stamped: false")
}
