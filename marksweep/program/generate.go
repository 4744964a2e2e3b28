package program

import (
	"slices"
	"strconv"
	"sync"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
	model "github.com/oblige/oblige/model/marksweep"
)

// Generate draws class declarations and a well-typed program over them. It
// evaluates each statement as it goes, so that the next acts on things that exist.
func Generate(t *rapid.T) *Program {
	g := generators.Get().(*generator)
	defer generators.Put(g)
	g.T, g.Program = t, new(Program)
	switch g.Below(16) {
	case 13:
		g.declare(4 + g.Below(len(classNames)-3))
	case 15:
		g.declareRing()
	default:
		g.declare(1 + g.Below(4))
	}
	g.traced = g.Traced()
	g.state.Reset(g.Program)
	if g.OneIn(3) {
		g.Budget, g.Goal = (1+g.Below(4))%4, 8*(1+g.Below(16))
	}
	if g.OneIn(8) {
		g.Stack = 1 + g.Below(3)
	}
	// First a heap, and then a few kinds of statement at a time: a kind that
	// undoes another's work is often missing, so rare states get built.
	for range 1 + g.Below(12) {
		dice.Pick(g.Dice, builders...)(g)
	}
	menu := []func(*generator){(*generator).advance, (*generator).grow}
	for range 2 + g.Below(6) {
		menu = append(menu, dice.Pick(g.Dice, moves...))
	}
	for range 8 * g.Below(6) {
		dice.Pick(g.Dice, menu...)(g)
	}
	if g.OneIn(12) {
		g.emit(Statement{Op: Teardown})
	}
	return g.Program
}

var (
	builders = []func(*generator){(*generator).grow, (*generator).grow, (*generator).link, (*generator).start}
	moves    = []func(*generator){
		(*generator).load, (*generator).erase, (*generator).withdraw, (*generator).link, (*generator).advance,
		(*generator).start, (*generator).forget, (*generator).lookUp, (*generator).permute, (*generator).complete,
	}
	generators    = sync.Pool{New: func() any { return new(generator) }}
	variableNames = []string{"a", "b", "c", "d", "e"}
)

type generator struct {
	*Program
	dice.Dice
	traced []bool
	state  State
	// spots lists every variable, and every slot that they reach.
	spots   []spot
	entered []bool
	matches []int
}

// spot is a place, as a selector applied to an earlier spot.
type spot struct {
	// parent is negative for a variable, which selector.Index then numbers.
	parent   int
	selector Selector
	typ      model.Type
	value    model.Value
}

func (g *generator) emit(s Statement) {
	g.Body = append(g.Body, s)
	if s.Op < Begin {
		g.state.Run(&s)
		g.survey()
	}
}

// survey lists the spots, with a shortest path to each.
func (g *generator) survey() {
	g.spots = g.spots[:0]
	g.entered = append(g.entered[:0], make([]bool, len(g.state.Slots))...)
	for v, variable := range g.Variables {
		g.spots = append(g.spots, spot{-1, Selector{Index: v}, variable.Type, g.state.Roots[v]})
	}
	for i := 0; i < len(g.spots); i++ {
		if at := g.spots[i]; at.value.IsCell() && !g.entered[at.value] {
			g.entered[at.value] = true
			for slot, v := range g.state.Slots[at.value] {
				s := SelectorOf(at.typ, slot)
				g.spots = append(g.spots, spot{i, s, g.inside(at.typ, s), v})
			}
		}
	}
}

// choose draws a spot that suits, or returns nil.
func (g *generator) choose(suits func(*spot) bool) *spot {
	if len(g.Variables) == 0 {
		return nil
	}
	g.matches = g.matches[:0]
	for i := range g.spots {
		if suits(&g.spots[i]) {
			g.matches = append(g.matches, i)
		}
	}
	if len(g.matches) == 0 {
		return nil
	}
	// Counting from the end favours deep places, which the marker reaches last.
	return &g.spots[g.matches[len(g.matches)-1-g.Below(len(g.matches))]]
}

func (g *generator) place(s *spot) (p Place) {
	for ; s.parent >= 0; s = &g.spots[s.parent] {
		p.Path = append(p.Path, s.selector)
	}
	slices.Reverse(p.Path)
	p.Variable = s.selector.Index
	return p
}

func (s *spot) isContainer() bool { return s.value != 0 && s.typ.IsContainer() }

// isSlot reports whether s is a field or an element of a multi.
func (s *spot) isSlot() bool { return s.parent >= 0 && s.selector.Via <= Element }

// variable draws a variable of type t, or declares one. It returns false if there are too many.
func (g *generator) variable(t model.Type) (int, bool) {
	room := len(g.Variables) < len(variableNames)
	if s := g.choose(func(s *spot) bool { return s.parent < 0 && s.typ == t }); s != nil && (!room || g.OneIn(2)) {
		return s.selector.Index, true
	}
	if room {
		g.Variables = append(g.Variables, Variable{variableNames[len(g.Variables)], t})
		g.state.Roots = append(g.state.Roots, 0)
	}
	return len(g.Variables) - 1, room
}

// fresh draws a new value of type t.
func (g *generator) fresh(t model.Type) Operand {
	if t.IsPointer() {
		return Operand{Mode: New, Type: t}
	}
	n := g.Below(4)
	return Operand{Mode: Literal, Text: strconv.Itoa(n), Scalar: -model.Value(n)}
}

