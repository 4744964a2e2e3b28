package sched

import (
	"fmt"
	"slices"
)

// search is the explorer's stack, and its place in the execution in progress.
type search struct {
	// path[i] is the state before step i, and that step.
	path []*node
	// The first repeat steps are those of the previous execution. They run untraced
	// and at full speed, unless addresses are being verified or are moving.
	repeat    int
	verifying bool
	// sameUntil is where the repeated steps next change actor.
	sameUntil int
	// open is the traced step in progress, or -1.
	open int
}

// node is a state on the path, with the step that is being tried from it.
type node struct {
	section
	enabled Set
	// sleep holds the actors whose step from here was covered from an ancestor,
	// tried those explored from here, and todo those still to be.
	sleep, tried, todo Set
	// sleepers holds the steps of sleep and of the finished part of tried.
	sleepers []footprint
	spent    []use
	assumed  []assumption
	guide    *branch
	// current is the thread that a switch would preempt, or Nobody.
	current     Actor
	preemptions int
	key         uint64
	future      summary

	event
}

// footprint is what an actor's step touches.
type footprint struct {
	actor Actor
	uses  []use
	// known counts the locations that had a number before the step.
	known int32
	// ghosts is a hash of the uses of ghosts, and 0 if there are none.
	ghosts uint64
}

// Begin implements [Strategy].
func (x *explorer) Begin(uint64) {
	x.repeat, x.sameUntil, x.open = max(0, len(x.path)-1), 0, -1
	if x.verifying {
		x.repeat = len(x.path)
	}
	if x.moving {
		x.locations.forgetAddresses()
	}
}

// Next implements [Strategy].
func (x *explorer) Next(c *Choice) (Actor, int) {
	x.finishStep()
	enabled := x.enabled(c)
	switch {
	case x.again:
		return x.prune()
	case c.Step < len(x.path):
		n := x.path[c.Step]
		if !x.repeats(c, n, enabled) {
			return x.prune()
		}
		if c.Step < x.repeat && !x.verifying && !x.moving {
			for x.sameUntil = max(x.sameUntil, c.Step); x.sameUntil < x.repeat && x.path[x.sameUntil].actor == n.actor; {
				x.sameUntil++
			}
			return n.actor, x.sameUntil - c.Step
		}
	case x.verifying || !x.extend(c, enabled):
		return x.prune()
	}
	x.openStep(c)
	return x.path[c.Step].actor, 1
}

func (x *explorer) prune() (Actor, int) {
	x.s.end(Pruned, "")
	return Nobody, 0
}

// enabled leaves out a step that would drain a store buffer: the flushes come
// first, as steps of their own, so that the reduction can reorder each.
func (x *explorer) enabled(c *Choice) Set {
	enabled := c.Enabled
	if x.reducing {
		for a := range (enabled >> MaxThreads).All {
			if x.s.threads[a].next.drains() {
				enabled &^= only(a)
			}
		}
	}
	return enabled
}

// repeats checks that the execution has come to n as the previous one did.
func (x *explorer) repeats(c *Choice, n *node, enabled Set) bool {
	if enabled != n.enabled {
		x.diverge(c.Step, "other threads can move")
		return false
	}
	now := c.Pending(n.taker)
	if now.Op != n.access.Op || now.At != n.access.At {
		x.diverge(c.Step, fmt.Sprintf("%s is at %s, not at %s", n.taker, now.At, n.access.At))
		return false
	}
	if now.on != n.access.on && !x.moving {
		x.moved()
	}
	return !x.again
}

func (x *explorer) diverge(step int, how string) {
	x.s.end(Diverged, fmt.Sprintf("the program is not deterministic: after the same %d steps as before, %s", step, how))
}

