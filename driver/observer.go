package driver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// observer holds a driver's replies to its obligations.
type observer struct {
	judge *obligations.Judge
	heap  *heap.Monitor
	// tell, if set, takes the story.
	tell func(lane, text string)

	roots [roots]heap.Cell
	// Objects up to stale were made before the last reset, and made is the latest.
	stale, made heap.Cell
	// collects is the driver's promise, and collected the number of collections in a row.
	collects, collected int
}

// The lanes of a story.
const (
	programLane = "program"
	driverLane  = "driver"
)

func newObserver(judge *obligations.Judge) *observer {
	o := &observer{judge: judge, heap: heap.NewMonitor(judge)}
	o.heap.Name = name
	return o
}

func name(c heap.Cell) string {
	if c == 0 {
		return "null"
	}
	return "object " + strconv.FormatUint(uint64(c), 10)
}

// begin starts on an empty heap, after so many objects have been made.
func (o *observer) begin(made heap.Cell, collects int) {
	o.heap.Reset()
	clear(o.roots[:])
	o.stale, o.made, o.collects, o.collected = made, made, collects, 0
}

// harmed reports whether anything worse than a leak has happened, after which the driver's replies mean nothing.
func (o *observer) harmed() bool {
	return slices.ContainsFunc(o.judge.Violations(), func(v obligations.Violation) bool { return v.ID != heap.GarbageCollected.Info().ID })
}

// observe judges one reply. What it frees is judged after its request, which may be what made it garbage.
func (o *observer) observe(e effect, r *reply) error {
	o.act(e)
	if o.tell != nil {
		o.tell(programLane, e.told())
	}
	if e.verb == opLoad {
		o.heap.Load(e.object, int(e.field), r.ID)
		if r.ID > o.stale && r.ID <= o.made {
			o.heap.Touch(r.ID)
		}
	}
	for _, c := range r.Freed {
		if c == 0 || c > o.made {
			return fmt.Errorf("it frees %d, which is the id of no object", c)
		}
		if c > o.stale && !o.harmed() {
			if o.tell != nil {
				o.tell(driverLane, "frees "+name(c))
			}
			o.heap.Free(c)
		}
	}
	if o.collected++; e.verb != opCollect {
		o.collected = 0
	} else if o.collects > 0 && o.collected >= o.collects && !o.harmed() {
		o.heap.Settled()
	}
	if e.verb == opReset {
		o.begin(o.made, o.collects)
	}
	return nil
}

// act does to the shadow heap what the request does to the driver's.
func (o *observer) act(e effect) {
	root := e.root
	switch e.verb {
	case opNew:
		o.made = e.value
		o.heap.Alloc(e.value)
	case opLoad:
		root = e.other
	case opDrop:
	case opStore:
		o.heap.Store(e.object, int(e.field), e.value)
		return
	default:
		return
	}
	o.heap.Hold(e.value)
	o.heap.Drop(o.roots[root])
	o.roots[root] = e.value
}

// silent judges how a program ended.
func (o *observer) silent(s silence) {
	if o.tell != nil && s != (silence{}) {
		o.tell(programLane, s.request.String())
	}
	noCrash.Check(o.judge, s)
	noHang.Check(o.judge, s)
}

func (e effect) told() string {
	switch e.verb {
	case opNew, opLoad:
		return fmt.Sprintf("%v: %s", e.op, name(e.value))
	case opStore:
		return fmt.Sprintf("%v: %s points to %s", e.op, name(e.object), name(e.value))
	}
	return e.String()
}

// pictured is the number of objects above which a picture says nothing.
const pictured = 64

func (o *observer) picture() (state props.State) {
	if o.made-o.stale > pictured {
		return state
	}
	id := func(c heap.Cell) string { return strings.TrimPrefix(name(c), "object ") }
	point := func(from string, to heap.Cell, label string) {
		if to != 0 {
			state.Edges = append(state.Edges, props.Edge{From: from, To: id(to), Label: label})
		}
	}
	for i, c := range o.roots {
		if root := fmt.Sprint("r", i); c != 0 {
			state.Nodes = append(state.Nodes, props.Node{ID: root, Look: props.LookRoot})
			point(root, c, "")
		}
	}
	for c := o.stale + 1; c <= o.made; c++ {
		node := props.Node{ID: id(c)}
		if o.heap.Freed(c) {
			node.Look = props.LookFreed
		} else if !o.heap.Reachable(c) {
			node.Look = props.LookDead
		}
		state.Nodes = append(state.Nodes, node)
		for f := range fields {
			point(node.ID, o.heap.Field(c, f), fmt.Sprint("f", f))
		}
	}
	return state
}
