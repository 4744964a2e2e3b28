package yrc

// Fault is a set of departures from the reference. Package yrc/subject says
// what each one does.
type Fault uint64

// Behaviour of the published algorithm, which the reference repairs.
const (
	LateCrossPend Fault = 1 << iota
	LatePeek
	LateUnflag
	StaleEdge
	DropRefusedRoot
	RecheckIgnoresFlag
	SplitDrainDecrement
	SplitCommitDecrement
	CommitSkipsTagged
	TagClearedBeforePhase
	FreeWhileTracing
	NegativeSumIsLive
	SilentMove

	// Published is every upstream fault.
	Published Fault = 1<<iota - 1
)

// Planted faults.
const (
	PerCellAges Fault = (Published + 1) << iota
	OldestAge
	PruneAnyEpoch
	AgeForgotten
	ForgetPruned
	BoundBeforeClaimWord
	TagBeforeBound
	BoundNotPublished
	ShrinkingBound
	FixedSlotTable
	NoSoloGate
	ShortWatchList
	NoGraceWait
	FreeBeforeGrace
	TagClearedOnParking
	PhaseKeptOnParking
	WaitInsideFence
	ReleaseAfterSlot
	FreeAtZero
	NoPeek
	NoRecheck
	NoDemotionSpread
	ForgetOrphans
	NoWake
	WeakFence
	WrongLowLink
	BackEdgeForgotten
	WrongEdgeTarget
	CrossEdgeInternal
	SeedIgnored
	FalseSeed
	ReusedTag
	SoloInFirstSlot
	NestedLock
	LockedPeek
	NoFenceWait
	FenceChecksFirst
	SeqChecksFirst
	SeqIgnoresCollector
	FieldsNotCleared
	GraceIgnoresTag
	AlwaysPark
)

// Weakenings of a store from sequentially consistent to release.
const (
	WeakIncEntry Fault = 1 << (63 - iota)
	WeakBoundStore
	WeakTagStore
	WeakTagClear
)

func (t *Thread) has(f Fault) bool { return t.h.cfg.Faults&f != 0 }
