package sched

// NewWalk returns a random walk. It picks an actor uniformly, and lets a thread
// run for stride steps on average. A stride of 1 makes a uniform choice at each step.
func NewWalk(stride int) Strategy { return &walk{stride: stride} }

type walk struct {
	random
	stride int
	// until is the step at which the current thread's run ends.
	until int
}

func (w *walk) Begin(seed uint64) {
	w.seed(seed)
	w.until = 0
}

func (w *walk) End(*Choice) {}

func (w *walk) Next(c *Choice) (Actor, int) {
	if c.Step < w.until && c.Enabled.Has(c.Current) {
		return c.Current, w.until - c.Step
	}
	a := w.pick(c.Enabled)
	switch {
	case c.Enabled == only(a):
		w.until = 0
		return a, forever
	case a.IsBuffer():
		return a, 1
	}
	w.until = c.Step + w.length(w.stride)
	return a, w.until - c.Step
}
