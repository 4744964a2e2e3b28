package subject

import (
	"iter"
	"slices"
	"strings"
)

// simplify proposes what no deletion of lines reaches: two variables or two
// threads made one, two operations made one, and plainer names.
func simplify(s *scenario) iter.Seq[*scenario] {
	return func(yield func(*scenario) bool) {
		for from := range s.names {
			for to := range from {
				if !yield(s.rewrite(func(o *op) { o.renameVariable(from, to) })) {
					return
				}
			}
		}
		for from := range maxThreads {
			for to := range from {
				if !yield(s.rewrite(func(o *op) { o.renameThread(from, to) })) {
					return
				}
			}
		}
		for i, o := range s.setup {
			if o.kind == opAssign && o.v != o.w && !yield(s.fuseMove(i)) {
				return
			}
		}
		if len(s.names) <= len(variableNames) {
			yield(s.renamed())
		}
	}
}

// renamed calls the variables x, y, z and w, in the order of their first use.
func (s *scenario) renamed() *scenario {
	var used []int
	for o := range s.ops {
		for _, v := range []*int{o.variable("V"), o.variable("W")} {
			if v != nil && !slices.Contains(used, *v) {
				used = append(used, *v)
			}
		}
	}
	out := s.clone()
	out.names = slices.Clone(s.names)
	for i, v := range used {
		out.names[v] = variableNames[i]
	}
	return out
}

// variable returns the operand that the spelling calls V or W, or nil if it has none.
func (o *op) variable(operand string) *int {
	switch {
	case !strings.Contains(spellings[o.kind], operand):
		return nil
	case operand == "V":
		return &o.v
	}
	return &o.w
}

func (o *op) renameVariable(from, to int) {
	for _, v := range []*int{o.variable("V"), o.variable("W")} {
		if v != nil && *v == from {
			*v = to
		}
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
		case o.fills() || o.kind == opDrop:
			mine[o.v] = o.fills()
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
