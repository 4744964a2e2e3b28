package marksweep

// Faults is a set of departures from the reference. The zero value has none.
// The package subject names and describes them.
type Faults uint64

// Faults of the published algorithm.
const (
	PopWithoutBarrier Faults = 1 << iota
	BornBlackBehindSweep
	OverflowMissedInSlice
	SkipIgnoresMapKeys
	SkipIgnoresMapValues
	TracedHolderHidesEscape
	CycleIsSortedMembers
	EscapeUnnamed
	DumpSortedByName

	// Planted faults.
	NoBarrier
	DropWithoutBarrier
	RemoveForgetsKey
	BornWhiteInMark
	RootsSkipOwned
	ScanSkipsOwned
	ShadeIgnoresColour
	MarkEndsWithBudget
	SliceOneShort
	SweepIgnoresBudget
	SweepRestarts
	SweepKeepsBlack
	SweepUnlinksAtHead
	SweepLeaksOwned
	SweepKeepsCount
	GoalNeverReset
	TeardownKeepsBarrier
	CountsAliases
	SkipNotTransitive
	SkipNever
	SelfEdgeIgnored
	MapKeyNoEdge
	RefMakesEdge
	AnnotationHonoured
	PromotesHolder
	DemandForgetsCycles
)

func (f Faults) has(fault Faults) bool { return f&fault != 0 }
