package sched

import "slices"

// NewPCT returns probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi
// and Nagarakatte, ASPLOS 2010). The enabled actor of highest priority runs, and at
// depth-1 random steps it drops to the lowest. A bug that needs depth orderings among
// n threads and k steps is found with probability at least 1/(n·k^(depth-1)).
// k is taken from the previous execution.
func NewPCT(depth int) Strategy { return &pct{depth: depth} }

type pct struct {
	priorities
	depth  int
	length int
	// drops holds the steps at which a priority drops, latest first.
	drops []int
}

func (p *pct) Begin(seed uint64) {
	p.begin(seed)
	p.drops = p.drops[:0]
	for range p.depth - 1 {
		p.drops = append(p.drops, p.below(p.length))
	}
	slices.Sort(p.drops)
	slices.Reverse(p.drops)
}

func (p *pct) End(c *Choice) { p.length = c.Step }

func (p *pct) Next(c *Choice) (Actor, int) {
	for n := len(p.drops); n > 0; n-- {
		if next := p.drops[n-1]; next > c.Step {
			return p.highest(c.Enabled), next - c.Step
		}
		p.drops = p.drops[:n-1]
		p.demote(p.highest(c.Enabled))
	}
	return p.highest(c.Enabled), forever
}

// priorities gives each actor a random priority when it is first seen.
type priorities struct {
	random
	drawn    Set
	lowest   int64
	priority [maxActors]int64
}

func (p *priorities) begin(seed uint64) {
	p.seed(seed)
	p.drawn, p.lowest = 0, 0
}

func (p *priorities) highest(among Set) Actor {
	for a := range (among &^ p.drawn).All {
		p.priority[a] = int64(p.next() >> 1)
	}
	p.drawn |= among
	best := among.First()
	for a := range (among &^ only(best)).All {
		if p.priority[a] > p.priority[best] {
			best = a
		}
	}
	return best
}

// demote puts a below every other actor.
func (p *priorities) demote(a Actor) {
	p.lowest--
	p.priority[a] = p.lowest
}
