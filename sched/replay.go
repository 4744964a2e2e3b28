package sched

import (
	"fmt"
	"slices"
)

// Replay returns the strategy that follows a schedule exactly, or ends the execution
// as [Diverged]. After the last segment each thread runs until it ends or blocks.
func Replay(schedule Schedule) Strategy {
	return &follower{schedule: schedule, strict: true, then: inTurn{}, passes: passes{}}
}

// Follow returns the strategy that follows a schedule as far as it applies, skipping
// what does not, and leaves the rest of the execution to then. If then is nil, each
// thread runs until it ends or blocks.
func Follow(schedule Schedule, then Strategy) Strategy {
	if then == nil {
		then = inTurn{}
	}
	return &follower{schedule: schedule, then: then, passes: passes{}}
}

type follower struct {
	schedule Schedule
	strict   bool
	then     Strategy
	passes   passes
	// done counts the finished segments; moved says that the next one has begun.
	done  int
	moved bool
}

func (f *follower) Begin(seed uint64) {
	f.done, f.moved = 0, false
	clear(f.passes)
	f.then.Begin(seed)
}

func (f *follower) Next(c *Choice) (Actor, int) {
	for ; f.done < len(f.schedule); f.done, f.moved = f.done+1, false {
		a, problem := f.advance(c, f.schedule[f.done])
		if problem != "" && f.strict {
			f.diverge(c, problem)
			return Nobody, 0
		}
		if a != Nobody {
			f.moved = true
			return a, 1
		}
	}
	return f.then.Next(c)
}

// advance returns the actor that takes the segment's next step. It returns Nobody
// if the segment is over, with the reason if it did not end as written.
func (f *follower) advance(c *Choice, g Segment) (a Actor, problem string) {
	if g.Thread < 0 || g.Thread >= MaxThreads {
		return Nobody, "there is no such thread"
	}
	if g.Flush {
		switch a = Buffer(g.Thread); {
		case f.moved:
			return Nobody, ""
		case !c.Enabled.Has(a):
			return Nobody, "the buffer is empty"
		case g.At != "" && g.At != c.Pending(a).At:
			return Nobody, "the oldest buffered store was made at " + c.Pending(a).At
		}
		return a, ""
	}
	a = Actor(g.Thread)
	// With no current thread, the Run in which the segment began is over.
	if !c.s.live.Has(a) || f.moved && c.Current == Nobody {
		if f.moved && g.At == "" {
			return Nobody, ""
		}
		return Nobody, a.String() + " has ended, or does not exist"
	}
	t := c.s.threads[a]
	switch point := t.point(); {
	case point.at == g.At && f.passes[point]+1 >= g.Occurrence:
		if f.passes[point]+1 > g.Occurrence {
			return Nobody, a.String() + " is past that occurrence"
		}
		return Nobody, ""
	case c.Enabled.Has(a):
		f.passes[point]++
		return a, ""
	case f.moved && g.At == "":
		return Nobody, ""
	}
	return Nobody, t.waits()
}

func (f *follower) End(c *Choice) {
	f.then.End(c)
	if f.moved && f.done < len(f.schedule) && (f.schedule[f.done].Flush || f.schedule[f.done].At == "") {
		f.done++
	}
	if f.strict && f.done < len(f.schedule) {
		f.diverge(c, "the execution has ended")
	}
}

func (f *follower) diverge(c *Choice, problem string) {
	c.s.end(Diverged, fmt.Sprintf("cannot follow segment %d of the schedule, %q: %s", f.done+1, f.schedule[f.done], problem))
}

// Near returns a strategy that follows a schedule after a few random edits, which
// tend to simplify it: for finding a failure again in a changed program, or with
// fewer preemptions. Seed 0 makes no edit.
func Near(schedule Schedule) Strategy {
	return &neighbour{original: schedule, follower: follower{then: inTurn{}, passes: passes{}}}
}

type neighbour struct {
	follower
	random
	original Schedule
}

func (n *neighbour) Begin(seed uint64) {
	n.seed(seed)
	n.schedule = append(n.schedule[:0], n.original...)
	for more := seed != 0; more && len(n.schedule) > 0; more = n.below(2) == 0 {
		n.edit(n.below(len(n.schedule)))
	}
	n.follower.Begin(seed)
}

func (n *neighbour) edit(i int) {
	s := n.schedule
	switch g := &s[i]; n.below(6) {
	case 0:
		n.schedule = slices.Delete(s, i, i+1)
	case 1:
		n.schedule = slices.Delete(s, i, i+1+n.below(len(s)-i))
	case 2:
		if !g.Flush {
			g.At, g.Occurrence = "", 0
		}
	case 3:
		j := min(i+1, len(s)-1)
		s[i], s[j] = s[j], s[i]
	case 4:
		g.Occurrence = 1 + n.below(g.Occurrence+1)
	default:
		// An operation was deleted: the thread reaches each later point sooner.
		for j := i; j < len(s); j++ {
			if s[j].Thread == g.Thread && s[j].Occurrence > 1 {
				s[j].Occurrence--
			}
		}
	}
}

// Last returns the strategy that repeats the latest execution step for step, under
// the same memory model and step limit. Search without Record and Observe, which
// are slow, and then repeat the execution that failed with them.
func (s *Scheduler) Last() Strategy { return &repeater{log: slices.Clone(s.log)} }

type repeater struct {
	log  []turn
	next int
}

func (r *repeater) Begin(uint64) { r.next = 0 }
func (r *repeater) End(*Choice)  {}

func (r *repeater) Next(c *Choice) (Actor, int) {
	for r.next < len(r.log) && r.log[r.next].step <= c.Step {
		r.next++
	}
	if r.next == 0 {
		return inTurn{}.Next(c)
	}
	a := r.log[r.next-1].actor
	switch {
	case c.Enabled.Has(a) && r.next < len(r.log):
		return a, r.log[r.next].step - c.Step
	case c.Enabled.Has(a):
		return a, forever
	case r.next == len(r.log):
		return inTurn{}.Next(c)
	}
	c.s.end(Diverged, fmt.Sprintf("%s cannot take step %d, as it did before", a, c.Step+1))
	return Nobody, 0
}
