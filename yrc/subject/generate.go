package subject

import (
	"math/bits"

	"pgregory.net/rapid"
)

var variableNames = []string{"x", "y", "z", "w"}

// dice draws evenly, where rapid's integers favour small values. All-false
// bits, towards which rapid shrinks, give the first and simplest choice.
type dice struct{ *rapid.T }

var bit = rapid.Bool()

func (d dice) below(n int) int {
	width := bits.Len(uint(n - 1))
	if n&(n-1) != 0 {
		width += 2
	}
	drawn := 0
	for range width {
		if drawn <<= 1; bit.Draw(d.T, "") {
			drawn++
		}
	}
	return drawn * n >> width
}

func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

func pick[T any](d dice, choices ...T) T { return choices[d.below(len(choices))] }

// builder writes a scenario, and follows which variables may hold a cell so
// that few operations come to nothing.
type builder struct {
	dice
	*scenario
	threadCount, variables, fields int
	held                           [maxThreads]uint
	inSetup                        bool
	// mutations is this scenario's own mix of operations.
	mutations []opKind
	fenced    bool
}

func generate(t *rapid.T) *scenario {
	d := dice{t}
	b := &builder{
		dice: d, scenario: newScenario(), inSetup: true,
		threadCount: pick(d, 1, 2, 2, 2, 2, 3, 3, 4), variables: pick(d, 1, 2, 2, 2, 2, 3, 3, 4), fields: pick(d, 1, 2),
	}
	b.names = variableNames
	b.configure()
	b.mix()
	b.shape()
	b.distribute()
	for range pick(d, 0, 0, 0, 1, 1, 2, 3, 4) {
		if thread := b.below(b.threadCount); b.oneIn(3) {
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
	} {
		if b.oneIn(k.oneIn) {
			b.settings[k.knob] = pick(b.dice, k.values...)
		}
	}
	if b.oneIn(8) {
		for _, w := range weakenings {
			if b.oneIn(2) {
				b.weakened |= w.fault
			}
		}
	}
}

// mix leaves out about half of the operations, so that runs of the others are common.
func (b *builder) mix() {
	b.mutations = []opKind{opDrop}
	for _, kind := range []opKind{opClear, opAssign, opCopy, opLoad, opMoveIn, opMoveOut, opNew, opClear} {
		if b.oneIn(2) {
			b.mutations = append(b.mutations, kind)
		}
	}
	b.fenced = b.oneIn(8)
}

func (b *builder) add(o op) {
	switch held := &b.held[o.thread]; o.kind {
	case opNew, opCopy, opShare, opLoad, opMoveOut:
		*held |= 1 << o.v
	case opDrop:
		*held &^= 1 << o.v
	case opMoveIn:
		*held &^= 1 << o.w
	}
	if b.inSetup {
		b.setup = append(b.setup, o)
	} else {
		b.threads[o.thread] = append(b.threads[o.thread], o)
	}
}

func (b *builder) holds(thread, v int) bool { return b.held[thread]>>v&1 == 1 }

// someHeld draws from a set of variables that is not empty.
func (b *builder) someHeld(held uint) int {
	for range b.below(bits.OnesCount(held)) {
		held &= held - 1
	}
	return bits.TrailingZeros(held)
}

// shape has the first thread build a ring, a chain or any graph, and perhaps
// age it between one cell and the next, which grows an SCC of mixed ages.
func (b *builder) shape() {
	const ring, chain, anyGraph = 0, 1, 2
	shape, ageing := pick(b.dice, ring, ring, chain, anyGraph), b.oneIn(4)
	link := func(v, w int) { b.add(op{kind: opAssign, v: v, w: w, n: b.below(b.fields)}) }
	for v := range b.variables {
		b.add(op{kind: opNew, v: v})
		switch {
		case shape == anyGraph:
			for range b.below(4) {
				link(b.below(v+1), b.below(v+1))
			}
		case v > 0:
			link(v-1, v)
		}
		if shape == ring && v == b.variables-1 {
			link(v, 0)
		}
		for n := 0; ageing && n < 3 && b.oneIn(2); n++ {
			root := b.below(v + 1)
			b.add(op{kind: opCopy, v: root, w: root})
			b.add(op{kind: opPartial})
		}
	}
}

// distribute shares the cells out, and drops some, which makes them candidates.
func (b *builder) distribute() {
	for v := range b.variables {
		for thread := 1; thread < b.threadCount; thread++ {
			if b.oneIn(2) {
				b.add(op{kind: opShare, thread: thread, v: v})
			}
		}
		if b.oneIn(2) {
			b.add(op{kind: opDrop, v: v})
		}
	}
	// Otherwise those changes are still queued, and some cells have no candidate.
	switch thread := b.below(b.threadCount); b.below(4) {
	case 2:
		b.add(op{kind: opPrepare, thread: thread})
	case 3:
		b.add(op{kind: opCollect, thread: thread})
	}
}

// program alternates a few mutations with a collection.
func (b *builder) program(thread int) {
	for range pick(b.dice, 1, 1, 1, 2, 2, 2, 2, 3) {
		for range pick(b.dice, 0, 1, 1, 1, 2, 2, 2, 3) {
			b.mutate(thread)
		}
		if !b.oneIn(8) {
			b.collect(thread)
		}
	}
	if b.oneIn(16) {
		b.add(op{kind: opExit, thread: thread})
	}
}

func (b *builder) collect(thread int) {
	o := op{kind: pick(b.dice, opPartial, opPartial, opPartial, opPartial, opPartial, opCollect, opCollect, opPrepare), thread: thread}
	if o.kind == opPartial && b.oneIn(8) {
		o.n = 1
	}
	b.add(o)
}

func (b *builder) mutate(thread int) {
	held := b.held[thread]
	o := op{kind: opNew, thread: thread, v: b.below(max(2, b.variables))}
	if held == 0 {
		b.add(o)
		return
	}
	o.kind = pick(b.dice, b.mutations...)
	if o.kind != opNew && o.kind != opDrop && o.kind != opClear {
		o.w = b.someHeld(held)
	}
	if o.kind == opMoveIn {
		if held &^= 1 << o.w; held == 0 {
			o.kind, held = opAssign, 1<<o.w
		}
	}
	if o.kind == opDrop || o.writesField() {
		o.v = b.someHeld(held)
	}
	if o.usesField() {
		o.n = b.below(b.fields)
	}
	o.fenced = b.fenced && o.writesField()
	b.add(o)
}
