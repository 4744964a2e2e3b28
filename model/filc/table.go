package filc

import (
	"cmp"
	"iter"
	"slices"
)

// Table is a finite map from addresses. The zero value is empty.
type Table[V comparable] struct{ rows []row[V] }

type row[V comparable] struct {
	at    uint64
	value V
}

func (t *Table[V]) find(a uint64) (int, bool) {
	if n := len(t.rows); n == 0 || t.rows[n-1].at < a {
		return n, false
	}
	return slices.BinarySearchFunc(t.rows, a, func(r row[V], a uint64) int { return cmp.Compare(r.at, a) })
}

// Find returns the value at a, and whether there is one.
func (t *Table[V]) Find(a uint64) (v V, ok bool) {
	i, ok := t.find(a)
	if ok {
		v = t.rows[i].value
	}
	return v, ok
}

// At returns the value at a, or the zero value.
func (t *Table[V]) At(a uint64) V {
	v, _ := t.Find(a)
	return v
}

// Set puts v at a. It takes constant time when addresses ascend.
func (t *Table[V]) Set(a uint64, v V) {
	if i, ok := t.find(a); ok {
		t.rows[i].value = v
	} else {
		t.rows = slices.Insert(t.rows, i, row[V]{a, v})
	}
}

// Remove takes out the value at a.
func (t *Table[V]) Remove(a uint64) {
	if i, ok := t.find(a); ok {
		t.rows = slices.Delete(t.rows, i, i+1)
	}
}

// Len is the number of values.
func (t *Table[V]) Len() int { return len(t.rows) }

// All yields the values by ascending address.
func (t *Table[V]) All() iter.Seq2[uint64, V] {
	return func(yield func(uint64, V) bool) {
		for _, r := range t.rows {
			if !yield(r.at, r.value) {
				return
			}
		}
	}
}

// Forall reports whether p holds of every value in the table.
func (t *Table[V]) Forall(p func(a uint64, v V) bool) bool {
	for _, r := range t.rows {
		if !p(r.at, r.value) {
			return false
		}
	}
	return true
}

// Pointwise reports whether p holds wherever t and u differ, reading both as
// total functions that are zero by default.
func Pointwise[V comparable](t, u *Table[V], p func(a uint64, inT, inU V) bool) bool {
	return t.Forall(func(a uint64, v V) bool { w := u.At(a); return v == w || p(a, v, w) }) &&
		u.Forall(func(a uint64, w V) bool { v, seen := t.Find(a); return seen || v == w || p(a, v, w) })
}

// Same reports whether t and u are the same total function.
func Same[V comparable](t, u *Table[V]) bool {
	return Pointwise(t, u, func(uint64, V, V) bool { return false })
}

func (t *Table[V]) clone() Table[V] { return Table[V]{slices.Clone(t.rows)} }
