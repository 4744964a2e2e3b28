package subjects

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

// pace makes a cycle span many instructions of a short program, and start
// unasked once the program has a few objects.
var pace = fugc.Config{Trigger: 256, Work: 1}

// The axioms say nothing of when a collector works. Without these two, fugc
// could stop the world, or never start, and its barrier would go untested.
var (
	cycleStartsOnTime = obligations.New(obligations.Spec[trigger]{
		ID: "runtime/cycle_starts_on_time", Ours: true,
		Gloss: "A cycle starts at the first safepoint at which one has been asked for, or the heap's cells take " +
			"1.5 times what they took at the end of the last cycle and at least the configured trigger.",
		Then: func(t trigger) bool {
			return t.Starts == (t.Requested || t.Heap >= max(pace.Trigger, t.Survived+t.Survived/2))
		},
	})
	pauseIsBounded = obligations.New(obligations.Spec[work]{
		ID: "runtime/pause_is_bounded", Ours: true,
		Gloss: "Unless the program waits for a collection, a safepoint does no more than the configured work: " +
			"here it rewrites one slot, or sweeps cells of one size.",
		Then: func(w work) bool { return w.Rewrites+w.SizesSwept <= pace.Work },
	})
)

// A trigger is a safepoint between cycles.
type trigger struct {
	Heap, Survived    uint64
	Requested, Starts bool
}

// A work is what one safepoint did to the real heap.
type work struct{ Rewrites, SizesSwept int }

// collector is what the pace is judged on.
type collector interface {
	runtimeaxioms.Runtime
	fmt.Stringer
	Collecting() bool
}

// paced judges a collector's safepoints. It reads what they did from the
// space's journal, which the monitor has emptied just before.
type paced struct {
	collector
	judge *obligations.Judge
	space *memory.Space
	// cells holds the size of each object's cell, a power of two.
	cells map[uint64]uint64
	next  trigger
}

func (p *paced) start(c collector, space *memory.Space) runtimeaxioms.Runtime {
	clear(p.cells)
	p.collector, p.space, p.next = c, space, trigger{}
	return p
}

func (p *paced) Alloc(q filc.Request) (uint64, bool) {
	base, ok := p.collector.Alloc(q)
	if ok {
		p.cells[base] = 1 << bits.Len64(max(q.Extent, q.Align)-1)
		p.next.Heap += p.cells[base]
	}
	return base, ok
}

func (p *paced) Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
	wasCollecting, waits := p.Collecting(), i == filc.CollectInstruction
	stepped := p.collector.Safepoint(i, roots)
	p.next.Requested = p.next.Requested || i == filc.RequestInstruction
	if !wasCollecting && !waits {
		p.next.Starts = p.Collecting()
		cycleStartsOnTime.Check(p.judge, p.next)
	}
	var sizes uint64
	for _, swept := range p.space.Journal.Regions {
		p.next.Heap, sizes = p.next.Heap-p.cells[swept.Base], sizes|p.cells[swept.Base]
	}
	if !waits {
		pauseIsBounded.Check(p.judge, work{len(p.space.Journal.Words), bits.OnesCount64(sizes)})
	}
	if waits || !wasCollecting {
		p.next.Requested = false
	}
	if waits || wasCollecting && !p.Collecting() {
		p.next.Survived = p.next.Heap
	}
	return stepped
}
