package subjects

import (
	"iter"
	"math"

	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

var bumpFaults = []fault{{
	name: "alloc-ignores-alignment", does: "Alloc aligns every object to 16 bytes, whatever the request.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.alloc = func(q filc.Request) (uint64, bool) { q.Align = 16; return r.Alloc(q) }
	},
}, {
	name: "alloc-overlaps", does: "Alloc sets aside at most 16 bytes, so that the next object starts inside a larger one.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.alloc = func(q filc.Request) (uint64, bool) { q.Extent = min(q.Extent, 16); return r.Alloc(q) }
		a.ready = readyAnywhere
	},
}, {
	name: "alloc-passes-address-end", does: "What does not fit below 2^48 is placed above it, and ready allows that.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		var beyond uint64
		a.alloc = func(q filc.Request) (uint64, bool) {
			if base, ok := r.Alloc(q); ok {
				return base, true
			}
			beyond += filc.AddressEnd
			return beyond, true
		}
		a.ready = readyAnywhere
	},
}, {
	name: "ready-forbids-ended-locals", does: "Ready assumes that only heap objects end.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.ready = func(m *filc.Memory) bool {
			return r.Ready(m) && m.Regions.Forall(func(_ uint64, o filc.Region) bool { return o.Kind == filc.Heap || o.Life == filc.Live })
		}
	},
}, {
	name: "free-keeps-bounds", does: "Free marks the object freed but leaves its bounds.",
	around: afterFree(func(space *memory.Space, was filc.Region) {
		was.Life = filc.Freed
		space.SetRegion(was)
	}),
}, {
	name: "free-answers-unchecked", does: "An invalid free answers unchecked instead of trapping.",
	around: answering(filc.InvalidFree, filc.Unchecked),
}, {
	name: "free-refuses-empty", does: "Free takes a live object of size 0 for a freed one.",
	around: func(a *altered, r runtimeaxioms.Runtime, space *memory.Space) {
		a.free = func(p filc.Pointer) filc.Result {
			if object, ok := space.Region(p.Cap.Base); ok && object.Size == 0 {
				return filc.DoubleFree
			}
			return r.Free(p)
		}
	},
}, {
	name: "safepoint-at-loads", does: "The runtime may also act at a load.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.atSafepoint = func(i filc.Instruction) bool { return r.AtSafepoint(i) || i == filc.LoadInstruction }
	},
}, {
	name: "gap-never-ready", does: "Ready never holds. The axioms admit this.",
	around: func(a *altered, _ runtimeaxioms.Runtime, _ *memory.Space) {
		a.ready = func(*filc.Memory) bool { return false }
	},
}, {
	name: "gap-alloc-refuses", does: "Alloc refuses every request. The axioms admit this.",
	around: func(a *altered, _ runtimeaxioms.Runtime, _ *memory.Space) {
		a.alloc = func(filc.Request) (uint64, bool) { return 0, false }
	},
}, {
	name: "gap-safepoint-empty", does: "The safepoint relation is empty. The axioms admit this.",
	around: func(a *altered, _ runtimeaxioms.Runtime, _ *memory.Space) {
		a.safepoint = func(filc.Instruction, iter.Seq[filc.Cap]) bool { return false }
	},
}}

// functionCap names no function of any program.
var functionCap = filc.Cap{Kind: filc.Fn, Base: 1 << 27}

