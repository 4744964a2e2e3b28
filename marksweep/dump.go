package marksweep

import (
	"cmp"
	"slices"
	"strings"

	model "github.com/oblige/oblige/model/marksweep"
)

// Line is the verdict on one class. A traced class has a cycle or an escape for its reason.
type Line struct {
	Class  model.Atom
	Traced bool
	// Cycle leads from the class back to it.
	Cycle []model.Atom
	// Gap is not zero if classes are left out before Cycle[Gap].
	Gap    int
	Escape *model.Escape
}

// Reason says why the class is traced. It is empty for an owned class.
func (l Line) Reason(d *model.Declarations) string {
	switch {
	case !l.Traced:
		return ""
	case l.Escape != nil:
		return "escape " + l.Escape.Site + ": " + l.Escape.Place
	case l.Cycle == nil:
		return "alias escape (demand)"
	}
	names := make([]string, len(l.Cycle))
	for i, class := range l.Cycle {
		names[i] = d.Name(class)
	}
	if l.Gap != 0 {
		names = slices.Insert(names, l.Gap, "...")
	}
	return "cycle " + strings.Join(names, " -> ")
}

// dumpReach is how far a dump follows a cycle each way from its class. Without
// a limit, the dump of a ring would be quadratic in its size.
const dumpReach = 6

// Dump returns a line for each class, in declaration order. It leaves out the middle of a long cycle.
func (c *Classification) Dump() []Line {
	lines := make([]Line, len(c.Traced))
	for class := range lines {
		lines[class] = c.line(model.Atom(class), dumpReach)
	}
	if c.faults.has(DumpSortedByName) {
		slices.SortFunc(lines, func(a, b Line) int { return c.byName(a.Class, b.Class) })
	}
	return lines
}

// Explain returns the line of one class, with the whole of its cycle.
func (c *Classification) Explain(class model.Atom) Line { return c.line(class, len(c.Traced)) }

func (c *Classification) line(class model.Atom, reach int) Line {
	line := Line{Class: class, Traced: c.Traced[class]}
	switch {
	case !line.Traced:
	case c.cycles.through(class) && c.faults.has(CycleIsSortedMembers):
		line.Cycle = c.sortedMembers(class)
	case c.cycles.through(class):
		line.Cycle, line.Gap = c.cycles.path(class, reach)
	case !c.faults.has(EscapeUnnamed):
		line.Escape = c.demand[class]
	}
	return line
}

// sortedMembers is the published reason: the component in order of name, and its first member again.
func (c *Classification) sortedMembers(class model.Atom) []model.Atom {
	var members []model.Atom
	for member, leader := range c.cycles.leader {
		if leader == c.cycles.leader[class] {
			members = append(members, model.Atom(member))
		}
	}
	slices.SortFunc(members, c.byName)
	return append(members, members[0])
}

func (c *Classification) byName(a, b model.Atom) int {
	return cmp.Compare(c.declarations.Name(a), c.declarations.Name(b))
}
