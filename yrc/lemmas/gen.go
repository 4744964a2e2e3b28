package lemmas

import (
	"pgregory.net/rapid"

	. "github.com/oblige/oblige/model/yrcopt"
)

// Model instances are built from small numbers, so that boundary cases are common.

func upTo(t *rapid.T, most int) int { return rapid.IntRange(0, most).Draw(t, "n") }

func coin(t *rapid.T) bool { return rapid.Bool().Draw(t, "coin") }

func times[T any](n int, draw func() T) []T {
	l := make([]T, n)
	for i := range l {
		l[i] = draw()
	}
	return l
}

// atLeast draws from least upward if the hypothesis that asks for it is kept,
// and otherwise from 0.
func atLeast[N ~int](t *rapid.T, least N, kept bool) N {
	if kept {
		return least + N(upTo(t, 3))
	}
	return N(upTo(t, int(least)+1))
}

// below draws under limit, which is positive, if the hypothesis is kept.
func below(t *rapid.T, limit int, kept bool) int {
	if kept {
		return upTo(t, limit-1)
	}
	return max(0, limit+1-upTo(t, 2))
}

// either is met if the hypothesis is kept, and otherwise left to chance.
func either[T any](kept bool, met, free T) T {
	if kept {
		return met
	}
	return free
}

// genParSlots draws a bound from 1 to 8 that changes at each of 8 times.
func genParSlots(t *rapid.T, monotone bool) Timeline[int] {
	l := Timeline[int]{{Value: 1}}
	for at := Time(1); at < 8; at++ {
		l = append(l, Change[int]{From: at, Value: either(monotone, l[at-1].Value+upTo(t, 1), 1+upTo(t, 3))})
	}
	return l
}
