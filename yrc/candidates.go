package yrc

import "github.com/oblige/oblige/sched"

// register makes c a candidate of this thread, unless someone lists it already.
func (t *Thread) register(c Cell) {
	for old, ok := t.loadRC(c, sched.Relaxed, "register.load"), false; !old.flagged(); {
		if old, ok = t.casRC(c, old, old|inRootsFlag, "register.cas"); ok {
			t.candidates = append(t.candidates, c)
			return
		}
	}
}

// decrement gives up a reference and registers c in one step. Between two
// steps, nothing would keep c alive, and a validation would see no flag.
func (t *Thread) decrement(c Cell) {
	old := t.loadRC(c, sched.Relaxed, "decrement.load")
	for ok := false; !ok; {
		old, ok = t.casRC(c, old, (old-oneRef)|inRootsFlag, "decrement.cas")
	}
	if !old.flagged() {
		t.candidates = append(t.candidates, c)
	}
}

// unflag takes the flag off a cell whose count word was last seen as old, and
// returns the word that it replaced.
func (t *Thread) unflag(c Cell, old rc) rc {
	for ok := false; !ok; {
		old, ok = t.casRC(c, old, old&^inRootsFlag, "unflag.cas")
	}
	return old
}

// adoptOrphans takes over the candidates of threads that have exited.
func (t *Thread) adoptOrphans() {
	h := t.h
	if t.cpu.Load(&h.orphanCount, sched.Plain, "adopt.len") == 0 {
		return
	}
	t.lock(&h.mergeLock, "adopt.lock")
	t.cpu.Writes(&h.merged)
	t.candidates = append(t.candidates, h.orphans...)
	h.orphans = h.orphans[:0]
	t.cpu.Store(&h.orphanCount, 0, sched.Plain, "adopt.empty")
	t.unlock(&h.mergeLock, "adopt.unlock")
}

// Exit ends the thread. Its candidates stay flagged for another to adopt.
func (t *Thread) Exit() {
	h := t.h
	t.releasePending()
	t.drain(t.ownStripe())
	if len(t.candidates) > 0 && !t.has(ForgetOrphans) {
		t.lock(&h.mergeLock, "exit.lock")
		t.cpu.Writes(&h.merged)
		h.orphans = append(h.orphans, t.candidates...)
		t.cpu.Store(&h.orphanCount, uint64(len(h.orphans)), sched.Plain, "exit.len")
		t.unlock(&h.mergeLock, "exit.unlock")
	}
	t.emit(Event{Kind: Exited, Value: len(t.candidates)})
	t.candidates = t.candidates[:0]
}
