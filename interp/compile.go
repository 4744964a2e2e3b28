package interp

import (
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// Functions and static data lie below any runtime's heap.
const (
	codeStart = 0x1000
	entrySize = 16
	dataStart = 0x1000_0000
)

// The operations that blocks are flattened into, beside ir.If, which jumps if its operand is 0.
const (
	opJump ir.Op = 0x80 + iota
	// opCount jumps once a repeat's counter has reached its limit, and otherwise advances it.
	opCount
	// opLoop is a back edge: it polls, and jumps.
	opLoop
)

const noRegister = -1

// operand is a register with an offset, or a constant.
type operand struct {
	register int32
	Value
}

type instruction struct {
	op    ir.Op
	class filc.Instruction
	dest  int32
	// target is where a jump goes.
	target int32
	args   []operand
	stmt   *ir.Stmt
}

type function struct {
	name              string
	entry             int
	params, registers int
}

// compiler flattens a program into code, and lays its data out in memory.
type compiler struct {
	space     *memory.Space
	code      []instruction
	functions []function
	operands  []operand
	symbols   map[string]Value
	literals  map[string]Value
	registers map[string]int32
	// frame counts the registers of the function in hand, unnamed ones included.
	frame    int32
	nextData uint64
}

// implicitRet is the statement at the end of every function.
var implicitRet = ir.Stmt{Op: ir.Ret}

// compile returns main, which is the last function and has no address.
func (c *compiler) compile(p *ir.Program, space *memory.Space) *function {
	if c.symbols == nil {
		c.symbols, c.literals, c.registers = map[string]Value{}, map[string]Value{}, map[string]int32{}
	}
	clear(c.symbols)
	clear(c.literals)
	c.space, c.nextData = space, dataStart
	c.code, c.functions, c.operands = c.code[:0], c.functions[:0], c.operands[:0]
	for _, d := range p.Data {
		c.symbols[d.Name] = c.data(d.Init, d.ReadOnly)
	}
	for i, f := range p.Funcs {
		entry := codeStart + uint64(i)*entrySize
		c.symbols[f.Name] = pointer(filc.Pointer{Addr: entry, Cap: filc.Cap{Kind: filc.Fn, Base: entry}})
	}
	for _, f := range p.Funcs {
		c.function(f)
	}
	c.function(ir.Func{Name: "main", Body: p.Main})
	return &c.functions[len(p.Funcs)]
}

// data places a static object. Its size is rounded up to a whole slot.
func (c *compiler) data(init ir.Operand, readOnly bool) Value {
	base, size := c.nextData, init.Offset
	if init.Kind == ir.String {
		size = uint64(len(init.Name)) + 1
		for i := range len(init.Name) {
			c.space.Store(base+uint64(i), 1, uint64(init.Name[i]))
		}
	}
	size, _ = filc.AlignUp(size, memory.WordSize)
	c.nextData, _ = filc.AlignUp(base+size+1, heapAlign)
	c.space.SetRegion(filc.Region{Base: base, Size: size, Kind: filc.GlobalData})
	p := filc.PointerTo(base)
	if readOnly {
		p.Cap.Kind = filc.Ro
	}
	return pointer(p)
}

func (c *compiler) function(f ir.Func) {
	// Clearing costs a map's capacity, which one large function would make every later one pay.
	if clear(c.registers); c.frame > 64 {
		c.registers = map[string]int32{}
	}
	c.frame = 0
	for _, name := range f.Params {
		c.register(name)
	}
	entry := len(c.code)
	c.block(f.Body)
	c.emit(ir.Ret, &implicitRet, noRegister, nil)
	c.functions = append(c.functions, function{f.Name, entry, len(f.Params), int(c.frame)})
}

func (c *compiler) register(name string) int32 {
	if name == "" {
		return noRegister
	}
	r, ok := c.registers[name]
	if !ok {
		r = c.unnamed()
		c.registers[name] = r
	}
	return r
}

func (c *compiler) unnamed() int32 {
	c.frame++
	return c.frame - 1
}

func (c *compiler) operand(o ir.Operand) operand {
	result := operand{register: noRegister}
	switch o.Kind {
	case ir.Register:
		result.register = c.register(o.Name)
	case ir.Null:
		result.Value = pointer(filc.Pointer{})
	case ir.Symbol:
		result.Value = c.symbols[o.Name]
	case ir.String:
		if _, ok := c.literals[o.Name]; !ok {
			c.literals[o.Name] = c.data(o, true)
		}
		result.Value = c.literals[o.Name]
	}
	result.bits += o.Offset
	return result
}

// emit adds an instruction, and returns its index.
func (c *compiler) emit(op ir.Op, s *ir.Stmt, dest int32, args []operand) int {
	c.code = append(c.code, instruction{op: op, class: classOf(op, s), dest: dest, args: args, stmt: s})
	return len(c.code) - 1
}

// land makes the jump at index go to the next instruction.
func (c *compiler) land(index int) { c.code[index].target = int32(len(c.code)) }

func (c *compiler) block(block []ir.Stmt) {
	for i := range block {
		s, first := &block[i], len(c.operands)
		for _, a := range s.Args {
			c.operands = append(c.operands, c.operand(a))
		}
		args := c.operands[first:]
		switch s.Op {
		case ir.If:
			skip := c.emit(ir.If, s, noRegister, args)
			if c.block(s.Body); len(s.Else) > 0 {
				over := c.emit(opJump, s, noRegister, nil)
				c.land(skip)
				c.block(s.Else)
				skip = over
			}
			c.land(skip)
		case ir.While:
			c.loop(s, c.emit(ir.If, s, noRegister, args))
		case ir.Repeat:
			// The count is read once, into the register before the counter's.
			limit, counter := c.unnamed(), c.unnamed()
			c.emit(ir.Repeat, s, limit, args)
			c.loop(s, c.emit(opCount, s, c.register(s.Dest), []operand{{register: limit}, {register: counter}}))
		default:
			c.emit(s.Op, s, c.register(s.Dest), args)
		}
	}
}

func (c *compiler) loop(s *ir.Stmt, head int) {
	c.block(s.Body)
	back := c.emit(opLoop, s, noRegister, nil)
	c.code[back].target = int32(head)
	c.land(head)
}

func classOf(op ir.Op, s *ir.Stmt) filc.Instruction {
	switch op {
	case ir.Copy:
		return filc.CopyInstruction
	case ir.Load:
		return filc.LoadInstruction
	case ir.Store:
		if s.Type == ir.Ptr {
			return filc.PointerStoreInstruction
		}
		return filc.IntegerStoreInstruction
	case ir.Local, ir.Malloc, ir.Calloc, ir.Realloc, ir.Mmap:
		return filc.AllocInstruction
	case ir.Free, ir.Memmove, ir.Memset, ir.Call, ir.Ret, ir.Print, ir.Puts, ir.Write, ir.Signal, ir.RaceFree:
		return filc.CallInstruction
	case ir.Poll, opLoop:
		return filc.PollInstruction
	case ir.GC:
		return filc.RequestInstruction
	case ir.Collect:
		return filc.CollectInstruction
	}
	return filc.ArithmeticInstruction
}
