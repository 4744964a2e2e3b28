package lemmas

import (
	"slices"

	"github.com/oblige/oblige/model/yrcopt"
)

// The fence and the order of locks, for safety_order.go.

// fenceLeaving pairs the passage that ends with each other thread's latest on the other side.
func (m *Monitor) fenceLeaving(p *peer, collector bool) {
	mine := p.passing(collector)
	if mine.chk == yrcopt.Never {
		return
	}
	mine.dec = m.now
	for n := 0; m.companions.sequences > 0 && n < len(m.threads); n++ {
		other := &m.threads[n].peer
		i := dekker{mut: *mine, gc: other.passage(!collector)}
		if collector {
			i.mut, i.gc = i.gc, i.mut
		}
		if other != p && i.mut.chk != yrcopt.Never && i.gc.chk != yrcopt.Never && min(i.gc.inc, i.gc.chk) < i.mut.dec && i.mut.chk < i.gc.dec {
			fenceMutualExclusion.Check(m.judge, i)
		}
	}
	p.passed[side(collector)], *mine = *mine, noSection
}

var noSection = section{yrcopt.Never, yrcopt.Never, yrcopt.Never}

func side(collector bool) int { return either(collector, 1, 0) }

func (p *peer) passing(collector bool) *section { return &p.entering[side(collector)] }

// passage is the one that the thread is inside, or else the last that it completed.
func (p *peer) passage(collector bool) section {
	if s := *p.passing(collector); s.chk != yrcopt.Never {
		return s
	}
	return p.passed[side(collector)]
}

// mostLocks bounds the locks that are remembered of one thread.
const mostLocks = 128

// locked pairs the thread with the lowest lock that any has asked for while it
// held this one, so the two need not really meet. While no locks nest, all
// instances are alike, and only those of the run's first collection are made.
func (m *Monitor) locked(p *peer, l lockID) {
	lowest := m.companions.lowestUnder
	if len(p.locks) > 0 || l == 0 && m.companions.collections == 0 || len(lowest) > 0 {
		i := lockCycle{one: nesting{noLock, l}, two: nesting{l, noLock}}
		if under, ok := lowest[l]; ok {
			i.two.waited = under
		}
		if len(p.locks) > 0 {
			i.one.held = slices.Max(p.locks)
			if under, ok := lowest[i.one.held]; !ok || l < under {
				lowest[i.one.held] = l
			}
		}
		noDeadlockFromTotalOrder.Check(m.judge, i)
	}
	if len(p.locks) < mostLocks {
		p.locks = append(p.locks, l)
	}
}

func (p *peer) unlocked(l lockID) {
	if n := slices.Index(p.locks, l); n >= 0 {
		last := len(p.locks) - 1
		p.locks[n], p.locks = p.locks[last], p.locks[:last]
	}
}