var fugcFaults = []fault{{
	name: "no-barrier", does: "A pointer store does not mark its new target.",
	inside: func(c *fugc.Config) { c.Faults.NoBarrier = true },
}, {
	name: "no-barrier-in-memmove", does: "Memmove and realloc copy capabilities without the store barrier.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		var current filc.Instruction
		a.safepoint = func(i filc.Instruction, roots iter.Seq[filc.Cap]) bool { current = i; return r.Safepoint(i, roots) }
		a.barrier = func(c filc.Cap) {
			if current == filc.PointerStoreInstruction {
				r.Barrier(c)
			}
		}
	},
}, {
	name: "stack-scanned-once", does: "A cycle scans the stack once, and misses what the program loads afterwards.",
	inside: func(c *fugc.Config) { c.Faults.ScanOnce = true },
}, {
	name: "globals-not-scanned", does: "Globals are not roots, so the sweep takes what only they name.",
	inside: func(c *fugc.Config) { c.Faults.SkipGlobals = true },
}, {
	name: "freed-not-pinned", does: "A register that holds a freed object does not mark it, so the sweep takes a named identity.",
	inside: func(c *fugc.Config) { c.Faults.UnpinFreed = true },
}, {
	name: "white-while-sweeping", does: "An object made during the sweep is white even in a block that is still to be swept.",
	inside: func(c *fugc.Config) { c.Faults.WhiteWhileSweeping = true },
}, {
	name: "rewrite-live", does: "The marker points every slot that it scans at the free singleton, live target or not.",
	inside: func(c *fugc.Config) { c.Faults.RewriteLive = true },
}, {
	name: "rewrite-to-null", does: "The marker clears the capability of a stale pointer, which then traps as null and not as freed.",
	inside: func(c *fugc.Config) { c.Faults.RewriteTo = &filc.Cap{} },
}, {
	name: "rewrite-moves-address", does: "The marker points a stale pointer's address, as well as its capability, at the singleton.",
	inside: func(c *fugc.Config) { c.Faults.RewriteAddress = true },
}, {
	name: "no-rewrite", does: "The marker follows stale pointers, so that a freed object is kept while any slot names it.",
	inside: func(c *fugc.Config) { c.Faults.NoRewrite = true },
}, {
	name: "polls-do-no-work", does: "The collector does nothing at a poll, so a cycle stalls in a loop that only computes.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.safepoint = func(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
			return i == filc.PollInstruction || r.Safepoint(i, roots)
		}
	},
}, {
	name: "never-starts-unasked", does: "No size of the heap starts a cycle.",
	inside: func(c *fugc.Config) { c.Trigger = math.MaxUint64 },
}, {
	name: "stops-the-world", does: "A cycle runs from start to end at one safepoint.",
	inside: func(c *fugc.Config) { c.Work = math.MaxInt },
}, {
	name: "reuse-at-free", does: "Free hands the object's cell straight back to alloc.",
	inside: func(c *fugc.Config) { c.Faults.ReuseAtFree = true },
}, {
	name: "reuse-without-zeroing", does: "A reused cell keeps the bytes and capabilities of its last object.",
	inside: func(c *fugc.Config) { c.Faults.NoZeroing = true },
}, {
	name: "zeroing-overruns", does: "Alloc zeroes 8 bytes past the new object.",
	around: func(a *altered, r runtimeaxioms.Runtime, space *memory.Space) {
		a.alloc = func(q filc.Request) (uint64, bool) {
			base, ok := r.Alloc(q)
			if ok {
				space.Clear(base+q.Extent, memory.WordSize)
			}
			return base, ok
		}
	},
}, {
	name: "free-scribbles", does: "Free overwrites the object's first byte.",
	around: afterFree(func(space *memory.Space, was filc.Region) { space.Fill(was.Base, 0xdd, min(was.Size, 1)) }),
}, {
	name: "free-clears-aux", does: "Free takes the capabilities from the object's slots.",
	around: afterFree(func(space *memory.Space, was filc.Region) {
		for slot, w := range space.Words(was.Base, was.Size) {
			space.SetWord(slot, memory.Word{Bits: w.Bits})
		}
	}),
}, {
	name: "free-drops-identity", does: "Free takes away the object's header.",
	around: afterFree(func(space *memory.Space, was filc.Region) { space.DropRegion(was.Base) }),
}, {
	name: "collector-frees", does: "A request for a collection frees the heap objects on the stack.",
	around: atRequest(filc.Region.Dead),
}, {
	name: "collector-revives", does: "A request for a collection clears the freed flag of the heap objects on the stack.",
	around: atRequest(func(r filc.Region) filc.Region { r.Life = filc.Live; return r }),
}, {
	name: "singleton-has-bounds", does: "The free singleton is 16 bytes long, and ready allows that.",
	around: func(a *altered, _ runtimeaxioms.Runtime, space *memory.Space) {
		space.SetRegion(filc.Region{Base: fugc.Singleton.Base, Size: 16, Kind: filc.GlobalData, Life: filc.Freed})
		a.ready = readyAnywhere
	},
}, {
	name: "unready-during-cycle", does: "Ready holds only between cycles.",
	around: func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		between := a.String()
		a.ready = func(m *filc.Memory) bool { return r.Ready(m) && a.String() == between }
	},
}, {
	name: "gap-double-free-ok", does: "A second free answers ok. The axioms admit this.",
	around: answering(filc.DoubleFree, filc.Ok),
}, {
	name: "gap-interior-free-ok", does: "An interior or other invalid free answers ok. The axioms admit this.",
	around: answering(filc.InvalidFree, filc.Ok),
}, {
	name: "gap-rewrite-to-function", does: "The marker gives a stale pointer a function's capability. The axioms admit this.",
	inside: func(c *fugc.Config) { c.Faults.RewriteTo = &functionCap },
}, {
	name: "gap-rewrite-to-live", does: "The singleton is a live empty object. The axioms admit this.",
	around: func(_ *altered, _ runtimeaxioms.Runtime, space *memory.Space) {
		space.SetRegion(filc.Region{Base: fugc.Singleton.Base, Kind: filc.GlobalData})
	},
}}
