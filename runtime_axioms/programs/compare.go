package programs

import (
	"bytes"
	"fmt"
	"math"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// SameBehaviour compares a runtime with InterpRuntime on whole programs.
var SameBehaviour obligations.Statement = sameBehaviour

var sameBehaviour = obligations.New(obligations.Spec[comparison]{
	ID: "runtime/same_behaviour", Ours: true,
	Gloss: "Until it looks at address bits or runs out of memory, a program prints what it prints on InterpRuntime, " +
		"and traps at the same step in the same way. Only a free of a freed object may differ, by trapping BAD-FREE.",
	Then: func(c comparison) bool {
		return bytes.Equal(c.output[0], c.output[1]) &&
			(c.end[0] == c.end[1] || c.staleFree && c.end[0].step == c.end[1].step)
	},
})

// never is the horizon of a run that can be compared to its end.
const never = math.MaxUint64

// recording is a run, with what is needed to compare it with another.
type recording struct {
	machine interp.Machine
	output  bytes.Buffer
	trap    *interp.Trap
	// horizon is the first step that may depend on where objects are.
	horizon uint64
	// printed holds the length of the output before each step that prints.
	printed []mark
}

type mark struct {
	step   uint64
	length int
}

func (r *recording) load(p *ir.Program) {
	r.output.Reset()
	r.horizon, r.printed = never, r.printed[:0]
	r.machine.Load(p)
}

func (r *recording) runOnBump(p *ir.Program) {
	r.load(p)
	r.trap = r.machine.Run(bump.Start(&r.machine.Space))
}

func (*recording) Hold(filc.Cap) {}
func (*recording) Drop(filc.Cap) {}

func (r *recording) Step(s interp.Step) bool {
	space := &r.machine.Space
	if r.horizon == never && showsAddress(space, s) {
		r.horizon = r.machine.Steps()
	}
	switch s.Stmt.Op {
	case ir.Print, ir.Puts, ir.Write:
		r.printed = append(r.printed, mark{r.machine.Steps(), r.output.Len()})
	}
	return true
}

// showsAddress reports whether s may part an object's address from its
// capability. Until then an address is only ever an offset into an object, on
// which all runtimes agree.
func showsAddress(space *memory.Space, s interp.Step) bool {
	pointers := 0
	for _, v := range s.Args {
		if p := v.Pointer(); p.Cap.IsObject() {
			if p.Addr == 0 {
				return true // such a pointer is false and is free to free, on this runtime alone
			}
			pointers++
		}
	}
	arg := func(i int) filc.Pointer { return s.Args[i].Pointer() }
	switch op := s.Stmt.Op; op {
	case ir.Copy, ir.IntToPtr, ir.Call, ir.Ret, ir.If, ir.While, ir.Assert, ir.Free, ir.Signal, ir.RaceFree:
		return false
	case ir.Add, ir.Sub:
		return pointers > 1 || op == ir.Sub && arg(1).Cap.IsObject() || pointers == 1 && s.Args[0].IsPointer() && s.Args[1].IsPointer()
	case ir.Eq, ir.Ne:
		return pointers > 0 && arg(0).Addr != 0 && arg(1).Addr != 0 && (arg(0).Cap != arg(1).Cap || space.Freed(arg(0).Cap.Base))
	case ir.Load:
		return s.Stmt.Type != ir.Ptr && holdsAddress(space, arg(0).Addr, s.Stmt.Type.Size())
	case ir.Store:
		return s.Stmt.Type != ir.Ptr && (arg(1).Cap.IsObject() || holdsAddress(space, arg(0).Addr, s.Stmt.Type.Size()))
	case ir.Realloc:
		return arg(1).Cap.IsObject()
	case ir.Memset:
		return arg(1).Cap.IsObject() || arg(2).Cap.IsObject() || splitsAddress(space, arg(0).Addr, arg(2).Addr)
	case ir.Memmove:
		to, from, size := arg(0).Addr, arg(1).Addr, arg(2).Addr
		return arg(2).Cap.IsObject() || splitsAddress(space, to, size) || splitsAddress(space, from, size) ||
			(to-from)%memory.WordSize != 0 && holdsAddress(space, from, size)
	case ir.Puts:
		r, _ := space.Region(arg(0).Cap.Base)
		return holdsAddress(space, r.Base, r.Size)
	case ir.Write:
		return arg(1).Cap.IsObject() || holdsAddress(space, arg(0).Addr, arg(1).Addr)
	}
	return pointers > 0
}

func holdsAddress(space *memory.Space, addr, size uint64) bool {
	for _, w := range space.Words(addr, size) {
		if w.Cap.IsObject() {
			return true
		}
	}
	return false
}

// splitsAddress reports whether either end of a range falls inside a stored pointer.
func splitsAddress(space *memory.Space, addr, size uint64) bool {
	splits := func(at uint64) bool { return at%memory.WordSize != 0 && space.Word(at).Cap.IsObject() }
	return size > 0 && (splits(addr) || splits(addr+size))
}

// A comparison is two runs of a program, the subject's first, cut at their horizon.
type comparison struct {
	output [2][]byte
	end    [2]ending
	// staleFree is set if the subject's run ends in BAD-FREE on a pointer to a freed object.
	staleFree bool
	whole     bool
}

// ending is how a run ends. The zero value lies beyond the horizon.
type ending struct {
	step uint64
	kind interp.TrapKind
}

func (e ending) String() string {
	switch {
	case e.kind != "":
		return fmt.Sprintf("traps %s at step %d", e.kind, e.step)
	case e.step == 0:
		return "goes on"
	}
	return fmt.Sprintf("ends at step %d", e.step)
}

func (c comparison) String() string {
	a, b := c.output[0], c.output[1]
	if bytes.Equal(a, b) {
		return fmt.Sprintf("the program %v, but on InterpRuntime it %v", c.end[0], c.end[1])
	}
	for len(a) > 20 && len(b) > 20 && bytes.Equal(a[:20], b[:20]) {
		a, b = a[10:], b[10:]
	}
	return fmt.Sprintf("the program prints %.60q and %v, but on InterpRuntime it prints %.60q and %v", a, c.end[0], b, c.end[1])
}

func compare(subject, reference *recording) (c comparison) {
	runs, horizon := [2]*recording{subject, reference}, uint64(never)
	for _, r := range runs {
		horizon = min(horizon, r.horizon)
		if r.trap != nil && (r.trap.Kind == interp.TrapOutOfMemory || r.trap.Kind.CutShort()) {
			horizon = min(horizon, r.machine.Steps()-1)
		}
	}
	for i, r := range runs {
		c.output[i] = r.output.Bytes()
		for _, m := range r.printed {
			if m.step >= horizon {
				c.output[i] = c.output[i][:m.length]
				break
			}
		}
		if steps := r.machine.Steps(); steps <= horizon {
			if c.end[i].step = steps; r.trap != nil {
				c.end[i].kind = r.trap.Kind
			}
		}
	}
	if t := subject.trap; t != nil && t.Kind == interp.TrapBadFree && t.Object != nil {
		// A realloc tests its size between the two tests of a freed object.
		c.staleFree = t.Object.Life == filc.Freed && (c.end[1].kind == interp.TrapDoubleFree || c.end[1].kind == interp.TrapTooBig)
	}
	c.whole = horizon == never
	return c
}
