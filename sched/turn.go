package sched

import "math"

// turns is the state from which each choice is made.
type turns struct {
	// live threads have not ended. Of them, locking ones are paused at a Lock,
	// awaiting ones are inside an Await, sleeping ones have had a false answer
	// there, and woken ones have read a word that has changed since.
	live, locking, awaiting, sleeping, woken Set
	// wakes holds the threads that writes have woken since the explorer cleared it.
	wakes Set
	// filled holds the store buffers that are not empty.
	filled Set
	// steps counts the steps taken in Run, and the running thread's credit.
	steps int
	// From step fairFrom the strategy is not asked; limit is a livelock.
	fairFrom, limit int
	// overlong says that the execution reached fairFrom.
	overlong bool
	// quantum stands in for the running thread's credit when every step must be seen.
	quantum int
	choice  Choice
	// noted holds the classes of notable event so far, and selected those that
	// end a turn. passed says that one did.
	noted, selected uint64
	passed          bool
	// log holds each change of actor, for [Scheduler.Last].
	log    []turn
	latest Actor
}

// turn says that an actor took over at a step.
type turn struct {
	step  int
	actor Actor
}

// interrupt takes back the running thread's credit, so that its next step is a choice.
func (s *Scheduler) interrupt() {
	s.quantum = 0
	if t := s.running; t != nil && t.credit > 0 {
		s.steps -= int(t.credit)
		t.credit = 0
	}
}

// now is the number of the running thread's step in progress.
func (t *Thread) now() int { return t.s.steps - int(t.credit) - 1 }

// pause returns when the thread may take the given step.
func (t *Thread) pause(op Op, on address, o Order, at string) {
	s := t.s
	t.credit = 0
	if s.ending {
		panic(unwind{})
	}
	t.next.Op, t.next.Order, t.next.At, t.next.on = op, o, at, on
	switch {
	case t != s.running || s.flushing.word != nil:
		panic("sched: a thread took a step out of its turn, at " + at)
	case t == &s.alone:
		s.continueAlone()
		return
	case s.quantum > 0:
		s.grant(t, s.quantum)
		return
	case op == OpLock:
		s.locking |= only(Actor(t.id))
	case op == OpWake:
		s.sleeping |= only(Actor(t.id))
	}
	if next := s.choose(); next != t && next != nil {
		// This is handTo, spelt out: each return after a switch is mispredicted.
		if b := t.fibre.trade(&next.fibre); b.pulling {
			b.next()
		} else {
			b.yield(struct{}{})
		}
	}
	if s.ending {
		panic(unwind{})
	}
}

func (s *Scheduler) continueAlone() {
	t := &s.alone
	switch {
	case t.next.Op == OpWake || t.next.Op == OpLock && t.next.mutex().holder != nil:
		s.end(Deadlock, t.waits())
	case s.steps >= s.limit:
		s.end(Livelock, s.overrun(t.stands()))
	default:
		s.grant(t, s.limit-s.steps)
		return
	}
	panic(unwind{})
}

// grant lets t take its pending step, and up to steps-1 more without asking.
func (s *Scheduler) grant(t *Thread, steps int) {
	if s.careful {
		s.grantOne(t, steps)
		return
	}
	s.steps += steps
	t.credit = int64(steps - 1)
}

// grantOne is grant when every step must be seen.
func (s *Scheduler) grantOne(t *Thread, steps int) {
	if s.options.Record && t != &s.alone {
		s.recorder.step(s, t)
	}
	s.quantum, t.credit = steps-1, 0
	s.steps++
}

func (s *Scheduler) enabled() Set {
	enabled := s.live&^(s.sleeping&^s.woken) | s.filled
	for rest := s.locking; rest != 0; rest &= rest - 1 {
		if a := rest.First(); s.threads[a].next.mutex().holder != nil {
			enabled &^= only(a)
		}
	}
	return enabled
}

// choose flushes stores until a thread is picked, and returns that thread. It
// returns nil when Run or the whole execution is over.
func (s *Scheduler) choose() *Thread {
	c := &s.choice
	for !s.ending {
		c.Enabled, c.Step = s.enabled(), s.steps
		if c.Enabled == 0 {
			if s.live != 0 {
				s.end(Deadlock, s.describe((*Thread).waits))
			}
			break
		}
		var a Actor
		steps := 1
		if s.steps < s.fairFrom {
			if a, steps = s.options.Strategy.Next(c); steps != 1 {
				steps = max(1, min(steps, s.fairFrom-s.steps))
			}
		} else {
			a = s.chooseFairly()
		}
		if s.ending {
			break
		}
		if !c.Enabled.Has(a) {
			panic("sched: the strategy picked " + a.String() + ", which cannot move")
		}
		if c.Enabled != only(a) {
			s.result.Branched = true
		}
		// The log and the count of preemptions take no branch, which a random choice would often mispredict.
		s.log = append(s.log, turn{s.steps, a})
		s.log = s.log[:len(s.log)-oneIf(a == s.latest)]
		s.latest = a
		t := s.threads[a.Thread()]
		if a.IsBuffer() {
			s.recorder.flush(s, t)
			s.steps++
			t.flush()
			continue
		}
		s.result.Preemptions += oneIf((c.Enabled &^ only(a)).Has(c.Current))
		s.locking &^= only(a)
		s.sleeping &^= only(a)
		s.running = t
		s.grant(t, steps)
		c.Current = a
		return t
	}
	return nil
}

// chooseFairly picks uniformly and by the step's number alone, so that a replay
// needs no record of it.
func (s *Scheduler) chooseFairly() Actor {
	s.overlong = true
	s.trace(false)
	if s.steps >= s.limit {
		s.end(Livelock, s.overrun(s.describe((*Thread).stands)))
	}
	var r random
	r.seed(uint64(s.steps))
	return r.pick(s.choice.Enabled)
}

func oneIf(b bool) (n int) {
	if b {
		n = 1
	}
	return n
}

// forever is a quantum that only blocking or the step limit ends.
const forever = math.MaxInt32
