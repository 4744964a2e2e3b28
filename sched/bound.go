package sched

// A preemption bound breaks the reduction of reduce.go, whose stand-in for a
// schedule may need more preemptions than the schedule itself. One reduction stays
// sound: a preemption before a step that touches nothing shared can as well come
// after it. What is shared is learnt on the way, and a pass that trusted a location
// which later proves shared is run again.

// sharing is how a location has been used, in any execution.
type sharing struct {
	threads Set
	modes   mode
	// trusted says that this pass skipped a preemption because it was not shared.
	trusted bool
}

func (s *sharing) shared() bool { return s.modes == writing && s.threads.Len() > 1 }

type privacy struct{ broken bool }

func (p *privacy) note(l *location, a Actor, m mode) {
	l.threads |= only(Actor(a.Thread()))
	l.modes |= m
	p.broken = p.broken || l.trusted && l.shared()
}

// affordable is the set of actors that may step from n within the bound.
func (x *explorer) affordable(n *node) Set {
	if x.Bounded && n.current != Nobody && n.preemptions >= x.Preemptions {
		return n.enabled & (only(n.current) | ^allThreads)
	}
	return n.enabled
}

// needNotPreempt reports whether the current thread's step from n is the only one to try.
func (x *explorer) needNotPreempt(n *node) bool {
	if !x.Bounded || x.NoReduction || x.moving || n.actor != n.current || n.fatal {
		return false
	}
	for _, u := range n.uses {
		if x.locations.list[u.location()].shared() {
			return false
		}
	}
	for _, u := range n.uses {
		x.locations.list[u.location()].trusted = true
	}
	return true
}
