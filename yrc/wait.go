package yrc

import "github.com/oblige/oblige/sched"

// parkUntil polls, then sleeps between wake-ups. As with a condition variable,
// a change that nobody announces leaves the sleeper asleep.
func (t *Thread) parkUntil(at string, ready func() bool) {
	for range t.h.cfg.SpinBeforePark {
		if ready() {
			return
		}
	}
	for {
		seen := t.cpu.Load(&t.h.wakeups, sched.Acquire, "park.ticket")
		if ready() {
			return
		}
		t.emit(Event{Kind: Slept})
		t.cpu.Await(at, func() bool { return t.cpu.Load(&t.h.wakeups, sched.Acquire, "park.sleep") != seen })
	}
}

// wake is collectorEvent.
func (t *Thread) wake() { t.cpu.Bump(&t.h.wakeups, 1, sched.AcqRel, "wake") }
