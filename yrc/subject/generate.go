package subject

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
)

var variableNames = []string{"x", "y", "z", "w"}

// builder writes a scenario.
type builder struct {
	dice.Dice
	*scenario
	sketch                         sketch
	threadCount, variables, fields int
	inSetup                        bool
	// mutations is this scenario's own mix of operations.
	mutations []opKind
	fenced    bool
}

func generate(t *rapid.T) *scenario {
	d := dice.Dice{T: t}
	b := &builder{
		Dice: d, scenario: newScenario(), inSetup: true,
		threadCount: dice.Pick(d, 1, 2, 2, 2, 2, 3, 3, 4), variables: dice.Pick(d, 1, 2, 2, 2, 2, 3, 3, 4), fields: dice.Pick(d, 1, 2),
	}
	b.names = variableNames
	b.configure()
	b.mix()
	b.shape()
	if b.OneIn(32) {
		b.lengthen()
	}
	b.distribute()
	for range dice.Pick(d, 0, 0, 0, 0, 1, 1, 2, 4) {
		if thread := b.Below(b.threadCount); b.OneIn(2) {
			b.collect(thread)
		} else {
			b.mutate(thread)
		}
	}
	b.inSetup = false
	for thread := range b.threadCount {
		b.program(thread)
	}
	return b.scenario
}

// configure draws small constants, so that promotion, overflow, growth and saturation happen.
func (b *builder) configure() {
	for _, k := range []struct {
		knob, oneIn int
		values      []int
	}{
		{knobQueue, 4, []int{1, 2}},
		{knobStripes, 4, []int{1, 2}},
		{knobSlots, 4, []int{1, 2, 2, 3}},
		{knobEpoch, 8, []int{1, 2, 3, 4}},
		{knobPromote, 2, []int{1, 1, 1, 2}},
		{knobAgeCap, 16, []int{1, 2}},
		{knobThreshold, 2, []int{0, 1, 2, 3}},
		{knobSpin, 8, []int{1, 2}},
		{knobPolymorphic, 4, []int{1}},
		{knobDirectIncs, 8, []int{1}},
		{knobNoSolo, 2, []int{1}},
		{knobDestructors, 16, []int{1}},
	} {
		if b.OneIn(k.oneIn) {
			b.settings[k.knob] = dice.Pick(b.Dice, k.values...)
		}
	}
	if b.OneIn(8) {
		for _, w := range weakenings {
			if b.OneIn(2) {
				b.weakened |= w.fault
			}
		}
	}
}

// mix leaves out about half of the operations, so that runs of the others are common.
func (b *builder) mix() {
	b.mutations = []opKind{opDrop}
	for _, kind := range []opKind{opClear, opAssign, opCopy, opLoad, opMoveIn, opMoveOut, opNew, opClear} {
		if b.OneIn(2) {
			b.mutations = append(b.mutations, kind)
		}
	}
	b.fenced = b.OneIn(8)
}

func (b *builder) among(s varSet) int { return s.nth(b.Below(s.size())) }

func (b *builder) add(o op) {
	b.sketch.apply(o)
	if b.inSetup {
		b.setup = append(b.setup, o)
	} else {
		b.threads[o.thread] = append(b.threads[o.thread], o)
	}
}

// shape has the first thread build a ring, a chain or any graph, and perhaps
// age it between one cell and the next, which grows an SCC of mixed ages.
func (b *builder) shape() {
	const ring, chain, anyGraph = 0, 1, 2
	shape, ageing := dice.Pick(b.Dice, ring, ring, chain, anyGraph), b.OneIn(4)
	link := func(v, w int) { b.add(op{kind: opAssign, v: v, w: w, n: b.Below(b.fields)}) }
	for v := range b.variables {
		b.add(op{kind: opNew, v: v})
		switch {
		case shape == anyGraph:
			for range b.Below(4) {
				link(b.Below(v+1), b.Below(v+1))
			}
		case v > 0:
			link(v-1, v)
		}
		if shape == ring && v == b.variables-1 {
			link(v, 0)
		}
		for n := 0; ageing && n < 3 && b.OneIn(2); n++ {
			root := b.Below(v + 1)
			b.add(op{kind: opCopy, v: root, w: root})
			b.add(op{kind: opPartial})
		}
	}
}

// lengthen puts a chain of cells before the first variable's, so that a capture goes deep from few roots.
func (b *builder) lengthen() {
	const first, spare = 0, sketchVariables - 1
	for range 2 + b.Below(8) {
		b.add(op{kind: opNew, v: spare})
		b.add(op{kind: opMoveIn, v: spare, w: first})
		b.add(op{kind: opNew, v: first})
		b.add(op{kind: opMoveIn, v: first, w: spare})
	}
}

