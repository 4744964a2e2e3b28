package interp

import (
	"fmt"

	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// AccessOf is the check that a load or a store of type t makes at addr. Only pointers need aligning.
func AccessOf(t ir.Type, addr uint64, write bool) filc.Access {
	a := filc.Access{Addr: addr, Size: t.Size(), Align: 1, Write: write}
	if t == ir.Ptr {
		a.Align = memory.WordSize
	}
	return a
}

// Check tests an access through c as native Fil-C does, and returns its trap or "".
func Check(space *memory.Space, c filc.Cap, a filc.Access) TrapKind {
	switch c.Kind {
	case filc.CNone:
		return TrapNull
	case filc.Fn:
		return TrapSpecial
	}
	switch r, ok := space.Region(c.Base); {
	case !ok || c.Kind == filc.External:
		return TrapStuck
	case r.Life == filc.Freed:
		return TrapFreed
	case a.Addr < r.Base:
		return TrapBelow
	case a.Addr-r.Base >= r.Size:
		return TrapAbove
	case a.Size > r.Size-(a.Addr-r.Base):
		return TrapShort
	case a.Write && c.Kind == filc.Ro:
		return TrapReadOnly
	case a.Align > 1 && a.Addr%a.Align != 0:
		return TrapAlign
	}
	return ""
}

var accessFaults = map[TrapKind]string{
	TrapNull:     "through a pointer with no capability",
	TrapSpecial:  "through a pointer to a function",
	TrapStuck:    "through a capability whose object has no header",
	TrapFreed:    "in a freed object",
	TrapBelow:    "below the object",
	TrapAbove:    "above the object",
	TrapReadOnly: "in read-only data",
	TrapAlign:    "as a pointer, at an address that is not a multiple of 8",
}

func (m *Machine) check(c filc.Cap, a filc.Access) bool {
	kind := Check(&m.Space, c, a)
	return kind == "" || m.trapAccess(kind, c, a)
}

func (m *Machine) trapAccess(kind TrapKind, c filc.Cap, a filc.Access) bool {
	verb, unit, fault := "read", "bytes", accessFaults[kind]
	if a.Write {
		verb = "write"
	}
	if a.Size == 1 {
		unit = "byte"
	}
	if kind == TrapShort {
		r := m.object(c)
		fault = fmt.Sprintf("where %d remain", r.Base+r.Size-a.Addr)
	}
	return m.trapOn(filc.Pointer{Addr: a.Addr, Cap: c}, kind, "%s of %d %s %s", verb, a.Size, unit, fault)
}

// checkRange is the check that library routines make on a run of bytes.
func (m *Machine) checkRange(p filc.Pointer, size uint64, write bool) bool {
	return m.check(p.Cap, filc.Access{Addr: p.Addr, Size: size, Align: 1, Write: write})
}

func (m *Machine) setRaced(p filc.Pointer) {
	m.exchange(m.raced.Cap, p.Cap)
	m.raced = p
}

// race is the other thread's turn, at the worst moment: after a check and before its access.
func (m *Machine) race() bool {
	if m.raced.Addr == 0 {
		return true
	}
	ok := m.free(m.raced)
	m.setRaced(filc.Pointer{})
	return ok
}

func (m *Machine) load(in *instruction, p filc.Pointer) bool {
	t := in.stmt.Type
	if !m.check(p.Cap, AccessOf(t, p.Addr, false)) || !m.race() {
		return false
	}
	if t != ir.Ptr {
		return m.set(in.dest, integer(m.Space.Load(p.Addr, t.Size())))
	}
	w := m.Space.Word(p.Addr)
	return m.set(in.dest, pointer(filc.Pointer{Addr: w.Bits, Cap: w.Cap}))
}

func (m *Machine) store(t ir.Type, p filc.Pointer, v Value) bool {
	if !m.check(p.Cap, AccessOf(t, p.Addr, true)) || !m.race() {
		return false
	}
	if t == ir.Ptr {
		c := v.Pointer().Cap
		m.barrier(c)
		m.Space.SetWord(p.Addr, memory.Word{Bits: v.bits, Cap: c})
	} else {
		m.Space.Store(p.Addr, t.Size(), v.bits)
	}
	return m.room(0)
}

func (m *Machine) barrier(c filc.Cap) {
	if c.IsObject() {
		m.runtime.Barrier(c)
	}
}

func (m *Machine) memmove(dst, src filc.Pointer, size uint64) bool {
	return size == 0 || m.checkRange(dst, size, true) && m.checkRange(src, size, false) && m.move(dst.Addr, src.Addr, size)
}

func (m *Machine) move(dst, src, size uint64) bool {
	if !m.spendBytes(size) {
		return false
	}
	m.Space.Move(dst, src, size, m.barrier)
	return m.room(0)
}

func (m *Machine) memset(dst filc.Pointer, b byte, size uint64) bool {
	if size == 0 {
		return true
	}
	if !m.checkRange(dst, size, true) || !m.spendBytes(size) {
		return false
	}
	if b != 0 && size > m.Limits.Memory {
		return m.room(size)
	}
	m.Space.Fill(dst.Addr, b, size)
	return m.room(0)
}

// spendBytes charges for bulk work, which skips unwritten pages and so is bounded by the memory limit.
func (m *Machine) spendBytes(size uint64) bool { return m.spend(min(size, m.Limits.Memory) / 64) }
