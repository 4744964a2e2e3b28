package filc

// Regions are a memory's objects, by identity.
type Regions = Table[Region]

// Memory is the model's mem. The zero value has no object and is all zero.
type Memory struct {
	Regions Regions
	Bytes   Table[byte]
	// Aux holds the stored capabilities, one for each 8-aligned slot.
	Aux Table[Cap]
}

// Clone returns a memory that shares nothing with m.
func (m *Memory) Clone() *Memory {
	return &Memory{m.Regions.clone(), m.Bytes.clone(), m.Aux.clone()}
}

// Reset empties m and keeps its buffers.
func (m *Memory) Reset() {
	m.Regions.rows, m.Bytes.rows, m.Aux.rows = m.Regions.rows[:0], m.Bytes.rows[:0], m.Aux.rows[:0]
}

// Equal reports whether m and n are the same memory.
func (m *Memory) Equal(n *Memory) bool { return SameRegions(m, n) && SameContents(m, n) }

// SameRegions is R' = R.
func SameRegions(m, n *Memory) bool {
	return m.Regions.Len() == n.Regions.Len() && KeepsIDs(m, n) && Same(&m.Regions, &n.Regions)
}

// SameContents reports whether m and n have the same bytes and stored capabilities.
func SameContents(m, n *Memory) bool { return Same(&m.Bytes, &n.Bytes) && Same(&m.Aux, &n.Aux) }

// KeepsIDs reports whether every identity of m is one of n.
func KeepsIDs(m, n *Memory) bool {
	return m.Regions.Forall(func(b uint64, _ Region) bool {
		_, ok := n.Regions.Find(b)
		return ok
	})
}

// ReplaceRegion is replace_region: it puts r in place of the object at r's
// base, and reports whether there was one.
func ReplaceRegion(rs *Regions, r Region) bool {
	_, ok := rs.Find(r.Base)
	if ok {
		rs.Set(r.Base, r)
	}
	return ok
}

// Access is what a check asks of a capability.
type Access struct {
	Addr, Size, Align uint64
	Write             bool
}

// CapAccessRes is cap_access_res: the check of one access through c.
func CapAccessRes(c Cap, rs *Regions, a Access) Result {
	reg, known := rs.Find(c.Base)
	switch {
	case c.Kind == CNone:
		return NullCapability
	case c.Kind == Fn:
		return OutOfBounds
	case c.Kind == External || !known:
		return Stuck
	case !reg.Covers(a.Addr, a.Size):
		return OutOfBounds
	case a.Write && c.Kind == Ro:
		return Readonly
	case a.Addr%a.Align != 0:
		return Misaligned
	}
	return Ok
}

// FreeRes is free_res: its result, and the memory after it.
func FreeRes(x Pointer, m *Memory) (Result, *Memory) {
	reg, known := m.Regions.Find(x.Cap.Base)
	switch {
	case x.Cap.Kind == External:
		return Stuck, m
	case x.Addr == 0:
		return Ok, m
	case !x.Cap.IsObject():
		return InvalidFree, m
	case !known:
		return Stuck, m
	case reg.Kind != Heap || x.Addr != reg.Base:
		return InvalidFree, m
	case reg.Life == Freed:
		return DoubleFree, m
	}
	after := m.Clone()
	ReplaceRegion(&after.Regions, reg.Dead())
	return Ok, after
}

// Unfresh says why base is not fresh for q in m, or returns "" if it is.
func Unfresh(m *Memory, q Request, base uint64) string {
	object := q.At(base)
	_, used := m.Regions.Find(base)
	switch {
	case base == 0:
		return "the base is 0"
	case base%q.Align != 0:
		return "the base is not aligned"
	case q.Extent > -base: // -base is 2^64 - base
		return "the object ends above 2^64"
	case used:
		return "the identity is in use"
	case !m.Regions.Forall(func(b uint64, r Region) bool { return EndsBy(b, r.Size, base) || EndsBy(base, q.Extent, b) }):
		return "it overlaps an object"
	case !m.Bytes.Forall(func(a uint64, v byte) bool { return v == 0 || !object.Covers(a, 1) }):
		return "it does not read as zero"
	case !m.Aux.Forall(func(a uint64, c Cap) bool { return c == Cap{} || !object.Covers(a, 1) }):
		return "it holds a capability"
	}
	return ""
}

// Fresh is fresh: base is a new, aligned identity whose extent overlaps no
// object and is all zero, with no stored capability.
func Fresh(m *Memory, q Request, base uint64) bool { return Unfresh(m, q, base) == "" }

// Allocate turns m into allocated m q base.
func Allocate(m *Memory, q Request, base uint64) { m.Regions.Set(base, q.At(base)) }
