package subject

import (
	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	"github.com/oblige/oblige/marksweep/program"
	model "github.com/oblige/oblige/model/marksweep"
)

// The size of a traced object, as the design states it.
const (
	headerBytes = 16
	fieldBytes  = 8
)

func (m *machine) mutate(s *program.Statement) {
	m.announce(s)
	if !m.evaluate(s) && m.pending != "" {
		m.pending += " does nothing"
	}
	m.flush()
}

// evaluate runs a statement on the shadow, and then its effects on the shard.
func (m *machine) evaluate(s *program.Statement) (done bool) {
	effects, done := m.state.Run(s)
	m.size += len(effects)
	for i := range effects {
		e := &effects[i]
		if err := m.state.Excess(e); err != nil && m.env != nil {
			m.env.Abort(err)
		} else if err != nil {
			m.halt()
		}
		switch e.Act {
		case program.Allocate:
			m.allocate(e.Value)
		case program.Read:
			m.compare(e.Holder, e.Index, m.slot(e.Holder, e.Index), e.Value)
		case program.Vacate:
			m.monitor.Drop(cellOf(e.Old))
			m.shard.Vacate(e.Index)
		default:
			m.change(s.Op, e)
		}
	}
	return done
}

func cellOf(v model.Value) heap.Cell { return heap.Cell(max(v, 0)) }

func (m *machine) allocate(v model.Value) {
	t := m.state.Types[v]
	header, _ := m.shard.Peek(m.shard.New(t))
	m.figure("the shard id in a header", int(header.Shard()), shardID)
	if !t.IsObject() {
		return
	}
	m.figure("the class id in a header", int(header.Class()), int(t.Elem))
	fields := len(m.state.Slots[v])
	m.size += fields
	if !m.cells[v].traced {
		return
	}
	m.objects = append(m.objects, v)
	m.listed++
	m.allocated += headerBytes + fieldBytes*fields
	m.born(v, header.Colour())
}

func (m *machine) slot(holder model.Value, index int) marksweep.Word {
	if m.state.Types[holder].IsObject() {
		return m.shard.Field(m.word(holder), index)
	}
	return m.shard.Items(m.word(holder))[index]
}

// compare holds a word that the shard read from a slot to the value that belongs there.
func (m *machine) compare(holder model.Value, index int, got marksweep.Word, want model.Value) {
	if !want.IsCell() {
		m.figure("a scalar that was read", int(got), int(-want))
	} else if got != m.word(want) {
		m.flush()
	}
	m.monitor.Load(cellOf(holder), int(m.cells[holder].shifted)+index, heap.Cell(got.Serial()))
}

// readSlots compares a cell with its shadow, from the given slot on.
func (m *machine) readSlots(holder model.Value, from int) {
	slots := m.state.Slots[holder]
	if m.state.Types[holder].IsContainer() {
		m.figure("the length of a container", len(m.shard.Items(m.word(holder))), len(slots))
	}
	for i := from; i < len(slots); i++ {
		m.compare(holder, i, m.slot(holder, i), slots[i])
	}
}

// publish tells the monitor what a range of slots now holds. Those past the end hold nil.
func (m *machine) publish(holder model.Value, from, to int) {
	slots := m.state.Slots[holder]
	for i := from; i < to; i++ {
		var v model.Value
		if i < len(slots) {
			v = slots[i]
		}
		m.monitor.Store(cellOf(holder), int(m.cells[holder].shifted)+i, cellOf(v))
	}
}

// change applies an effect that copies or deletes references, and judges what became of their targets.
func (m *machine) change(op program.Op, e *program.Effect) {
	targets := [...]model.Value{e.Key, e.Value, e.Old}
	var headers [len(targets)][2]uint64
	for i, v := range targets {
		headers[i] = m.unpainted(v)
	}
	// deleted holds the references that leave the heap, or leave a variable with an owned value.
	deleted := []model.Value{e.Old, 0}
	switch {
	case e.Act == program.Call && op == program.Remove && e.Found:
		deleted[1] = e.Key
	case e.Holder == 0 && e.Old.IsCell() && m.cells[e.Old].traced:
		deleted[0] = 0
	}
	m.doomed = m.doomed[:0]
	if e.Act != program.Call || op != program.Pop && op != program.Shift {
		m.doom(deleted)
	}
	white := m.hides(deleted, op, e)

	m.apply(op, e)

	if white != 0 {
		m.judgeBarrier(deleted, white)
	}
	for _, c := range m.doomed {
		if m.cells[c].frees == 0 {
			m.flush()
		}
		lemmas.OwnedSound.Check(m.judge, lemmas.Fate{Cell: c, Freed: m.cells[c].frees > 0})
	}
	for i, v := range targets {
		if after := m.unpainted(v); after[0] != 0 {
			if after != headers[i] {
				m.flush()
			}
			lemmas.NoRC.Check(m.judge, lemmas.Aliasing{Object: v, Before: headers[i], After: after})
		}
	}
}

