package programs

import (
	"iter"
	"slices"

	"github.com/oblige/oblige/interp/ir"
)

// simplify proposes the edits that deleting one line cannot make, since they
// span a block, a function or the uses of a register.
func simplify(p *ir.Program) iter.Seq[*ir.Program] {
	return func(yield func(*ir.Program) bool) {
		offer := func(q ir.Program) bool { return q.Check() != nil || yield(&q) }
		for i, f := range p.Funcs {
			if !offer(ir.Program{Data: p.Data, Funcs: splice(p.Funcs, i), Main: p.Main}) ||
				!offer(ir.Program{Data: p.Data, Funcs: splice(p.Funcs, i), Main: f.Body}) {
				return
			}
			for f.Body = range edits(p, f.Body) {
				if !offer(ir.Program{Data: p.Data, Funcs: splice(p.Funcs, i, f), Main: p.Main}) {
					return
				}
			}
		}
		for main := range edits(p, p.Main) {
			// An inlined function goes with its call, so that the whole is smaller.
			for i := range p.Funcs {
				if !offer(ir.Program{Data: p.Data, Funcs: splice(p.Funcs, i), Main: main}) {
					return
				}
			}
			if !offer(ir.Program{Data: p.Data, Funcs: p.Funcs, Main: main}) {
				return
			}
		}
	}
}

// splice returns a copy of list with others in place of element i.
func splice[T any](list []T, i int, others ...T) []T {
	return slices.Concat(list[:i], others, list[i+1:])
}

// edits yields copies of a block with one statement changed.
func edits(p *ir.Program, block []ir.Stmt) iter.Seq[[]ir.Stmt] {
	return func(yield func([]ir.Stmt) bool) {
		for i, s := range block {
			for _, others := range replacements(p, s) {
				if !yield(splice(block, i, others...)) {
					return
				}
			}
			if s.Dest != "" {
				// The statement goes, and later ones use its first operand, or null, for its result.
				for _, value := range [...]ir.Operand{s.Args[0], {Kind: ir.Null}} {
					if !yield(slices.Concat(block[:i], substitute(block[i+1:], s.Dest, value))) {
						return
					}
				}
			}
			if !retime(block, i, yield) {
				return
			}
			for body := range edits(p, s.Body) {
				changed := s
				if changed.Body = body; !yield(splice(block, i, changed)) {
					return
				}
			}
		}
	}
}

// waits can stand for statements whose only part in a failure is the safepoints that they pass.
var waits = func() []ir.Stmt {
	all := []ir.Stmt{{Op: ir.Collect}, {Op: ir.GC}}
	for n := range uint64(8) {
		all = append(all, ir.Stmt{Op: ir.Poll, Args: []ir.Operand{ir.Int(n + 1)}})
	}
	return all
}()

// retime takes out statement i, and puts a wait in place of a neighbour or of
// another wait, so that the collector may still be where the failure needs it.
func retime(block []ir.Stmt, i int, yield func([]ir.Stmt) bool) bool {
	rest := splice(block, i)
	for j, s := range rest {
		if j != i && s.Op != ir.Poll {
			continue
		}
		for _, wait := range waits {
			if !yield(splice(rest, j, wait)) {
				return false
			}
		}
	}
	return true
}

func replacements(p *ir.Program, s ir.Stmt) (all [][]ir.Stmt) {
	if s.Op.Block() {
		all = append(all, nil, s.Body, s.Else)
	}
	if s.Op.Block() || s.Op == ir.Call {
		for i := range waits {
			all = append(all, waits[i:i+1])
		}
	}
	if s.Op == ir.Call {
		for _, f := range p.Funcs {
			if len(f.Params) < len(s.Args) {
				all = append(all, inline(f, s))
			}
		}
	}
	if s.Op == ir.Realloc || s.Op == ir.Calloc || s.Op == ir.Mmap || s.Op == ir.Local {
		all = append(all, []ir.Stmt{{Dest: s.Dest, Op: ir.Malloc, Args: s.Args[len(s.Args)-1:]}})
	}
	for i, a := range s.Args {
		if a.Kind != ir.Number && a.Offset != 0 {
			changed := s
			changed.Args = splice(s.Args, i, a.Plus(-a.Offset))
			all = append(all, []ir.Stmt{changed})
		}
	}
	return all
}

func inline(f ir.Func, call ir.Stmt) []ir.Stmt {
	body := slices.Clone(f.Body)
	for i, param := range f.Params {
		body = substitute(body, param, call.Args[i+1])
	}
	if last := len(body) - 1; last >= 0 && body[last].Op == ir.Ret {
		if ret := body[last]; call.Dest != "" && len(ret.Args) > 0 {
			return append(body[:last], ir.Stmt{Dest: call.Dest, Args: ret.Args})
		}
		return body[:last]
	}
	return body
}

// substitute returns block with value for register, up to the register's next assignment.
func substitute(block []ir.Stmt, register string, value ir.Operand) []ir.Stmt {
	block = slices.Clone(block)
	for i := range block {
		s := &block[i]
		s.Args = slices.Clone(s.Args)
		for j, a := range s.Args {
			if a.Kind == ir.Register && a.Name == register {
				s.Args[j] = value.Plus(a.Offset)
			}
		}
		if s.Body, s.Else = substitute(s.Body, register, value), substitute(s.Else, register, value); s.Dest == register {
			break
		}
	}
	return block
}
