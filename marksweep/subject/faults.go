package subject

import (
	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/props"
)

// fault is upstream's if it has a repair.
type fault struct {
	flag               marksweep.Faults
	name, does, repair string
}

var faults = []fault{
	{
		marksweep.PopWithoutBarrier, "pop-without-barrier",
		"The builtins pop and shift (WO_B_POP, WO_B_SHIFT) move an element to a register without shading it. Registers are not scanned again, so an element taken during marking from a multi that the marker has not reached is freed while in use.",
		"During marking, pop and shift shade the element, or walk it if it is owned.",
	},
	{
		marksweep.BornBlackBehindSweep, "born-black-behind-sweep",
		"wo_obj_new makes an object black during the sweep and puts it at the head of the list. Once the cursor has left the head, nothing whitens it. The next cycle takes it for scanned, and frees what only it points to.",
		"An object born during the sweep is white. If the cursor is still at the head of the list, it moves past the new object.",
	},
	{
		marksweep.OverflowMissedInSlice, "overflow-missed-in-slice",
		"wo_gc_slice looks for a failure to grow the grey stack only before it marks. If the failure comes in the slice that empties the stack, the sweep starts with an object that is black and was never scanned, and frees what only it points to.",
		"A slice looks for the failure after it has marked.",
	},
	{
		marksweep.SkipIgnoresMapKeys, "skip-ignores-map-keys",
		"compute_gc_may judges a map whose values are of a class by that class alone. An owned class whose only way to a traced object is through such a map's keys gets no may-gcref bit, so the marker skips it and the keys are freed.",
		"Keys count as values do.",
	},
	{
		marksweep.SkipIgnoresMapValues, "skip-ignores-map-values",
		"compute_gc_may compares a map's packed kinds with GCREF, which misses traced values, and then asks for the bit of the values' class. A class promoted by demand may have no bit. An owned class that holds a map of them then has none either, and the values are freed.",
		"A map with traced values gives the bit, whatever the bit of their class.",
	},
	{
		marksweep.TracedHolderHidesEscape, "traced-holder-hides-escape",
		"The ownership pass (transfer in owner.ml) does not take a traced self or parameter for a borrow. An owned field that is returned or stored from one is neither moved nor promoted, so it has two owners and is freed while one still holds it.",
		"A place that starts at a parameter escapes whatever the parameter's class, and promotes the class of its value.",
	},
	{
		marksweep.CycleIsSortedMembers, "cycle-is-sorted-members",
		"Gcinfer.classify gives a component's members in order of name as its cycle. With three or more, an arrow between neighbours need not be an edge. Only the message is wrong.",
		"Each class gets a path of real edges, from it and back to it.",
	},
	{
		marksweep.EscapeUnnamed, "escape-unnamed",
		"Gcinfer.render_final gives \"alias escape (demand)\" as the reason for a promotion, where the plan promises a named escape. Only the message is wrong.",
		"The reason names the escape's site and place.",
	},
	{
		marksweep.DumpSortedByName, "dump-sorted-by-name",
		"Gcinfer.render_final lists the classes by name, where the plan promises declaration order. Only the listing is wrong.",
		"The dump is in declaration order.",
	},

	{flag: marksweep.NoBarrier, name: "no-barrier", does: "There is no deletion barrier."},
	{flag: marksweep.DropWithoutBarrier, name: "drop-without-barrier", does: "An owned value that dies during marking does not shade the traced objects that it holds."},
	{flag: marksweep.RemoveForgetsKey, name: "remove-forgets-key", does: "Removing an entry from a map neither shades nor frees its key."},
	{flag: marksweep.BornWhiteInMark, name: "born-white-in-mark", does: "An object born during marking is white."},
	{flag: marksweep.RootsSkipOwned, name: "roots-skip-owned", does: "The snapshot does not look inside the owned values that registers hold."},
	{flag: marksweep.ScanSkipsOwned, name: "scan-skips-owned", does: "The scan of an object does not look inside its owned fields and containers."},
	{flag: marksweep.ShadeIgnoresColour, name: "shade-ignores-colour", does: "Shading queues an object again even if it is grey or black."},
	{flag: marksweep.MarkEndsWithBudget, name: "mark-ends-with-budget", does: "Marking ends with its first slice, even if objects are still grey."},
	{flag: marksweep.SliceOneShort, name: "slice-one-short", does: "A slice does one unit of work less than its budget."},
	{flag: marksweep.SweepIgnoresBudget, name: "sweep-ignores-budget", does: "The sweep runs to the end of the list in one slice."},
	{flag: marksweep.SweepRestarts, name: "sweep-restarts", does: "Each slice sweeps from the head of the list, and meets the survivors that it has whitened."},
	{flag: marksweep.SweepKeepsBlack, name: "sweep-keeps-black", does: "The sweep leaves survivors black."},
	{flag: marksweep.SweepUnlinksAtHead, name: "sweep-unlinks-at-head", does: "The sweep unlinks a dead object at the head of the list, and so loses the survivors before it."},
	{flag: marksweep.SweepLeaksOwned, name: "sweep-leaks-owned", does: "The sweep frees a dead object but not the values that it owns."},
	{flag: marksweep.SweepKeepsCount, name: "sweep-keeps-count", does: "The sweep does not lower the count of listed objects."},
	{flag: marksweep.GoalNeverReset, name: "goal-never-reset", does: "The count of allocated bytes is not cleared when a cycle ends."},
	{flag: marksweep.TeardownKeepsBarrier, name: "teardown-keeps-barrier", does: "A teardown during marking leaves the barrier on, so a dying object shades one that is freed."},
	{flag: marksweep.CountsAliases, name: "counts-aliases", does: "A store to a field adds to a count in its target's header."},
	{flag: marksweep.SkipNotTransitive, name: "skip-not-transitive", does: "Only a class that holds a traced class itself gets the may-gcref bit."},
	{flag: marksweep.SkipNever, name: "skip-never", does: "Every class gets the may-gcref bit."},
	{flag: marksweep.SelfEdgeIgnored, name: "self-edge-ignored", does: "A class that points only to itself is left owned."},
	{flag: marksweep.MapKeyNoEdge, name: "map-key-no-edge", does: "A map's key gives no edge in the class graph."},
	{flag: marksweep.RefMakesEdge, name: "ref-makes-edge", does: "An id gives an edge in the class graph."},
	{flag: marksweep.AnnotationHonoured, name: "annotation-honoured", does: "@gc makes a class traced, with no diagnostic."},
	{flag: marksweep.PromotesHolder, name: "promotes-holder", does: "An escape promotes the class at which its place starts, not the class of its value."},
	{flag: marksweep.DemandForgetsCycles, name: "demand-forgets-cycles", does: "Demand promotion starts from the empty set, not from the classes on cycles."},
}

func (f fault) id() string { return "marksweep/" + f.name }

func described() []props.Fault {
	all := make([]props.Fault, len(faults))
	for i, f := range faults {
		all[i] = props.Fault{Name: f.id(), Origin: props.Planted, Does: f.does, Repair: f.repair}
		if f.repair != "" {
			all[i].Origin = props.Upstream
		}
	}
	return all
}

func faultsOf(env *props.Env) (set marksweep.Faults) {
	for _, f := range faults {
		if env.Fault(f.id()) {
			set |= f.flag
		}
	}
	return set
}
