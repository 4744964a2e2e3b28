package program

import (
	"cmp"
	"fmt"
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
)

// State is what a program has built, with nothing ever freed. It defines what
// each statement means. The heap's roots are the variables.
type State struct {
	model.Heap
	// Types is indexed by cell.
	Types []model.Type

	program *Program
	effects []Effect
	fields  int
}

// Act is a kind of [Effect].
type Act uint8

// The steps into which statements break up.
const (
	Allocate Act = iota // Value is a new cell
	Read                // slot Index of Holder holds Value
	Write               // slot Index of Holder changes from Old to Value
	Call                // the statement's own operation on the container Holder
	Bind                // variable Index changes from Old to Value
	Vacate              // Old has moved out of variable Index
	Discard             // Old, a result, is not kept
)

// Effect is one step that a runtime has to take for a statement.
type Effect struct {
	Act    Act
	Holder model.Value
	// Index, for a Call, is the first slot that it looks at or changes.
	Index int
	// Value, for a Call, is what it stores or finds; Old is what it takes out.
	Key, Value, Old model.Value
	// Found says whether a map had the key.
	Found bool
}

// Reset starts a program afresh.
func (s *State) Reset(p *Program) {
	s.Heap.Reset(len(p.Variables))
	s.Types, s.program, s.fields = append(s.Types[:0], model.Type{}), p, 0
}

// Run evaluates one of the program's own statements, or the operands of an
// assertion, and returns its effects, valid until the next call. A statement
// that goes through nil or past the end of a container does nothing, and is not done.
func (s *State) Run(st *Statement) (effects []Effect, done bool) {
	s.effects = s.effects[:0]
	holder, slot, ok := s.locate(st.Place)
	key, keyOK := s.look(&st.Key)
	value, valueOK := s.look(&st.Value)
	if !ok || !keyOK || !valueOK {
		return s.effects, false
	}
	switch st.Op {
	case Assert:
		s.read(holder, slot)
	case Assign:
		s.assign(holder, slot, s.take(&st.Value, value))
	default:
		container := s.read(holder, slot)
		if container == 0 || (st.Op == Pop || st.Op == Shift) && len(s.Slots[container]) == 0 {
			return s.effects, false
		}
		s.call(st, Effect{Act: Call, Holder: container, Key: s.take(&st.Key, key), Value: s.take(&st.Value, value)})
	}
	return s.effects, true
}

// Compare returns the two sides of an assertion on the content of a place, after [State.Run] has done it.
func (s *State) Compare(st *Statement) (holds, claimed model.Value) {
	holds, _ = s.look(&Operand{Mode: Copy, Place: st.Place})
	claimed, _ = s.look(&st.Value)
	return holds, claimed
}

// Excess returns an error once the effect has taken the run past a limit.
func (s *State) Excess(e *Effect) error {
	switch {
	case len(s.Slots)-1 > maxCells:
		return fmt.Errorf("the program allocates more than the limit of %d objects and containers", maxCells)
	case s.fields > maxSlots:
		return fmt.Errorf("the program allocates more than the limit of %d fields and elements", maxSlots)
	case s.Types[e.Holder].Form == model.Map && len(s.Slots[e.Holder]) > 2*maxEntries:
		return fmt.Errorf("a map has more than the limit of %d entries", maxEntries)
	}
	return nil
}

// locate returns the slot that a place names. A variable is a slot of the nil holder.
func (s *State) locate(p Place) (holder model.Value, slot int, ok bool) {
	slot = p.Variable
	for _, selector := range p.Path {
		holder, slot = s.read(holder, slot), selector.slot()
		if slot >= len(s.Slots[holder]) {
			return 0, 0, false
		}
	}
	return holder, slot, true
}

func (s *State) read(holder model.Value, slot int) model.Value {
	if holder == 0 {
		return s.Roots[slot]
	}
	v := s.Slots[holder][slot]
	s.effects = append(s.effects, Effect{Act: Read, Holder: holder, Index: slot, Value: v})
	return v
}

// look finds an operand's value, and changes nothing.
func (s *State) look(o *Operand) (v model.Value, ok bool) {
	if o.Mode != Copy && o.Mode != Move {
		return o.Scalar, true
	}
	holder, slot, ok := s.locate(o.Place)
	if !ok {
		return 0, false
	}
	return s.read(holder, slot), true
}

// take allocates or moves an operand, now that its statement is sure to run.
func (s *State) take(o *Operand, looked model.Value) model.Value {
	switch o.Mode {
	case New:
		return s.construct(o.Type)
	case Move:
		s.Roots[o.Place.Variable] = 0
		s.effects = append(s.effects, Effect{Act: Vacate, Index: o.Place.Variable, Old: looked})
	}
	return looked
}

func (s *State) construct(t model.Type) model.Value {
	var fields []model.Field
	if t.IsObject() {
		fields = s.program.Classes[t.Elem].Fields
	}
	cell := s.New(len(fields))
	s.Types, s.fields = append(s.Types, t), s.fields+len(fields)
	s.effects = append(s.effects, Effect{Act: Allocate, Value: cell})
	for i := range fields {
		if fields[i].Type.IsContainer() {
			s.assign(cell, i, s.construct(fields[i].Type))
		}
	}
	return cell
}

func (s *State) assign(holder model.Value, slot int, v model.Value) {
	act, slots := Write, s.Slots[holder]
	if holder == 0 {
		act, slots = Bind, s.Roots
	}
	s.effects = append(s.effects, Effect{Act: act, Holder: holder, Index: slot, Value: v, Old: slots[slot]})
	slots[slot] = v
}

func (s *State) call(st *Statement, e Effect) {
	items := s.Slots[e.Holder]
	switch st.Op {
	case Push:
		e.Index, items = len(items), append(items, e.Value)
	case Pop:
		e.Index = len(items) - 1
		e.Old, items = items[e.Index], items[:e.Index]
	case Shift:
		e.Old, items = items[0], items[1:]
	case Sort:
		// Numbers by size, and cells by age.
		slices.SortFunc(items, func(a, b model.Value) int { return cmp.Compare(max(a, -a), max(b, -b)) })
	case Reverse:
		slices.Reverse(items)
	default:
		items = callMap(st.Op, items, &e)
	}
	s.fields += max(0, len(items)-len(s.Slots[e.Holder]))
	s.Slots[e.Holder], s.effects = items, append(s.effects, e)
	switch {
	case st.Kept && st.Op == Get:
		s.assign(0, st.Result, e.Value)
	case st.Kept:
		s.assign(0, st.Result, e.Old)
	case st.Op.yields() && e.Old.IsCell():
		s.effects = append(s.effects, Effect{Act: Discard, Old: e.Old})
	}
}

func callMap(op Op, items []model.Value, e *Effect) []model.Value {
	for e.Index < len(items) && items[e.Index] != e.Key {
		e.Index += 2
	}
	switch e.Found = e.Index < len(items); {
	case !e.Found && op == Set:
		return append(items, e.Key, e.Value)
	case !e.Found:
	case op == Get:
		e.Value = items[e.Index+1]
	case op == Set:
		e.Old, items[e.Index+1] = items[e.Index+1], e.Value
	case op == Remove:
		e.Old = items[e.Index+1]
		return slices.Delete(items, e.Index, e.Index+2)
	}
	return items
}
