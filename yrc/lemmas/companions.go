package lemmas

import (
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/model/yrcproof"
	"github.com/oblige/oblige/model/yrctarjan"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

// The two companion proofs, and what all three leave open about progress.

const (
	safetyProof = "yrc_proof.lean"
	tarjanProof = "yrc_tarjan_proof.lean"
)

// SafetyProof lists the theorems of yrc_proof.lean in its order, without the helpers.
var SafetyProof = []obligations.Statement{
	yrcSafety, noLostObject,
	closedUnreachable, stepPreservesDeadInv, deadInvStable, garbageStability, commitFreeSafe,
	validatedNoExternal, validatedClosed,
	tagsDistinct, partitionsDisjoint, crossTargetLive,
	postCommitSnapMissesDead, graceNoUseAfterFree,
	fenceMutualExclusion, noDeadlockFromTotalOrder,
}

// TarjanProof lists the theorems of yrc_tarjan_proof.lean in its order, without the helpers.
var TarjanProof = []obligations.Statement{
	liveNotDead, notLiveDead, scanDeadIffNotLive, implFixpointIsSpec,
	capturedLiveScc, tarjanSound, liveSccCellsLive, tarjanComplete,
	demotionClosureSound,
}

var progress = []obligations.Statement{
	prunedSurvivorListed, destructorSeesNilFields, batchFreedByNextCollection,
	captureNeverWaits, soloGateWaitBounded, graceWaitBounded, fenceWaitBounded, parkedBatchesLeaveASlot,
}

var refutedProgress = []obligations.Statement{
	floatWithinTwoEpochs, destructorLagsOneCollection, slotRetentionBounded, slotWaitBounded, sequenceWaitBounded,
}

// companions is what the monitor remembers of a run for these statements.
type companions struct {
	peers []peer
	// unfreed counts the cells of validated dead sets that have not been freed.
	unfreed                int
	collections, sequences int
	// lawlessAt is the time of the last step that was no MutStep.
	lawlessAt Time
	// lowestUnder is the lowest lock that any thread has taken while it held the given one.
	lowestUnder map[lockID]lockID
	issued      issued

	// Buffers, and one instance of each larger type.
	skips       map[yrctarjan.Edge]int
	listed      []bool
	condensed   condensed
	standing    standing
	transition  transition
	interval    interval
	validation  validation
	accounts    accounts
	lateCapture lateCapture
}

func (c *companions) reset() {
	if c.skips == nil {
		c.skips, c.lowestUnder = map[yrctarjan.Edge]int{}, map[lockID]lockID{}
	}
	clear(c.lowestUnder)
	c.peers, c.issued.issue = c.peers[:0], c.issued.issue[:0]
	c.unfreed, c.collections, c.sequences, c.lawlessAt = 0, 0, 0, 0
}

// peer is their part of a thread.
type peer struct {
	snapshot
	// pruned are the sources of the edges that the running capture has pruned.
	pruned []*cell
	// searching is set from the capture's first decision on, and stalls counts its waits since.
	searching bool
	stalls    int

	// fresh is a new cell that the thread does not hold yet.
	fresh yrc.ID
	// sweeping is the collection whose dead set the thread may free.
	sweeping, parked *collection
	hasParked        bool

	locks []lockID
	// Passages through the fence, as a mutator and as a collector.
	entering, passed                       [2]section
	turnedAway, retreats, sequencesAtRaise int
	sleptAt                                Time
}

func (c *companions) peer(id int) *peer {
	for len(c.peers) <= id {
		c.peers = extend(c.peers)
		p := &c.peers[len(c.peers)-1]
		none := [2]section{noSection, noSection}
		*p = peer{snapshot: p.snapshot, pruned: p.pruned[:0], locks: p.locks[:0], entering: none, passed: none}
	}
	return &c.peers[id]
}

// fate is their part of a cell.
type fate struct {
	// savedRefs is the count when its owner saved it. seeded says that the
	// owner has called the cell flagged, and seenFlagged that it was.
	savedRefs           int
	seeded, seenFlagged bool
	tally

	// diedAt is its commitT, and 0 unless it is dead and unfreed.
	diedAt             Time
	atCommit           yrcproof.State
	collectionsAtDeath int

	floats      bool
	floatsSince int
}

// tally counts a captured cell's edges from its commit on.
type tally struct {
	// recorded are those into it that the capture recorded from the dead set.
	recorded int
	// The shadow graph has so many into it from the dead set and from the partition, and so many out of it.
	fromDead, fromPartition, pointers int
}

// Observe takes the next event. An error means that no collector, however
// broken, emits such an event at this point.
func (m *Monitor) Observe(e *yrc.Event) error {
	switch e.Kind {
	case yrc.Touched, yrc.Loaded, yrc.Counted, yrc.ClaimRead, yrc.BoundRead, yrc.BoundSet, yrc.TagSet, yrc.PhaseSet:
		return m.observe(e)
	case yrc.Freed:
		c := m.cell(e.Cell)
		before := m.around(c)
		err := m.observe(e)
		m.reclaimed(m.companions.peer(e.Thread), c, before)
		return err
	}
	t, p := m.thread(e.Thread), m.companions.peer(e.Thread)
	m.before(t, p, e)
	if err := m.observe(e); err != nil {
		return err
	}
	return m.after(t, p, e)
}

// before takes the events that are judged against the state that they change.
func (m *Monitor) before(t *thread, p *peer, e *yrc.Event) {
	action := yrcproof.RootDrop
	switch e.Kind {
	case yrc.Allocated:
		action, p.fresh = yrcproof.Alloc, e.Cell
	case yrc.Held:
		// In the model, allocating a cell and holding it are one step.
		if action = yrcproof.RootCopy; e.Cell == p.fresh {
			p.fresh = 0
			return
		}
	case yrc.Stored:
		action = either(e.Target == 0, yrcproof.WriteNil, yrcproof.Write)
	case yrc.Released:
	case yrc.Cleared:
		m.clearing(e)
		return
	case yrc.ClaimWrote:
		if t.current != nil && !e.Word.IsStamp() {
			m.claiming(t.current, m.cell(e.Cell), e.Word.Tag())
		}
		return
	default:
		return
	}
	if m.companions.unfreed > 0 && e.Cell != 0 {
		m.stepping(action, e.Cell, e.Target)
	}
}

// after takes an event that the monitor has found in order.
func (m *Monitor) after(t *thread, p *peer, e *yrc.Event) error {
	switch e.Kind {
	case yrc.Stored:
		if e.Target != 0 {
			m.stored(e.Cell, e.Target)
		}
	case yrc.Locked:
		p.blocked(t)
		m.locked(p, lockID(e.Index))
	case yrc.Unlocked:
		p.unlocked(lockID(e.Index))
	case yrc.FenceAdded:
		m.fenceRaised(p, e.Flag)
	case yrc.FenceEntered:
		m.fenceEntered(p, e.Flag)
	case yrc.FenceLeft:
		m.fenceLeaving(p, e.Flag)
	case yrc.SlotsFull:
		p.turnedAway++
	case yrc.Slept:
		m.slept(t, p)
	case yrc.Began:
		m.companions.collections++
		m.tagIssued(e.Value)
		m.checkBeginning(p, t.current)
		p.reset()
		p.pruned, p.searching, p.stalls, p.turnedAway = p.pruned[:0], false, 0, 0
	case yrc.Parked:
		m.parked(p, t.current)
	case yrc.GraceEnded:
		if p.parked != nil {
			p.sweeping, p.parked = p.parked, nil
		}
	case yrc.Exited:
		m.checkReleased(p)
	case yrc.Traced, yrc.Decided, yrc.Saved, yrc.Linked, yrc.Seeded, yrc.Judged, yrc.Demoted, yrc.Validated:
		if t.current.commitT >= m.now {
			return m.capturing(t, p, e)
		}
	}
	return nil
}

// capturing takes the events of a collection up to its commitT.
func (m *Monitor) capturing(t *thread, p *peer, e *yrc.Event) error {
	c := m.cell(e.Cell)
	switch e.Kind {
	case yrc.Traced:
		f := field{from: c, index: e.Index}
		if e.Target != 0 {
			if f.to = m.cell(e.Target); m.companions.unfreed > 0 {
				m.checkSnapshot(t.current, f)
			}
		}
		p.fields = append(p.fields, f)
	case yrc.Decided:
		p.searching = true
		if r := ClaimResult(e.Value); e.Target != 0 && (r == Refuse || r == Prune) {
			from := m.cell(e.Target)
			if p.skipped = append(p.skipped, field{from: from, to: c}); r == Prune {
				p.pruned = append(p.pruned, from)
			}
		}
	case yrc.Saved:
		c.savedRefs, c.seeded, c.seenFlagged = c.refs, false, false
	case yrc.Linked:
		p.linked = append(p.linked, field{from: c, to: m.cell(e.Target)})
	case yrc.Seeded:
		c.seeded, c.seenFlagged = true, c.flagged
	case yrc.Judged, yrc.Demoted:
		return p.judged(e, len(t.nodes))
	case yrc.Validated:
		p.sweeping = t.current
		m.checkCommit(t, &p.snapshot)
		m.checkPruned(t, p)
		captureNeverWaits.check(m, cellName{}, p.stalls, 0)
	}
	return nil
}

// zeroes is n zero values, in l's buffer if they fit.
func zeroes[T any](l []T, n int) []T {
	l = slices.Grow(l[:0], n)[:n]
	clear(l)
	return l
}