// extend adds the present state to the path, unless all that can follow is covered.
func (x *explorer) extend(c *Choice, enabled Set) bool {
	if c.Current == Nobody {
		x.beginSection(c)
	}
	depth := len(x.path)
	x.path = slices.Grow(x.path, 1)
	spare := &x.path[:depth+1][depth]
	if *spare == nil {
		*spare = &node{}
	}
	n := *spare
	n.section, n.enabled, n.preemptions, n.current = x.section, enabled, x.s.result.Preemptions, Nobody
	n.sleep, n.tried, n.todo, n.guide = 0, 0, 0, x.handedDown
	n.sleepers, n.spent, n.assumed, n.future = n.sleepers[:0], n.spent[:0], n.assumed[:0], n.future[:0]
	if enabled.Has(c.Current) {
		n.current = c.Current
	}
	if depth > n.floor {
		x.inheritSleep(x.path[depth-1], n)
	}
	if x.caching && !x.optimal && x.cached(n) {
		return false
	}
	awake := enabled &^ n.sleep
	if awake == 0 {
		x.useSourceSets()
		x.raceBlockedLocks()
		return false
	}
	x.path = x.path[:depth+1]
	if !x.reducing {
		n.todo = x.affordable(n)
	}
	switch {
	case n.guide != nil:
		x.take(n, x.followGuide(n))
	case awake.Has(n.current):
		x.take(n, n.current)
	default:
		x.take(n, awake.First())
	}
	return !x.again
}

func (x *explorer) take(n *node, a Actor) {
	n.actor = a
	n.tried |= only(a)
}

// inheritSleep keeps asleep the steps that commute with the one just taken.
func (x *explorer) inheritSleep(parent, n *node) {
	for i := range parent.sleepers {
		if f := &parent.sleepers[i]; !x.conflict(f, parent.uses) {
			n.sleepers = append(n.sleepers, *f)
			n.sleep |= only(f.actor)
		}
	}
}

// conflict reports whether a step of an earlier execution conflicts with one of this.
func (x *explorer) conflict(f *footprint, uses []use) bool {
	for _, a := range f.uses {
		for _, b := range uses {
			// Moving locations are numbered as they are met, so two that were met
			// after the executions parted may be the same.
			same := a.location() == b.location() || x.moving && min(a.location(), b.location()) >= f.known
			if same && a.mode()|b.mode() == writing {
				return true
			}
		}
	}
	return false
}

// End implements [Strategy].
func (x *explorer) End(c *Choice) {
	s := x.s
	cutShort := s.tracing && (s.result.Outcome == Stopped || s.result.Outcome == Panicked)
	x.finishStep()
	switch {
	case x.again || s.overlong:
	case c.Step < len(x.path):
		s.ending = s.result.Outcome.Failed()
		x.diverge(c.Step, "it has ended")
	case x.verifying || s.result.Outcome == Pruned:
	case cutShort:
		// The last step kept every other actor from moving.
		n := x.path[len(x.path)-1]
		n.fatal, n.todo = true, n.todo|x.affordable(n)
		fallthrough
	case s.tracing:
		x.useSourceSets()
		x.raceBlockedLocks()
	case x.optimal:
		x.planReversals()
	}
}

// backtrack takes back steps up to the deepest state with a branch left, and picks it.
func (x *explorer) backtrack() bool {
	for depth := len(x.path) - 1; depth >= 0; depth-- {
		n := x.path[depth]
		x.section = n.section
		x.undo(n)
		if next := x.nextBranch(n); next != Nobody {
			if x.reducing {
				n.spent = append(n.spent, n.uses...)
				f := n.footprint
				f.uses = n.spent[len(n.spent)-len(n.uses):]
				n.sleepers = append(n.sleepers, f)
			}
			n.future.join(x.future)
			x.future = x.future[:0]
			x.take(n, next)
			return true
		}
		if x.caching && !x.optimal {
			x.remember(n)
		}
		if x.path = x.path[:depth]; depth == n.floor {
			x.future = x.future[:0]
		}
	}
	return false
}

func (x *explorer) nextBranch(n *node) Actor {
	x.handedDown = nil
	if n.guide != nil {
		return x.followGuide(n)
	}
	if len(n.assumed) > 0 && x.misjudged(n) {
		n.todo = n.enabled
	}
	left := n.todo &^ (n.tried | n.sleep)
	if left == 0 || x.needNotPreempt(n) {
		return Nobody
	}
	return left.First()
}
