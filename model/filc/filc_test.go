package filc_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/model/filc"
)

func memoryOf(regions ...filc.Region) *filc.Memory {
	m := new(filc.Memory)
	for _, r := range regions {
		m.Regions.Set(r.Base, r)
	}
	return m
}

func TestFresh(t *testing.T) {
	m := memoryOf(filc.Region{Base: 64, Size: 32}, filc.Region{Base: 136, Life: filc.Freed})
	m.Bytes.Set(207, 1)
	m.Aux.Set(232, filc.Cap{Kind: filc.Fn})
	q := filc.Request{Align: 8, Extent: 16}
	for base, want := range map[uint64]string{
		48: "", 96: "", 120: "", 208: "", math.MaxUint64 - 15: "",
		0: "the base is 0", 4: "the base is not aligned", math.MaxUint64 - 7: "the object ends above 2^64",
		136: "the identity is in use", 56: "it overlaps an object", 88: "it overlaps an object", 128: "it overlaps an object",
		192: "it does not read as zero", 224: "it holds a capability",
	} {
		assert.Equal(t, want, filc.Unfresh(m, q, base), "base %d", base)
	}
}

func TestSteps(t *testing.T) {
	heap, local := filc.Region{Base: 16, Size: 16}, filc.Region{Base: 48, Size: 8, Kind: filc.Stack}
	m := memoryOf(heap, local)
	writing := func(addr uint64) *filc.Memory {
		after := m.Clone()
		after.Bytes.Set(addr, 1)
		return after
	}
	for name, c := range map[string]struct {
		after          *filc.Memory
		lifetime, kept bool
	}{
		"a heap object ends":  {memoryOf(heap.Dead(), local), true, true},
		"a local ends":        {memoryOf(heap, local.Dead()), false, true},
		"an identity goes":    {memoryOf(heap), true, true},
		"an identity appears": {memoryOf(heap, local, filc.Region{Base: 96}), false, false},
		"an object shrinks":   {memoryOf(filc.Region{Base: 16, Size: 8}, local), false, false},
		"a write inside":      {writing(31), true, true},
		"a write outside":     {writing(32), true, false},
	} {
		assert.Equal(t, c.lifetime, filc.LifetimeStep(m, c.after), name)
		assert.Equal(t, c.kept, filc.Kept(m, c.after), name)
	}
}

func TestObjectsFitDoesNotWrap(t *testing.T) {
	assert.True(t, filc.ObjectsFit(&memoryOf(filc.Region{Base: filc.AddressEnd - 16, Size: 16}).Regions))
	assert.False(t, filc.ObjectsFit(&memoryOf(filc.Region{Base: filc.AddressEnd - 16, Size: 17}).Regions))
	assert.False(t, filc.ObjectsFit(&memoryOf(filc.Region{Base: 32, Size: math.MaxUint64 - 15}).Regions))
}

func TestTrapsAsFreedSpeaksOfEveryAccess(t *testing.T) {
	rs := &memoryOf(filc.Region{Base: 1}, filc.Region{Base: 2, Life: filc.Freed}, filc.Region{Base: 3, Size: 1}).Regions
	for kind := filc.CNone; kind <= filc.External; kind++ {
		for base := range uint64(5) {
			c, always := filc.Cap{Kind: kind, Base: base}, true
			for i := range uint64(6 * 3 * 2) {
				a := filc.Access{Addr: i % 6, Size: 1 + i/6%3, Align: 2, Write: i >= 18}
				always = always && filc.CapAccessRes(c, rs, a) == filc.OutOfBounds
			}
			assert.Equal(t, always, filc.TrapsAsFreed(rs, c), c)
		}
	}
}

func TestAllocAgreesWithUnboundedIntegers(t *testing.T) {
	z := func(n uint64) *big.Int { return new(big.Int).SetUint64(n) }
	alignUp := func(a, k *big.Int) *big.Int {
		up := new(big.Int).Add(a, k)
		return up.Mul(up.Div(up.Sub(up, z(1)), k), k)
	}
	rapid.Check(t, func(t *rapid.T) {
		next := rapid.Uint64Range(1, filc.AddressEnd).Draw(t, "next")
		room := filc.AddressEnd - next
		q := filc.Request{
			Align:  rapid.OneOf(rapid.Just[uint64](1), rapid.Uint64Min(1)).Draw(t, "align"),
			Extent: rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(room-min(room, 40), room)).Draw(t, "extent"),
		}
		wantBase := alignUp(z(next), z(q.Align))
		wantNext := alignUp(z(q.Extent), z(16))
		wantNext.Add(wantNext, wantBase).Add(wantNext, z(16))

		base, after, ok := filc.Next(next).Alloc(q)
		require.Equal(t, wantNext.Cmp(z(filc.AddressEnd)) <= 0, ok)
		if ok {
			require.Equal(t, []uint64{wantBase.Uint64(), wantNext.Uint64()}, []uint64{base, uint64(after)})
		}
	})
}
