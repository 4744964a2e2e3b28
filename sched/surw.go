package sched

import "math/bits"

// Classes is the number of classes that [Thread.Notable] tells apart.
const Classes = 64

// Notable says that the step in progress is an event that the program's checks
// look at, of the given class. It is no step. The portfolio then also samples
// the orders of a few classes of event at a time, however many steps lie between.
func (t *Thread) Notable(class int) {
	s, bit := t.s, uint64(1)<<(uint(class)%Classes)
	if s == nil || t == &s.alone {
		return
	}
	t.notable[uint(class)%Classes]++
	if s.noted |= bit; s.selected&bit != 0 {
		s.passed = true
		s.interrupt()
	}
}

// surw is a selectively uniform random walk (Zhao, Wolff, Mathur and Roychoudhury,
// ASPLOS 2025). It selects some classes of notable event, and after each such event
// draws a thread with the weight of those that it has left. All their interleavings
// are so about equally likely. The counts are those of the previous execution.
type surw struct {
	random
	// counts is by thread and class. seen holds the classes that it has.
	counts         [MaxThreads][Classes]uint16
	threads        int
	seen, selected uint64
	left           [MaxThreads]int
	// until is the step at which the current thread's turn ends.
	until int
}

// overrun is the most steps that a thread takes after a selected event. Without
// them, no switch would fall between two steps that are not notable.
const overrun = 3

func (u *surw) Begin(seed uint64) {
	u.seed(seed)
	u.selected, u.until = u.selection(), forever
	clear(u.left[:])
	for thread := range u.threads {
		for rest := u.selected; rest != 0; rest &= rest - 1 {
			u.left[thread] += int(u.counts[thread][bits.TrailingZeros64(rest)])
		}
	}
}

// selection is one class, and each other with a chance from a quarter to a sixteenth.
func (u *surw) selection() uint64 {
	selected := u.seen
	for range 2 + u.below(3) {
		selected &= u.next()
	}
	return selected | uint64(only(u.pick(Set(u.seen))))
}

func (u *surw) End(c *Choice) {
	u.threads, u.seen = c.s.result.Threads, c.s.noted
	if u.seen == 0 {
		return
	}
	for thread, t := range c.s.threads[:u.threads] {
		u.counts[thread] = t.notable
	}
}

func (u *surw) Next(c *Choice) (Actor, int) {
	s := c.s
	s.selected = u.selected
	if s.passed && c.Current != Nobody {
		u.left[c.Current]--
		u.until = min(u.until, c.Step+u.below(overrun+1))
	}
	if s.passed = false; c.Step < u.until && c.Enabled.Has(c.Current) {
		return c.Current, u.until - c.Step
	}
	u.until = forever
	chosen, total := Nobody, 0
	for a := range c.Enabled.All {
		// A store buffer, like a thread that has run out of events, has its end to come.
		weight := 1
		if !a.IsBuffer() {
			weight = max(1, u.left[a])
		}
		if total += weight; u.below(total) < weight {
			chosen = a
		}
	}
	return chosen, forever
}
