package yrc

import "github.com/oblige/oblige/sched"

// The fence keeps collections apart from structural changes to sequences. Each
// side raises its counter and then reads the other's, so that one of them must
// see the other. Neither side excludes its own kind.

// InSequence runs change, a structural change to a sequence of references,
// while no collection runs. change must not ask for a collection.
func (t *Thread) InSequence(change func()) {
	if t.state != hasNoLock {
		change()
		return
	}
	h := t.h
	mine := h.seqActive[t.id%len(h.seqActive)]
	if t.has(SeqChecksFirst) {
		t.awaitNoCollector()
		t.emit(Event{Kind: FenceEntered})
	}
	for {
		if t.has(WeakFence) {
			t.cpu.Store(mine, t.cpu.Load(mine, sched.Relaxed, "seq.own")+1, sched.Release, "seq.add")
		} else {
			t.cpu.Bump(mine, 1, sched.SeqCst, "seq.add")
		}
		t.emit(Event{Kind: FenceAdded})
		if t.has(SeqChecksFirst) || t.cpu.Load(&h.gcActive, sched.SeqCst, "seq.check") == 0 || t.has(SeqIgnoresCollector) {
			break
		}
		t.cpu.Bump(mine, -1, sched.SeqCst, "seq.retreat")
		t.awaitNoCollector()
	}
	if !t.has(SeqChecksFirst) {
		t.emit(Event{Kind: FenceEntered})
	}
	t.state = hasMutatorLock
	change()
	t.state = hasNoLock
	t.cpu.Bump(mine, -1, sched.SeqCst, "seq.leave")
	t.emit(Event{Kind: FenceLeft})
}

func (t *Thread) awaitNoCollector() {
	t.cpu.Await("seq.await", func() bool { return t.cpu.Load(&t.h.gcActive, sched.Acquire, "seq.poll") == 0 })
}

func (t *Thread) enterFence() {
	if t.has(FenceChecksFirst) {
		t.awaitNoMutator()
	}
	t.cpu.Bump(&t.h.gcActive, 1, sched.SeqCst, "fence.add")
	t.emit(Event{Kind: FenceAdded, Flag: true})
	if !t.has(FenceChecksFirst) {
		t.awaitNoMutator()
	}
}

func (t *Thread) awaitNoMutator() {
	for _, counter := range t.h.seqActive {
		t.cpu.Await("fence.await", func() bool { return t.cpu.Load(counter, sched.SeqCst, "fence.check") == 0 || t.has(NoFenceWait) })
	}
	t.emit(Event{Kind: FenceEntered, Flag: true})
}

func (t *Thread) leaveFence() {
	t.cpu.Bump(&t.h.gcActive, -1, sched.SeqCst, "fence.leave")
	t.emit(Event{Kind: FenceLeft, Flag: true})
}