// unpainted returns the header of an unfreed traced object without its colour, and otherwise zero.
func (m *machine) unpainted(v model.Value) [2]uint64 {
	if !v.IsCell() || m.colour(v) > model.Black {
		return [2]uint64{}
	}
	header, link := m.shard.Peek(m.word(v))
	return [2]uint64{uint64(header.Painted(model.White)), uint64(link)}
}

// doom lists the cells that die with the deleted references: those that have one owner by any account.
func (m *machine) doom(deleted []model.Value) {
	m.state.Walk(deleted, func(c model.Value) bool {
		if t := m.state.Types[c]; m.cells[c].traced || t.IsObject() && m.lawful[t.Elem] {
			return false
		}
		m.doomed, m.cells[c].doomedIn = append(m.doomed, c), int32(m.statement)
		return true
	})
}

// apply tells the monitor before the shard, so that it knows what is dead when the shard frees it.
func (m *machine) apply(op program.Op, e *program.Effect) {
	holder, v := m.word(e.Holder), m.word(e.Value)
	switch e.Act {
	case program.Bind:
		m.monitor.Hold(cellOf(e.Value))
		m.monitor.Drop(cellOf(e.Old))
		m.shard.Assign(e.Index, v)
	case program.Discard:
		m.shard.Discard(m.word(e.Old))
	case program.Write:
		m.publish(e.Holder, e.Index, e.Index+1)
		if m.state.Types[e.Holder].IsObject() {
			m.shard.SetField(holder, e.Index, v)
		} else {
			m.shard.SetElement(holder, e.Index, v)
		}
	default:
		m.call(op, e)
	}
}

func (m *machine) call(op program.Op, e *program.Effect) {
	container, key, v := m.word(e.Holder), m.word(e.Key), m.word(e.Value)
	length, changed := len(m.state.Slots[e.Holder]), e.Index
	switch op {
	case program.Push:
		m.publish(e.Holder, e.Index, length)
		m.shard.Push(container, v)
	case program.Pop:
		m.compare(e.Holder, e.Index, m.shard.Pop(container), e.Old)
		m.publish(e.Holder, length, length+1)
	case program.Shift:
		m.compare(e.Holder, 0, m.shard.Shift(container), e.Old)
		m.monitor.Store(cellOf(e.Holder), int(m.cells[e.Holder].shifted), 0)
		m.cells[e.Holder].shifted++
		changed = length
	case program.Sort:
		m.publish(e.Holder, 0, length)
		m.shard.Sort(container)
	case program.Reverse:
		m.publish(e.Holder, 0, length)
		m.shard.Reverse(container)
	case program.Get:
		m.compare(e.Holder, e.Index+1, m.shard.Get(container, key), e.Value)
		changed = length
	case program.Set:
		m.publish(e.Holder, e.Index, e.Index+2)
		m.shard.Set(container, key, v)
	case program.Remove:
		m.publish(e.Holder, e.Index, length+2)
		m.shard.Remove(container, key)
	}
	m.readSlots(e.Holder, changed)
}

// hides returns a white object that the deleted references lead to during marking, or nil.
func (m *machine) hides(deleted []model.Value, op program.Op, e *program.Effect) model.Value {
	if m.phase != model.Mark {
		return 0
	}
	white := m.state.WhiteAmong(deleted, m.colour)
	if white == 0 {
		return 0
	}
	if m.hidden == 0 {
		m.hidden = white
	}
	switch {
	case white != deleted[0] && white != deleted[1]:
		m.reached(ownerHides)
	case op == program.Set:
		m.reached(mapValueHides)
	case op == program.Remove:
		m.reached(removalHides)
	case op != program.Assign:
		m.reached(popHides)
	case m.state.Types[e.Holder].IsObject():
		m.reached(fieldHides)
	default:
		m.reached(elementHides)
	}
	return white
}

func (m *machine) judgeBarrier(deleted []model.Value, white model.Value) {
	if missed := m.state.WhiteAmong(deleted, m.colour); missed != 0 {
		m.lapse(&m.record.WhiteDeleted, missed)
	} else if m.telling() {
		m.tell(programLane, "the barrier shades %s", m.name(white))
	}
}
