package driver

import "github.com/oblige/oblige/heap"

// machine is what a program does to a heap from which nothing is freed. It
// knows every reply in advance, so a whole program can be sent at once.
type machine struct {
	roots [roots + 1]heap.Cell
	// objects holds the fields of cell i+1.
	objects [][fields]heap.Cell
}

// effect is an operation with the cells that it involves.
type effect struct {
	op
	// object is stored to or loaded from.
	object heap.Cell
	// value is made, stored or loaded.
	value heap.Cell
}

// apply does o, unless it goes through an empty root.
func (m *machine) apply(o op) (e effect, ok bool) {
	e.op = o
	switch o.verb {
	case opNew:
		m.objects = append(m.objects, [fields]heap.Cell{})
		e.value = heap.Cell(len(m.objects))
		m.roots[o.root] = e.value
	case opDrop:
		m.roots[o.root] = 0
	case opStore, opLoad:
		if e.object = m.roots[o.root]; e.object == 0 {
			return e, false
		}
		if field := &m.objects[e.object-1][o.field]; o.verb == opStore {
			e.value = m.roots[o.other]
			*field = e.value
		} else {
			e.value = *field
			m.roots[o.other] = e.value
		}
	}
	return e, true
}

// plan appends the effects of p to effects. The end of p, and each reset in
// it, becomes full collections, a drop of each root, full collections again,
// and a reset; so the driver is asked for all its garbage, and left with none.
func (m *machine) plan(effects []effect, p program, collects int) []effect {
	do := func(o op) {
		if e, ok := m.apply(o); ok {
			effects = append(effects, e)
		}
	}
	settle := func() {
		for range max(collects, 1) {
			do(op{verb: opCollect})
		}
	}
	finish := func() {
		settle()
		for root := range uint8(roots) {
			if m.roots[root] != 0 {
				do(op{verb: opDrop, root: root})
			}
		}
		settle()
		do(op{verb: opReset})
	}
	for _, o := range p {
		if o.verb == opReset {
			finish()
		} else {
			do(o)
		}
	}
	finish()
	return effects
}
