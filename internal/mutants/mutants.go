// Package mutants is the one test that run.sh leaves to a package under mutation.
package mutants

import (
	"fmt"
	"hash/fnv"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
	"github.com/oblige/oblige/runtime_axioms/runtimetest"
)

// Check fails if a search breaks an obligation that the pattern selects, or leaves
// one vacuous. The search of each subject gets the given percentage of its default
// budget. It returns a digest of the steps, instances and situations counted, which
// a mutant shares with the original if it changed nothing that the search could see.
func Check(t *testing.T, pattern string, percent int64) (digest uint64) {
	subjects, err := catalog.Select(pattern)
	require.NoError(t, err)
	counts := fnv.New64()
	// Most mutants die at once, so short searches come first. Nobody reads their cases.
	for _, divisor := range []int64{200, 15, 1} {
		for _, s := range subjects {
			runs := max(1, int64(s.Runs)*percent/100/divisor)
			r, err := props.Check(t.Context(), props.Options{Seed: 1, Runs: runs, ShrinkTime: time.Nanosecond, Patience: 5 * time.Second}, s)
			require.NoError(t, err)
			require.Zero(t, r.Count(obligations.Violated))
			if divisor == 1 {
				require.Zero(t, r.Count(obligations.Vacuous))
			}
			fmt.Fprintln(counts, r.Steps, r.Subjects[0].Situations)
			for _, o := range r.Outcomes {
				fmt.Fprintln(counts, o.RunInstances)
			}
		}
	}
	if slices.ContainsFunc(subjects, func(s *props.Subject) bool { return s.Name == "fugc" }) {
		require.NoError(t, runtimetest.Commands(eager, 1, 300, runtimeaxioms.CollectReclaims))
	}
	return counts.Sum64()
}

// eager starts fugc for sequences of direct calls, which make requests that no program does.
func eager(space *memory.Space) runtimeaxioms.Runtime {
	return fugc.Start(space, fugc.Config{Trigger: 64, Work: 1})
}
