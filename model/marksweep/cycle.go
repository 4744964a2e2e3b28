package marksweep

import "slices"

// Record is what went wrong in one cycle. Each field is the first object of its kind, or nil.
type Record struct {
	// WhiteRoot was held by a root, and still white after the snapshot.
	WhiteRoot Value
	// WhiteDeleted lost a reference during marking, and was left white.
	WhiteDeleted Value
	// WhiteBorn was allocated during marking, and not black.
	WhiteBorn Value
	// WhiteScanned was left white by the scan of an object that points to it.
	WhiteScanned Value
	// Lost was freed, though it was reachable at the start or born since.
	Lost Value
}

// Lapse is a duty that an abstract collector neglects.
type Lapse uint8

// The duties of a snapshot-at-beginning collector.
const (
	NoLapse Lapse = iota
	SkipRoots
	SkipBarrier
	SkipBirth
	SkipScan
)

// Action is a kind of step in an abstract cycle.
type Action uint8

// The steps of an abstract cycle.
const (
	Scan     Action = iota // the marker blackens a grey object
	Transfer               // the program moves a reference from a field to a new root
	Store                  // the program overwrites a field
	Allocate               // the program allocates into a new root
)

// Step is an action with its choices, each taken modulo the number of candidates.
type Step struct {
	Action               Action
	Holder, Slot, Target int
}

// Cycle is one abstract collection of a heap in which every cell is traced.
type Cycle struct {
	Record
	Heap Heap
	// Colours are the marks at the end of marking. The sweep frees what is white.
	Colours []Colour
	// Snapshot holds the cells that were reachable at the start or born since.
	Snapshot []Value

	lapse Lapse
}

// RunCycle marks a heap while the program takes its steps. Each element of
// cells lists one cell's fields.
func RunCycle(roots []Value, cells [][]Value, steps []Step, lapse Lapse) *Cycle {
	c := &Cycle{lapse: lapse, Colours: make([]Colour, len(cells)+1)}
	c.Heap.Reset(0)
	c.Heap.Roots = slices.Clone(roots)
	for _, fields := range cells {
		copy(c.Heap.Slots[c.Heap.New(len(fields))], fields)
	}
	c.Snapshot = c.Reachable()
	c.shade(SkipRoots, &c.WhiteRoot, roots...)
	for _, s := range steps {
		c.take(s)
	}
	for slices.Contains(c.Colours, Grey) {
		c.scan()
	}
	for _, o := range c.Snapshot {
		if c.Colours[o] == White {
			c.Lost = o
		}
	}
	return c
}

// Reachable lists the cells that the roots reach now.
func (c *Cycle) Reachable() (cells []Value) {
	c.Heap.Walk(c.Heap.Roots, func(o Value) bool {
		cells = append(cells, o)
		return true
	})
	return cells
}

// Dangling returns a reachable object that the sweep frees, or nil.
func (c *Cycle) Dangling() Value {
	for _, o := range c.Reachable() {
		if c.Colours[o] == White {
			return o
		}
	}
	return 0
}

func (c *Cycle) take(s Step) {
	switch s.Action {
	case Scan:
		c.scan()
	case Allocate:
		o := c.Heap.New(1)
		c.Heap.Roots, c.Snapshot, c.Colours = append(c.Heap.Roots, o), append(c.Snapshot, o), append(c.Colours, Black)
		if c.lapse == SkipBirth {
			c.Colours[o], c.WhiteBorn = White, o
		}
	default:
		c.overwrite(s)
	}
}

func (c *Cycle) overwrite(s Step) {
	reachable := c.Reachable()
	if len(reachable) == 0 {
		return
	}
	fields := c.Heap.Slots[reachable[s.Holder%len(reachable)]]
	if len(fields) == 0 {
		return
	}
	field := &fields[s.Slot%len(fields)]
	c.shade(SkipBarrier, &c.WhiteDeleted, *field)
	if s.Action == Transfer {
		c.Heap.Roots, *field = append(c.Heap.Roots, *field), 0
	} else {
		*field = reachable[s.Target%len(reachable)]
	}
}

func (c *Cycle) scan() {
	if o := slices.Index(c.Colours, Grey); o >= 0 {
		c.Colours[o] = Black
		c.shade(SkipScan, &c.WhiteScanned, c.Heap.Slots[o]...)
	}
}

// shade greys the white ones among the objects or, if that duty has lapsed, notes one.
func (c *Cycle) shade(duty Lapse, missed *Value, objects ...Value) {
	for _, o := range objects {
		switch {
		case !o.IsCell() || c.Colours[o] != White:
		case c.lapse == duty:
			*missed = o
		default:
			c.Colours[o] = Grey
		}
	}
}