// distribute hands the cells out. What the first thread drops becomes a candidate.
func (b *builder) distribute() {
	// A heap with few holders is one drop away from garbage.
	holders := dice.Pick(b.Dice, 2, 4)
	for v := b.variables - 1; v >= 0; v-- {
		for thread := 1; thread < b.threadCount; thread++ {
			if v == 0 && b.OneIn(2) || b.OneIn(holders) {
				b.add(op{kind: opShare, thread: thread, v: v})
			}
		}
		if !b.OneIn(holders) {
			b.giveUp(v)
		}
	}
	// Otherwise those changes are still queued, and some cells have no candidate.
	switch thread := b.Below(b.threadCount); b.Below(4) {
	case 2:
		b.add(op{kind: opPrepare, thread: thread})
	case 3:
		b.add(op{kind: opCollect, thread: thread})
	}
}

// giveUp drops the first thread's variable, or moves it into the field that
// it was assigned to, which leaves no candidate.
func (b *builder) giveUp(v int) {
	i := slices.IndexFunc(b.setup, func(o op) bool { return o.kind == opAssign && o.w == v && o.v < v })
	if i < 0 || b.OneIn(2) {
		b.add(op{kind: opDrop, v: v})
		return
	}
	move := b.setup[i]
	move.kind = opMoveIn
	b.setup = slices.Delete(b.setup, i, i+1)
	b.add(move)
}

// program alternates a few mutations with a collection. Some threads only
// mutate, and some only collect. Any of them may come first, so each starts
// from the heap as the set-up leaves it.
func (b *builder) program(thread int) {
	defer func(afterSetup sketch) { b.sketch = afterSetup }(b.sketch)
	const both, collector, mutator = 0, 1, 2
	role := dice.Pick(b.Dice, both, both, both, both, both, collector, collector, mutator)
	for range dice.Pick(b.Dice, 1, 1, 1, 1, 2, 2, 2, 3) {
		if role != collector {
			for range dice.Pick(b.Dice, 0, 1, 1, 1, 2, 2, 2, 3) {
				b.mutate(thread)
			}
			if b.OneIn(4) {
				b.leaveScope(thread)
			}
		}
		if role != mutator {
			b.collect(thread)
		}
	}
	if b.OneIn(16) {
		b.add(op{kind: opExit, thread: thread})
	}
}

// leaveScope drops all that the thread holds. Garbage needs every holder to let go, which single drops seldom do.
func (b *builder) leaveScope(thread int) {
	for v := range sketchVariables {
		if b.sketch.held(thread).has(v) {
			b.add(op{kind: opDrop, thread: thread, v: v})
		}
	}
}

func (b *builder) collect(thread int) {
	o := op{kind: dice.Pick(b.Dice, opPartial, opPartial, opPartial, opPartial, opPartial, opCollect, opCollect, opPrepare), thread: thread}
	if o.kind == opPartial && b.OneIn(8) {
		o.n = 1
	}
	// Only a short queue fills, and so looks at the threshold.
	if b.settings[knobQueue] <= 2 && b.OneIn(4) {
		b.add(op{kind: dice.Pick(b.Dice, opEnable, opEnable, opDisable), thread: thread})
	}
	b.add(o)
}

func (b *builder) mutate(thread int) {
	held := b.sketch.held(thread)
	o := op{kind: dice.Pick(b.Dice, b.mutations...), thread: thread}
	switch {
	case held == 0:
		o.kind = opNew
	case held.size() == 1 && o.kind == opMoveIn:
		o.kind = opAssign
	}
	switch o.kind {
	case opNew:
		o.v = b.destination(held)
	case opCopy:
		o.v, o.w = b.destination(held), b.among(held)
	case opDrop:
		o.v = b.among(held)
	case opAssign:
		o.v, o.n, o.w = b.among(held), b.Below(b.fields), b.among(held)
	case opMoveIn:
		o.w = b.among(held)
		o.v, o.n = b.among(held.without(o.w)), b.Below(b.fields)
	case opClear:
		o.v, o.n = b.edge(thread, held)
	case opLoad, opMoveOut:
		o.v = b.destination(held)
		o.w, o.n = b.edge(thread, held)
	}
	o.fenced = b.fenced && o.writesField()
	b.add(o)
}

// destination is as often an empty variable as any variable.
func (b *builder) destination(held varSet) int {
	if empty := ^held & (1<<sketchVariables - 1); empty != 0 && b.OneIn(2) {
		return empty.nth(0)
	}
	return b.Below(max(2, b.variables))
}

// edge tries twice for a field that is not nil.
func (b *builder) edge(thread int, held varSet) (v, field int) {
	for range 2 {
		if v, field = b.among(held), b.Below(b.fields); b.sketch.target(thread, v, field) != 0 {
			break
		}
	}
	return v, field
}
