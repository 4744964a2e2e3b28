// Package subjects binds the two built-in runtimes, with their faults, to the axioms.
package subjects

import (
	_ "embed" // for the notes
	"slices"

	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
	"github.com/oblige/oblige/runtime_axioms/programs"
)

var (
	//go:embed bump.md
	bumpNotes string
	//go:embed fugc.md
	fugcNotes string
)

// Bump is InterpRuntime, the runtime for which the axioms are proved.
var Bump = programs.Subject(props.About{
	Name: "bump", Suite: runtimeaxioms.Suite, Runs: 3000, Notes: bumpNotes,
	Summary:     "Generated programs on InterpRuntime, the proof's own runtime, which never collects.",
	Obligations: slices.Concat(runtimeaxioms.Axioms, runtimeaxioms.Lemmas, runtimeaxioms.Gaps),
	Refuted:     programs.Refuted,
	Faults:      describe(bumpFaults),
}, false, func(env *props.Env) runtimeaxioms.Start {
	return withFaults(env, bumpFaults, func(space *memory.Space) runtimeaxioms.Runtime { return bump.Start(space) })
})

// FUGC is the collecting runtime.
var FUGC = programs.Subject(props.About{
	Name: "fugc", Suite: runtimeaxioms.Suite, Runs: 15000, Notes: fugcNotes,
	Summary: "Generated programs on an incremental, non-moving collector after Fil-C's FUGC, which really reuses addresses.",
	Obligations: slices.Concat(runtimeaxioms.Axioms, runtimeaxioms.Gaps, []obligations.Statement{
		runtimeaxioms.CollectReclaims, runtimeaxioms.RequestReclaims, cycleStartsOnTime, pauseIsBounded, programs.SameBehaviour,
	}),
	Refuted: programs.Refuted,
	Faults:  describe(fugcFaults),
}, true, func(env *props.Env) runtimeaxioms.Start {
	config, p := pace, &paced{judge: env.Judge, cells: map[uint64]uint64{}}
	for _, f := range fugcFaults {
		if f.inside != nil && env.Fault(f.id()) {
			f.inside(&config)
		}
	}
	return withFaults(env, fugcFaults, func(space *memory.Space) runtimeaxioms.Runtime {
		return p.start(fugc.Start(space, config), space)
	})
})
