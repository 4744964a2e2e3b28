package props

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oblige/oblige/sched"
)

// echo is the strategy that finds a failure again in an edited scenario.
//
// A schedule counts occurrences, and deleting an operation shifts all the later
// ones. So echo aligns each actor's steps, by their named points, with those
// that it took in the failing execution, and keeps the order that they had.
type echo struct {
	// scripts holds each actor's steps in the failing execution.
	scripts [sched.Nobody]script
	length  int

	source rand.PCG
	random *rand.Rand
	// reach is the most steps that a mismatch takes to have been deleted; further off, it is a new step.
	reach int
	// jump is the time at which an actor is taken to have lost a repetition of its steps, which no mismatch shows.
	jump int
}

type script struct {
	points []string
	times  []int
	// next is the first step that has not been matched; aligned, that next is up to date.
	next    int
	aligned bool
}

// listener is a strategy that writes down the steps of another.
type listener struct {
	sched.Strategy
	echo *echo
}

// listenTo returns an echo, and the strategy that must run once to teach it.
func listenTo(schedule sched.Schedule) (*echo, sched.Strategy) {
	e := &echo{}
	e.random = rand.New(&e.source)
	return e, listener{sched.Follow(schedule, nil), e}
}

func (l listener) Next(c *sched.Choice) (sched.Actor, int) {
	a, _ := l.Strategy.Next(c)
	s := &l.echo.scripts[a]
	s.points, s.times = append(s.points, c.Pending(a).At), append(s.times, l.echo.length)
	l.echo.length++
	return a, 1
}

func (e *echo) Begin(seed uint64) {
	for a := range e.scripts {
		e.scripts[a].next, e.scripts[a].aligned = 0, false
	}
	e.reach, e.jump = math.MaxInt/2, -1
	if e.source.Seed(seed, 0); seed != 0 {
		e.reach = 2 << e.random.IntN(8)
		e.jump = e.random.IntN(e.length*3/2 + 1)
	}
}

func (e *echo) Next(c *sched.Choice) (sched.Actor, int) {
	first, earliest := c.Enabled.First(), math.MaxInt
	if c.Enabled.Has(c.Current) {
		first = c.Current
	}
	for a := range c.Enabled.All {
		s := &e.scripts[a]
		if !s.aligned {
			e.align(s, c.Pending(a).At)
		}
		if s.next < len(s.times) && s.times[s.next] < earliest {
			first, earliest = a, s.times[s.next]
		}
	}
	s := &e.scripts[first]
	if s.aligned = false; s.next < len(s.points) && s.points[s.next] == c.Pending(first).At {
		s.next++
	}
	return first, 1
}

// align moves a script on to the step that its actor is about to take, if that is within reach.
func (e *echo) align(s *script, point string) {
	s.aligned = true
	from, reach := s.next, e.reach
	if from < len(s.times) && s.times[from] == e.jump {
		from, reach, e.jump = from+1, len(s.points), -1
	}
	if i := slices.Index(s.points[from:min(from+reach, len(s.points))], point); i >= 0 {
		s.next = from + i
	}
}

func (*echo) End(*sched.Choice) {}
