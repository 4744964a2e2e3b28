package marksweep

import (
	"fmt"
	"slices"
)

// Value is a cell if positive, nil if zero, and otherwise a scalar, negated.
// Cells are numbered from 1 in order of allocation.
type Value int

// IsCell reports whether v points to something.
func (v Value) IsCell() bool { return v > 0 }

func (v Value) String() string {
	switch {
	case v.IsCell():
		return fmt.Sprintf("#%d", int(v))
	case v == 0:
		return "nil"
	}
	return fmt.Sprint(-int(v))
}

// Colour is the mark of a traced object. Owned cells have none.
type Colour uint8

// The three colours, and the two states of a cell that has no colour.
const (
	White Colour = iota
	Grey
	Black
	Owned
	Freed
)

func (c Colour) String() string { return [...]string{"white", "grey", "black", "owned", "freed"}[c] }

// Phase is the part of its cycle that a collector is in.
type Phase uint8

// The phases, in order.
const (
	Idle Phase = iota
	Mark
	Sweep
)

func (p Phase) String() string { return [...]string{"idle", "mark", "sweep"}[p] }

// Heap is a graph of cells. Call [Heap.Reset] before the first use.
type Heap struct {
	Roots []Value
	// Slots holds each cell's fields, elements, or keys and values in turn.
	Slots [][]Value

	seen    []uint32
	walks   uint32
	pending []Value
}

// Reset leaves a heap with no cells and the given number of empty roots.
func (h *Heap) Reset(roots int) {
	h.Roots, h.walks = zeroed(h.Roots, roots), 0
	h.Slots, h.seen = append(h.Slots[:0], nil), append(h.seen[:0], 0)
}

// New adds a cell whose slots are all nil.
func (h *Heap) New(slots int) Value {
	c := len(h.Slots)
	h.Slots, h.seen = slices.Grow(h.Slots, 1)[:c+1], append(h.seen, 0)
	h.Slots[c] = zeroed(h.Slots[c], slots)
	return Value(c)
}

func zeroed(buffer []Value, n int) []Value { return append(buffer[:0], make([]Value, n)...) }

// Walk calls enter once for each cell that it reaches from the given values,
// and goes on through those for which enter returns true. Walks do not nest.
func (h *Heap) Walk(from []Value, enter func(Value) bool) {
	h.walks++
	h.pending = append(h.pending[:0], from...)
	for len(h.pending) > 0 {
		last := len(h.pending) - 1
		c := h.pending[last]
		h.pending = h.pending[:last]
		if c.IsCell() && h.seen[c] != h.walks {
			h.seen[c] = h.walks
			if enter(c) {
				h.pending = append(h.pending, h.Slots[c]...)
			}
		}
	}
}

// WhiteAmong returns a white object that is one of the values or lies inside an
// owned one, or nil if there is none.
func (h *Heap) WhiteAmong(values []Value, colour func(Value) Colour) (white Value) {
	h.Walk(values, func(c Value) bool {
		mark := colour(c)
		if mark == White {
			white = c
		}
		return mark == Owned
	})
	return white
}
