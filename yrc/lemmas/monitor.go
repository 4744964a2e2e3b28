package lemmas

import (
	"errors"
	"fmt"

	"github.com/oblige/oblige/heap"
	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

// Constants are those of the collector that the theorems mention.
type Constants struct {
	MaxPar, PromoteAge, AgeCap int
}

// Monitor turns the events of one run into run instances. It knows the run by
// its events alone, and counts time in them.
type Monitor struct {
	// Reached, if set, is told of each rare situation.
	Reached func(Situation)

	judge *obligations.Judge
	heap  *heap.Monitor
	Constants
	now Time

	parSlots Timeline[int]
	table    []SlotState
	slots    []slot
	threads  []thread

	dense     [denseIDs]cell
	denseUsed yrc.ID
	sparse    map[yrc.ID]*cell
	forgotten cell
	pool      [64]collection
	poolUsed  int

	companions companions

	// One instance of each type is filled in again and again.
	scratch struct {
		stamping
		descent
		ageing
		persistence
		scan
		slotChoice
		inflight
		graceCheck
		exposure
		decision
		deferral
		waitGraph
		alone [1]Watched
	}
}

// NewMonitor returns a monitor that reports to judge, and that passes on to
// shadow what the heap contract needs. Call Reset before each run.
func NewMonitor(judge *obligations.Judge, shadow *heap.Monitor) *Monitor {
	return &Monitor{judge: judge, heap: shadow, sparse: map[yrc.ID]*cell{}}
}

// Reset begins a run on an empty heap.
func (m *Monitor) Reset(c Constants) {
	m.heap.Reset()
	m.Constants, m.now, m.denseUsed, m.poolUsed = c, 0, 0, 0
	m.parSlots = append(m.parSlots[:0], Change[int]{Value: 1})
	m.table, m.slots, m.threads = append(m.table[:0], SlotState{}), append(m.slots[:0], slot{}), m.threads[:0]
	clear(m.sparse)
	m.companions.reset()
}

func shadow(id yrc.ID) heap.Cell { return heap.Cell(id) }

// observe takes an event for yrc_opt_proof.lean and the heap contract.
func (m *Monitor) observe(e *yrc.Event) error {
	m.now++
	t := m.thread(e.Thread)
	switch e.Kind {
	case yrc.Allocated, yrc.Touched, yrc.Stored, yrc.Loaded, yrc.Counted, yrc.Freed, yrc.Held, yrc.Released, yrc.Settled:
		m.observeHeap(t, e)
	case yrc.BoundRead:
		m.boundRead(t)
	case yrc.BoundSet:
		if e.Value < 1 || e.Value > m.MaxPar {
			return fmt.Errorf("the bound %d is not between 1 and MaxPar, %d", e.Value, m.MaxPar)
		}
		m.boundSet(e.Value)
	case yrc.TagSet, yrc.PhaseSet, yrc.SlotReused, yrc.SlotGrown, yrc.Began, yrc.Watching, yrc.GraceBegan, yrc.GraceEnded:
		if e.Index < 0 || e.Index >= m.MaxPar {
			return fmt.Errorf("slot %d is not below MaxPar, %d", e.Index, m.MaxPar)
		}
		m.needSlots(e.Index + 1)
		return m.observeSlot(t, e)
	case yrc.SlotsFull:
		m.slotChosen(t, SlotOutcome{Choice: Park})
	case yrc.Locked:
		if e.Index == 0 {
			m.mergeLocked(t)
		}
	case yrc.FenceEntered:
		t.fenceEnter = m.now
	case yrc.FenceLeft:
		m.fenceLeft(t)
	case yrc.Overflowed:
		m.reach(QueueOverflowed)
	case yrc.Exited:
		if e.Value > 0 {
			m.reach(CandidatesOrphaned)
		}
	case yrc.Unlocked, yrc.FenceAdded, yrc.Slept:
	default:
		if t.current == nil {
			return errNoCollection
		}
		return m.observeCollection(t, e)
	}
	return nil
}

var errNoCollection = errors.New("the thread has not begun a collection")

func (m *Monitor) observeHeap(t *thread, e *yrc.Event) {
	x := shadow(e.Cell)
	switch e.Kind {
	case yrc.Allocated:
		m.allocate(e.Cell)
		m.heap.Alloc(x)
	case yrc.Touched:
		m.touched(t, e.Cell)
	case yrc.Stored:
		m.overwritten(t, e)
		m.heap.Store(x, e.Index, shadow(e.Target))
	case yrc.Loaded:
		m.heap.Load(x, e.Index, shadow(e.Target))
	case yrc.Counted:
		m.touched(t, e.Cell)
		m.counted(t, m.cell(e.Cell), e.Value, e.Flag)
	case yrc.Freed:
		m.freed(m.cell(e.Cell))
		m.heap.Free(x)
		delete(m.sparse, e.Cell)
	case yrc.Held:
		m.heap.Hold(x)
	case yrc.Released:
		m.heap.Drop(x)
	case yrc.Settled:
		m.heap.Settled()
		for x := range m.heap.Cells() {
			countsExact.Check(m.judge, m.countOf(m.cell(yrc.ID(x))))
		}
	}
}

func (m *Monitor) countOf(c *cell) count {
	return count{x: c.name, refs: c.refs, real: m.heap.Refs(shadow(c.name.id)), flagged: c.flagged}
}

func (m *Monitor) observeSlot(t *thread, e *yrc.Event) error {
	switch e.Kind {
	case yrc.TagSet:
		m.slotSet(t, e.Index, func(st *SlotState) { st.Tag = e.Value })
	case yrc.PhaseSet:
		m.slotSet(t, e.Index, func(st *SlotState) { st.Phase = e.Value })
	case yrc.SlotReused:
		m.slotChosen(t, SlotOutcome{Choice: Reuse, K: e.Index})
	case yrc.SlotGrown:
		m.slotChosen(t, SlotOutcome{Choice: Grow, K: e.Index})
	case yrc.Began:
		if t.current != nil {
			return errors.New("the thread's last collection has not finished")
		}
		m.began(t, e)
	case yrc.Watching:
		if t.current == nil {
			return errNoCollection
		}
		m.watching(t.current, Watched{Slot: e.Index, Tag: e.Value})
	case yrc.GraceBegan:
		m.graceBegan(t, m.find(Watched{Slot: e.Index, Tag: e.Value}))
	case yrc.GraceEnded:
		m.graceEnded(t)
	}
	return nil
}

// observeCollection takes the events that only a running collection emits.
func (m *Monitor) observeCollection(t *thread, e *yrc.Event) error {
	col := t.current
	switch e.Kind {
	case yrc.Rooted:
		m.snapshotted(col, m.cell(e.Cell)).listed = true
	case yrc.Peeked:
		c := m.cell(e.Cell)
		c.peeked = c.peeked || c.owner == col
		m.snapshotted(col, c)
	case yrc.Traced:
		m.touched(t, e.Cell)
		m.traced(col, e.Target)
	case yrc.Cleared:
		m.touched(t, e.Cell)
		// In a reachable cell the old value stays, for the program to miss.
		if x := shadow(e.Cell); !m.heap.Reachable(x) {
			m.heap.Store(x, e.Index, 0)
		}
	case yrc.ClaimRead:
		m.touched(t, e.Cell)
		t.read, t.readAt, t.activeAtRead = e.Word, m.now, m.isActive(e.Word.Tag())
	case yrc.ClaimWrote:
		m.touched(t, e.Cell)
		m.claimWrote(t, m.cell(e.Cell), e.Word)
	case yrc.Decided:
		if e.Value < int(Mine) || e.Value > int(Claim) {
			return fmt.Errorf("%d is not a decision", e.Value)
		}
		m.decided(t, m.cell(e.Cell), e.Target, ClaimResult(e.Value))
	case yrc.Saved:
		m.saved(t, m.cell(e.Cell), e.Index)
	case yrc.Grouped:
		if c := m.cell(e.Cell); c.owner == col {
			t.nodes[c.node].scc = e.Index
			t.members = append(t.members, c.node)
		}
	case yrc.Judged:
		col.judged = true
	case yrc.Demoted:
		m.reach(SccDemoted)
	case yrc.Condemned:
		m.cell(e.Cell).batch = col
	case yrc.Validated:
		m.validated(t)
	case yrc.Scanned:
		m.scanned(col)
	case yrc.Parked:
		col.parkedFrom = col.own
		m.reach(BatchParked)
	case yrc.Finished:
		m.finished(t)
	}
	return nil
}

func (m *Monitor) began(t *thread, e *yrc.Event) {
	col := m.newCollection()
	*col = collection{
		slot: e.Index, tag: e.Value, epoch: e.Word.Epoch(), solo: e.Flag,
		start: Never, finish: Never, commitT: Never, releaseT: Never,
		shown: col.shown[:0], active: append(col.active[:0], Change[bool]{}), watch: col.watch[:0], watched: col.watched[:0],
	}
	t.current, t.latest, t.nodes, t.members = col, col, t.nodes[:0], t.members[:0]
}

func (m *Monitor) finished(t *thread) {
	col := t.current
	m.checkStamps(t)
	if col.parkedFrom.Tag != 0 {
		i := parking{st: col.parkedFrom, after: col.own, t: col.tag}
		finishParkedKeepsTag.Check(m.judge, i)
		parkedSlotBlocksNobody.Check(m.judge, i)
		parkedSlotStillTagged.Check(m.judge, i)
	}
	for _, n := range t.nodes {
		if n.cell.owner == col {
			n.cell.owner = nil
		}
	}
	col.over, t.current = true, nil
}
