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

// OptProof lists the 32 theorems of yrc_opt_proof.lean, in its order.
var OptProof = []obligations.Statement{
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

// Ours lists what the proofs rely on or leave open, and the reference keeps.
var Ours = []obligations.Statement{claimDecisionFollowed, decrementLeavesTrace, unlinkLeavesTrace, deadCellsUnlisted, countsExact}

// All lists every obligation of suite yrc.
var All = slices.Concat(OptProof, SafetyProof, TarjanProof, Ours, progress)

// Refuted lists statements that the proofs' comments suggest and YRC does not keep.
var Refuted = append([]obligations.Statement{noInternalPruneFromRoots, tracedOncePerEpoch, tagWrapIsHarmless}, refutedProgress...)

func optProof(line int) string { return fmt.Sprintf("yrc_opt_proof.lean:%d", line) }
