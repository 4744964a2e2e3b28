package interp

import (
	"slices"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// frame is a call in progress.
type frame struct {
	function *function
	// caller is the instruction that made the call, and resume the place to return to.
	caller *instruction
	resume int
	// locals is the length that Machine.locals had at the call.
	locals             int
	handler, inHandler bool
}

func (m *Machine) top() *frame { return &m.frames[len(m.frames)-1] }

func (m *Machine) push(f *function, handler bool) {
	inHandler := handler || len(m.frames) > 0 && m.top().inHandler
	m.frames = append(m.frames, frame{f, m.current, m.pc, len(m.locals), handler, inHandler})
	first := len(m.stack)
	m.stack = slices.Grow(m.stack, f.registers)[:first+f.registers]
	m.registers, m.pc = m.stack[first:], f.entry
	clear(m.registers)
}

// callee returns the function that p may call with this many arguments, or traps.
func (m *Machine) callee(p filc.Pointer, args int) *function {
	switch {
	case p.Cap.Kind == filc.CNone:
		m.trapOn(p, TrapNull, "call through a pointer with no capability")
	case p.Cap.Kind != filc.Fn:
		m.trapOn(p, TrapNotFunction, "call through a pointer to data")
	case p.Addr != p.Cap.Base:
		m.trapOn(p, TrapBadEntry, "call of an address that is not the function's entry")
	case (p.Addr-codeStart)/entrySize >= uint64(len(m.functions)-1):
		m.trapOn(p, TrapStuck, "the capability names no function")
	default:
		f := &m.functions[(p.Addr-codeStart)/entrySize]
		if args >= f.params {
			return f
		}
		m.trap(TrapArgSize, "%s takes %d bytes of arguments and is given %d", f.name, f.params*memory.WordSize, args*memory.WordSize)
	}
	return nil
}

func (m *Machine) call(f *function, args []Value, handler bool) bool {
	if len(m.frames) > m.Limits.Depth {
		return m.trap(TrapStackOverflow, "more than %d calls are in progress", m.Limits.Depth)
	}
	if !m.room(uint64(f.registers) * registerCost) {
		return false
	}
	m.push(f, handler)
	for i := range f.params {
		m.set(int32(i), args[i].passed())
	}
	return true
}

// ret ends the innermost call and its locals. It returns false after main.
func (m *Machine) ret(args []Value) bool {
	done := *m.top()
	if len(m.frames) == 1 {
		return false
	}
	dest := done.caller.dest
	if done.handler {
		dest = noRegister
	}
	for _, base := range m.locals[done.locals:] {
		if r, ok := m.Space.Region(base); ok {
			m.Space.SetRegion(r.Dead())
		}
		m.exchange(filc.PointerTo(base).Cap, filc.Cap{})
	}
	if m.Watcher != nil {
		for _, v := range m.registers {
			m.exchange(v.root(), filc.Cap{})
		}
	}
	m.frames, m.locals = m.frames[:len(m.frames)-1], m.locals[:done.locals]
	m.stack = m.stack[:len(m.stack)-len(m.registers)]
	m.registers = m.stack[len(m.stack)-m.top().function.registers:]
	m.pc, m.current = done.resume, done.caller
	if len(args) == 0 {
		return dest == noRegister || m.trap(TrapRetSize, "%s returns no value", done.function.name)
	}
	return m.set(dest, args[0].passed())
}

// deliver runs the signal handler that is waiting, if any. Handlers do not nest.
func (m *Machine) deliver() bool {
	f := m.handler
	if f == nil || m.top().inHandler {
		return true
	}
	m.handler = nil
	return m.call(f, nil, true)
}
