// Package yrcopt holds the types and definitions of yrc_opt_proof.lean, under
// the proof's own names. Lean's Nat is int here.
package yrcopt

import (
	"fmt"
	"slices"
)

// Obj is a cell, and an index into [Words].
type Obj = int

// Tag names one collection.
type Tag = int

// WordKind is a constructor of Lean's Word.
type WordKind uint8

// The three kinds of claim word.
const (
	KindFresh WordKind = iota
	KindTag
	KindStamp
)

// Word is a claim word. The zero value is Word.fresh.
type Word struct {
	Kind       WordKind
	Tag        Tag
	Epoch, Age int
}

// Tagged is Word.tag.
func Tagged(t Tag) Word { return Word{Kind: KindTag, Tag: t} }

// Stamp is Word.stamp.
func Stamp(e, age int) Word { return Word{Kind: KindStamp, Epoch: e, Age: age} }

func (w Word) String() string {
	switch w.Kind {
	case KindTag:
		return fmt.Sprintf("tag(%d)", w.Tag)
	case KindStamp:
		return fmt.Sprintf("stamp(epoch %d, age %d)", w.Epoch, w.Age)
	default:
		return "fresh"
	}
}

// Words is a function Obj → Word on the objects 0 to len-1.
type Words []Word

// AgeOf is the age that a capture reads out of a claim word.
func AgeOf(w Word) int {
	if w.Kind == KindStamp {
		return w.Age
	}
	return 0
}

// CapturedAge is the age of x under w.
func CapturedAge(w Words, x Obj) int { return AgeOf(w[x]) }

// Prunable reports whether a capture stops at an edge to a cell with this word.
func Prunable(curEpoch, promoteAge int, w Word) bool {
	return w.Kind == KindStamp && w.Epoch == curEpoch && promoteAge <= w.Age
}

// BigAge seeds the minimum over an SCC.
const BigAge = 2147483647

// ListMin is the least of l and d.
func ListMin(l []int, d int) int {
	for _, a := range l {
		d = min(d, a)
	}
	return d
}

// SccAge is one more than the age of the youngest member.
func SccAge(w Words, ms []Obj) int {
	ages := make([]int, 0, 16)
	for _, m := range ms {
		ages = append(ages, CapturedAge(w, m))
	}
	return ListMin(ages, BigAge) + 1
}

// StampedUniform reports whether after is w with one stamp on all of ms.
func StampedUniform(w, after Words, e int, ms []Obj) bool {
	stamp := Stamp(e, SccAge(w, ms))
	return stamped(w, after, ms, func(Obj) Word { return stamp })
}

// StampedPerCell reports whether after is w with each of ms one older than it was.
func StampedPerCell(w, after Words, e int, ms []Obj) bool {
	return stamped(w, after, ms, func(m Obj) Word { return Stamp(e, CapturedAge(w, m)+1) })
}

func stamped(w, after Words, ms []Obj, member func(Obj) Word) bool {
	for x, want := range w {
		// The first test keeps a large SCC, listed in order, linear.
		if x < len(ms) && ms[x] == x || slices.Contains(ms, x) {
			want = member(x)
		}
		if after[x] != want {
			return false
		}
	}
	return true
}
