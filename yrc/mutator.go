package yrc

import "github.com/oblige/oblige/sched"

// The caller must keep alive every cell that it passes to these operations.

// New allocates a cell with nil fields and one reference, the caller's.
func (t *Thread) New(value uint64) Cell { return t.allocate(value, "new") }

// Value returns the value that c was allocated with.
func (t *Thread) Value(c Cell) uint64 { return t.load(c, valueWord, sched.Plain, "value") }

// Field borrows the target of a field. To keep it, [Thread.Copy] it before any
// other thread can overwrite the field.
func (t *Thread) Field(c Cell, field int) Cell { return t.loadField(Loaded, c, field, "field.load") }

// Assign is nimAsgnYrc: the field gets a reference of its own to v.
func (t *Thread) Assign(c Cell, field int, v Cell) {
	if v != 0 {
		t.addRC(v, oneRef, "assign.inc")
	}
	t.MoveIn(c, field, v)
}

// MoveIn is nimSinkYrc: the field takes over the caller's reference to v.
func (t *Thread) MoveIn(c Cell, field int, v Cell) {
	t.Drop(t.exchangeField(c, field, v, "assign.exchange"))
}

// MoveOut clears the field and returns its reference.
func (t *Thread) MoveOut(c Cell, field int) Cell {
	v := t.exchangeField(c, field, 0, "move.exchange")
	if v != 0 && !t.has(SilentMove) {
		// A capture may have counted this edge. Only a decrement tells it that
		// the edge has left the heap.
		t.addRC(v, oneRef, "move.inc")
		t.Drop(v)
	}
	return v
}

// Copy is nimIncRefCyclic: the caller gets one more reference to c.
func (t *Thread) Copy(c Cell) {
	if c != 0 && (t.h.cfg.DirectIncs || !t.enqueueInc(c)) {
		t.addRC(c, oneRef, "copy.inc")
	}
}

// Drop is enqueueDec: the caller gives up a reference to c. It may collect.
func (t *Thread) Drop(c Cell) {
	for c != 0 && !t.enqueueDec(c) {
		t.collectCycles()
	}
}
