package yrc

import "github.com/oblige/oblige/sched"

// Heap is the state that all threads share. Comments give the published names.
type Heap struct {
	cfg   Config
	cells arena

	stripes []*stripe

	slots       []*slot    // gActiveTags, gSlotPhase
	parSlots    sched.Word // gParSlots
	soloCapture sched.Word // gSoloCapture
	epoch       sched.Word // gEpoch
	collections sched.Word // gCollectionCounter
	threshold   sched.Word // rootsThreshold
	wakeups     sched.Word // gWaitLock and gWaitCond, as an event count

	mergeLock   rankedLock // gMergeLock guards taking a slot, and these three
	tagCounter  int        // gTagCounter
	orphans     []Cell     // roots
	orphanCount sched.Word
	merged      sched.Ghost

	seqActive []*sched.Word // gSeqActive
	gcActive  sched.Word    // gGcActive
}

// New returns an empty heap.
func New(cfg Config) *Heap {
	h := new(Heap)
	h.Reset(cfg)
	return h
}

// Reset empties the heap and keeps its buffers. No thread may be running.
func (h *Heap) Reset(cfg Config) {
	h.cfg = cfg
	h.cells.reset(cfg.Fields)
	h.stripes = grow(h.stripes, cfg.NumStripes)
	for i, s := range h.stripes {
		s.reset(1+i, cfg.QueueSize)
	}
	h.slots = grow(h.slots, cfg.MaxPar)
	for _, s := range h.slots {
		s.tag.Set(0)
		s.phase.Set(0)
	}
	h.seqActive = grow(h.seqActive, cfg.FenceCounters)
	for _, w := range h.seqActive {
		w.Set(0)
	}
	for _, w := range []*sched.Word{&h.soloCapture, &h.epoch, &h.collections, &h.wakeups, &h.orphanCount, &h.gcActive} {
		w.Set(0)
	}
	h.parSlots.Set(1)
	h.threshold.Set(uint64(cfg.Threshold))
	h.mergeLock, h.tagCounter, h.orphans = rankedLock{}, 0, h.orphans[:0]
}

// Live counts the cells that are allocated and not yet freed.
func (h *Heap) Live() int { return int(h.cells.live.Peek()) }

// grow resizes a table. Its entries keep their addresses, which the scheduler knows them by.
func grow[T any](table []*T, n int) []*T {
	table = table[:cap(table)]
	for i := range n {
		if i == len(table) {
			table = append(table, nil)
		}
		if table[i] == nil {
			table[i] = new(T)
		}
	}
	return table[:n]
}

type lockState uint8

const (
	hasNoLock lockState = iota
	hasMutatorLock
	collecting
)

// Thread is one mutator, which also collects. Its zero value awaits [Thread.Attach].
type Thread struct {
	h   *Heap
	cpu *sched.Thread
	id  int

	candidates []Cell // gLocalRoots
	state      lockState
	pending    batch
	event      Event

	collection
}

// Attach makes t thread number id of h, with nothing pending, and keeps its buffers.
func (t *Thread) Attach(h *Heap, id int) {
	t.h, t.id = h, id
	t.candidates, t.state, t.pending.tag = t.candidates[:0], hasNoLock, 0
}

// On says which scheduler thread runs t from now on.
func (t *Thread) On(cpu *sched.Thread) { t.cpu = cpu }
