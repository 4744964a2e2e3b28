package lemmas

import (
	"math"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

// Entry is a way into the collector.
type Entry uint8

// The entries. Mutate stands for all that change a reference outside the fence.
const (
	Mutate Entry = iota
	InSequence
	FullCollect
	PartialCollect
	Prepare
	Enable
	Disable
	Exit
)

// Policy holds the constants that decide when and how the collector runs.
type Policy struct {
	NumStripes, EpochLen                  int
	Threshold, MinThreshold, MaxThreshold int
	NoSolo                                bool
}

// CallMonitor finds the instances of [Entries], from a program's calls and the
// events within them. What it judges depends on one thread's events, or is
// judged while one thread runs, so no schedule can hide it from a reduction.
type CallMonitor struct {
	// Alone says that the threads now take turns, a whole call at a time.
	Alone bool

	judge *obligations.Judge
	Policy
	callers                    []caller
	threshold, finished, freed int
}

// caller is one thread.
type caller struct {
	entry          Entry
	fenced, parked bool
	// fulls counts its full collections, and changes those of the present call inside the fence.
	fulls, changes int
	request
}

// request is a call, or a full queue within one, that should drain and may collect.
type request struct {
	// stripes and drained have a bit for each stripe.
	stripes, drained int
	demand
	automatic, began bool
	// before and after are the threshold; dead and captured count cells.
	before, after, dead, captured int
}

// NewCallMonitor returns a monitor that reports to judge. Call Reset before each run.
func NewCallMonitor(judge *obligations.Judge) *CallMonitor { return &CallMonitor{judge: judge} }

// Reset begins a run of so many threads on an empty heap.
func (m *CallMonitor) Reset(p Policy, threads int) {
	*m = CallMonitor{judge: m.judge, Policy: p, threshold: p.Threshold, callers: zeroes(m.callers, threads)}
}

func (m *CallMonitor) ownStripe(thread int) int { return 1 << (thread % m.NumStripes) }

const (
	// never is a minRoots that no buffer reaches.
	never = math.MaxInt
	// unset stands for a threshold that was not stored.
	unset = -1
)

// Enter comes before a call. keep is the argument of PartialCollect.
func (m *CallMonitor) Enter(thread int, entry Entry, keep int) {
	c, all := &m.callers[thread], 1<<m.NumStripes-1
	c.entry, c.changes = entry, 0
	switch entry {
	case FullCollect:
		c.fulls++
		c.request = request{stripes: all, demand: demand{minRoots: 1}}
	case PartialCollect:
		c.request = request{stripes: m.ownStripe(thread), demand: demand{minRoots: keep + 1, keepBelow: keep}}
	case Prepare:
		c.request = request{stripes: all, demand: demand{minRoots: never}}
	case Exit:
		c.request = request{stripes: m.ownStripe(thread), demand: demand{minRoots: never}}
	case Enable, Disable:
		c.after = unset
	}
}

// Leave comes after a call. result is that of Prepare.
func (m *CallMonitor) Leave(thread, result int) {
	c := &m.callers[thread]
	switch c.entry {
	case FullCollect:
		fullCollectReleases.check(m.judge, either(c.parked, 1, 0), 0)
	case Prepare:
		prepareCountsCandidates.check(m.judge, result, c.candidates)
	case Enable, Disable:
		thresholdReadsBack.check(m.judge, c.after, either(c.entry == Enable, 0, never))
	case InSequence:
		sequenceRunsInsideFence.check(m.judge, c.changes, 1)
	}
	m.settle(c)
}

// settle judges the thread's request, if it has one.
func (m *CallMonitor) settle(c *caller) {
	if c.stripes == 0 {
		return
	}
	drainsItsStripes.check(m.judge, c.drained&c.stripes, c.stripes)
	collectsWhenDue.Check(m.judge, c.demand)
	if c.automatic && c.began {
		thresholdAdapts.Check(m.judge, adaptation{
			Policy: m.Policy, before: c.before, after: c.after, dead: c.dead, captured: c.captured, roots: c.slice,
		})
	}
	c.stripes = 0
}

// Changed is called by the change of a sequence operation.
func (m *CallMonitor) Changed(thread int) {
	c := &m.callers[thread]
	c.changes += either(c.fenced, 1, 0)
}

// ValueRead takes the value of a cell as it was read, and as it was allocated.
func (m *CallMonitor) ValueRead(got, want uint64) { valuesReadBack.check(m.judge, int(got), int(want)) }

// Counted takes the heap's count of live cells and the shadow graph's, at the end of a run.
func (m *CallMonitor) Counted(live, unfreed int) { liveCellsCounted.check(m.judge, live, unfreed) }

// Destroyed takes the number of destructors that ran, at the end of a run in which cells have one.
func (m *CallMonitor) Destroyed(n int) { destructorRunsOnce.check(m.judge, n, m.freed) }

// Observe takes the next event.
func (m *CallMonitor) Observe(e *yrc.Event) {
	c := &m.callers[e.Thread]
	switch e.Kind {
	case yrc.Locked:
		// Stripe i has lock i+1, and lock 0 is no stripe's.
		c.drained |= 1 << e.Index >> 1
	case yrc.Overflowed:
		if e.Flag {
			m.settle(c)
			// Outside the fence a collection is due, until the threshold and the candidates say otherwise.
			c.request = request{stripes: m.ownStripe(e.Thread), automatic: true, demand: demand{minRoots: either(c.fenced, never, 0), candidates: 1}}
		}
	case yrc.ThresholdRead:
		if m.Alone {
			thresholdReadsBack.check(m.judge, e.Value, m.threshold)
		}
		c.before, c.after = e.Value, unset
		if !c.began && !c.fenced {
			c.minRoots = e.Value
		}
	case yrc.ThresholdSet:
		c.after, m.threshold = e.Value, e.Value
	case yrc.Gathered:
		c.candidates = e.Value
	case yrc.Began:
		c.began = true
		m.began(e)
	case yrc.Rooted:
		c.slice++
	case yrc.Saved:
		c.captured++
	case yrc.Condemned:
		c.dead++
	case yrc.Parked, yrc.GraceEnded:
		c.parked = e.Kind == yrc.Parked
	case yrc.Finished:
		m.finished++
	case yrc.Freed:
		m.freed++
	case yrc.FenceEntered, yrc.FenceLeft:
		c.fenced = !e.Flag && e.Kind == yrc.FenceEntered
	}
}

func (m *CallMonitor) began(e *yrc.Event) {
	if !m.Alone {
		return
	}
	epoch, parked := m.finished/m.EpochLen, false
	for i := range m.callers {
		epoch, parked = epoch+m.callers[i].fulls, parked || m.callers[i].parked
	}
	epochAdvances.check(m.judge, e.Word.Epoch(), epoch)
	if !parked {
		soloWhenAlone.check(m.judge, either(e.Flag, 1, 0), either(m.NoSolo, 0, 1))
	}
}
