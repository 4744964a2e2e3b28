package heap

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/obligations"
)

// The heap contract.
var (
	ReachableNotFreed obligations.Statement = reachableNotFreed
	NoUseAfterFree    obligations.Statement = noUseAfterFree
	NoDoubleFree      obligations.Statement = noDoubleFree
	FieldsReadBack    obligations.Statement = fieldsReadBack
	GarbageCollected  obligations.Statement = garbageCollected

	// Obligations lists them all.
	Obligations = []obligations.Statement{ReachableNotFreed, NoUseAfterFree, NoDoubleFree, FieldsReadBack, GarbageCollected}
)

var reachableNotFreed = obligations.New(obligations.Spec[reclaim]{
	ID:    "heap/reachable_not_freed",
	Gloss: "No cell is freed while a path leads to it from a root.",
	Ours:  true,
	Then:  func(r reclaim) bool { return !r.reachable },
})

var noUseAfterFree = obligations.New(obligations.Spec[use]{
	ID:    "heap/no_use_after_free",
	Gloss: "No freed cell is read, written or given a new reference.",
	Ours:  true,
	Then:  func(u use) bool { return u.allocated },
})

var noDoubleFree = obligations.New(obligations.Spec[release]{
	ID:    "heap/no_double_free",
	Gloss: "No cell is freed twice.",
	Ours:  true,
	Then:  func(r release) bool { return r.allocated },
})

var fieldsReadBack = obligations.New(obligations.Spec[read]{
	ID:    "heap/fields_read_back",
	Gloss: "A field of a live cell reads back as it was last written.",
	Ours:  true,
	Then:  func(r read) bool { return r.got == r.written },
})

var garbageCollected = obligations.New(obligations.Spec[census]{
	ID:    "heap/garbage_collected",
	Gloss: "Once full collections have run their course, every unreachable cell has been freed.",
	Ours:  true,
	Then:  func(c census) bool { return c.garbage == 0 },
})

// shown is the number of cells that a message lists.
const shown = 8

// reclaim is the first free of a cell.
type reclaim struct {
	m         *Monitor
	cell      Cell
	reachable bool
}

func (r reclaim) String() string {
	held, fields := r.m.graph.Path(r.cell)
	path, at := []string{"root", r.m.name(held)}, held
	for i, field := range fields {
		at = r.m.Field(at, field)
		if i < shown || i == len(fields)-1 {
			path = append(path, r.m.name(at))
		} else if i == shown {
			path = append(path, fmt.Sprintf("(%d more)", len(fields)-shown-1))
		}
	}
	return fmt.Sprintf("%s is freed while reachable: %s", r.m.name(r.cell), strings.Join(path, " → "))
}

// use is an access to a cell.
type use struct {
	m         *Monitor
	cell      Cell
	allocated bool
}

func (u use) String() string { return u.m.name(u.cell) + " is used after it was freed" }

// release is any free of a cell.
type release use

func (r release) String() string { return r.m.name(r.cell) + " is freed a second time" }

// read is a load from a field of an unfreed cell.
type read struct {
	m                  *Monitor
	cell, got, written Cell
	field              int
}

func (r read) String() string {
	return fmt.Sprintf("field %d of %s reads as %s, but %s was written", r.field, r.m.name(r.cell), r.m.name(r.got), r.m.name(r.written))
}

// census is the heap once collection has settled.
type census struct {
	m       *Monitor
	garbage int
}

func (c census) String() string {
	var names []string
	for cell := range c.m.graph.Cells() {
		if len(names) < shown && !c.m.Reachable(cell) {
			names = append(names, c.m.name(cell))
		}
	}
	text := "unreachable but not freed: " + strings.Join(names, ", ")
	if c.garbage > shown {
		text += fmt.Sprintf(" and %d more", c.garbage-shown)
	}
	return text
}
