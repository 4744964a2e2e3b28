package filc

// AlignUp is align_up: the least multiple of k > 0 that is at least a. It
// reports false if that is 2^64 or more.
func AlignUp(a, k uint64) (uint64, bool) {
	if a%k == 0 {
		return a, true
	}
	up := a + (k - a%k)
	return up, up > a
}

// Next is the state of InterpRuntime, the proof's own instance of the module
// type. Its free is [FreeRes], and its safepoint changes nothing.
type Next uint64

// Start is InterpRuntime's start. The program's data lies below it.
const Start Next = 1 << 32

// Ready is InterpRuntime's ready: every object lies below next and is empty if
// freed, and nothing from next upwards has been written.
func (next Next) Ready(m *Memory) bool {
	n := uint64(next)
	return 0 < n && n <= AddressEnd && FreedEmpty(&m.Regions) &&
		m.Regions.Forall(func(b uint64, r Region) bool { return b < n && EndsBy(b, r.Size, n) }) &&
		m.Bytes.Forall(func(a uint64, v byte) bool { return a < n || v == 0 }) &&
		m.Aux.Forall(func(a uint64, c Cap) bool { return a < n || c == Cap{} })
}

// Alloc is InterpRuntime's alloc. The state moves past the object, rounded up
// to 16, and a gap of 16.
func (next Next) Alloc(q Request) (base uint64, after Next, ok bool) {
	base, aligned := AlignUp(uint64(next), q.Align)
	size, rounded := AlignUp(q.Extent, 16)
	if !aligned || !rounded || !EndsBy(base, size, AddressEnd-16) {
		return 0, next, false
	}
	return base, Next(base + size + 16), true
}
