package sched

// NewPOS returns partial-order sampling (Yuan, Yang and Gu, CAV 2018). Each pending
// step has a random priority and the highest runs; the steps that conflict with it
// draw again. A step with a low priority so waits out any number of independent ones.
func NewPOS() Strategy { return &pos{} }

type pos struct{ priorities }

func (p *pos) Begin(seed uint64) { p.begin(seed) }
func (p *pos) End(*Choice)       {}

func (p *pos) Next(c *Choice) (Actor, int) {
	a := p.highest(c.Enabled)
	p.drawn &^= only(a)
	rivals := c.Enabled &^ only(a)
	if rivals == 0 {
		return a, forever
	}
	step := c.Pending(a)
	for b := range rivals.All {
		if other := c.Pending(b); step.Conflicts(&other) {
			p.drawn &^= only(b)
		}
	}
	return a, 1
}
