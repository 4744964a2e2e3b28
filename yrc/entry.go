package yrc

import (
	"math"

	"github.com/oblige/oblige/sched"
)

// FullCollect is GC_fullCollect: one collection of this thread's candidates
// and all queued drops, in a new epoch, so that older stamps hide nothing.
func (t *Thread) FullCollect() {
	if t.state == collecting {
		return
	}
	t.cpu.Bump(&t.h.epoch, 1, sched.Relaxed, "full.epoch")
	t.collect(1, 0, t.h.stripes)
	t.releasePending()
}

// PartialCollect is GC_partialCollect: it collects all but the oldest keep
// candidates. The dead batch may stay parked.
func (t *Thread) PartialCollect(keep int) {
	if t.state != collecting {
		t.collect(keep+1, keep, []*stripe{t.ownStripe()})
	}
}

// Prepare is GC_prepareOrc: it drains every stripe and counts the candidates.
func (t *Thread) Prepare() int {
	t.gather(t.h.stripes)
	return len(t.candidates)
}

// Enable is GC_enableOrc: the next full queue starts a collection.
func (t *Thread) Enable() { t.setThreshold(0) }

// Disable is GC_disableOrc: full queues are drained and nothing is collected.
func (t *Thread) Disable() { t.setThreshold(math.MaxInt) }

// collectCycles is the automatic trigger, reached when toDec is full.
func (t *Thread) collectCycles() {
	if t.state != hasNoLock {
		t.drain(t.ownStripe())
		return
	}
	if t.collect(t.loadThreshold(), 0, []*stripe{t.ownStripe()}) {
		t.setThreshold(t.h.cfg.adapt(t.loadThreshold(), len(t.dead), len(t.nodes), len(t.slice)))
	}
}

// adapt lowers the threshold while collections pay, and raises it while they
// mostly trace live cells.
func (c *Config) adapt(threshold, dead, captured, roots int) int {
	switch {
	case dead == captured && dead > 0:
		return threshold
	case 2*dead >= captured:
		return max(2*(threshold/3), c.MinThreshold)
	case threshold >= math.MaxInt/4:
		return threshold
	case threshold <= 0:
		threshold = c.Threshold
	}
	threshold += threshold / 2
	if captured > 4*roots {
		threshold += threshold / 2
	}
	return min(threshold, c.MaxThreshold, 2*roots)
}
