package runtimeaxioms

import (
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Refuted are stronger statements about one transition, which a correct runtime
// may break. Package programs has those that span several instructions.
var Refuted = []obligations.Statement{
	addressNeverReused, anySizeGranted, emptyMeansFreed, readyAfterAnyWrite, freeKeepsRegions,
	freedAddressStaysUnused, freeNeverTraps, freeSucceedsOnAnyObject, auxUnchanged, safepointKeepsState, garbageSurvives,
}

// Stronger states what an axiom, named by its name in the proof, does not promise.
func Stronger[I any](name, axiom, claim string, then func(I) bool) *obligations.Obligation[I] {
	return obligations.New(obligations.Spec[I]{
		ID: Suite + "/" + name, Ours: true, Gloss: "Stronger than " + axiom + ": " + claim + ".", Then: then,
	})
}

var (
	addressNeverReused = Stronger("address_never_reused", "fresh_allocation",
		"no address ever serves two objects",
		func(a allocation) bool { return a.Reuse == FirstUse })
	anySizeGranted = Stronger("any_size_granted", "address_space",
		"any size below 2^48 is granted",
		func(a allocation) bool { return a.Granted || a.Request.Extent >= filc.AddressEnd })
	emptyMeansFreed = Stronger("empty_means_freed", "freed_bounds",
		"an empty object is a freed one",
		func(s state) bool {
			return s.Memory.Regions.Forall(func(_ uint64, r filc.Region) bool { return r.Size > 0 || r.Life == filc.Freed })
		})
	readyAfterAnyWrite = Stronger("ready_after_any_write", "ready_kept",
		"a write outside every object keeps the runtime ready too",
		func(t transition) bool { return !t.Ready || t.ReadyAfter })
	freeKeepsRegions = Stronger("free_keeps_regions", "free_keeps_ids",
		"free changes no region",
		func(f freeing) bool { return filc.SameRegions(f.Before, f.After) })
	freedAddressStaysUnused = Stronger("freed_address_stays_unused", "free_keeps_ids",
		"a freed object's address stays unused even after a collection",
		func(a allocation) bool { return a.Reuse != AfterFree })
	freeNeverTraps = Stronger("free_never_traps", "free_checked",
		"free never traps",
		func(f freeing) bool { return !f.Result.Traps() })
	freeSucceedsOnAnyObject = Stronger("free_succeeds_on_any_object", "free_succeeds",
		"free also succeeds on a freed object, a global, a mapping and an interior pointer",
		func(f freeing) bool { return !f.Arg.Cap.IsObject() || f.Result == filc.Ok })
	auxUnchanged = Stronger("aux_unchanged", "non_moving",
		"at a safepoint a stored pointer keeps its capability as well as its address",
		func(p pause) bool { return filc.Same(&p.Before.Aux, &p.After.Aux) })
	safepointKeepsState = Stronger("safepoint_keeps_state", "safepoint_ready",
		"a safepoint leaves the runtime's own state as it was",
		func(p pause) bool { return p.State == p.StateAfter })
	garbageSurvives = Stronger("garbage_survives", "rooting",
		"an object that the program cannot name keeps its header in the real heap",
		func(p pause) bool { return p.Swept == 0 })
)
