package sched

import "slices"

// Await returns once ready is true. ready makes ordinary loads. After a false
// answer the thread blocks until another thread has changed a word that it read.
// Natively it spins, then backs off.
func (t *Thread) Await(at string, ready func() bool) {
	s := t.s
	if s == nil {
		spin(ready)
		return
	}
	if t.awaiting {
		panic("sched: Await inside the condition of another, at " + at)
	}
	self := only(Actor(t.id))
	t.awaiting, t.direct = true, false
	s.awaiting |= self
	for t.asked = t.now(); !ready(); t.asked = t.now() {
		s.interrupt()
		t.step(OpWake, nil, Plain, at)
		t.noteStep()
		t.awaited = t.awaited[:0]
		s.woken &^= self
	}
	t.awaiting, t.direct, t.awaited = false, !s.careful && !s.buffering, t.awaited[:0]
	s.awaiting &^= self
	s.woken &^= self
}

// await remembers that the condition in progress, if any, has read w.
func (t *Thread) await(w *Word) {
	if t.awaiting {
		t.awaited = append(t.awaited, w)
	}
}

// wake marks the threads whose condition read w before writer changed it. A mark
// stays even if the old value comes back, so no write ever disables a waiter.
func (s *Scheduler) wake(writer *Thread, w *Word) {
	for a := range s.awaiting.All {
		if int(a) != writer.id && slices.Contains(s.threads[a].awaited, w) {
			s.woken |= only(a)
			s.wakes |= only(a)
			s.interrupt()
		}
	}
}
