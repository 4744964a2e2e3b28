package sched

import "slices"

// The rules are those of x86-TSO (Sewell, Sarkar, Owens, Zappa Nardelli and Myreen,
// 2010): a store joins its thread's buffer; a load sees the newest store to its
// word in that buffer, or else memory; the oldest store may reach memory at any
// time; a fence or a locked instruction needs an empty buffer.

// buffered is a store that has not reached memory.
type buffered struct {
	word  *Word
	value uint64
	at    string
	step  int
	from  place // only when observed
}

func (b *buffered) access() Access { return Access{Op: OpFlush, At: b.at, on: address(b.word)} }

func (t *Thread) visible(w *Word) uint64 {
	for i := len(t.buffer) - 1; i >= 0; i-- {
		if t.buffer[i].word == w {
			return t.buffer[i].value
		}
	}
	return w.v
}

func (t *Thread) enqueue(w *Word, v uint64, at string) {
	s := t.s
	t.buffer = append(t.buffer, buffered{word: w, value: v, at: at, step: t.now()})
	if s.careful {
		s.note(t, v, v, false)
	}
	if len(t.buffer) == 1 {
		s.filled |= only(Buffer(t.id))
		s.interrupt()
	}
}

// flush moves the thread's oldest buffered store to memory.
func (t *Thread) flush() {
	s := t.s
	s.flushing = t.buffer[0]
	if t.buffer = slices.Delete(t.buffer, 0, 1); len(t.buffer) == 0 {
		s.filled &^= only(Buffer(t.id))
	}
	running := s.running
	s.running = t
	t.commit(s.flushing.word, s.flushing.value)
	s.running, s.flushing.word = running, nil
}

// drains reports whether the step needs an empty buffer.
func (a *Access) drains() bool {
	return a.Op == OpSwap || a.Op == OpAdd || a.Op == OpBump || a.Order == SeqCst && a.Op != OpLoad
}

// drain empties the buffer as part of the step in progress.
func (t *Thread) drain() {
	for len(t.buffer) > 0 {
		t.flush()
	}
}
