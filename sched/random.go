package sched

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// random draws without the interface call that rand.Rand makes for each number.
type random struct{ rand.PCG }

func (r *random) seed(seed uint64) { r.Seed(scramble(seed), scramble(^seed)) }

// scramble is the finaliser of SplitMix64: a bijection under which near inputs look unrelated.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below is uniform in [0, n), and 0 if n is.
func (r *random) below(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

func (r *random) pick(from Set) Actor {
	for skip := r.below(from.Len()); skip > 0; skip-- {
		from &= from - 1
	}
	return from.First()
}

// length is at least 1 and roughly geometric, with the given mean.
func (r *random) length(mean int) int {
	if mean <= 1 {
		return 1
	}
	uniform := float64(r.Uint64()>>11+1) / (1 << 53)
	return 1 + int(-math.Log(uniform)*(float64(mean)-0.5))
}
