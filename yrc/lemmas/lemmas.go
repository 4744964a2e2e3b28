// Package lemmas holds the theorems of YRC's proofs as obligations, and the
// [Monitor] that draws their run instances from a collector's events.
//
// The files opt_*.go state yrc_opt_proof.lean, safety_*.go yrc_proof.lean and
// tarjan.go yrc_tarjan_proof.lean. The files gen_*.go build model instances,
// and bind_*.go say how each variable of a theorem is read off a run.
package lemmas

import (
	"fmt"
	"slices"

	"github.com/oblige/oblige/obligations"
)

// optTheorems lists the 32 theorems of yrc_opt_proof.lean, in its order.
var optTheorems = []obligations.Statement{
	listMinLe, listMinGe, listMinConst,
	stampedUniform, uniformNoInternalPrune, committedSccNoInternalPrune,
	perCellAgesDiverge, divergedAgesPruneInternally,
	uniformAgeLePerCell, uniformNeverHastensPromotion, uniformAgeSucc,
	ageFrozenIfNeverRestamped, agePromotesIfRestamped,

	inPlayPersists, scanCoversTaggedSlot, activeTagNeverMissed, scanBeforeReadMayMiss,
	parkOnlyWhenSaturated, noParkBelowCapacity, grownSlotNotInPlay,

	finishParkedKeepsTag, parkedSlotBlocksNobody, parkedSlotStillTagged,
	watchCoversInflightCapture, graceCheckSound, deferredGraceNoUseAfterFree,
	taggedCellRefused, noForeignClaimWhileParked, deferredFreeSafe,
	graceWaitOutsideFence, releaseWaitDepthOne, releaseWaitAcyclic,
}

// safetyTheorems lists the theorems of yrc_proof.lean in its order, without the helpers.
var safetyTheorems = []obligations.Statement{
	yrcSafety, noLostObject,
	closedUnreachable, stepPreservesDeadInv, deadInvStable, garbageStability, commitFreeSafe,
	validatedNoExternal, validatedClosed,
	tagsDistinct, partitionsDisjoint, crossTargetLive,
	postCommitSnapMissesDead, graceNoUseAfterFree,
	fenceMutualExclusion, noDeadlockFromTotalOrder,
}

// tarjanTheorems lists the theorems of yrc_tarjan_proof.lean in its order, without the helpers.
var tarjanTheorems = []obligations.Statement{
	liveNotDead, notLiveDead, scanDeadIffNotLive, implFixpointIsSpec,
	capturedLiveScc, tarjanSound, liveSccCellsLive, tarjanComplete,
	demotionClosureSound,
}

// ours lists what the proofs rely on or leave open, and the reference keeps.
var ours = []obligations.Statement{claimDecisionFollowed, decrementLeavesTrace, unlinkLeavesTrace, deadCellsUnlisted, countsExact, cleanSurvivorsStamped}

// progress lists what the proofs leave open about progress, and the reference keeps.
var progress = []obligations.Statement{
	prunedSurvivorListed, destructorSeesNilFields, batchFreedByNextCollection,
	captureNeverWaits, soloGateWaitBounded, graceWaitBounded, fenceWaitBounded, parkedBatchesLeaveASlot,
}

// refutedProgress lists what it does not.
var refutedProgress = []obligations.Statement{
	floatWithinTwoEpochs, destructorLagsOneCollection, slotRetentionBounded, slotWaitBounded, sequenceWaitBounded,
}

// All lists the obligations that a [Monitor] judges: all of suite yrc but the [Entries].
var All = slices.Concat(optTheorems, safetyTheorems, tarjanTheorems, ours, progress)

// Refuted lists statements that the proofs' comments suggest and YRC does not keep.
var Refuted = append([]obligations.Statement{noInternalPruneFromRoots, tracedOncePerEpoch, tagWrapIsHarmless}, refutedProgress...)

const (
	safetyProof = "yrc_proof.lean"
	tarjanProof = "yrc_tarjan_proof.lean"
)

func optProof(line int) string { return fmt.Sprintf("yrc_opt_proof.lean:%d", line) }
