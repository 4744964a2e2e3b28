package trace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
	"github.com/oblige/oblige/yrc/lemmas"
)

// firstJudged names the obligations that need less than every event. With
// events missing, the others would blame the collector for the recorder's silence.
var firstJudged = map[level][]string{
	slotsLevel: {
		"in_play_persists", "park_only_when_saturated", "no_park_below_capacity", "grown_slot_not_in_play",
		"finishParked_keeps_tag", "parked_slot_blocks_nobody", "parked_slot_still_tagged",
	},
	claimsLevel: {
		"stamped_uniform", "uniform_no_internal_prune", "committed_scc_no_internal_prune", "uniform_age_le_perCell",
		"uniform_never_hastens_promotion", "uniform_age_succ", "age_frozen_if_never_restamped", "age_promotes_if_restamped",
		"scan_covers_tagged_slot", "active_tag_never_missed", "tagged_cell_refused", "claim_decision_followed",
	},
}

func (l level) judged() []obligations.Statement {
	return slices.DeleteFunc(slices.Clone(lemmas.All), func(s obligations.Statement) bool {
		for first := slotsLevel; first <= l; first++ {
			if first == allLevel || slices.Contains(firstJudged[first], s.Info().Name()) {
				return false
			}
		}
		return true
	})
}

// yrcRun feeds YRC's monitor, and keeps what that remembers within bounds.
type yrcRun struct {
	monitor *lemmas.Monitor
	level   level
	event   yrc.Event
	// threads numbers the threads from 0, in the order in which they appear.
	threads map[uint64]int
	// By thread: the locks that it holds, and what its collection has listed.
	locks, listed [maxThreads]int
	// stores counts those to each slot since it was taken.
	stores [maxSlots]int
	// peak is the most cells and written fields that the heap has held.
	peak int
}

func (c *checker) beginYRC(e *event) error {
	if c.events > 1 {
		return errors.New("it must be the first event")
	}
	if l := level(e.at[atFlag]); l != heapLevel {
		c.begin(slices.Concat(heap.Obligations, l.judged()))
		c.yrc = &yrcRun{monitor: lemmas.NewMonitor(c.judge, c.heap), level: l, threads: map[uint64]int{}}
		c.yrc.monitor.Reset(lemmas.Constants{MaxPar: int(e.at[atIndex]), PromoteAge: int(e.at[atValue]), AgeCap: int(e.at[atWord])})
	}
	return nil
}

// A collection lists each cell or field four times at most, stores to its slot a
// few times and holds a few locks. These are well above that.
const (
	maxListings = 8
	maxLocks    = 64
	maxStores   = 64
)

func (r *yrcRun) take(e *event, threaded bool, shadow *heap.Monitor) error {
	t, known := r.threads[e.at[atThread]]
	switch {
	case e.level > r.level:
		return fmt.Errorf("the trace says that it records only %q, and this belongs to %q", levelNames[r.level], levelNames[e.level])
	case !threaded:
		return errors.New(`in a trace of YRC each event needs its "thread"`)
	case !known && len(r.threads) == maxThreads:
		return fmt.Errorf("there are more threads than the limit of %d", maxThreads)
	case !known:
		t = len(r.threads)
		r.threads[e.at[atThread]] = t
	}
	r.event = e.asYRC(t)
	if err := r.monitor.Observe(&r.event); err != nil {
		return err
	}
	switch k := r.event.Index; e.yrc {
	case yrc.Allocated, yrc.Stored:
		cells, fields := shadow.Size()
		r.peak = max(r.peak, cells+fields)
	case yrc.Locked:
		if r.locks[t]++; r.locks[t] > maxLocks {
			return fmt.Errorf(`the thread holds more than %d locks; is its "unlocked" missing?`, maxLocks)
		}
	case yrc.Unlocked:
		if r.locks[t]--; r.locks[t] < 0 {
			return errors.New("the thread holds no lock")
		}
	case yrc.Began:
		r.listed[t], r.stores[k] = 0, 0
	case yrc.Traced, yrc.Decided, yrc.Linked, yrc.ClaimWrote, yrc.Grouped, yrc.Watching:
		if e.yrc == yrc.Traced && r.event.Target == 0 {
			break
		}
		if r.listed[t]++; r.listed[t] > maxListings*r.peak+r.monitor.MaxPar {
			return errors.New("the collection has listed far more than the heap holds; is its \"finished\" missing?")
		}
	case yrc.TagSet, yrc.PhaseSet:
		if r.stores[k]++; r.stores[k] > maxStores {
			return fmt.Errorf("slot %d has changed more than %d times with no \"began\"", k, maxStores)
		}
	}
	return nil
}
