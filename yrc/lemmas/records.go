package lemmas

import (
	"fmt"
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// What the monitor remembers of a run.

// cellName prints a cell as the user knows it.
type cellName struct {
	id yrc.ID
	m  *Monitor
}

func (n cellName) String() string {
	switch {
	case n.m == nil:
		return "x"
	case n.m.heap.Name != nil:
		return n.m.heap.Name(shadow(n.id))
	}
	return fmt.Sprintf("cell %d", n.id)
}

// cell is one cell. A freed one is remembered only if its id is small.
type cell struct {
	name    cellName
	refs    int
	flagged bool

	// owner has claimed the cell and not given it up. node is its place there.
	owner *collection
	node  int
	interference
	// group names the SCC with which the cell got its present stamp.
	group group
	// ages are those that the latest captures saved. promotedIn is an epoch, or -1.
	ages       []int
	promotedIn int

	// batch has validated the cell as dead.
	batch           *collection
	garbageAtCommit bool
	freeT           Time

	holds []hold
	fate
}

type group struct {
	commitT Time
	scc     int
}

// hold is how a running collection came by a cell.
type hold struct {
	by *collection
	// snap: it read a pointer to the cell, or took it as a root.
	snap bool
	// listed: the cell is in its slice and still flagged for it.
	listed bool
	// counted is the number of its dead cells' references that it has yet to give up.
	counted int
}

// heldBy returns col's hold on c, which it makes if there is none.
func (c *cell) heldBy(col *collection) *hold {
	spare := -1
	for i := range c.holds {
		if h := &c.holds[i]; h.by == col {
			return h
		} else if h.by.over {
			spare = i
		}
	}
	if spare < 0 {
		spare, c.holds = len(c.holds), append(c.holds, hold{})
	}
	c.holds[spare] = hold{by: col}
	return &c.holds[spare]
}

// collection is one collection, from taking its slot to releasing its batch.
type collection struct {
	slot, tag, epoch int
	solo, over       bool
	// judged says that the deadness scan has begun, which the peek follows.
	judged bool
	// hasDead says that it has validated a dead set that is not empty.
	hasDead bool

	// The capture window runs from the tag's store to the last moment before
	// the collection's own store of another phase.
	start, finish     Time
	commitT, releaseT Time
	// shown is its slot during the window, whoever wrote it. own is what its
	// own stores made of the slot. active says whether its tag is there.
	shown  Timeline[SlotState]
	own    SlotState
	active Timeline[bool]

	watch   WatchList
	watched []*collection
	// parkedFrom is the slot when the batch was parked; its tag is 0 until then.
	parkedFrom SlotState
}

func (c *collection) capturing() bool { return c.start != Never && c.finish == Never }

// until is the end of the window as far as is known now.
func (c *collection) until(now Time) Time { return min(c.finish, now) }

// node is a cell as one capture found it.
type node struct {
	cell   *cell
	before yrc.ClaimWord
	group  group
	scc    int
	// after is the last word that the commit stored, or else before.
	after   yrc.ClaimWord
	stamped bool
	// pruned: an edge of it was not followed. peeked and dead are as at commitT.
	pruned, peeked, dead bool
}

type slot struct {
	// grownAt is when the bound last came to cover the slot.
	grownAt Time
	// latest is the collection that took the slot last, and previous the one before.
	latest, previous *collection
}

type thread struct {
	// current is nil between collections. latest stays.
	current, latest *collection
	nodes           []node
	// members lists nodes SCC by SCC.
	members []int

	// The claim word that it read last, and the bound.
	read         yrc.ClaimWord
	readAt       Time
	activeAtRead bool
	scanAt       Time
	tagsAtScan   []Tag
	busyAtLock   []bool

	// unlinking is the cell that lost an edge in the thread's last write to
	// a field, and unlinkingFrom the collection that owned both ends then.
	unlinking     *cell
	unlinkingFrom *collection

	// batch is the one whose grace period it waits for.
	batch *collection
	// waitEnd is 0 if no wait has ended since it last left a fence.
	waitStart, waitEnd, fenceEnter Time

	peer peer
}

// denseIDs is how many of the smallest ids are looked up without hashing.
const denseIDs = 256

func (m *Monitor) allocate(id yrc.ID) {
	c := m.cell(id)
	if c == &m.forgotten {
		c = new(cell)
		m.sparse[id] = c
	}
	c.reset(cellName{id, m})
}

func (c *cell) reset(name cellName) {
	*c = cell{name: name, refs: 1, promotedIn: -1, freeT: Never, ages: c.ages[:0], holds: c.holds[:0]}
}

// cell returns a blank record for a cell that has been forgotten. The heap
// contract reports a touch of it.
func (m *Monitor) cell(id yrc.ID) *cell {
	if id < denseIDs {
		for ; m.denseUsed <= id; m.denseUsed++ {
			m.dense[m.denseUsed].reset(cellName{m.denseUsed, m})
		}
		return &m.dense[id]
	}
	if c, ok := m.sparse[id]; ok {
		return c
	}
	m.forgotten.reset(cellName{id, m})
	return &m.forgotten
}

// newCollection reuses the records of an earlier execution. A long run outgrows
// the pool and leaves its records to Go's collector.
func (m *Monitor) newCollection() *collection {
	if m.poolUsed == len(m.pool) {
		return new(collection)
	}
	m.poolUsed++
	return &m.pool[m.poolUsed-1]
}

func (m *Monitor) thread(id int) *thread {
	for len(m.threads) <= id {
		// A thread keeps the buffers that it had in an earlier execution.
		m.threads = slices.Grow(m.threads, 1)[:len(m.threads)+1]
		t := &m.threads[len(m.threads)-1]
		*t = thread{
			nodes: t.nodes[:0], members: t.members[:0],
			tagsAtScan: t.tagsAtScan[:0], busyAtLock: t.busyAtLock[:0], peer: t.peer.blank(),
		}
	}
	return &m.threads[id]
}

// modelWord is the proof's view of a claim word.
func modelWord(w yrc.ClaimWord) Word {
	switch {
	case w.IsStamp():
		return Stamp(w.Epoch(), w.Age())
	case w.Tag() != 0:
		return Tagged(w.Tag())
	}
	return Word{}
}
