package interp

import (
	"math/bits"

	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/model/filc"
)

const (
	heapAlign = 16
	mmapAlign = 4096
	// registerCost is what the host spends on a register, with room for the stack to grow.
	registerCost = 48
)

// room traps unless the run's memory, and extra bytes more, are within the limit.
func (m *Machine) room(extra uint64) bool {
	used := m.Space.Resident() + uint64(len(m.stack))*registerCost
	return filc.EndsBy(used, extra, m.Limits.Memory) ||
		m.trap(TrapMemoryLimit, "the run takes more than %d bytes of memory", m.Limits.Memory)
}

func (m *Machine) allocation(op ir.Op, args []Value) (p filc.Pointer, ok bool) {
	switch size := args[0].bits; op {
	case ir.Local:
		if p, ok = m.alloc(size, heapAlign, filc.Stack); ok {
			m.locals = append(m.locals, p.Addr)
			m.exchange(filc.Cap{}, p.Cap)
		}
		return p, ok
	case ir.Mmap:
		return m.alloc(size, mmapAlign, filc.GlobalData)
	case ir.Calloc:
		overflow, product := bits.Mul64(size, args[1].bits)
		if overflow != 0 {
			return filc.Pointer{}, true
		}
		return m.alloc(product, heapAlign, filc.Heap)
	case ir.Realloc:
		return m.realloc(args[0].Pointer(), args[1].bits)
	default:
		return m.alloc(size, heapAlign, filc.Heap)
	}
}

func (m *Machine) sizeFits(size uint64) bool {
	return size < filc.AddressEnd || m.trap(TrapTooBig, "%d bytes is more than the address space", size)
}

// alloc makes an object. A local has its exact size; any other is rounded up to its alignment.
func (m *Machine) alloc(size, align uint64, kind filc.Kind) (filc.Pointer, bool) {
	if !m.sizeFits(size) {
		return filc.Pointer{}, false
	}
	q := filc.Request{Align: align, Extent: size, Kind: kind}
	if kind != filc.Stack {
		q.Extent, _ = filc.AlignUp(size, align)
	}
	base, ok := m.runtime.Alloc(q)
	if !ok {
		return filc.Pointer{}, m.trap(TrapOutOfMemory, "the runtime refuses %d bytes", q.Extent)
	}
	m.Space.SetRegion(q.At(base))
	return filc.PointerTo(base), m.room(0)
}

// realloc always makes a new object. No safepoint falls between its steps.
func (m *Machine) realloc(old filc.Pointer, size uint64) (filc.Pointer, bool) {
	if old.Addr == 0 {
		return m.alloc(size, heapAlign, filc.Heap)
	}
	// Natively, the size is tested after the pointer and before the object's life.
	if result := m.Space.Freeable(old); result != filc.Ok {
		return filc.Pointer{}, (result != filc.DoubleFree || m.sizeFits(size)) && m.freeTrap(old, result)
	}
	from, _ := m.Space.Region(old.Addr)
	p, ok := m.alloc(size, heapAlign, filc.Heap)
	to, _ := m.Space.Region(p.Addr)
	return p, ok && m.move(p.Addr, old.Addr, min(from.Size, to.Size)) && m.free(old)
}

func (m *Machine) free(p filc.Pointer) bool {
	result := m.runtime.Free(p)
	return result == filc.Ok || m.freeTrap(p, result)
}

func (m *Machine) freeTrap(p filc.Pointer, result filc.Result) bool {
	switch object := m.object(p.Cap); {
	case !result.Traps():
		return m.trapOn(p, TrapStuck, "the runtime's free answers %v", result)
	case result == filc.DoubleFree:
		return m.trapOn(p, TrapDoubleFree, "free of an object that is freed already")
	case object == nil:
		return m.trapOn(p, TrapBadFree, "free of a pointer to no object")
	case object.Kind == filc.Stack:
		return m.trapOn(p, TrapBadFree, "free of a local")
	case object.Kind == filc.GlobalData && object.Life == filc.Freed:
		return m.trapOn(p, TrapBadFree, "free of a stale pointer, which the collector has pointed at its singleton")
	case object.Kind == filc.GlobalData:
		return m.trapOn(p, TrapBadFree, "free of a global or a mapping")
	case p.Addr != object.Base:
		return m.trapOn(p, TrapBadFree, "free of an address that is not the object's base")
	}
	return m.trapOn(p, TrapBadFree, "the runtime's free answers %v", result)
}
