// Package interp is a machine with Fil-C's semantics: every pointer carries a
// capability, and every access is checked against it. It runs the programs of
// package ir on any [Runtime].
package interp

import (
	"io"
	"iter"

	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// Runtime is what the machine needs of an allocator and collector. The
// interface of the same name in runtime_axioms documents each method.
type Runtime interface {
	Alloc(q filc.Request) (base uint64, ok bool)
	Free(p filc.Pointer) filc.Result
	AtSafepoint(i filc.Instruction) bool
	Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool
	Barrier(c filc.Cap)
}

// Limits bound a run.
type Limits struct {
	// Steps counts instructions, and one more for each 64 bytes that one moves, sets or prints.
	Steps uint64
	// Depth counts the calls in progress.
	Depth int
	// Memory counts, in the host's bytes, the pages written, the objects' headers and the registers.
	Memory uint64
}

// DefaultLimits keep a run within seconds, and the host within 1 GiB.
var DefaultLimits = Limits{Steps: 200_000_000, Depth: 100_000, Memory: 256 << 20}

// Watcher follows a run from outside.
type Watcher interface {
	// Hold and Drop say that the stack has one more, or one fewer, copy of a capability.
	Hold(c filc.Cap)
	Drop(c filc.Cap)
	// Step comes before each instruction and its safepoint. False stops the run.
	Step(s Step) bool
}

// Step is an instruction that is about to run.
type Step struct {
	// Stmt is its statement. A loop's tests and back edges all have the loop's.
	Stmt  *ir.Stmt
	Class filc.Instruction
	// Args are the operands' values, valid until the next step.
	Args      []Value
	InHandler bool
}

// Machine runs programs, one after another, and reuses its buffers between them.
type Machine struct {
	Limits Limits
	// Output takes what the program prints. Errors are left to the writer to keep.
	Output io.Writer
	// Watcher may be nil.
	Watcher Watcher
	// Interrupted, if set, is asked after each collect, and once in a million steps,
	// whether to end the run.
	Interrupted func() bool
	Space       memory.Space

	compiler
	runtime     Runtime
	atSafepoint [filc.Instructions]bool
	rootSet     iter.Seq[filc.Cap]

	frames []frame
	// stack holds the registers of every frame, and registers those of the innermost.
	stack, registers []Value
	// locals are the bases of the objects that end with the calls in progress.
	locals  []uint64
	current *instruction
	pc      int
	args    []Value
	steps   uint64
	// checkpoint is the step after which the limit and Interrupted are next looked at.
	checkpoint uint64
	trapped    *Trap
	text       []byte

	// handler is the signal handler that waits for the next poll.
	handler *function
	// raced is the pointer that another thread is about to free.
	raced filc.Pointer
}

// Load empties the space and lays out p, which must pass [ir.Program.Check].
// The caller then starts a runtime on the space, and calls [Machine.Run].
func (m *Machine) Load(p *ir.Program) {
	m.Space.Reset()
	main := m.compile(p, &m.Space)
	m.frames, m.stack, m.locals = m.frames[:0], m.stack[:0], m.locals[:0]
	m.steps, m.checkpoint, m.trapped, m.handler, m.raced = 0, 0, nil, nil, filc.Pointer{}
	m.push(main, false)
}

// Steps is the number of steps that the run has taken.
func (m *Machine) Steps() uint64 { return m.steps }

// Run runs the loaded program. It returns nil if the program ends, or the watcher stops it.
func (m *Machine) Run(runtime Runtime) *Trap {
	m.runtime, m.rootSet = runtime, m.roots
	for i := range filc.Instructions {
		m.atSafepoint[i] = runtime.AtSafepoint(i)
	}
	for m.step() {
	}
	return m.trapped
}

func (m *Machine) step() bool {
	in := &m.code[m.pc]
	m.current = in
	m.pc++
	args := m.args[:0]
	for i := range in.args {
		a := &in.args[i]
		v := a.Value
		if a.register != noRegister {
			v = m.registers[a.register]
			v.bits += a.bits
		}
		args = append(args, v)
	}
	m.args = args
	if m.Watcher != nil && !m.Watcher.Step(Step{in.stmt, in.class, args, m.top().inHandler}) {
		return false
	}
	if in.op == ir.Poll {
		return m.poll(args)
	}
	return m.spend(1) && m.safepoint() && m.execute(in, args)
}

func (m *Machine) spend(steps uint64) bool {
	m.steps += steps
	return m.steps <= m.checkpoint || m.passCheckpoint()
}

func (m *Machine) passCheckpoint() bool {
	if m.steps > m.Limits.Steps {
		return m.trap(TrapStepLimit, "the run takes more than %d steps", m.Limits.Steps)
	}
	m.checkpoint = min(m.steps+1<<20, m.Limits.Steps)
	return m.Interrupted == nil || !m.Interrupted() || m.trap(TrapInterrupted, "the run is interrupted")
}

// safepoint lets the runtime act before the current instruction, if it may.
// The operands stay good: they are in registers, which are roots and are never rewritten.
func (m *Machine) safepoint() bool {
	class := m.current.class
	return !m.atSafepoint[class] || m.runtime.Safepoint(class, m.rootSet) ||
		m.trap(TrapStuck, "the runtime's safepoint has no next state")
}

func (m *Machine) poll(args []Value) bool {
	count := uint64(1)
	if len(args) > 0 {
		count = args[0].bits
	}
	for range count {
		if !m.spend(1) || !m.safepoint() {
			return false
		}
	}
	return count == 0 && m.spend(1) || count > 0 && m.deliver()
}

func (m *Machine) roots(yield func(filc.Cap) bool) {
	for i := range m.stack {
		if c := m.stack[i].root(); c.IsObject() && !yield(c) {
			return
		}
	}
	for _, base := range m.locals {
		if !yield(filc.PointerTo(base).Cap) {
			return
		}
	}
	if m.raced.Cap.IsObject() {
		yield(m.raced.Cap)
	}
}

// exchange tells the watcher that a root now holds another capability.
func (m *Machine) exchange(old, c filc.Cap) {
	if m.Watcher == nil || old == c {
		return
	}
	if c.IsObject() {
		m.Watcher.Hold(c)
	}
	if old.IsObject() {
		m.Watcher.Drop(old)
	}
}

// set writes a register of the innermost frame. It returns true, as a step that goes on does.
func (m *Machine) set(register int32, v Value) bool {
	if register != noRegister {
		if m.Watcher != nil {
			m.exchange(m.registers[register].root(), v.root())
		}
		m.registers[register] = v
	}
	return true
}

func (m *Machine) execute(in *instruction, args []Value) bool {
	switch in.op {
	case ir.Copy:
		return m.set(in.dest, args[0])
	case ir.PtrToInt:
		v := pointer(args[0].Pointer())
		v.origin = origin(m.pc)
		return m.set(in.dest, v)
	case ir.IntToPtr:
		return m.set(in.dest, pointer(filc.Pointer{Addr: args[0].bits, Cap: args[0].root()}))
	case ir.Load:
		return m.load(in, args[0].Pointer())
	case ir.Store:
		return m.store(in.stmt.Type, args[0].Pointer(), args[1])
	case ir.Local, ir.Malloc, ir.Calloc, ir.Realloc, ir.Mmap:
		p, ok := m.allocation(in.op, args)
		return ok && m.set(in.dest, pointer(p))
	case ir.Free:
		return m.free(args[0].Pointer())
	case ir.Memmove:
		return m.memmove(args[0].Pointer(), args[1].Pointer(), args[2].bits)
	case ir.Memset:
		return m.memset(args[0].Pointer(), byte(args[1].bits), args[2].bits)
	case ir.Call:
		f := m.callee(args[0].Pointer(), len(args)-1)
		return f != nil && m.call(f, args[1:], false)
	case ir.Ret:
		return m.ret(args)
	case ir.If:
		if args[0].bits == 0 {
			m.pc = int(in.target)
		}
	case opJump:
		m.pc = int(in.target)
	case opLoop:
		m.pc = int(in.target)
		return m.deliver()
	case ir.Repeat:
		m.registers[in.dest], m.registers[in.dest+1] = integer(args[0].bits), Value{}
	case opCount:
		if int64(args[1].bits) >= int64(args[0].bits) {
			m.pc = int(in.target)
			return true
		}
		m.registers[in.args[1].register].bits++
		return m.set(in.dest, args[1])
	case ir.Assert:
		return args[0].bits != 0 || m.trap(TrapAssert, "%v is 0", in.stmt.Args[0])
	case ir.Print:
		return m.print(args)
	case ir.Puts:
		return m.puts(args[0].Pointer())
	case ir.Write:
		return m.write(args[0].Pointer(), args[1].bits)
	case ir.GC: // the safepoint is all that it does
	case ir.Collect:
		m.checkpoint = m.steps // this one step may have been long
	case ir.Signal:
		m.handler = m.callee(args[0].Pointer(), 0)
		return m.handler != nil
	case ir.RaceFree:
		m.setRaced(args[0].Pointer())
	default:
		if args[1].bits == 0 && (in.op == ir.Div || in.op == ir.Rem) {
			return m.trap(TrapDivide, "division by zero")
		}
		return m.set(in.dest, arithmetic(in.op, args[0], args[1]))
	}
	return true
}
