package sched

import "slices"

// This is Source-DPOR (Abdulla, Aronis, Jonsson and Sagonas, POPL 2014). For each
// race, the state before its first step must try an actor that can start the
// reversed order: an initial of the later steps that do not depend on the first.

// reverse sees to it that racer's step is also tried before step p. If taken, that
// step is the last on the path. Otherwise it lies somewhere in the future.
func (x *explorer) reverse(p int, racer Actor, taken bool) {
	n := x.path[p]
	covered := n.sleep | n.tried | n.todo
	// Only an actor's first step after p can be an initial, and only if it is enabled there.
	unmoved := n.enabled &^ only(n.actor)
	var initials, fallback Set
	for i := p + 1; i < len(x.path) && unmoved != 0; i++ {
		e := x.path[i]
		if !unmoved.Has(e.actor) {
			continue
		}
		unmoved &^= only(e.actor)
		racing := taken && i == len(x.path)-1
		if !x.startsFresh(e, p, racing) {
			continue
		}
		if n.sleep.Has(e.actor) && !racing {
			// Its step commutes with all since p, so it was only woken out of caution,
			// and the orders that need it to wait are not covered.
			fallback = n.enabled
			continue
		}
		if a := (assumption{racer, e.ghosts}); racing && !slices.Contains(n.assumed, a) {
			n.assumed = append(n.assumed, a)
		}
		if covered.Has(e.actor) {
			return
		}
		initials |= only(e.actor)
	}
	switch {
	case initials.Has(racer):
		n.todo |= only(racer)
	case initials != 0:
		n.todo |= only(x.leadingTo(racer, initials, p))
	case !taken:
		n.todo |= unmoved
	default:
		n.todo |= fallback
	}
}

// assumption is a racing step that was taken for an initial, and the ghosts it touched.
type assumption struct {
	actor  Actor
	ghosts uint64
}

// misjudged reports whether a step that overtook another at n then touched other
// ghosts than it had behind it. It may so depend on steps that seemed independent
// of it, and was no safe initial.
func (x *explorer) misjudged(n *node) bool {
	differs := func(a Actor, ghosts uint64) bool {
		return ghosts != 0 && slices.ContainsFunc(n.assumed, func(was assumption) bool {
			return was.actor == a && (was.ghosts != ghosts || x.moving)
		})
	}
	return differs(n.actor, n.ghosts) || slices.ContainsFunc(n.sleepers, func(f footprint) bool { return differs(f.actor, f.ghosts) })
}

// startsFresh reports whether e waits for no step from p on. The racing step
// itself may wait for p and for what depends on p, since it is to overtake them.
func (x *explorer) startsFresh(e *node, p int, racing bool) bool {
	own := x.slot(e.actor)
	if !racing {
		for slot, after := range e.clock {
			if slot != own && int(after) > p {
				return false
			}
		}
		return true
	}
	for i := p + 1; i < len(x.path)-1; i++ {
		if x.precedes(i, e.clock) && !x.precedes(p, x.path[i].clock) {
			return false
		}
	}
	return true
}

// leadingTo prefers an initial that the racer waits for.
func (x *explorer) leadingTo(racer Actor, initials Set, p int) Actor {
	if last := x.last[racer]; last > p {
		for a := range initials.All {
			if int(x.path[last].clock[x.slot(a)]) > p {
				return a
			}
		}
	}
	return initials.First()
}

// raceBlockedLocks finds the races of the locks that an execution leaves waiting.
func (x *explorer) raceBlockedLocks() {
	if !x.reducing {
		return
	}
	for a := range x.s.locking.All {
		u := useOf(x.locations.number(x.s.threads[a].next.on), writing)
		x.locations.list[u.location()].mutex = true
		x.foresee(a, u)
		x.raceFuture(a, u)
	}
}

// raceFuture finds the races between the path and a use that a may make after it.
func (x *explorer) raceFuture(a Actor, u use) {
	l := &x.locations.list[u.location()]
	x.rivals = x.rivals[:0]
	if !l.mutex {
		x.addRivals(x.conflicting(l.last, u.mode()))
	} else if p := x.lastLock(x.records[l.last]); p >= x.floor {
		x.rivals = append(x.rivals, p)
	}
	for _, p := range x.rivals {
		if !x.follows(x.last[a], p) && (!a.IsBuffer() || !x.follows(x.nextFlushAfter(a), p)) {
			x.reverse(p, a, false)
		}
	}
}

// follows reports whether there is a step q, and p happens before or is it.
func (x *explorer) follows(q, p int) bool { return q >= p && x.precedes(p, x.path[q].clock) }

// nextFlushAfter is a step that happens before whatever the buffer flushes next.
func (x *explorer) nextFlushAfter(buffer Actor) int {
	if t := x.s.threads[buffer.Thread()]; len(t.buffer) > 0 {
		return t.buffer[0].step
	}
	return x.last[buffer.Thread()]
}
