package subject

import (
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/yrc"
)

type fault struct {
	props.Fault
	bit yrc.Fault
}

func upstream(bit yrc.Fault, name, does, repair string) fault {
	return fault{props.Fault{Name: "yrc/" + name, Origin: props.Upstream, Does: does, Repair: repair}, bit}
}

func planted(bit yrc.Fault, name, does string) fault {
	return fault{props.Fault{Name: "yrc/" + name, Origin: props.Planted, Does: does}, bit}
}

var faults = []fault{
	upstream(yrc.LateCrossPend, "late-cross-pend",
		"A collection registers each crossPend entry after it has stored phase 2. No watch list covers it then, so the cell may already be freed.",
		"Register a member of the SCC that holds the refused edge, which the collection owns, and never the target."),
	upstream(yrc.LatePeek, "late-peek",
		"markDirtyFromQueues runs in phase 2. It loads the claim word of a cell that it found in a queue, and which another thread may have drained, collected and freed since.",
		"Store phase 2 after the peek."),
	upstream(yrc.LateUnflag, "late-unflag",
		"Slice entries are unflagged only after the capture. A decrement that is drained after a cell's count was saved cannot register the cell, and is forgotten.",
		"Unflag a slice entry when it is claimed, in the step that reads its count."),
	upstream(yrc.StaleEdge, "stale-edge",
		"A snapshot counts as an edge even if the field was cleared, and its decrement drained, before the target's count was saved. The stale edge then cancels a real reference.",
		"When the target was claimed after the source, read the field again, and register the target if the field has changed."),
	upstream(yrc.DropRefusedRoot, "drop-refused-root",
		"A root that another collection owns is unflagged and forgotten, although the owner may have called it live because of that very flag.",
		"Keep a refused root flagged, and put it back in the candidate buffer."),
	upstream(yrc.RecheckIgnoresFlag, "recheck-ignores-flag",
		"The recheck compares counts and ignores flags. An increment and a decrement that are both drained before the peek leave the count as it was, so a cell that is in a candidate buffer is committed as dead.",
		"Demote an SCC if the recheck finds a member flagged."),
	upstream(yrc.SplitDrainDecrement, "split-drain-decrement",
		"A drain subtracts a reference and registers the cell in two steps. If the entry was queued after another collection's peek, that collection can validate and free the cell in between.",
		"Subtract and set the flag in one CAS."),
	upstream(yrc.SplitCommitDecrement, "split-commit-decrement",
		"commitDead subtracts a reference from a cell that it does not own, and then registers it. In between nothing keeps the cell alive, and no watch list covers phase 2.",
		"Subtract and set the flag in one CAS."),
	upstream(yrc.CommitSkipsTagged, "commit-skips-tagged",
		"commitDead registers the target of a dead cell's edge only if the target has a stamp. One with another collection's tag loses its last reference unnoticed.",
		"Register every target that the collection does not own."),
	upstream(yrc.TagClearedBeforePhase, "tag-cleared-before-phase",
		"finishCollection stores tag 0 and then phase 0, without the lock. Another thread can take the slot in between, and the late store then hides its capture from every watch list.",
		"Store phase 0 before tag 0."),
	upstream(yrc.FreeWhileTracing, "free-while-tracing",
		"The all-dead path frees each cell as soon as it has traced it. Tracing a later cell's polymorphic field reads the descriptor out of a target that is already freed.",
		"Trace and clear all the dead cells before freeing any."),
	upstream(yrc.NegativeSumIsLive, "negative-sum-is-live",
		"An SCC whose saved counts are too low, because an increment is still queued in another stripe, is called live and unflagged. The increment registers nothing when it lands.",
		"Keep a member registered when sumRefs − internal − deadIn is negative."),
	upstream(yrc.SilentMove, "silent-move",
		"Moving a value out of a field changes no count and no queue, so a capture that has counted the edge never learns that it has gone.",
		"A move out of a heap field adds a reference and queues a decrement."),

	planted(yrc.PerCellAges, "per-cell-ages", "Each survivor is stamped with its own age plus one, not its SCC's."),
	planted(yrc.OldestAge, "oldest-age", "An SCC is stamped with the age of its oldest member, not its youngest."),
	planted(yrc.PruneAnyEpoch, "prune-any-epoch", "A promoted stamp stops a capture whatever its epoch."),
	planted(yrc.AgeForgotten, "age-forgotten", "A claim saves age 0 whatever the stamp says."),
	planted(yrc.ForgetPruned, "forget-pruned", "Survivors of a capture that pruned an edge are not registered again."),
	planted(yrc.BoundBeforeClaimWord, "bound-before-claim-word", "The slot bound is loaded before the claim word."),
	planted(yrc.TagBeforeBound, "tag-before-bound", "A new slot gets its tag before the wider bound is stored."),
	planted(yrc.BoundNotPublished, "bound-not-published", "A new slot is used without raising the bound."),
	planted(yrc.ShrinkingBound, "shrinking-bound", "A collection that finishes in the last slot lowers the bound."),
	planted(yrc.FixedSlotTable, "fixed-slot-table", "The slot table never grows, so a second collector waits."),
	planted(yrc.NoSoloGate, "no-solo-gate", "A collection captures without waiting for a solo capture to end."),
	planted(yrc.ShortWatchList, "short-watch-list", "The watch scan leaves out the last slot in play."),
	planted(yrc.NoGraceWait, "no-grace-wait", "A parked batch is released without waiting for its watch list."),
	planted(yrc.FreeBeforeGrace, "free-before-grace", "A commit frees its dead cells at once, whatever the watch list holds."),
	planted(yrc.TagClearedOnParking, "tag-cleared-on-parking", "A collection that parks its batch clears its tag."),
	planted(yrc.PhaseKeptOnParking, "phase-kept-on-parking", "A collection that parks its batch leaves its phase set."),
	planted(yrc.WaitInsideFence, "wait-inside-fence", "A commit waits out its grace period at once, inside the fence."),
	planted(yrc.ReleaseAfterSlot, "release-after-slot", "A thread waits for its parked batch after publishing its next capture."),
	planted(yrc.FreeAtZero, "free-at-zero", "A drain frees a cell when it takes the last counted reference, without a collection."),
	planted(yrc.NoPeek, "no-peek", "Validation does not look at the queues."),
	planted(yrc.NoRecheck, "no-recheck", "Validation does not read the counts again."),
	planted(yrc.NoDemotionSpread, "no-demotion-spread", "An SCC stays dead although one that points to it was demoted."),
	planted(yrc.ForgetOrphans, "forget-orphans", "A thread that exits drops its candidates."),
	planted(yrc.NoWake, "no-wake", "A collection gives up its slot without waking those who wait for one."),
	planted(yrc.WeakFence, "weak-fence", "A mutator raises its fence counter by a release store, which under TSO its next load overtakes."),
	planted(yrc.WrongLowLink, "wrong-low-link", "An edge into a completed SCC lowers its source's low-link, which merges SCCs."),
	planted(yrc.BackEdgeForgotten, "back-edge-forgotten", "An edge back to a cell on the search's stack neither lowers the low-link nor counts."),
	planted(yrc.WrongEdgeTarget, "wrong-edge-target", "An edge to a cell that is already captured is recorded as one to the first cell."),
	planted(yrc.CrossEdgeInternal, "cross-edge-internal", "The edges that leave an SCC are counted as internal too."),
	planted(yrc.SeedIgnored, "seed-ignored", "A flagged member does not force its SCC live."),
	planted(yrc.FalseSeed, "false-seed", "A cell that has survived a collection is taken for flagged."),
	planted(yrc.ReusedTag, "reused-tag", "A collection in any slot but the first gets the last tag again."),
	planted(yrc.SoloInFirstSlot, "solo-in-first-slot", "A collection in the first slot is solo whatever the other slots hold."),
	planted(yrc.NestedLock, "nested-lock", "A drain takes gMergeLock while it holds its stripe's lock."),
	planted(yrc.LockedPeek, "locked-peek", "The peek waits for each stripe's lock, inside the capture window."),
	planted(yrc.NoFenceWait, "no-fence-wait", "A collector does not wait for the sequence operations in progress."),
	planted(yrc.FenceChecksFirst, "fence-checks-first", "A collector checks the mutators' fence counters before it raises its own."),
	planted(yrc.SeqChecksFirst, "seq-checks-first", "A sequence operation checks the collectors' fence counter before it raises its own."),
	planted(yrc.SeqIgnoresCollector, "seq-ignores-collector", "A sequence operation enters the fence although it finds a collector there."),
	planted(yrc.FieldsNotCleared, "fields-not-cleared", "The all-dead path frees its cells without storing nil in their fields."),
	planted(yrc.GraceIgnoresTag, "grace-ignores-tag", "A grace wait looks only at the phase of a watched slot, so it also waits for later captures there."),
	planted(yrc.AlwaysPark, "always-park", "A dead batch is parked even if its watch list is empty."),
}
