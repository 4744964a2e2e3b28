package programs

import (
	"iter"
	"slices"

	"github.com/oblige/oblige/interp/ir"
)

// sweep is the default size of the largest program that an exhaustive check runs.
const sweep = 5

// alphabet is what small programs are made of: two registers, one global, one slot in each object.
var alphabet = func() (all []ir.Stmt) {
	g, size := ir.Sym(globalNames[0]), []ir.Operand{ir.Int(16)}
	registers := []ir.Operand{ir.Reg(registerNames[0]), ir.Reg(registerNames[1])}
	for _, r := range registers {
		all = append(all, ir.Stmt{Dest: r.Name, Op: ir.Malloc, Args: size},
			ir.Stmt{Dest: r.Name, Args: []ir.Operand{null}}, ir.Stmt{Op: ir.Free, Args: []ir.Operand{r}})
	}
	for _, at := range append(registers, g) {
		for _, r := range registers {
			all = append(all, ir.Stmt{Dest: r.Name, Op: ir.Load, Type: ir.Ptr, Args: []ir.Operand{at}})
		}
		for _, value := range append(registers, null) {
			all = append(all, ir.Stmt{Op: ir.Store, Type: ir.Ptr, Args: []ir.Operand{at, value}})
		}
	}
	return append(all, ir.Stmt{Op: ir.GC}, ir.Stmt{Op: ir.Collect},
		ir.Stmt{Op: ir.Poll}, ir.Stmt{Op: ir.Poll, Args: []ir.Operand{ir.Int(100)}})
}()

// small yields every program of n statements from the alphabet that assigns a
// register before it reads it, and assigns the first register first.
func small(n int) iter.Seq[*ir.Program] {
	data := []ir.Data{{Name: globalNames[0], Init: ir.Int(8)}}
	return func(yield func(*ir.Program) bool) {
		var extend func(main []ir.Stmt, assigned int) bool
		extend = func(main []ir.Stmt, assigned int) bool {
			if len(main) == n {
				return yield(&ir.Program{Data: data, Main: slices.Clone(main)})
			}
			unassigned := func(o ir.Operand) bool { return o.Kind == ir.Register && registerIndex(o.Name) >= assigned }
			for _, s := range alphabet {
				dest := registerIndex(s.Dest)
				if dest <= assigned && !slices.ContainsFunc(s.Args, unassigned) && !extend(append(main, s), max(assigned, dest+1)) {
					return false
				}
			}
			return true
		}
		extend(make([]ir.Stmt, 0, n), 0)
	}
}

// registerIndex is -1 for a name that is not among registerNames.
func registerIndex(name string) int { return slices.Index(registerNames[:], name) }
