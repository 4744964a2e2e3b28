package sched

// tracer records what each step on the path touches.
type tracer struct {
	section
	locations locations
	// touched is what the step in progress has done so far.
	touched []touch
	// records holds each use on the path, in order.
	records []record
	// last is each actor's latest step.
	last [maxActors]int
	// state sums a hash for each actor's history and each location's content.
	state  uint64
	rivals []int
}

// section is one call of Run. Steps of earlier sections happen before all of its own.
type section struct {
	// floor is its first step.
	floor int
	// width is the length of its clocks.
	width int
	// salt is the hash of the state at its start.
	salt uint64
}

// event is a step as it was traced.
type event struct {
	footprint
	// taker is who took access. It differs from actor until a new branch has run.
	taker  Actor
	access Access
	// addresses is a hash of the addresses touched.
	addresses uint64
	// clock holds, for each actor's slot, 1 + its latest step that happens before
	// or is this one.
	clock []int32
	// previous is the actor's step before this one, and enabler the store that a
	// flush carries out or the flush that a fence waits for.
	previous, enabler int
	// wakes holds the threads whose Await this step gave cause to look again, and
	// asked is the step after which a waking thread last looked.
	wakes Set
	asked int
	// old is the value that the step found in its word, and now the one it left.
	old, now uint64
	// races holds the earlier steps that this one could have come before.
	races []int
	// fatal says that the execution ended in this step.
	fatal bool
	// history is a hash of all that the actor has seen, and before is tracer.state.
	history, before uint64
}

// record is one step's use of a location, linked to the uses before it. They fall
// into runs that commute: some reads, some bumps, or one write.
type record struct {
	step int
	mode mode
	// previous is the location's record before this one, and beforeRun the one
	// before this one's run. Record 0 stands for none.
	previous, beforeRun int32
	// content is the location's hash before the step.
	content uint64
}

type touchKind uint8

const (
	readsWord touchKind = iota
	readsGhost
	bumpsWord
	writesWord
	writesGhost
	locks
	unlocks
	// learns and forgets change the actor's history, and touch no location.
	learns
	forgets
)

func (k touchKind) mode() mode {
	switch {
	case k < bumpsWord:
		return reading
	case k == bumpsWord:
		return bumping
	}
	return writing
}

type touch struct {
	on    address
	kind  touchKind
	value uint64
}

func (t *tracer) resetOrder() {
	t.section, t.state = section{}, 0
	t.records = append(t.records[:0], record{step: -1})
	for i := range t.locations.list {
		l := &t.locations.list[i]
		l.last, l.content, l.trusted = 0, 0, false
	}
	for a := range t.last {
		t.last[a] = -1
	}
}

func (x *explorer) beginSection(c *Choice) {
	// Under TSO a Run starts with empty buffers, so all that is enabled is its threads.
	x.section = section{floor: c.Step, width: x.slot(Actor(c.Enabled.Len()-1)) + 1, salt: mix(x.state, x.salt+1)}
	if x.Memory == TSO {
		x.width++
	}
}

func (x *explorer) touch(on address, kind touchKind, value uint64) {
	x.touched = append(x.touched, touch{on, kind, value})
}

// note is told of each step, and of each flush within one.
func (x *explorer) note(t *Thread, old, v uint64, wrote bool) {
	if w := x.s.flushing.word; w != nil {
		x.path[x.open].old = old
		x.touch(address(w), writesWord, v)
		return
	}
	step := &t.next
	switch {
	case step.Op == OpLock:
		x.touch(step.on, locks, uint64(t.id))
	case step.Op == OpUnlock:
		x.touch(step.on, unlocks, 0)
	case step.Op == OpWake:
		for _, w := range t.awaited {
			x.touch(address(w), readsWord, 0)
		}
	case step.Op == OpBump && x.s.watchers.changed[(*Word)(step.on)] == nil:
		x.touch(step.on, bumpsWord, v)
	case wrote:
		x.touch(step.on, writesWord, v)
	case step.Op == OpLoad || step.Op == OpCAS:
		x.touch(step.on, readsWord, 0)
	}
	n := x.path[x.open]
	n.old, n.now, n.access.expected = old, v, step.expected
	if step.Op == OpStore || step.Op == OpBump {
		old = 0
	}
	x.touch(nil, learns, old)
}

