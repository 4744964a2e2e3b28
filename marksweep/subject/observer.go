package subject

import (
	"fmt"

	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	model "github.com/oblige/oblige/model/marksweep"
)

// observer is a machine as the shard's memory sees it.
type observer machine

// touchesPerSlot bounds the accesses of one step to each cell and slot. A step
// that makes more is going round a cycle, and would overflow the stack.
const touchesPerSlot = 32

func (o *observer) Allocated(w marksweep.Word) {
	m := (*machine)(o)
	v := model.Value(len(m.cells))
	t := m.state.Types[v]
	m.cells = append(m.cells, cell{word: w, traced: t.IsObject() && m.traced[t.Elem]})
	m.monitor.Alloc(cellOf(v))
	m.announceCell(v)
}

// cellAt returns the cell that the shard means.
func (m *machine) cellAt(w marksweep.Word) (model.Value, *cell) {
	if v := w.Serial(); v > 0 && v < len(m.cells) && m.cells[v].word == w {
		return model.Value(v), &m.cells[v]
	}
	m.flush()
	panic(fmt.Sprintf("the shard follows %#x, which is no reference", w))
}

func (o *observer) Touched(w marksweep.Word) {
	m := (*machine)(o)
	v, c := m.cellAt(w)
	if c.frees > 0 {
		m.observing = true
		m.tellAlways(m.lane(), "touches %s, which is freed", m.name(v))
		m.monitor.Touch(cellOf(v))
		m.halt()
	}
	if m.touches++; m.touches > touchesPerSlot*m.size {
		m.flush()
		lemmas.Terminates.Check(m.judge, lemmas.Finishing{Listed: m.listed, Endless: true})
		m.halt()
	}
	if m.collecting && c.traced && c.touchedIn != m.part {
		c.touchedIn, c.before = m.part, m.colour(v)
		m.touched = append(m.touched, v)
	}
}

func (o *observer) Freed(w marksweep.Word) {
	m := (*machine)(o)
	v, c := m.cellAt(w)
	c.frees++
	m.observing = true
	fate := lemmas.Fate{Cell: v, Reachable: m.reachable(v), Freed: true}
	if fate.Reachable {
		m.tellAlways(m.lane(), "frees %s, which is reachable", m.name(v))
	} else if m.telling() {
		m.tell(m.lane(), "frees %s", m.name(v))
	}
	m.observing = false
	switch {
	case c.traced:
		m.swept(fate)
	case m.collecting:
		if m.phase == model.Sweep && m.state.Types[v].IsObject() {
			m.reached(ownedInsideTraced)
		}
		lemmas.OwnedUntouched.Check(m.judge, fate)
		lemmas.OwnedSound.Check(m.judge, fate)
	case fate.Reachable:
		lemmas.OwnedSound.Check(m.judge, fate)
	}
	m.monitor.Free(cellOf(v))
	if c.frees > 1 || m.dangling != 0 && m.env == nil {
		m.halt()
	}
}

func (m *machine) swept(fate lemmas.Fate) {
	m.listed--
	m.slice.Freed++
	m.latest.freed++
	if fate.Reachable && m.dangling == 0 {
		m.dangling = fate.Cell
	}
	if m.phase != model.Idle {
		lemmas.Collects.Check(m.judge, lemmas.Outcome{Object: fate.Cell, Garbage: m.garbage(fate.Cell), Freed: true})
		if !m.garbage(fate.Cell) {
			m.lapse(&m.record.Lost, fate.Cell)
		}
	}
	lemmas.Safety.Check(m.judge, fate)
}

func (o *observer) Entered(phase model.Phase) {
	m := (*machine)(o)
	m.figure("the phase entered", int(phase), int(m.phase+1)%3)
	if phase != model.Mark {
		m.endPart(m.phase)
	}
	m.setPhase(phase)
	m.observing = true
	switch phase {
	case model.Mark:
		m.began()
	case model.Sweep:
		m.marked()
	case model.Idle:
		m.ended()
	}
	m.observing = false
}
