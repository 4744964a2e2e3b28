// Package runtimetest holds a runtime of your own to the Runtime axioms.
//
//	func TestAxioms(t *testing.T) {
//		runtimetest.Test(t, func(space *memory.Space) runtimeaxioms.Runtime { return mine.Start(space) })
//	}
package runtimetest

import (
	"slices"
	"testing"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
	"github.com/oblige/oblige/runtime_axioms/programs"
)

// The budgets of [Test].
const (
	programRuns = 3000
	sequences   = 300
)

// Test holds the runtime to the axioms and to [runtimeaxioms.Gaps], under whole
// programs and under sequences of direct calls. A runtime that collects should
// also be held to [runtimeaxioms.CollectReclaims]. Several runtimes are started at once.
func Test(t *testing.T, start runtimeaxioms.Start, also ...obligations.Statement) {
	t.Helper()
	props.Test(t, Subject("runtime", start, also...))
	t.Run("commands", func(t *testing.T) {
		if err := Commands(start, 1, sequences, also...); err != nil {
			t.Fatal(err)
		}
	})
}

// Subject is the runtime under generated programs, for use with package props.
func Subject(name string, start runtimeaxioms.Start, also ...obligations.Statement) *props.Subject {
	return programs.Subject(props.About{
		Name: name, Suite: runtimeaxioms.Suite, Runs: programRuns,
		Summary:     "Generated programs on the runtime " + name + ".",
		Obligations: append(judged(also), programs.SameBehaviour),
	}, slices.Contains(also, runtimeaxioms.CollectReclaims), func(*props.Env) runtimeaxioms.Start { return start })
}

func judged(also []obligations.Statement) []obligations.Statement {
	return slices.Concat(runtimeaxioms.Axioms, runtimeaxioms.Gaps, also)
}
