package subjects

import (
	"fmt"
	"iter"

	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

// A fault is a switch inside the collector, or a change around a runtime's
// methods. The second kind keeps the runtimes themselves easy to read.
type fault struct {
	name, does string
	inside     func(*fugc.Config)
	around     func(r *altered, reference runtimeaxioms.Runtime, space *memory.Space)
}

func (f fault) id() string { return runtimeaxioms.Suite + "/" + f.name }

func describe(faults []fault) (described []props.Fault) {
	for _, f := range faults {
		described = append(described, props.Fault{Name: f.id(), Origin: props.Planted, Does: f.does})
	}
	return described
}

func withFaults(env *props.Env, faults []fault, start runtimeaxioms.Start) runtimeaxioms.Start {
	for _, f := range faults {
		if inner := start; f.around != nil && env.Fault(f.id()) {
			start = func(space *memory.Space) runtimeaxioms.Runtime {
				r := inner(space)
				a := &altered{r.Ready, r.Alloc, r.Free, r.AtSafepoint, r.Safepoint, r.Barrier, r}
				f.around(a, r, space)
				return a
			}
		}
	}
	return start
}

// altered is a runtime whose methods can be replaced one by one.
type altered struct {
	ready       func(*filc.Memory) bool
	alloc       func(filc.Request) (uint64, bool)
	free        func(filc.Pointer) filc.Result
	atSafepoint func(filc.Instruction) bool
	safepoint   func(filc.Instruction, iter.Seq[filc.Cap]) bool
	barrier     func(filc.Cap)
	reference   runtimeaxioms.Runtime
}

func (a *altered) Ready(m *filc.Memory) bool           { return a.ready(m) }
func (a *altered) Alloc(q filc.Request) (uint64, bool) { return a.alloc(q) }
func (a *altered) Free(p filc.Pointer) filc.Result     { return a.free(p) }
func (a *altered) AtSafepoint(i filc.Instruction) bool { return a.atSafepoint(i) }
func (a *altered) Barrier(c filc.Cap)                  { a.barrier(c) }
func (a *altered) String() string                      { return fmt.Sprint(a.reference) }

func (a *altered) Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
	return a.safepoint(i, roots)
}

// afterFree does more to each object that free ends, given its header as it was.
func afterFree(more func(*memory.Space, filc.Region)) func(*altered, runtimeaxioms.Runtime, *memory.Space) {
	return func(a *altered, r runtimeaxioms.Runtime, space *memory.Space) {
		a.free = func(p filc.Pointer) filc.Result {
			was, _ := space.Region(p.Cap.Base)
			result := r.Free(p)
			if result == filc.Ok && p.Addr != 0 {
				more(space, was)
			}
			return result
		}
	}
}

// answering has free give one answer in place of another.
func answering(from, to filc.Result) func(*altered, runtimeaxioms.Runtime, *memory.Space) {
	return func(a *altered, r runtimeaxioms.Runtime, _ *memory.Space) {
		a.free = func(p filc.Pointer) filc.Result {
			if result := r.Free(p); result != from {
				return result
			}
			return to
		}
	}
}

// atRequest changes the header of each object on the stack when the program asks for a collection.
func atRequest(change func(filc.Region) filc.Region) func(*altered, runtimeaxioms.Runtime, *memory.Space) {
	return func(a *altered, r runtimeaxioms.Runtime, space *memory.Space) {
		a.safepoint = func(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
			if i == filc.RequestInstruction {
				for c := range roots {
					if object, ok := space.Region(c.Base); ok && object.Kind == filc.Heap {
						space.SetRegion(change(object))
					}
				}
			}
			return r.Safepoint(i, roots)
		}
	}
}

func readyAnywhere(*filc.Memory) bool { return true }
