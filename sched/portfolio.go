package sched

// Portfolio is the default sampling strategy. For each execution the seed picks a
// random walk, PCT or partial-order sampling, and its parameter. If the program
// calls [Thread.Notable], half of the executions sample the orders of those events.
//
// It learns from the executions since the last Reset, so its choices depend on the
// program and on the seeds given since then, and on nothing else.
type Portfolio struct {
	chosen Strategy
	walk   walk
	pct    pct
	pos    pos
	surw   surw
}

// NewPortfolio returns a portfolio that has learnt nothing.
func NewPortfolio() *Portfolio { return &Portfolio{} }

// Reset forgets what was learnt. Call it when the program changes.
func (p *Portfolio) Reset() { p.pct.length = 0 }

// Begin implements [Strategy].
func (p *Portfolio) Begin(seed uint64) {
	var r random
	r.seed(seed)
	switch share := r.below(8); {
	case p.pct.length == 0:
		p.chosen, p.walk.longest = &p.walk, 16<<r.below(3)
	case p.surw.seen != 0 && r.below(2) > 0:
		p.chosen = &p.surw
	case share < 4:
		p.chosen, p.walk.longest = &p.walk, max(2, p.pct.length>>(1+r.below(2)))
	case share < 7:
		p.chosen, p.pct.depth = &p.pct, 2+r.below(8)
	default:
		p.chosen = &p.pos
	}
	p.chosen.Begin(r.next())
}

// Next implements [Strategy].
func (p *Portfolio) Next(c *Choice) (Actor, int) { return p.chosen.Next(c) }

// End implements [Strategy].
func (p *Portfolio) End(c *Choice) {
	p.pct.End(c)
	p.surw.End(c)
}
