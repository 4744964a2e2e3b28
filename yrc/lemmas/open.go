package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/obligations"
)

// What the proofs leave open about progress: floating garbage, destructors,
// waits and slots. No instance measures time, which a scheduler can stretch at
// will. Each counts what other threads got done meanwhile.

// bounded is a number that a statement limits, with the sentence that tells of it.
type bounded struct {
	// format is given the cell, n and the limit.
	format   string
	x        cellName
	n, limit int
}

func (i bounded) String() string { return fmt.Sprintf(i.format, i.x, i.n, i.limit) }

// bound is a statement that some number stays within its limit.
type bound struct {
	*Obligation[bounded]
	format string
}

func newBound(name, gloss, format string) bound {
	return bound{New(Spec[bounded]{ID: "yrc/" + name, Ours: true, Gloss: gloss, Then: func(i bounded) bool { return i.n <= i.limit }}), format}
}

func (b bound) check(m *Monitor, x cellName, n, limit int) {
	b.Check(m.judge, bounded{b.format, x, n, limit})
}

// The reference keeps these.
var (
	prunedSurvivorListed = newBound("pruned_survivor_listed",
		"An SCC that survives with a pruned edge has a member in a candidate buffer, so garbage behind a stamp is looked at again in a later epoch.",
		"%[1]v survived with a pruned edge, and no member of its SCC is flagged")
	destructorSeesNilFields = newBound("destructor_sees_nil_fields",
		"When a dead cell's destructor runs, every traced field of the cell is nil.",
		"%[1]v was freed with %[2]d of its fields not cleared")
	batchFreedByNextCollection = newBound("batch_freed_by_next_collection",
		"A thread releases its parked batch, and so runs the destructors, before it begins its next collection or exits.",
		"the thread went on with %[2]d parked batch unreleased")
	captureNeverWaits = newBound("capture_never_waits",
		"From its first decision to the end of its window, a capture takes no lock and does not sleep. So a wait for a capture ends if that thread runs.",
		"the capture took a lock or slept %[2]d times")
	soloGateWaitBounded = newBound("solo_gate_wait_bounded",
		"No solo collection begins while another collection is in its capture window, so a wait at the solo gate is for one capture.",
		"a solo collection began with %[2]d others in their capture windows")
	graceWaitBounded = newBound("grace_wait_bounded",
		"A grace wait sleeps only if a collection on its watch list still had its slot at the last look, so later captures do not prolong it.",
		"the thread slept although all %[2]d collections that it watches had given up their slots")
	fenceWaitBounded = newBound("fence_wait_bounded",
		"Once a collector has raised its fence counter, no sequence operation enters, so it waits for at most one of each thread.",
		"%[2]d sequence operations entered while the collector waited")
	parkedBatchesLeaveASlot = newBound("parked_batches_leave_a_slot",
		"Parked batches never hold all the slots in play, so threads that have stopped collecting cannot block one that collects.",
		"%[2]d batches are parked; one slot fewer than those in play is %[3]d")
)

// A committed case refutes each of these.
var (
	floatWithinTwoEpochs = newBound("float_within_two_epochs",
		"Garbage is freed within two epochs.",
		"%[1]v has been garbage for %[2]d epochs")
	destructorLagsOneCollection = newBound("destructor_lags_one_collection",
		"At most one collection begins between a cell's commit and its destructor.",
		"%[2]d collections began between the commit of %[1]v and its destructor")
	slotRetentionBounded = newBound("slot_retention_bounded",
		"A parked batch gives up its slot within two epochs.",
		"a parked batch has held its slot for %[2]d epochs")
	slotWaitBounded = newBound("slot_wait_bounded",
		"A thread that waits for a slot is turned away at most once for each other thread.",
		"the thread found the table full %[2]d times in a row; other threads: %[3]d")
	sequenceWaitBounded = newBound("sequence_wait_bounded",
		"A sequence operation is turned away at the fence at most once for each other thread.",
		"the operation was turned away %[2]d times; other threads: %[3]d")
)
