package subject

import (
	"cmp"
	"slices"

	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	"github.com/oblige/oblige/marksweep/program"
	model "github.com/oblige/oblige/model/marksweep"
)

// cycle is what the checker has seen of the collector.
type cycle struct {
	phase model.Phase
	// number counts the cycles begun. At the start of the latest, the cells up
	// to eldest existed, and rooted traced objects were reachable.
	number int32
	eldest model.Value
	rooted int
	record model.Record
	// keptAny is set once the sweep has passed a survivor.
	keptAny bool

	// collecting is set during a statement of the collector's.
	collecting bool
	// slice is the work of the current slice. part numbers its share in each phase.
	slice lemmas.Slice
	part  int32
}

func (m *machine) collect(s *program.Statement) {
	m.collecting = true
	m.latest.steps, m.latest.freed = 0, 0
	switch s.Op {
	case program.Begin:
		m.begin()
	case program.Slice:
		m.step(s.N, func() marksweep.Step { return m.shard.Slice(s.N) })
	case program.Safepoint:
		m.safepoint()
	case program.Finish:
		m.finish(s.N)
	case program.Collect:
		m.finish(s.N)
		m.begin()
		m.finish(s.N)
	case program.Teardown:
		m.teardown()
	}
	m.collecting = false
	m.figure("the phase", int(m.shard.Phase()), int(m.phase))
}

func (m *machine) begin() {
	want := m.number
	if m.phase == model.Idle {
		want++
	}
	m.shard.Begin()
	m.figure("the cycles begun", int(m.number), int(want))
}

func (m *machine) safepoint() {
	// These are the design's defaults, whatever the shard takes them to be.
	budget, goal := cmp.Or(m.program.Budget, 64), cmp.Or(m.program.Goal, 262144)
	pacing, cycles := lemmas.Pacing{Phase: m.phase, Allocated: m.allocated, Goal: goal}, m.number
	pacing.Sliced = m.step(budget, m.shard.Safepoint)
	if pacing.Began = m.number != cycles; pacing.Began {
		m.reached(goalMet)
	}
	lemmas.HeapGoal.Check(m.judge, pacing)
}

// finish runs slices until the cycle ends, or has had more than it can need.
func (m *machine) finish(budget int) {
	if m.phase == model.Idle {
		return
	}
	f := lemmas.Finishing{Listed: m.listed}
	for f.Slices <= 2*f.Listed {
		if m.step(budget, func() marksweep.Step { return m.shard.Slice(budget) }); m.phase == model.Idle {
			break
		}
		work := m.slice.Scanned + m.slice.Kept + m.slice.Freed
		f.Slices, f.Work, f.Barren = f.Slices+1, f.Work+work, f.Barren+1-min(work, 1)
	}
	lemmas.Terminates.Check(m.judge, f)
	if m.phase != model.Idle {
		m.halt()
	}
}

// step has the shard run a slice, if it will, and judges its work and its account of it.
func (m *machine) step(budget int, run func() marksweep.Step) (ran bool) {
	m.slice, m.touches = lemmas.Slice{Budget: budget, From: m.phase}, 0
	m.newPart()
	account := run()
	m.endPart(m.phase)
	// A cycle that a safepoint has just begun counts as open.
	if m.slice.From == model.Idle {
		m.figure("the number of a slice while idle", account.Number, 0)
		return false
	}
	m.slices++
	m.latest.steps++
	if m.telling() {
		m.tell(collectorLane, "%v", account)
	}
	m.slice.To = m.phase
	m.slice.Overflowed = m.slice.From == model.Mark && m.overflowed()
	lemmas.Bounded.Check(m.judge, m.slice)
	m.figure("the step number in the trace", account.Number, m.slices)
	m.figure("the budget in the trace", account.Budget, budget)
	m.figure("the objects freed in the trace", account.Freed, m.slice.Freed)
	m.figure("the objects remaining in the trace", account.Remaining, m.listed)
	return true
}

// overflowed believes the shard only if the stack was too small for the snapshot.
func (m *machine) overflowed() bool {
	return m.shard.Overflowed() && m.program.Stack != 0 && m.rooted > m.program.Stack
}

func (m *machine) teardown() {
	if m.phase != model.Idle {
		m.reached(tornDownMidCycle)
	}
	m.tell(programLane, "tears the shard down")
	for v, held := range m.state.Roots {
		m.monitor.Drop(cellOf(held))
		m.state.Roots[v] = 0
	}
	m.setPhase(model.Idle)
	m.shard.Teardown()
	m.auditFrees()
	m.allocated, m.tornDown = 0, len(m.cells)-1
}

