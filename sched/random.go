package sched

import "math/bits"

// random is SplitMix64. Unlike rand.Rand it inlines, and a draw may be made at each step.
type random struct {
	state uint64
	// ahead is the next draw, made early so that no choice waits for its multiplications.
	ahead uint64
}

func (r *random) seed(seed uint64) {
	r.state = scramble(seed)
	r.next()
}

func (r *random) next() (drawn uint64) {
	r.state += golden
	drawn, r.ahead = r.ahead, scramble(r.state)
	return drawn
}

const golden = 0x9e3779b97f4a7c15

// scramble is a bijection under which near inputs look unrelated.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below is uniform in [0, n), and 0 if n is.
func (r *random) below(n int) int {
	hi, _ := bits.Mul64(r.next(), uint64(n))
	return int(hi)
}

func (r *random) pick(from Set) Actor {
	// Where no actor below the last is missing, the draw is the actor.
	if from&(from+1) == 0 {
		return Actor(r.below(from.Len()))
	}
	// The loop's length does not depend on the draw, so the processor predicts it.
	n := from.Len()
	skip := r.below(n)
	for i := range n - 1 {
		from &= from - Set(uint64(i-skip)>>63) // drops the first actor while i < skip
	}
	return from.First()
}
