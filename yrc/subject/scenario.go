package subject

import (
	"slices"

	"github.com/oblige/oblige/yrc"
)

// Limits of a scenario.
const (
	maxThreads   = 4
	maxFields    = 8
	maxSlots     = 8
	maxVariables = 256
	maxOps       = 2000
)

// scenario is a set-up, run one operation at a time, and then a program for each thread.
type scenario struct {
	settings [len(knobs)]int
	// weakened are orderings that x86-TSO does not need.
	weakened yrc.Fault
	// names are the variables. Each thread has its own copy of each.
	names   []string
	setup   []op
	threads [maxThreads][]op
}

type opKind uint8

// An operation through an empty variable does nothing.
const (
	opNew     opKind = iota // v = new
	opCopy                  // v = w
	opShare                 // share v: copy another thread's v, in the set-up only
	opDrop                  // drop v
	opAssign                // v.f = w
	opClear                 // v.f = nil
	opMoveIn                // v.f = move w
	opLoad                  // v = w.f
	opMoveOut               // v = move w.f
	opCollect               // collect
	opPartial               // partial n
	opPrepare               // prepare
	opExit                  // exit
	opEnable                // enable
	opDisable               // disable
)

type op struct {
	kind   opKind
	thread int
	v, w   int
	// n is a field, or the number of candidates that a partial collection keeps.
	n int
	// fenced makes a write to a field a sequence operation.
	fenced bool
}

func (o op) writesField() bool { return o.kind == opAssign || o.kind == opClear || o.kind == opMoveIn }

// fills reports whether the operation may put a cell in its variable v.
func (o op) fills() bool { return o.kind <= opShare || o.kind == opLoad || o.kind == opMoveOut }

func (o op) usesField() bool { return o.writesField() || o.kind == opLoad || o.kind == opMoveOut }

// knob is a constant that a case may set.
type knob struct {
	name               string
	least, most, unset int
	apply              func(*yrc.Config, int)
}

const (
	knobQueue = iota
	knobStripes
	knobSlots
	knobEpoch
	knobPromote
	knobAgeCap
	knobThreshold
	knobSpin
	knobPolymorphic
	knobDirectIncs
	knobNoSolo
	knobDestructors
	knobTags
)

// The tables are smaller than the published ones, which four threads cannot fill.
var knobs = [...]knob{
	knobQueue:   {"queue", 1, 128, 16, func(c *yrc.Config, n int) { c.QueueSize = n }},
	knobStripes: {"stripes", 1, maxThreads, maxThreads, func(c *yrc.Config, n int) { c.NumStripes = min(n, c.FenceCounters) }},
	knobSlots:   {"slots", 1, maxSlots, maxSlots, func(c *yrc.Config, n int) { c.MaxPar = n }},
	knobEpoch:   {"epoch", 1, 1 << 20, 64, func(c *yrc.Config, n int) { c.EpochLen = n }},
	knobPromote: {"promote", 1, 1 << 20, 3, func(c *yrc.Config, n int) { c.PromoteAge = n }},
	knobAgeCap:  {"agecap", 1, 1 << 20, 1000, func(c *yrc.Config, n int) { c.AgeCap = n }},
	knobThreshold: {"threshold", 0, 1 << 20, 128, func(c *yrc.Config, n int) {
		c.Threshold, c.MinThreshold = n, min(n, c.MinThreshold)
	}},
	knobSpin:        {"spin", 0, 100, 0, func(c *yrc.Config, n int) { c.SpinBeforePark = n }},
	knobPolymorphic: {"polymorphic", 0, 1, 0, func(c *yrc.Config, n int) { c.Polymorphic = n == 1 }},
	knobDirectIncs:  {"directincs", 0, 1, 0, func(c *yrc.Config, n int) { c.DirectIncs = n == 1 }},
	knobNoSolo:      {"nosolo", 0, 1, 0, func(c *yrc.Config, n int) { c.NoSolo = n == 1 }},
	knobDestructors: {"destructors", 0, 1, 0, func(*yrc.Config, int) {}},
	knobTags:        {"tags", 2, 1 << 30, 1 << 30, func(c *yrc.Config, n int) { c.TagSpace = n }},
}

// weakenings are sequentially consistent stores that a case may make release stores.
var weakenings = [...]struct {
	name  string
	fault yrc.Fault
}{
	{"inc-entry", yrc.WeakIncEntry},
	{"bound-store", yrc.WeakBoundStore},
	{"tag-store", yrc.WeakTagStore},
	{"tag-clear", yrc.WeakTagClear},
}

func newScenario() *scenario {
	s := new(scenario)
	for i, k := range knobs {
		s.settings[i] = k.unset
	}
	return s
}

func (s *scenario) clone() *scenario {
	out := *s
	out.setup = slices.Clone(s.setup)
	for thread, program := range s.threads {
		out.threads[thread] = slices.Clone(program)
	}
	return &out
}

// ops yields the set-up, then each thread's program.
func (s *scenario) ops(yield func(op) bool) {
	for _, list := range [...][]op{s.setup, s.threads[0], s.threads[1], s.threads[2], s.threads[3]} {
		for _, o := range list {
			if !yield(o) {
				return
			}
		}
	}
}

func (s *scenario) size() int {
	n := len(s.setup)
	for _, program := range s.threads {
		n += len(program)
	}
	return n
}

// config has as many fields, and as many fence counters, as the operations use fields and threads.
func (s *scenario) config() yrc.Config {
	c := yrc.Defaults()
	c.Fields, c.FenceCounters, c.Faults = 1, 1, s.weakened
	for o := range s.ops {
		c.FenceCounters = max(c.FenceCounters, o.thread+1)
		if o.usesField() {
			c.Fields = max(c.Fields, o.n+1)
		}
	}
	for i, k := range knobs {
		k.apply(&c, s.settings[i])
	}
	return c
}
