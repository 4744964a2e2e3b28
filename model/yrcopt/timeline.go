package yrcopt

import (
	"fmt"
	"math"
	"strings"
)

// Time is a position in an execution.
type Time int

// Never is the time of what has not happened.
const Never Time = math.MaxInt

func (t Time) String() string {
	if t == Never {
		return "never"
	}
	return fmt.Sprintf("t%d", int(t))
}

// Change is the value that a [Timeline] has from some time on.
type Change[V comparable] struct {
	From  Time
	Value V
}

// Timeline is a function of time, such as parSlots, given by its changes in
// order. The first value also stands for all earlier times.
type Timeline[V comparable] []Change[V]

// At is the value at time t.
func (l Timeline[V]) At(t Time) V {
	i := len(l) - 1
	for i > 0 && l[i].From > t {
		i--
	}
	return l[i].Value
}

// Throughout reports whether the value is v at all times from first to last.
func (l Timeline[V]) Throughout(first, last Time, v V) bool {
	for _, c := range l {
		if first < c.From && c.From <= last && c.Value != v {
			return false
		}
	}
	return last < first || l.At(first) == v
}

func (l Timeline[V]) String() string {
	parts := make([]string, len(l))
	for i, c := range l {
		parts[i] = fmt.Sprintf("%v from %v", c.Value, c.From)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// Monotone is hmono: the value never falls.
func Monotone(l Timeline[int]) bool {
	for i := 1; i < len(l); i++ {
		if l[i].Value < l[i-1].Value {
			return false
		}
	}
	return true
}
