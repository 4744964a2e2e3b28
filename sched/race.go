package sched

import "slices"

// Each step on the path has a vector clock. Two steps race if they conflict and
// nothing else orders them.

// slot is an actor's place in a clock.
func (x *explorer) slot(a Actor) int {
	if x.Memory == TSO {
		return 2*a.Thread() + int(a/MaxThreads)
	}
	return int(a)
}

func (x *explorer) actorIn(slot int) Actor {
	if x.Memory == TSO {
		return Actor(slot/2 + slot%2*MaxThreads)
	}
	return Actor(slot)
}

// precedes reports whether step p happens before a step that has the given clock.
func (x *explorer) precedes(p int, clock []int32) bool {
	return int(clock[x.slot(x.path[p].actor)]) > p
}

// clockOf sets clock to what happens before or is one of two steps; -1 is none.
func (x *explorer) clockOf(clock []int32, a, b int) []int32 {
	if a >= x.floor {
		clock = append(clock[:0], x.path[a].clock...)
	} else {
		clock = append(clock[:0], make([]int32, x.width)...)
	}
	if b >= x.floor {
		join(clock, x.path[b].clock)
	}
	return clock
}

func join(clock, other []int32) {
	for i, v := range other[:len(clock)] {
		clock[i] = max(clock[i], v)
	}
}

// addRivals adds to x.rivals the steps of the run that ends in the given record.
func (x *explorer) addRivals(last int32) {
	for i := last; i != x.records[last].beforeRun && x.records[i].step >= x.floor; i = x.records[i].previous {
		x.rivals = append(x.rivals, x.records[i].step)
	}
}

// order gives step q its clock and its races.
func (x *explorer) order(q int, n *node) {
	n.clock, n.races, x.rivals = x.clockOf(n.clock, n.previous, n.enabler), n.races[:0], x.rivals[:0]
	unlock := -1
	for _, r := range x.records[len(x.records)-len(n.uses):] {
		x.addRivals(r.beforeRun)
	}
	if n.access.Op == OpLock {
		// A lock cannot come before the unlock that lets it in, only before that one's lock.
		release := x.records[x.records[len(x.records)-len(n.uses)].previous]
		unlock = release.step
		if p := x.lastLock(release); p >= x.floor && !x.precedes(p, n.clock) {
			n.races = append(n.races, p)
		}
	}
	if len(x.rivals) > 1 {
		slices.Sort(x.rivals)
	}
	for _, p := range slices.Backward(x.rivals) {
		if x.precedes(p, n.clock) {
			continue
		}
		if p != unlock && (n.access.Op != OpWake || x.wakesWithout(p, q)) {
			n.races = append(n.races, p)
		}
		join(n.clock, x.path[p].clock)
	}
	n.clock[x.slot(n.actor)] = int32(q + 1)
	if !x.optimal {
		for _, p := range n.races {
			x.reverse(p, n.actor, true)
		}
	}
}

// lastLock is the latest step that took a mutex, given the mutex's latest record.
func (x *explorer) lastLock(r record) int {
	if r.step >= x.floor && x.path[r.step].access.Op == OpUnlock {
		return x.records[r.previous].step
	}
	return r.step
}

// wakesWithout reports whether wake-up q has a cause that does not depend on step p.
func (x *explorer) wakesWithout(p, q int) bool {
	n := x.path[q]
	for _, e := range x.path[n.asked+1 : q] {
		if e.wakes.Has(n.actor) && !x.precedes(p, e.clock) {
			return true
		}
	}
	return false
}
