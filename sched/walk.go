package sched

import "math/bits"

// NewWalk returns a random walk. It picks uniformly among the actors other than the
// current thread, and lets a thread run for up to about longest steps. Each power of
// two is as likely a length as any other, so brief windows and long ones are both
// met. If longest is 1 it picks uniformly among all actors at each step.
func NewWalk(longest int) Strategy { return &walk{longest: longest} }

type walk struct {
	random
	longest int
	// until is the step at which the current thread's run ends.
	until int
}

func (w *walk) Begin(seed uint64) {
	w.seed(seed)
	w.until = 0
}

func (w *walk) End(*Choice) {}

func (w *walk) Next(c *Choice) (Actor, int) {
	switch {
	case w.longest <= 1:
		return w.pick(c.Enabled), 1
	case c.Step < w.until && c.Enabled.Has(c.Current):
		return c.Current, w.until - c.Step
	case c.Enabled.Len() == 1:
		w.until = 0
		return c.Enabled.First(), forever
	}
	a := w.pick(c.Enabled &^ only(c.Current))
	if a.IsBuffer() {
		return a, 1
	}
	least := 1 << w.below(bits.Len(uint(w.longest))-1)
	steps := least + w.below(least+1)
	w.until = c.Step + steps
	return a, steps
}