// existing draws a value of type t to alias or to move, if there is one.
func (g *generator) existing(t model.Type) Operand {
	owned := isOwned(t, g.traced)
	s := g.choose(func(s *spot) bool { return s.typ == t && s.value != 0 && (s.parent < 0 || !owned) })
	switch {
	case s == nil:
		return g.fresh(t)
	case owned:
		return Operand{Mode: Move, Place: g.place(s)}
	}
	return Operand{Mode: Copy, Place: g.place(s)}
}

// start allocates into a variable.
func (g *generator) start() {
	t := model.Type{Elem: g.class()}
	if g.OneIn(6) {
		if s := g.choose((*spot).isContainer); s != nil {
			t = s.typ
		}
	}
	if v, ok := g.variable(t); ok {
		g.emit(Statement{Place: Place{Variable: v}, Value: g.fresh(t)})
	}
}

// grow puts a new value in an empty slot or a container.
func (g *generator) grow() {
	g.store(g.choose(func(s *spot) bool { return s.isContainer() || s.isSlot() && s.value == 0 }), g.fresh)
}

// link puts a value that exists anywhere.
func (g *generator) link() {
	g.store(g.choose(func(s *spot) bool { return s.isContainer() || s.isSlot() }), g.existing)
}

func (g *generator) store(into *spot, value func(model.Type) Operand) {
	if into == nil {
		g.start()
		return
	}
	s := Statement{Place: g.place(into)}
	switch t := into.typ; {
	case !into.isContainer() || into.isSlot() && g.OneIn(8):
		s.Value = value(t)
	case t.Form == model.Multi:
		s.Op, s.Value = Push, value(model.Type{Elem: t.Elem})
	default:
		key := model.Type{Elem: t.Key}
		s.Op, s.Key, s.Value = Set, value(key), value(model.Type{Elem: t.Elem})
		if !isOwned(key, g.traced) && g.OneIn(3) {
			s.Key = g.key(into)
		}
		if s.Key.Mode == Move && s.Value.Mode == Move && s.Key.Place.Variable == s.Value.Place.Variable {
			s.Key = g.fresh(key)
		}
	}
	g.emit(s)
}

// key draws a key that a map has, or else nil.
func (g *generator) key(m *spot) Operand {
	entries := len(g.state.Slots[m.value]) / 2
	if entries == 0 || g.OneIn(8) {
		return Operand{}
	}
	p := g.place(m)
	p.Path = append(p.Path, Selector{KeyAt, g.Below(entries)})
	return Operand{Mode: Copy, Place: p}
}

// load copies a traced object from a slot to a variable.
func (g *generator) load() {
	if s := g.choose(func(s *spot) bool { return s.parent >= 0 && s.value.IsCell() && !isOwned(s.typ, g.traced) }); s != nil {
		from := g.place(s)
		if v, ok := g.variable(s.typ); ok {
			g.emit(Statement{Place: Place{Variable: v}, Value: Operand{Mode: Copy, Place: from}})
		}
	}
}

func (g *generator) erase() { g.clear(func(s *spot) bool { return s.isSlot() }) }

func (g *generator) forget() { g.clear(func(s *spot) bool { return s.parent < 0 }) }

func (g *generator) clear(suits func(*spot) bool) {
	if s := g.choose(func(s *spot) bool { return s.value.IsCell() && suits(s) }); s != nil {
		g.emit(Statement{Place: g.place(s)})
	}
}

func (g *generator) filled(suits func(model.Form) bool) *spot {
	return g.choose(func(s *spot) bool { return s.isContainer() && len(g.state.Slots[s.value]) > 0 && suits(s.typ.Form) })
}

// withdraw takes something out of a container.
func (g *generator) withdraw() {
	switch from := g.filled(func(model.Form) bool { return true }); {
	case from == nil:
	case from.typ.Form == model.Map:
		g.emit(Statement{Op: Remove, Place: g.place(from), Key: g.key(from)})
	default:
		g.emitResult(Statement{Op: dice.Pick(g.Dice, Pop, Shift), Place: g.place(from)}, from.typ.Elem.IsClass(), from.typ.Elem)
	}
}

func (g *generator) lookUp() {
	if m := g.filled(func(f model.Form) bool { return f == model.Map }); m != nil {
		g.emitResult(Statement{Op: Get, Place: g.place(m), Key: g.key(m)}, m.typ.Elem.IsClass() && g.traced[m.typ.Elem], m.typ.Elem)
	}
}

func (g *generator) emitResult(s Statement, keepable bool, result model.Atom) {
	if keepable && !g.OneIn(4) {
		if v, ok := g.variable(model.Type{Elem: result}); ok {
			s.Result, s.Kept = v, true
		}
	}
	g.emit(s)
}

func (g *generator) permute() {
	if m := g.filled(func(f model.Form) bool { return f == model.Multi }); m != nil {
		g.emit(Statement{Op: dice.Pick(g.Dice, Reverse, Sort), Place: g.place(m)})
	}
}

// advance gives the collector a small step. Each is harmless in the wrong phase.
func (g *generator) advance() {
	switch {
	// Mostly safepoints under a small goal, and seldom one under the default.
	case g.OneIn(8) == (g.Goal == 0):
		g.emit(Statement{Op: Safepoint})
	case g.Below(5) < 2:
		g.emit(Statement{Op: Begin})
	default:
		g.emit(Statement{Op: Slice, N: dice.Pick(g.Dice, 1, 1, 2, 1, 3, 5)})
	}
}

func (g *generator) complete() {
	g.emit(Statement{Op: dice.Pick(g.Dice, Finish, Collect), N: 1 + g.Below(4)})
}
