package subject

import "math/bits"

const sketchVariables, sketchFields, sketchCells = 4, 2, 64

// sketch is what a scenario's operations would do if each ran alone, in the
// order written. Generators use it to write few operations that come to nothing.
// A cell is a number from 1, and cells past the limit share the last.
type sketch struct {
	vars   [maxThreads][sketchVariables]uint8
	fields [sketchCells][sketchFields]uint8
	cells  uint8
}

// varSet is a set of variables.
type varSet uint

func (s varSet) has(v int) bool       { return s>>v&1 == 1 }
func (s varSet) without(v int) varSet { return s &^ (1 << v) }
func (s varSet) size() int            { return bits.OnesCount(uint(s)) }

// after takes s for the variables that may hold a cell, under some schedule.
func (s varSet) after(o op) varSet {
	switch {
	case o.fills():
		return s | 1<<o.v
	case o.kind == opDrop:
		return s.without(o.v)
	case o.kind == opMoveIn:
		return s.without(o.w)
	case o.kind == opExit:
		return 0
	}
	return s
}

// nth counts from the lowest member.
func (s varSet) nth(n int) int {
	for range n {
		s &= s - 1
	}
	return bits.TrailingZeros(uint(s))
}

func (k *sketch) held(thread int) (held varSet) {
	for v, c := range k.vars[thread] {
		if c != 0 {
			held |= 1 << v
		}
	}
	return held
}

// target is the cell in a field of what the thread's variable holds.
func (k *sketch) target(thread, v, field int) uint8 { return k.fields[k.vars[thread][v]][field] }

func (k *sketch) apply(o op) {
	vars := &k.vars[o.thread]
	if o.writesField() && vars[o.v] == 0 || (o.kind == opLoad || o.kind == opMoveOut) && vars[o.w] == 0 {
		return
	}
	switch o.kind {
	case opNew:
		k.cells = min(k.cells+1, sketchCells-1)
		vars[o.v] = k.cells
	case opCopy:
		vars[o.v] = vars[o.w]
	case opShare:
		for other := range k.vars {
			if c := k.vars[other][o.v]; other != o.thread && c != 0 {
				vars[o.v] = c
				break
			}
		}
	case opDrop:
		vars[o.v] = 0
	case opAssign:
		k.fields[vars[o.v]][o.n] = vars[o.w]
	case opClear:
		k.fields[vars[o.v]][o.n] = 0
	case opMoveIn:
		k.fields[vars[o.v]][o.n], vars[o.w] = vars[o.w], 0
	case opLoad:
		vars[o.v] = k.fields[vars[o.w]][o.n]
	case opMoveOut:
		field := &k.fields[vars[o.w]][o.n]
		vars[o.v], *field = *field, 0
	case opExit:
		clear(vars[:])
	}
}
