package workload

import "github.com/oblige/oblige/sched"

// Omission is a part left out of [Treiber].
type Omission uint8

// Without the fence the stack is safe only under SC; without the scan, never.
const (
	Nothing Omission = iota
	Fence
	Scan
)

type stack struct {
	top         sched.Word
	next, freed [4]sched.Word
	hazard      [3]sched.Word
}

// Treiber is a stack with hazard pointers that starts with nodes 1 and 2. The first
// of three threads pushes node 3; then each pops a node and frees it if it can.
func Treiber(omit Omission) Program {
	s := &stack{}
	threads := copies(len(s.hazard), func(t *sched.Thread) {
		if t.ID() == 0 {
			s.push(t, 3)
		}
		if n := s.pop(t, omit != Fence); omit == Scan || !s.guarded(t, n) {
			t.Store(&s.freed[n], 1, sched.Release, "free")
		}
		t.Forget("end")
	})
	reset := func() {
		*s = stack{}
		s.top.Set(1)
		s.next[1].Set(2)
	}
	return Program{Name: "treiber", reset: reset, threads: threads, check: func() { assert(s.top.Peek() == 0, "a node is left") }}
}

func (s *stack) push(t *sched.Thread, node uint64) {
	for pushed := false; !pushed; {
		t.Forget("push")
		n := t.Load(&s.top, sched.Acquire, "push.top")
		t.Store(&s.next[node], n, sched.Release, "push.link")
		_, pushed = t.CAS(&s.top, n, node, "push.cas")
	}
}

func (s *stack) pop(t *sched.Thread, fence bool) uint64 {
	for {
		t.Forget("pop")
		n := t.Load(&s.top, sched.Acquire, "pop.top")
		t.Store(&s.hazard[t.ID()], n, sched.Release, "pop.guard")
		if fence {
			t.Fence("pop.fence")
		}
		if t.Load(&s.top, sched.Acquire, "pop.recheck") != n {
			continue
		}
		next := t.Load(&s.next[n], sched.Acquire, "pop.next")
		assert(t.Load(&s.freed[n], sched.Acquire, "pop.touch") == 0, "a freed node was read")
		if _, ok := t.CAS(&s.top, n, next, "pop.cas"); ok {
			t.Store(&s.hazard[t.ID()], 0, sched.Release, "pop.unguard")
			return n
		}
	}
}

func (s *stack) guarded(t *sched.Thread, n uint64) bool {
	for u := range s.hazard {
		if u != t.ID() && t.Load(&s.hazard[u], sched.Acquire, "scan") == n {
			return true
		}
	}
	return false
}
