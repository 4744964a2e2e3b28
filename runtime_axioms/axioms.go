package runtimeaxioms

import (
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Suite is the prefix of every id here.
const Suite = "runtime"

const proof = "Runtime.v"

// Axioms are the module type's 14 axioms and the 2 lemmas that it derives, in the proof's order.
var Axioms = []obligations.Statement{
	freshAllocation, addressSpace, freedBounds, readyKept,
	freeLifetime, retention, freeKeepsIDs, freeChecked, freeSucceeds,
	safepoints, collectorLive, safepointLifetime, nonMoving, auxRoundTrip, rooting, safepointReady,
}

// The proof names none of the antecedents of its statements, so each is a guard.
func given[I any](meaning string, holds func(I) bool) []obligations.Clause[I] {
	return []obligations.Clause[I]{obligations.Guard(meaning, holds)}
}

var (
	whenReady   = given("ready s m", func(s state) bool { return s.Ready })
	whenAnswers = given("free x m = Some (r, m')", func(f freeing) bool { return f.Result != filc.Stuck })
	whenSteps   = given("safepoint s m s' m'", func(p pause) bool { return p.Stepped })
)

var freshAllocation = obligations.New(obligations.Spec[allocation]{
	ID: "runtime/fresh_allocation", Source: proof,
	Gloss: "A ready runtime that grants a request gives a new, aligned identity that overlaps no object and is " +
		"all zero with no stored capability, and is ready in the memory with the new object.",
	Given: given("ready s m, 0 < align, and alloc s q = Some (base, s')", func(a allocation) bool {
		return a.Ready && a.Request.Align > 0 && a.Granted
	}),
	Then:  func(a allocation) bool { return filc.Fresh(a.Before, a.Request, a.Base) && a.ReadyAfter },
	Model: modelAllocation,
})

var addressSpace = obligations.New(obligations.Spec[state]{
	ID: "runtime/address_space", Source: proof,
	Gloss: "Where the runtime is ready, every object lies between 0 and 2^48.",
	Given: whenReady,
	Then:  func(s state) bool { return filc.ObjectsFit(&s.Memory.Regions) },
	Model: modelState,
})

var freedBounds = obligations.New(obligations.Spec[state]{
	ID: "runtime/freed_bounds", Source: proof,
	Gloss: "Where the runtime is ready, every freed object is empty.",
	Given: whenReady,
	Then:  func(s state) bool { return filc.FreedEmpty(&s.Memory.Regions) },
	Model: modelState,
})

var readyKept = obligations.New(obligations.Spec[transition]{
	ID: "runtime/ready_kept", Source: proof,
	Gloss: "A ready runtime stays ready when the program writes inside objects and ends some.",
	Given: given("ready s m, and kept m m'", func(t transition) bool { return t.Ready && filc.Kept(t.Before, t.After) }),
	Then:  func(t transition) bool { return t.ReadyAfter },
	Model: modelProgramStep,
})

func lifetimeStep(f freeing) bool { return filc.LifetimeStep(f.Before, f.After) }
func retains(f freeing) bool      { return filc.SameContents(f.Before, f.After) }
func keepsIDs(f freeing) bool     { return filc.KeepsIDs(f.Before, f.After) }
func checked(f freeing) bool      { return f.Result != filc.Unchecked }
func freesHeap(f freeing) bool    { return filc.FreesHeap(f.Arg, f.Before, f.Result, f.After) }

var whenOwned = given("x is null, or the base pointer of a live heap object", func(f freeing) bool {
	return filc.Owns(f.Before, f.Arg)
})

var freeLifetime = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/free_lifetime", Source: proof,
	Gloss: "Free changes an object only by emptying a live heap object, for every alias at once, and makes no new identity.",
	Given: whenAnswers, Then: lifetimeStep, Model: modelFreeing,
})

var retention = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/retention", Source: proof,
	Gloss: "Free changes no byte and no stored capability.",
	Given: whenAnswers, Then: retains, Model: modelFreeing,
})

var freeKeepsIDs = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/free_keeps_ids", Source: proof,
	Gloss: "Free reclaims nothing: every identity before it is one after it.",
	Given: whenAnswers, Then: keepsIDs, Model: modelFreeing,
})

var freeChecked = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/free_checked", Source: proof,
	Gloss: "Free never answers unchecked.",
	Then:  checked, Model: modelFreeing,
})

var freeSucceeds = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/free_succeeds", Source: proof,
	Gloss: "Free of null does nothing, and free of a live heap object's base ends that object and changes nothing else.",
	Given: whenOwned, Then: freesHeap, Model: modelFreeing,
})

var safepoints = obligations.New(obligations.Spec[placement]{
	ID: "runtime/safepoints", Source: proof,
	Gloss: "The runtime may act only at instructions that do not preserve evidence: calls, polls, allocations and pointer stores.",
	Given: given("at_safepoint i = true", func(p placement) bool { return p.AtSafepoint }),
	Then:  func(p placement) bool { return !filc.EvidencePreserving(p.Instruction) },
	Model: modelPlacement,
})

var collectorLive = obligations.New(obligations.Spec[pause]{
	ID: "runtime/collector_live", Source: proof,
	Gloss: "At a safepoint no region changes: the collector frees no object and makes none.",
	Given: whenSteps,
	Then:  func(p pause) bool { return filc.SameRegions(p.Before, p.After) },
	Model: modelPause,
})

var safepointLifetime = obligations.New(obligations.Spec[pause]{
	ID: "runtime/safepoint_lifetime", Source: proof,
	Gloss: "At a safepoint an object changes only as it may at a free, and no identity appears. It follows from collector_live.",
	Given: whenSteps,
	Then:  func(p pause) bool { return filc.LifetimeStep(p.Before, p.After) },
	Model: modelPause,
})

var nonMoving = obligations.New(obligations.Spec[pause]{
	ID: "runtime/non_moving", Source: proof,
	Gloss: "At a safepoint no byte changes, a stored pointer's address included.",
	Given: whenSteps,
	Then:  func(p pause) bool { return filc.Same(&p.Before.Bytes, &p.After.Bytes) },
	Model: modelPause,
})

var auxRoundTrip = obligations.New(obligations.Spec[pause]{
	ID: "runtime/aux_round_trip", Source: proof,
	Gloss: "At a safepoint each stored capability stays or, if its object is freed, becomes one that traps as a freed object does.",
	Given: whenSteps,
	Then: func(p pause) bool {
		return filc.Pointwise(&p.Before.Aux, &p.After.Aux, func(_ uint64, was, now filc.Cap) bool {
			return filc.FreedIn(&p.After.Regions, was) && filc.TrapsAsFreed(&p.After.Regions, now)
		})
	},
	Model: modelPause,
})

var rooting = obligations.New(obligations.Spec[pause]{
	ID: "runtime/rooting", Source: proof,
	Gloss: "At a safepoint the collector reclaims no identity that the program can name. It follows from collector_live.",
	Given: whenSteps,
	Then:  func(p pause) bool { return filc.KeepsIDs(p.Before, p.After) },
	Model: modelPause,
})

var safepointReady = obligations.New(obligations.Spec[pause]{
	ID: "runtime/safepoint_ready", Source: proof,
	Gloss: "A ready runtime is still ready after a safepoint.",
	Given: given("safepoint s m s' m', and ready s m", func(p pause) bool { return p.Stepped && p.Ready }),
	Then:  func(p pause) bool { return p.ReadyAfter },
	Model: modelPause,
})
