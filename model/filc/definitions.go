package filc

// FreedIn is freed_in: c is the capability of an object that is freed in rs.
func FreedIn(rs *Regions, c Cap) bool { return c.IsObject() && rs.At(c.Base).Life == Freed }

// TrapsAsFreed is traps_as_freed: every non-empty access through c is OutOfBounds.
// If any access is not, then neither is the one-byte read at c's base.
func TrapsAsFreed(rs *Regions, c Cap) bool {
	return CapAccessRes(c, rs, Access{Addr: c.Base, Size: 1, Align: 1}) == OutOfBounds
}

// ObjectsFit is objects_fit: every object lies between 0 and 2^48.
func ObjectsFit(rs *Regions) bool {
	return rs.Forall(func(b uint64, r Region) bool { return EndsBy(b, r.Size, AddressEnd) })
}

// FreedEmpty is freed_empty: no freed object has bounds.
func FreedEmpty(rs *Regions) bool {
	return rs.Forall(func(_ uint64, r Region) bool { return r.Life == Live || r.Size == 0 })
}

// InObject is in_object: a is within the bounds of an object of m.
func InObject(m *Memory, a uint64) bool {
	return !m.Regions.Forall(func(_ uint64, r Region) bool { return !r.Covers(a, 1) })
}

// LifetimeStep is lifetime_step: every object of after was one of m, and is
// unchanged or was a live heap object and is now dead.
func LifetimeStep(m, after *Memory) bool { return endsOnly(m, after, Region.LiveHeap) }

// RegionStep is region_step: as [LifetimeStep], but a live object of any kind may end.
func RegionStep(m, after *Memory) bool {
	return endsOnly(m, after, func(r Region) bool { return r.Life == Live })
}

func endsOnly(m, after *Memory, mayEnd func(Region) bool) bool {
	return after.Regions.Forall(func(b uint64, now Region) bool {
		was, ok := m.Regions.Find(b)
		return ok && (now == was || mayEnd(was) && now == was.Dead())
	})
}

// Kept is kept: objects may end, and only what lies inside an object of m is written.
func Kept(m, after *Memory) bool {
	return RegionStep(m, after) &&
		Pointwise(&m.Bytes, &after.Bytes, func(a uint64, _, _ byte) bool { return InObject(m, a) }) &&
		Pointwise(&m.Aux, &after.Aux, func(a uint64, _, _ Cap) bool { return InObject(m, a) })
}

// Owns reports whether frees_heap speaks of x: it is null, or the base pointer
// of a live heap object with its Obj capability.
func Owns(m *Memory, x Pointer) bool {
	reg, ok := m.Regions.Find(x.Addr)
	return x == Pointer{} || ok && x.Addr != 0 && x == PointerTo(x.Addr) && reg.LiveHeap()
}

// FreesHeap is frees_heap at one x that m [Owns]: free answered ok, and ended
// x's object, if there is one, and changed nothing else.
func FreesHeap(x Pointer, m *Memory, r Result, after *Memory) bool {
	return r == Ok && SameContents(m, after) && m.Regions.Len() == after.Regions.Len() &&
		m.Regions.Forall(func(b uint64, want Region) bool {
			if x.Cap.Kind == Obj && b == x.Addr {
				want = want.Dead()
			}
			now, ok := after.Regions.Find(b)
			return ok && now == want
		})
}
