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

// afterAClaim gives what s finds in a run that begins with a collection's claim of cell 1.
func afterAClaim(t *testing.T, s obligations.Statement, events ...yrc.Event) []obligations.Violation {
	judge := obligations.NewJudge(s)
	m := NewMonitor(judge, heap.NewMonitor(judge))
	m.Reset(Constants{MaxPar: 1, PromoteAge: 3, AgeCap: 1000})
	for _, e := range append([]yrc.Event{
		{Kind: yrc.Allocated, Cell: 1},
		{Kind: yrc.Began, Value: 1, Word: yrc.StampWord(0, 0)},
		{Kind: yrc.ClaimWrote, Cell: 1, Word: yrc.TagWord(1, 0)},
	}, events...) {
		require.NoError(t, m.Observe(&e))
	}
	return judge.Violations()
}

// No case can forge a reference, so no fault breaks hstable.
func TestAResurrectedCellBreaksHstable(t *testing.T) {
	found := afterAClaim(t, deferredFreeSafe,
		yrc.Event{Kind: yrc.Condemned, Cell: 1},
		yrc.Event{Kind: yrc.Validated},
		yrc.Event{Kind: yrc.Held, Cell: 1, Thread: 1},
		yrc.Event{Kind: yrc.Freed, Cell: 1})
	require.Len(t, found, 1)
	assert.Equal(t, "hstable", found[0].Broken)
}

func TestASurvivorWithoutItsStampIsReported(t *testing.T) {
	found := afterAClaim(t, cleanSurvivorsStamped,
		yrc.Event{Kind: yrc.Grouped, Cell: 1},
		yrc.Event{Kind: yrc.Validated},
		yrc.Event{Kind: yrc.Finished})
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Values, "stamped: false")
}
