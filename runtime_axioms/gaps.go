package runtimeaxioms

import (
	"math/bits"

	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Gaps rule out useless runtimes that the axioms admit. The proof states none of them.
var Gaps = []obligations.Statement{
	alwaysReady, allocGrants, safepointTotal, badFreeTraps, rewriteStaysFreed, actsOnlyAtSafepoints,
}

var alwaysReady = obligations.New(obligations.Spec[state]{
	ID: "runtime/always_ready", Ours: true,
	Gloss: "The runtime is ready when a run starts, and whenever the whole view is read. " +
		"No axiom says the first, and one that is never ready meets five of them vacuously.",
	Then:  func(s state) bool { return s.Ready },
	Model: modelState,
})

var allocGrants = obligations.New(obligations.Spec[allocation]{
	ID: "runtime/alloc_grants", Ours: true,
	Gloss: "A request for up to 1 MiB, aligned to a power of two up to 4096, is granted until a run has been granted 16 MiB. " +
		"The axioms admit an alloc that always refuses.",
	Given: given("the request is modest", func(a allocation) bool {
		q := a.Request
		return q.Extent <= 1<<20 && q.Align <= 4096 && bits.OnesCount64(q.Align) == 1 && a.Earlier < 16<<20
	}),
	Then:  func(a allocation) bool { return a.Granted },
	Model: modelAllocation,
})

var safepointTotal = obligations.New(obligations.Spec[pause]{
	ID: "runtime/safepoint_total", Ours: true,
	Gloss: "Every safepoint has a next state. The axioms admit an empty safepoint relation.",
	Then:  func(p pause) bool { return p.Stepped },
	Model: modelPause,
})

var badFreeTraps = obligations.New(obligations.Spec[freeing]{
	ID: "runtime/bad_free_traps", Ours: true,
	Gloss: "Free of anything but address 0 or a live heap object's base traps and changes nothing. " +
		"The axioms admit a double or interior free that answers ok.",
	Given: given("the pointer is neither, and is not External", func(f freeing) bool {
		x := f.Arg
		liveBase := x.Cap.IsObject() && x.Cap.Base == x.Addr && filc.Owns(f.Before, filc.PointerTo(x.Addr))
		return x.Addr != 0 && !liveBase && x.Cap.Kind != filc.External
	}),
	Then:  func(f freeing) bool { return f.Result.Traps() && f.After.Equal(f.Before) },
	Model: modelFreeing,
})

var rewriteStaysFreed = obligations.New(obligations.Spec[pause]{
	ID: "runtime/rewrite_stays_freed", Ours: true,
	Gloss: "A capability that a safepoint writes is that of a freed object. The axioms also admit a function's, " +
		"which can be called, and a live empty object's, which can be freed.",
	Given: whenSteps,
	Then: func(p pause) bool {
		return filc.Pointwise(&p.Before.Aux, &p.After.Aux, func(_ uint64, _, now filc.Cap) bool {
			return filc.FreedIn(&p.After.Regions, now)
		})
	},
	Model: modelPause,
})

var actsOnlyAtSafepoints = obligations.New(obligations.Spec[transition]{
	ID: "runtime/acts_only_at_safepoints", Ours: true,
	Gloss: "Alloc and the store barrier change nothing that the program can name. " +
		"The proof has this by the type of alloc, which is given no memory.",
	Then: func(t transition) bool { return t.After.Equal(t.Before) },
})

// These are for runtimes that collect. The axioms do not ask that anything ever be reclaimed.
var (
	// CollectReclaims is for one that collects at [filc.CollectInstruction].
	CollectReclaims obligations.Statement = collectReclaims
	// RequestReclaims is for one that also starts a cycle at [filc.RequestInstruction].
	RequestReclaims obligations.Statement = requestReclaims
)

var collectReclaims = obligations.New(obligations.Spec[collection]{
	ID: "runtime/collect_reclaims", Ours: true,
	Gloss: "Once the program has waited for a collection, every object left is one that it can name, " +
		"and every stored capability to a freed object has been rewritten.",
	Then: func(c collection) bool { return c == collection{} },
})

var requestReclaims = obligations.New(obligations.Spec[collection]{
	ID: "runtime/request_reclaims", Ours: true,
	Gloss: "A collection that is asked for and not waited for does as much, once the program has done nothing " +
		"but poll 8 times for each object and each stored pointer of the run, and 16 times more.",
	Then: func(c collection) bool { return c == collection{} },
})