func (x *explorer) openStep(c *Choice) {
	x.s.trace(true)
	x.open, x.touched, x.s.wakes = c.Step, x.touched[:0], 0
	if c.Step < x.repeat {
		return
	}
	n := x.path[c.Step]
	t := x.s.threads[n.actor.Thread()]
	n.taker, n.access, n.asked, n.fatal, n.enabler = n.actor, c.Pending(n.actor), t.asked, false, -1
	if n.actor.IsBuffer() {
		n.enabler = t.buffer[0].step
	} else if n.access.drains() {
		n.enabler = x.last[Buffer(t.id)]
	}
}

// finishStep enters the step that has just run in the order, and finds its races.
func (x *explorer) finishStep() {
	q := x.open
	if q < 0 {
		return
	}
	x.open = -1
	n := x.path[q]
	if q < x.repeat {
		x.checkAddresses(n)
		return
	}
	n.previous, n.wakes, n.before, n.known = x.last[n.actor], x.s.wakes, x.state, x.locations.count
	x.last[n.actor] = q
	n.uses, n.addresses, n.ghosts = n.uses[:0], 0, 0
	n.history = x.historyAfter(n.previous, n.actor)
	if n.previous >= x.floor {
		x.state -= n.history
	}
	for _, t := range x.touched {
		x.apply(q, n, t)
	}
	x.state += n.history
	if x.reducing {
		x.order(q, n)
	}
}

func (x *explorer) checkAddresses(n *node) {
	var addresses uint64
	for _, t := range x.touched {
		if t.on != nil {
			addresses = mix(addresses, uint64(uintptr(t.on)))
			x.locations.number(t.on)
		}
	}
	if addresses != n.addresses && !x.moving {
		x.moved()
	}
}

// apply records one touch of step q.
func (x *explorer) apply(q int, n *node, t touch) {
	if t.on == nil {
		x.hashTouch(n, t, nil)
		return
	}
	n.addresses = mix(n.addresses, uint64(uintptr(t.on)))
	number := x.locations.number(t.on)
	l, m := &x.locations.list[number], t.kind.mode()
	l.mutex = t.kind >= locks
	if last := &x.records[l.last]; last.step != q {
		x.records = append(x.records, record{step: q, mode: m, previous: l.last, beforeRun: x.conflicting(l.last, m), content: l.content})
		l.last = int32(len(x.records) - 1)
		n.uses = append(n.uses, useOf(number, m))
	} else if last.mode != m {
		last.mode, last.beforeRun = writing, last.previous
		n.uses[len(n.uses)-(len(x.records)-int(l.last))] = useOf(number, writing)
	}
	if t.kind == readsGhost || t.kind == writesGhost {
		n.ghosts = mix(n.ghosts, uint64(useOf(number, m)))
		// A wakeup tree must know what a step will touch once it is moved.
		x.useSourceSets()
	}
	if x.Bounded {
		x.privacy.note(l, n.actor, m)
	}
	x.hashTouch(n, t, l)
}

// conflicting is the latest record, up to the given one, that conflicts with a use in mode m.
func (t *tracer) conflicting(last int32, m mode) int32 {
	if r := &t.records[last]; r.mode|m != writing {
		return r.beforeRun
	}
	return last
}

// undo takes back the last step of the path.
func (x *explorer) undo(n *node) {
	x.last[n.actor], x.state = n.previous, n.before
	first := len(x.records) - len(n.uses)
	for i, u := range n.uses {
		r, l := &x.records[first+i], &x.locations.list[u.location()]
		l.last, l.content = r.previous, r.content
		if n.access.Op != OpUnlock || !l.mutex {
			x.foresee(n.actor, u)
		}
	}
	x.records = x.records[:first]
}
