package subjects

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

var both = []*props.Subject{Bump, FUGC}

func TestBothRuntimesHold(t *testing.T) {
	result, err := props.Check(t.Context(), props.Options{Seed: 1, Runs: 2000}, both...)
	require.NoError(t, err)
	for _, o := range result.Outcomes {
		assert.Equal(t, obligations.Holds, o.Verdict, "%s on %s", o.ID, o.Subject)
	}
	for _, evidence := range result.Subjects {
		for _, s := range evidence.Situations {
			assert.Positive(t, s.Reached, "%s on %s", s.Name, evidence.Subject)
		}
	}
}

// breaks gives, for each fault, the obligations that must each catch it alone.
var breaks = map[string]string{
	"alloc-ignores-alignment":    "fresh_allocation align_up_ge align_up_mod",
	"alloc-overlaps":             "fresh_allocation",
	"alloc-passes-address-end":   "address_space",
	"ready-forbids-ended-locals": "ready_kept",
	"free-keeps-bounds":          "free_lifetime free_res_frees free_res_lifetime free_res_keeps_ids free_res_retention",
	"free-answers-unchecked":     "free_checked free_res_checked",
	"free-refuses-empty":         "free_succeeds free_res_succeeds",
	"safepoint-at-loads":         "safepoints",
	"gap-never-ready":            "always_ready",
	"gap-alloc-refuses":          "alloc_grants",
	"gap-safepoint-empty":        "safepoint_total",
	"no-barrier":                 "rooting",
	"no-barrier-in-memmove":      "rooting",
	"stack-scanned-once":         "rooting",
	"globals-not-scanned":        "rooting collector_live",
	"freed-not-pinned":           "rooting",
	"white-while-sweeping":       "rooting same_behaviour",
	"rewrite-live":               "aux_round_trip same_behaviour",
	"rewrite-to-null":            "aux_round_trip",
	"rewrite-moves-address":      "non_moving",
	"no-rewrite":                 "collect_reclaims",
	"polls-do-no-work":           "request_reclaims",
	"never-starts-unasked":       "cycle_starts_on_time",
	"stops-the-world":            "pause_is_bounded",
	"reuse-at-free":              "fresh_allocation",
	"reuse-without-zeroing":      "fresh_allocation same_behaviour",
	"zeroing-overruns":           "acts_only_at_safepoints",
	"free-scribbles":             "retention",
	"free-clears-aux":            "retention",
	"free-drops-identity":        "free_keeps_ids",
	"collector-frees":            "collector_live",
	"collector-revives":          "safepoint_lifetime",
	"singleton-has-bounds":       "freed_bounds",
	"unready-during-cycle":       "safepoint_ready",
	"gap-double-free-ok":         "bad_free_traps",
	"gap-interior-free-ok":       "bad_free_traps",
	"gap-rewrite-to-function":    "rewrite_stays_freed",
	"gap-rewrite-to-live":        "rewrite_stays_freed",
}

func TestEachFaultIsCaughtAndEachObligationCanFail(t *testing.T) {
	failed := map[string]bool{}
	for _, s := range both {
		for _, f := range s.Faults {
			names := strings.Fields(breaks[strings.TrimPrefix(f.Name, "runtime/")])
			assert.NotEmpty(t, names, f.Name)
			for _, name := range names {
				only := s.Only(func(i *obligations.Info) bool { return i.Name() == name })
				result, err := props.Hunt(t.Context(), props.Options{Seed: 1, Workers: 1}, only, f.Name)
				require.NoError(t, err)
				failed[name] = assert.True(t, result.Caught, "%s by %s", f.Name, name)
			}
		}
	}
	for _, o := range slices.Concat(Bump.Obligations, FUGC.Obligations) {
		assert.True(t, failed[o.Info().Name()] || o.Info().ModelOnly != "", "no fault breaks %s", o.Info().ID)
	}
}

func TestTheAxiomsAdmitTheGaps(t *testing.T) {
	for _, s := range both {
		axioms := s.Only(func(i *obligations.Info) bool {
			return slices.ContainsFunc(runtimeaxioms.Axioms, func(o obligations.Statement) bool { return o.Info() == i })
		})
		for _, f := range s.Faults {
			if strings.Contains(f.Name, "/gap-") {
				result, err := props.Hunt(t.Context(), props.Options{Seed: 1, Runs: 500}, axioms, f.Name)
				require.NoError(t, err)
				assert.False(t, result.Caught, "%s breaks %s", f.Name, result.By)
			}
		}
	}
}