func (m *machine) newPart() {
	m.part++
	m.touched = m.touched[:0]
}

// endPart works out what a slice did in one phase, from the colours of the objects that it touched.
func (m *machine) endPart(phase model.Phase) {
	from, to, count := model.Black, model.White, &m.slice.Kept
	if phase == model.Mark {
		from, to, count = model.Grey, model.Black, &m.slice.Scanned
	}
	changed := slices.DeleteFunc(m.touched, func(o model.Value) bool {
		// An object can be shaded and scanned in one slice.
		before := m.cells[o].before
		return m.colour(o) != to || before != from && (before != model.White || phase != model.Mark)
	})
	*count += len(changed)
	m.tellPart(phase, changed)
	if phase == model.Mark {
		for _, o := range changed {
			m.lapse(&m.record.WhiteScanned, m.state.WhiteAmong(m.state.Slots[o], m.colour))
		}
	} else if len(changed) > 0 {
		m.keptAny = true
	}
	m.newPart()
}

// began takes the checker's own snapshot.
func (m *machine) began() {
	m.number++
	m.eldest, m.rooted, m.record, m.keptAny = model.Value(len(m.cells)-1), 0, model.Record{}, false
	m.slice.From = model.Mark
	m.newPart()
	m.state.Walk(m.state.Roots, func(c model.Value) bool {
		if m.cells[c].snapshot = m.number; m.cells[c].traced {
			m.rooted++
		}
		return true
	})
	m.tellBegin()
	m.lapse(&m.record.WhiteRoot, m.state.WhiteAmong(m.state.Roots, m.colour))
}

// garbage reports whether a cell was unreachable when the latest cycle began, and so still is.
func (m *machine) garbage(v model.Value) bool {
	return v <= m.eldest && m.cells[v].snapshot != m.number
}

func (m *machine) born(o model.Value, colour model.Colour) {
	switch {
	case m.phase == model.Mark:
		m.reached(bornMarking)
		if colour != model.Black {
			m.lapse(&m.record.WhiteBorn, o)
		}
	case m.phase == model.Idle:
		if colour != model.White {
			m.flush()
		}
		lemmas.IdleWhite.Check(m.judge, lemmas.Resting{Object: o, Colour: colour})
	case m.keptAny:
		m.reached(bornBehindCursor)
	default:
		m.reached(bornAtCursor)
	}
}

// lapse notes the first object of a kind in the cycle's record, and judges the record at once.
func (m *machine) lapse(kind *model.Value, o model.Value) {
	if *kind == 0 && o != 0 {
		*kind = o
		m.flush()
		lemmas.Snapshot.Check(m.judge, lemmas.History(m.record))
	}
}

func (m *machine) marked() {
	m.tell(collectorLane, "ends marking")
	if m.overflowed() {
		m.reached(greyOverflows)
	}
	m.auditList()
	lemmas.MarkDone.Check(m.judge, lemmas.Marked{Heap: &m.state.Heap, Traced: m.objects, Colour: m.colour})
}

func (m *machine) ended() {
	m.tell(collectorLane, "ends the cycle")
	m.allocated = 0
	lemmas.Snapshot.Check(m.judge, lemmas.History(m.record))
	survivors := 0
	m.state.Walk(m.state.Roots, func(c model.Value) bool {
		if m.cells[c].traced {
			survivors++
		} else {
			lemmas.OwnedUntouched.Check(m.judge, lemmas.Fate{Cell: c, Reachable: true})
		}
		return true
	})
	if survivors < m.listed && !m.overflowed() {
		m.reached(garbageFloats)
	}
	m.auditList()
	// The objects that were freed have been judged already.
	for _, o := range m.objects {
		lemmas.Collects.Check(m.judge, lemmas.Outcome{Object: o, Garbage: m.garbage(o), Overflowed: m.overflowed()})
	}
}

// auditList compares the shard's list with the unfreed traced objects.
func (m *machine) auditList() {
	m.unaudited = 0
	m.objects = slices.DeleteFunc(m.objects, func(o model.Value) bool { return m.cells[o].frees > 0 })
	m.linked = m.linked[:0]
	for w := m.shard.List(); w != 0 && len(m.linked) <= len(m.objects); _, w = m.shard.Peek(w) {
		m.linked = append(m.linked, model.Value(w.Serial()))
	}
	slices.Sort(m.linked)
	lemmas.ListExact.Check(m.judge, lemmas.List{Linked: m.linked, Unfreed: m.objects})
	for _, o := range m.objects {
		lemmas.IdleWhite.Check(m.judge, lemmas.Resting{Object: o, Phase: m.phase, Colour: m.colour(o)})
	}
}
