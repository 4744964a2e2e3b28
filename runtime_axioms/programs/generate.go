package programs

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// Generate draws a program that behaves well, except that one in three ends
// with a mistake. It follows the program's heap as it writes the program, so
// that it can choose pointers that are good, or stale, on purpose.
func Generate(t *rapid.T) *ir.Program {
	g := &generator{Dice: dice.Dice{T: t}, program: new(ir.Program), frame: new(frame)}
	for i := range g.Below(3) {
		name, size := globalNames[i], uint64(8+16*g.Below(2))
		g.program.Data = append(g.program.Data, ir.Data{Name: name, Init: ir.Int(size)})
		g.globals = append(g.globals, held{ir.Sym(name), newObject(size, filc.GlobalData)})
	}
	// Each program does without some moves, and so does more of the others.
	for _, m := range moves {
		if m.always || g.Below(2) == 0 {
			for range m.weight {
				g.moves = append(g.moves, m.make)
			}
		}
	}
	g.allocate()
	g.some(4 + g.Below(36))
	switch k := g.Below(24); {
	case k < 8:
		g.mistake()
	case k < 15:
		g.emit("", ir.Collect)
		g.some(g.Below(4))
	case k == 15:
		g.emit("", ir.GC)
		g.emit("", ir.Poll, ir.Int(500))
	}
	g.program.Main = g.block
	return g.program
}

var (
	globalNames   = [...]string{"g", "h"}
	registerNames = [...]string{"a", "b", "c", "d"}
	null          = ir.Operand{Kind: ir.Null}
)

// The registers that moves use for integers and for pointers that they do not keep.
const (
	number  = "n"
	scratch = "t"
)

// object is what the generator knows of an object.
type object struct {
	size  uint64
	kind  filc.Kind
	freed bool
	// slots holds what the first few slots point to, which are all that programs use.
	slots []*object
}

const usedSlots = 6

func newObject(size uint64, kind filc.Kind) *object {
	if kind == filc.Heap {
		size, _ = filc.AlignUp(size, 16)
	}
	return &object{size: size, kind: kind, slots: make([]*object, min(size/memory.WordSize, usedSlots))}
}

// held is an object with an operand that points to its base.
type held struct {
	ir.Operand
	*object
}

func (h held) slot(i int) ir.Operand { return h.Plus(uint64(i) * memory.WordSize) }

// frame is the function being written.
type frame struct {
	block     []ir.Stmt
	registers [len(registerNames)]*object
	locals    []*object
	depth     int
}

type generator struct {
	*frame
	dice.Dice
	program *ir.Program
	globals []held
	moves   []func(*generator)
	found   []held
}

func (g *generator) some(moves int) {
	for range moves {
		dice.Pick(g.Dice, g.moves...)(g)
	}
}

func (g *generator) emit(dest string, op ir.Op, args ...ir.Operand) *ir.Stmt {
	g.block = append(g.block, ir.Stmt{Dest: dest, Op: op, Args: args})
	return &g.block[len(g.block)-1]
}

func (g *generator) load(dest string, t ir.Type, from ir.Operand) {
	g.emit(dest, ir.Load, from).Type = t
}

func (g *generator) store(t ir.Type, to, value ir.Operand) { g.emit("", ir.Store, to, value).Type = t }

// nest emits a statement that controls what body emits.
func (g *generator) nest(dest string, op ir.Op, arg ir.Operand, body func()) *ir.Stmt {
	outer := g.block
	g.block = nil
	body()
	inner := g.block
	g.block = outer
	s := g.emit(dest, op, arg)
	s.Body = inner
	return s
}

// function writes a new function, whose first register is its parameter if it has one.
func (g *generator) function(arg *object, body func()) ir.Operand {
	outer := g.frame
	g.frame = &frame{depth: outer.depth + 1}
	var f ir.Func
	if arg != nil {
		f.Params, g.registers[0] = registerNames[:1], arg
	}
	body()
	for _, local := range g.locals {
		local.freed = true
	}
	f.Name, f.Body, g.frame = fmt.Sprint("f", string(rune('a'+len(g.program.Funcs)))), g.block, outer
	g.program.Funcs = append(g.program.Funcs, f)
	return ir.Sym(f.Name)
}

// assign picks a register, an empty one if it can, to hold o.
func (g *generator) assign(o *object) held {
	i := slices.Index(g.registers[:], nil)
	if i < 0 {
		i = g.Below(len(g.registers))
	}
	g.registers[i] = o
	return held{ir.Reg(registerNames[i]), o}
}

// forget clears the register of h, if it is one.
func (g *generator) forget(h held) {
	if i := registerIndex(h.Name); i >= 0 && h.Kind == ir.Register {
		g.registers[i] = nil
		g.emit(h.Name, ir.Copy, null)
	}
}

// find picks a register or a global whose object suits.
func (g *generator) find(suits func(*object) bool) (held, bool) {
	g.found = g.found[:0]
	for i, o := range g.registers {
		if o != nil && suits(o) {
			g.found = append(g.found, held{ir.Reg(registerNames[i]), o})
		}
	}
	for _, global := range g.globals {
		if suits(global.object) {
			g.found = append(g.found, global)
		}
	}
	if len(g.found) == 0 {
		return held{}, false
	}
	return dice.Pick(g.Dice, g.found...), true
}

func (o *object) allocated() bool { return o.kind != filc.GlobalData || o.size >= 4096 }
func (o *object) stale() bool     { return o.freed }
func (o *object) freeable() bool  { return o.kind == filc.Heap && !o.freed }
func (o *object) hasSlots() bool  { return !o.freed && len(o.slots) > 0 }

func (o *object) hasPointers() bool {
	return !o.freed && slices.ContainsFunc(o.slots, func(target *object) bool { return target != nil })
}

// pickSlot picks a slot that holds a pointer, or one that holds none, if there is such a slot.
func (g *generator) pickSlot(h held, pointer bool) (int, bool) {
	first := g.Below(len(h.slots))
	for step := range h.slots {
		if i := (first + step) % len(h.slots); (h.slots[i] != nil) == pointer {
			return i, true
		}
	}
	return first, false
}
