package sched

import "math/bits"

// Strategy makes every choice of an execution: which thread steps, or which
// buffered store reaches memory. One scheduler at a time may use it.
type Strategy interface {
	// Begin starts an execution.
	Begin(seed uint64)
	// Next picks an enabled actor. A thread then takes up to the given number of
	// steps; Next is asked sooner if it blocks or ends, or may have enabled another actor.
	Next(c *Choice) (a Actor, steps int)
	// End follows the execution. Only c.Step has a meaning.
	End(c *Choice)
}

// Choice is what a strategy sees.
type Choice struct {
	// Enabled holds the actors that can move. It is never empty.
	Enabled Set
	// Current is the thread that stepped last, or Nobody at the start of a Run.
	Current Actor
	// Step counts the steps that Run has taken in this execution.
	Step int
	s    *Scheduler
}

// Pending is the next step of a live thread or of a buffer that is not empty.
func (c *Choice) Pending(a Actor) Access {
	t := c.s.threads[a.Thread()]
	if a.IsBuffer() {
		return t.buffer[0].access()
	}
	return t.next
}

// Actor is something that takes steps: the thread of that index, or a store buffer.
type Actor uint8

const (
	maxActors = 2 * MaxThreads
	// Nobody is in no set.
	Nobody Actor = maxActors
)

// Buffer is the actor that flushes the thread's stores.
func Buffer(thread int) Actor { return Actor(MaxThreads + thread) }

// IsBuffer tells a store buffer from a thread.
func (a Actor) IsBuffer() bool { return a >= MaxThreads }

// Thread is the index of the thread, or of the buffer's owner.
func (a Actor) Thread() int { return int(a % MaxThreads) }

func (a Actor) String() string {
	switch {
	case a >= Nobody:
		return "nobody"
	case a.IsBuffer():
		return "the buffer of " + Name(a.Thread())
	}
	return Name(int(a))
}

// Set is a set of actors.
type Set uint64

const allThreads Set = 1<<MaxThreads - 1

func only(a Actor) Set { return 1 << a }

// Has reports whether a is in the set.
func (s Set) Has(a Actor) bool { return s&only(a) != 0 }

// Len counts the actors.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// First is the lowest actor, or Nobody.
func (s Set) First() Actor { return Actor(bits.TrailingZeros64(uint64(s))) }

// All yields the actors in order.
func (s Set) All(yield func(Actor) bool) {
	for ; s != 0; s &= s - 1 {
		if !yield(s.First()) {
			return
		}
	}
}

// inTurn flushes each store at once, and runs each thread until it ends or blocks.
type inTurn struct{}

func (inTurn) Begin(uint64) {}
func (inTurn) End(*Choice)  {}

func (inTurn) Next(c *Choice) (Actor, int) {
	if buffers := c.Enabled &^ allThreads; buffers != 0 {
		return buffers.First(), 1
	}
	if onward := c.Enabled &^ (only(c.Current) - 1); onward != 0 {
		return onward.First(), forever
	}
	return c.Enabled.First(), forever
}
