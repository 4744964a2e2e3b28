package lemmas

import (
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/model/yrcproof"
	"github.com/oblige/oblige/model/yrctarjan"
	"github.com/oblige/oblige/yrc"
)

// companions is what the monitor remembers of a run for the two companion proofs and open.go.
type companions struct {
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
	c.issued.issue = c.issued.issue[:0]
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

// blank is a new thread's record, in p's buffers.
func (p *peer) blank() peer {
	none := [2]section{noSection, noSection}
	return peer{snapshot: p.snapshot, pruned: p.pruned[:0], locks: p.locks[:0], entering: none, passed: none}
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

// zeroes is n zero values, in l's buffer if they fit.
func zeroes[T any](l []T, n int) []T {
	l = slices.Grow(l[:0], n)[:n]
	clear(l)
	return l
}
