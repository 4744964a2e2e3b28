package programs

import (
	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// A move emits a few instructions, or none if the heap has nothing for it to work on.
var moves = []struct {
	make   func(*generator)
	weight int
	always bool
}{
	{(*generator).allocate, 2, true},
	{(*generator).attach, 4, true},
	{(*generator).link, 2, true},
	{(*generator).follow, 1, true},
	{(*generator).collect, 4, true},
	{(*generator).detach, 4, false},
	{(*generator).transfer, 6, false},
	{(*generator).drop, 2, false},
	{(*generator).alias, 1, false},
	{(*generator).write, 3, false},
	{(*generator).read, 3, false},
	{(*generator).free, 4, false},
	{(*generator).realloc, 2, false},
	{(*generator).bulk, 2, false},
	{(*generator).churn, 2, false},
	{(*generator).list, 1, false},
	{(*generator).call, 2, false},
	{(*generator).branch, 1, false},
	{(*generator).oddity, 1, false},
}

// size is mostly one of a few, so that cells are reused.
func (g *generator) size() uint64 {
	if g.Below(4) > 0 {
		return dice.Pick[uint64](g.Dice, 16, 16, 32)
	}
	return dice.Pick[uint64](g.Dice, 0, 1, 8, 12, 24, 48, 64, 100, 512, 1024, 1040, 1<<32)
}

func (g *generator) fresh() held {
	size := g.size()
	op, kind, args := ir.Malloc, filc.Heap, []ir.Operand{ir.Int(size)}
	switch k := g.Below(24); {
	case k == 0:
		op, kind, size = ir.Mmap, filc.GlobalData, 4096
		args[0] = ir.Int(size)
	case k == 1:
		op, args = ir.Calloc, append(args, ir.Int(1))
	case k == 2 || k < 12 && g.depth > 0:
		op, kind = ir.Local, filc.Stack
	}
	h := g.assign(newObject(size, kind))
	if kind == filc.Stack {
		g.locals = append(g.locals, h.object)
	}
	g.emit(h.Name, op, args...)
	return h
}

func (g *generator) allocate() { g.fresh() }

// point stores a pointer to target in some object, which may be target itself.
func (g *generator) point(target held) {
	if h, ok := g.find((*object).hasSlots); ok {
		i, _ := g.pickSlot(h, g.Below(4) == 0)
		h.slots[i] = target.object
		g.store(ir.Ptr, h.slot(i), target.Operand)
	}
}

// attach makes an object that only the heap holds.
func (g *generator) attach() {
	h := g.fresh()
	g.point(h)
	g.forget(h)
}

func (g *generator) link() {
	if h, ok := g.find(func(*object) bool { return true }); ok {
		g.point(h)
	}
}

// stored picks a slot that holds a pointer.
func (g *generator) stored() (h held, i int, ok bool) {
	if h, ok = g.find((*object).hasPointers); ok {
		i, _ = g.pickSlot(h, true)
	}
	return h, i, ok
}

func (g *generator) follow() {
	if h, i, ok := g.stored(); ok {
		g.load(g.assign(h.slots[i]).Name, ir.Ptr, h.slot(i))
	}
}

func (g *generator) erase(h held, i int) {
	if h.slots[i] = nil; g.Below(4) == 0 {
		g.emit("", ir.Memset, h.slot(i), ir.Int(0), ir.Int(memory.WordSize))
	} else {
		g.store(ir.Ptr, h.slot(i), null)
	}
}

// detach moves a pointer from the heap to the stack.
func (g *generator) detach() {
	if h, i, ok := g.stored(); ok {
		if to := g.assign(h.slots[i]); to.Operand != h.Operand {
			g.load(to.Name, ir.Ptr, h.slot(i))
			g.erase(h, i)
		} else {
			g.load(to.Name, ir.Ptr, h.slot(i))
		}
	}
}

// transfer moves a pointer from one slot to another, and leaves no copy on the stack.
func (g *generator) transfer() {
	from, i, ok := g.stored()
	if !ok {
		return
	}
	to, ok := g.find(func(o *object) bool { return o.hasSlots() && o != from.object })
	if !ok {
		return
	}
	j, _ := g.pickSlot(to, false)
	if to.slots[j] = from.slots[i]; g.Below(2) == 0 {
		g.emit("", ir.Memmove, to.slot(j), from.slot(i), ir.Int(memory.WordSize))
	} else {
		g.load(scratch, ir.Ptr, from.slot(i))
		g.store(ir.Ptr, to.slot(j), ir.Reg(scratch))
		g.emit(scratch, ir.Copy, null)
	}
	g.erase(from, i)
}

func (g *generator) drop() {
	if h, ok := g.find((*object).allocated); ok {
		g.forget(h)
	}
}

func (g *generator) alias() {
	if h, ok := g.find((*object).allocated); ok {
		// The pointer leaves its object's bounds and comes back.
		away := dice.Pick[uint64](g.Dice, 0, 8, 1000)
		g.emit(scratch, ir.Add, h.Operand, ir.Int(away))
		g.emit(g.assign(h.object).Name, ir.Copy, ir.Reg(scratch).Plus(-away))
		g.emit(scratch, ir.Copy, null)
	}
}

// field picks a place for an integer, in a slot that holds no pointer.
func (g *generator) field() (at ir.Operand, t ir.Type, ok bool) {
	h, ok := g.find((*object).hasSlots)
	if !ok {
		return at, t, false
	}
	i, ok := g.pickSlot(h, false)
	t = dice.Pick(g.Dice, ir.I64, ir.I64, ir.I32, ir.I16, ir.I8)
	return h.slot(i).Plus(uint64(g.Below(int(memory.WordSize - t.Size() + 1)))), t, ok
}

func (g *generator) write() {
	if at, t, ok := g.field(); ok {
		g.store(t, at, ir.Int(dice.Pick[uint64](g.Dice, 1, 42, 0x5555, 1<<64-1)))
	}
}

func (g *generator) read() {
	if at, t, ok := g.field(); ok {
		g.load(number, t, at)
		g.emit("", ir.Print, ir.Reg(number))
	}
}

// free often leaves a stale pointer in memory, and no other.
func (g *generator) free() {
	if from, i, ok := g.stored(); ok && from.slots[i].freeable() && g.Below(2) == 0 {
		g.load(scratch, ir.Ptr, from.slot(i))
		g.emit("", ir.Free, ir.Reg(scratch))
		g.emit(scratch, ir.Copy, null)
		from.slots[i].freed = true
	} else if h, ok := g.find((*object).freeable); ok {
		h.freed = true
		g.emit("", ir.Free, h.Operand)
	}
}

func (g *generator) realloc() {
	if h, ok := g.find((*object).freeable); ok {
		size := min(g.size(), 2048)
		o := newObject(size, filc.Heap)
		copy(o.slots, h.slots)
		h.freed = true
		g.emit(g.assign(o).Name, ir.Realloc, h.Operand, ir.Int(size))
	}
}

// bulk copies or fills whole slots, or now and then parts of them.
func (g *generator) bulk() {
	to, ok := g.find((*object).hasSlots)
	if !ok {
		return
	}
	from, _ := g.find((*object).hasSlots)
	i, j := g.Below(len(to.slots)), g.Below(len(from.slots))
	n := 1 + g.Below(min(len(to.slots)-i, len(from.slots)-j))
	size := uint64(n) * memory.WordSize
	switch g.Below(8) {
	case 0:
		g.emit("", ir.Memmove, to.slot(i).Plus(1), from.slot(j), ir.Int(size-1))
		clear(to.slots[i : i+n])
	case 1, 2:
		g.emit("", ir.Memset, to.slot(i), ir.Int(dice.Pick[uint64](g.Dice, 0, 7)), ir.Int(size))
		clear(to.slots[i : i+n])
	default:
		g.emit("", ir.Memmove, to.slot(i), from.slot(j), ir.Int(size))
		copy(to.slots[i:i+n], from.slots[j:])
	}
}

// collect starts a cycle, or gives one time, or waits for a whole one.
func (g *generator) collect() {
	k := g.Below(12)
	if k == 0 {
		g.emit("", ir.Collect)
		return
	}
	if k < 8 {
		g.emit("", ir.GC)
	}
	if k > 3 {
		g.emit("", ir.Poll, ir.Int(uint64(1+g.Below(8))))
	}
}

// churn makes garbage that is not zero, now and then more than a block holds.
func (g *generator) churn() {
	size, count := dice.Pick[uint64](g.Dice, 16, 16, 32, 256, 512), uint64(2+g.Below(5))
	if g.Below(32) == 0 {
		count = 70
	}
	g.nest("", ir.Repeat, ir.Int(count), func() {
		g.emit(scratch, ir.Malloc, ir.Int(size))
		if g.Below(2) == 0 {
			g.store(ir.Ptr, ir.Reg(scratch), ir.Reg(scratch))
		} else {
			g.store(ir.I64, ir.Reg(scratch).Plus(size-memory.WordSize), ir.Int(1<<64-1))
		}
		if g.Below(3) == 0 {
			g.emit("", ir.Free, ir.Reg(scratch))
		}
	})
}

// list builds a linked list in a loop, and walks it in another. Loops are
// counted, so that a program still ends when shrinking deletes some of it.
func (g *generator) list() {
	var first *object
	count, size := 2+g.Below(4), uint64(16)
	if g.Below(64) == 0 { // a heap of many blocks
		count, size = 150, dice.Pick[uint64](g.Dice, 16, 1024)
	}
	for range count {
		node := newObject(size, filc.Heap)
		node.slots[0], first = first, node
	}
	head, node := g.assign(first), ir.Reg(scratch)
	g.emit(head.Name, ir.Copy, null)
	g.nest(number, ir.Repeat, ir.Int(uint64(count)), func() {
		g.emit(scratch, ir.Malloc, ir.Int(size))
		g.store(ir.Ptr, node, head.Operand)
		g.store(ir.I64, node.Plus(8), ir.Reg(number))
		g.emit(head.Name, ir.Copy, node)
	})
	if g.Below(2) == 0 {
		g.nest("", ir.Repeat, ir.Int(uint64(count)), func() {
			g.load(number, ir.I64, node.Plus(8))
			g.emit("", ir.Print, ir.Reg(number))
			g.load(scratch, ir.Ptr, node)
		})
	}
}

// maxFunctions keeps function names to one letter.
const maxFunctions = 8

// call writes a function and calls it once, so that its effect is known. What
// it returns may be a local, which has ended by then.
func (g *generator) call() {
	arg, ok := g.find((*object).hasSlots)
	if !ok || g.depth == 2 || len(g.program.Funcs) >= maxFunctions {
		return
	}
	var result held
	callee := g.function(arg.object, func() {
		g.allocate()
		g.some(1 + g.Below(4))
		if result, ok = g.find((*object).allocated); ok {
			g.emit("", ir.Ret, result.Operand)
		}
	})
	if g.Below(3) == 0 {
		g.emit(scratch, ir.Copy, callee)
		callee = ir.Reg(scratch)
	}
	dest := ""
	if result.object != nil {
		dest = g.assign(result.object).Name
	}
	g.emit(dest, ir.Call, callee, arg.Operand)
}

func (g *generator) branch() {
	if h, ok := g.find((*object).allocated); ok {
		g.emit(number, ir.Ne, h.Operand, null)
		s := g.nest("", ir.If, ir.Reg(number), func() { g.some(1) })
		s.Else = []ir.Stmt{{Op: ir.Puts, Args: []ir.Operand{{Kind: ir.String, Name: "null"}}}}
	}
}

// oddity does something lawful that few programs do.
func (g *generator) oddity() {
	h, ok := g.find(func(o *object) bool { return o.freeable() && o.hasSlots() })
	if !ok {
		g.emit("", ir.Free, null)
		return
	}
	switch g.Below(5) {
	case 0: // for a while, only an integer keeps the object
		g.emit("i", ir.PtrToInt, h.Operand)
		g.forget(h)
		g.collect()
		g.emit(g.assign(h.object).Name, ir.IntToPtr, ir.Reg("i"))
	case 1: // another thread frees the object between a check and its access
		g.emit("", ir.RaceFree, h.Operand)
		g.load(scratch, ir.Ptr, h.Operand)
		h.freed = true
	case 2: // a signal handler frees it
		if len(g.globals) > 0 && len(g.program.Funcs) < maxFunctions {
			box := g.globals[0]
			g.store(ir.Ptr, box.Operand, h.Operand)
			g.emit("", ir.Signal, g.function(nil, func() {
				g.load(scratch, ir.Ptr, box.Operand)
				g.emit("", ir.Free, ir.Reg(scratch))
			}))
			g.emit("", ir.Poll)
			box.slots[0], h.freed = h.object, true
		}
	case 3: // a slot holds a capability that is not a heap object's
		value := ir.Operand{Kind: ir.String, Name: "text"}
		if len(g.program.Funcs) > 0 {
			value = ir.Sym(g.program.Funcs[0].Name)
		}
		g.store(ir.Ptr, h.Operand, value)
		h.slots[0] = nil
	default:
		g.emit("", ir.Free, null)
	}
}

// mistake ends a program with something that should trap.
func (g *generator) mistake() {
	p := null
	if from, i, ok := g.stored(); ok && from.slots[i].stale() {
		g.collect()
		g.load(scratch, ir.Ptr, from.slot(i))
		p = ir.Reg(scratch)
	} else if h, ok := g.find((*object).stale); ok && g.Below(2) == 0 {
		p = h.Operand
	} else if h, ok := g.find(func(*object) bool { return true }); ok {
		p = h.Plus(dice.Pick(g.Dice, 0, 1, 8, h.size-1, h.size, 1<<64-8))
	}
	switch g.Below(8) {
	case 0:
		g.load(number, dice.Pick(g.Dice, ir.I8, ir.I64, ir.Ptr), p)
	case 1:
		g.store(dice.Pick(g.Dice, ir.I8, ir.I64, ir.Ptr), p, ir.Int(42))
	case 2:
		g.emit("", ir.Call, p)
	case 3:
		g.emit("", ir.Realloc, p, ir.Int(16))
	case 4:
		// Together or alone, these fill the address space.
		for range 1 + g.Below(3) {
			g.emit("", ir.Malloc, ir.Int(dice.Pick[uint64](g.Dice, 1<<46, 1<<47, 1<<47, 1<<48-16, 1<<48, 1<<64-1)))
		}
	default:
		g.emit("", ir.Free, p)
		g.emit("", ir.Free, p)
	}
}
