package subject

import (
	"iter"
	"slices"
	"strings"
)

// simplify proposes what no deletion of lines reaches: two variables or two
// threads made one, and two operations made one.
func simplify(s *scenario) iter.Seq[*scenario] {
	return func(yield func(*scenario) bool) {
		for from := range s.names {
			for to := range s.names {
				if from != to && !yield(s.rewrite(func(o *op) { o.renameVariable(from, to) })) {
					return
				}
			}
		}
		for from := range maxThreads {
			for to := range maxThreads {
				if from != to && !yield(s.rewrite(func(o *op) { o.renameThread(from, to) })) {
					return
				}
			}
		}
		for i, o := range s.setup {
			if o.kind == opAssign && o.v != o.w && !yield(s.fuseMove(i)) {
				return
			}
		}
	}
}

func (o *op) renameVariable(from, to int) {
	if o.v == from && strings.Contains(spellings[o.kind], "V") {
		o.v = to
	}
	if o.w == from && strings.Contains(spellings[o.kind], "W") {
		o.w = to
	}
}

func (o *op) renameThread(from, to int) {
	if o.thread == from {
		o.thread = to
	}
}

// rewrite edits each operation, and leaves out those that the edit makes idle or illegal.
func (s *scenario) rewrite(edit func(*op)) *scenario {
	out := &scenario{settings: s.settings, weakened: s.weakened, names: s.names}
	var held [maxThreads][maxVariables]bool
	n := 0
	for o := range s.ops {
		n++
		edit(&o)
		mine := &held[o.thread]
		switch {
		case o.kind == opMoveIn && o.v == o.w:
			continue
		case (o.kind == opNew || o.kind == opShare) && mine[o.v] && n <= len(s.setup):
			continue
		case o.kind == opDrop && !mine[o.v]:
			continue
		case o.kind <= opDrop || o.kind == opLoad || o.kind == opMoveOut:
			mine[o.v] = o.kind != opDrop
		}
		if n <= len(s.setup) {
			out.setup = append(out.setup, o)
		} else {
			out.threads[o.thread] = append(out.threads[o.thread], o)
		}
	}
	return out
}

// fuseMove turns the set-up's assignment i and the later drop of its value into one move.
func (s *scenario) fuseMove(i int) *scenario {
	out := s.clone()
	move := s.setup[i]
	move.kind = opMoveIn
	if n := slices.Index(s.setup[i:], op{kind: opDrop, thread: move.thread, v: move.w}); n > 0 {
		out.setup[i] = move
		out.setup = slices.Delete(out.setup, i+n, i+n+1)
	}
	return out
}
