package subject

import (
	"cmp"
	"iter"
	"slices"
)

// The scope of the exhaustive sweep.
const smallThreads, smallVariables = 2, 2

// small yields each scenario of n operations on two threads, two variables and
// one field, with promotion at age 1. Up to symmetry means that variables and
// threads appear in order. Operations through an empty variable are left out,
// as the scenario without them is smaller.
func small(n int) iter.Seq[*scenario] {
	return func(yield func(*scenario) bool) {
		e := enumeration{scenario: newScenario(), yield: yield}
		e.names, e.settings[knobPromote] = variableNames, 1
		e.extend(setupPart, n, prefix{})
	}
}

type enumeration struct {
	*scenario
	yield func(*scenario) bool
}

// setupPart comes before the programs, whose parts are their threads.
const setupPart = -1

// prefix is what the operations so far allow next.
type prefix struct {
	// held is the variables that may hold a cell.
	held [smallThreads]varSet
	// named counts the variables used so far.
	named int
}

// extend adds n operations, to the given part or later ones.
func (e *enumeration) extend(part, n int, p prefix) bool {
	if n == 0 {
		return !e.canonical() || e.yield(e.clone())
	}
	list := &e.setup
	if part != setupPart {
		list = &e.threads[part]
	}
	for thread := range smallThreads {
		if part != thread && (part != setupPart || thread > 0 && len(e.setup) == 0) || e.exited(thread) {
			continue
		}
		for _, o := range p.choices(thread, part == setupPart) {
			*list = append(*list, o)
			more := e.extend(part, n-1, p.after(o))
			*list = (*list)[:len(*list)-1]
			if !more {
				return false
			}
		}
	}
	return part+1 == smallThreads || e.extend(part+1, n, p)
}

func (e *enumeration) exited(thread int) bool {
	exit := op{kind: opExit, thread: thread}
	return slices.Contains(e.setup, exit) || slices.Contains(e.threads[thread], exit)
}

// canonical rejects a scenario that another stands for. A lone program is the
// same as more set-up, and without a set-up the threads are interchangeable.
func (e *enumeration) canonical() bool {
	a, b := e.threads[0], e.threads[1]
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	return len(e.setup) > 0 || slices.CompareFunc(a, b, func(x, y op) int { return cmp.Compare(x.kind, y.kind) }) <= 0
}

func (p prefix) choices(thread int, inSetup bool) []op {
	ops := []op{{kind: opCollect}, {kind: opPartial}, {kind: opPrepare}, {kind: opExit}}
	held := p.held[thread]
	for v := range min(p.named+1, smallVariables) {
		ops = append(ops, op{kind: opNew, v: v})
		if inSetup && p.held[1-thread].has(v) {
			ops = append(ops, op{kind: opShare, v: v})
		}
		if held.has(v) {
			ops = append(ops, op{kind: opDrop, v: v}, op{kind: opClear, v: v})
		}
		for w := range smallVariables {
			if held.has(w) {
				ops = append(ops, op{kind: opCopy, v: v, w: w}, op{kind: opLoad, v: v, w: w}, op{kind: opMoveOut, v: v, w: w})
			}
			if held.has(w) && held.has(v) {
				ops = append(ops, op{kind: opAssign, v: v, w: w})
			}
			if held.has(w) && held.has(v) && v != w {
				ops = append(ops, op{kind: opMoveIn, v: v, w: w})
			}
		}
	}
	for i := range ops {
		ops[i].thread = thread
	}
	return ops
}

func (p prefix) after(o op) prefix {
	if p.held[o.thread] = p.held[o.thread].after(o); o.fills() {
		p.named = max(p.named, o.v+1)
	}
	return p
}
