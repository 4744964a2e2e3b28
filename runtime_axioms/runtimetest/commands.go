package runtimetest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

// Failure is a shrunk sequence of calls, and what it breaks.
type Failure struct {
	// Calls use the registers r0 to r2, and the global g.
	Calls      []string
	Violations []obligations.Violation
}

func (f *Failure) Error() string {
	var b strings.Builder
	for _, v := range f.Violations {
		fmt.Fprintf(&b, "%s is violated: %s\n  %s\n", v.ID, v.Meaning, v.Values)
	}
	b.WriteString("after the calls:\n  " + strings.Join(append([]string{"start"}, f.Calls...), "\n  "))
	return b.String()
}

// Commands drives the runtime through n sequences of alloc, free, store and
// safepoint, with no interpreter in between. It makes requests that no program
// does, such as odd sizes and alignments. A broken obligation gives a [*Failure].
func Commands(start runtimeaxioms.Start, seed int64, n int, also ...obligations.Statement) error {
	d := &driver{start: start, judge: obligations.NewJudge(judged(also)...)}
	d.monitor = runtimeaxioms.NewMonitor(d.judge)
	parameters := gopter.DefaultTestParametersWithSeed(seed)
	parameters.MinSuccessfulTests, parameters.MinSize, parameters.MaxSize = n, 20, 120
	result := commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return d.reset() },
		InitialStateGen:        gen.Const(0),
		GenCommandFunc:         func(commands.State) gopter.Gen { return anyCommand },
	}).Check(parameters)
	switch {
	case result.Passed():
		return nil
	case d.failure != nil:
		return d.failure
	}
	return fmt.Errorf("after the calls %v: %w\n%s", d.calls, result.Error, result.ErrorStack)
}

// A command is valid in every state: one that a check would refuse does nothing.
// Its fields are small numbers, which shrink towards 0.
type command struct{ Verb, A, B, N uint8 }

const (
	alloc = iota
	store
	load
	safepoint
	free
	drop
	write
	endLocal
)

var (
	verbs   = [...]int{alloc, alloc, alloc, store, store, store, load, load, safepoint, safepoint, safepoint, free, drop, drop, write, endLocal}
	extents = [...]uint64{16, 16, 16, 16, 32, 32, 0, 1, 8, 12, 24, 1000, 1 << 20, 1 << 47, filc.AddressEnd + 1, 1<<64 - 1}
	shapes  = [...]filc.Request{{Align: 16}, {Align: 16}, {Align: 8}, {Align: 1}, {Align: 64}, {Align: 24}, {Align: 1 << 63},
		{Align: 16, Kind: filc.Stack}, {Align: 16, Kind: filc.GlobalData}, {Align: 4096, Kind: filc.GlobalData}}
	classes = [...]filc.Instruction{filc.PollInstruction, filc.RequestInstruction, filc.PollInstruction, filc.CollectInstruction}

	anyCommand = gen.Struct(reflect.TypeFor[command](), map[string]gopter.Gen{
		"Verb": gen.UInt8Range(0, uint8(len(verbs)-1)),
		"A":    gen.UInt8Range(0, registers),
		"B":    gen.UInt8Range(0, 15),
		"N":    gen.UInt8Range(0, 15),
	})
)

func (c command) Run(sut commands.SystemUnderTest) commands.Result { return sut.(*driver).run(c) }
func (command) NextState(s commands.State) commands.State          { return s }
func (command) PreCondition(commands.State) bool                   { return true }

func (command) PostCondition(_ commands.State, holds commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(holds.(bool), "")
}

func (c command) String() string {
	a, b := name(c.A), name(c.B%(registers+1))
	switch verbs[c.Verb] {
	case alloc:
		return fmt.Sprintf("%s = alloc %+v", name(c.A%registers), c.request())
	case store:
		return fmt.Sprintf("store %s+%d, %s", a, c.slot(), b)
	case load:
		return fmt.Sprintf("%s = load %s+%d", name(c.B%registers), a, c.slot())
	case safepoint:
		return fmt.Sprintf("safepoint at %v, then %d at polls", classes[c.B%4], c.N%4)
	case free:
		return fmt.Sprintf("free %s+%d", a, c.N/15)
	case drop:
		return name(c.A%registers) + " = null"
	case write:
		return fmt.Sprintf("write a byte at %s+%d", a, c.N)
	}
	return "end " + a + " if it is a local"
}

func (c command) slot() uint64 { return uint64(c.N%2) * memory.WordSize }

func (c command) request() filc.Request {
	q := shapes[max(0, int(c.B)+len(shapes)-16)]
	q.Extent = extents[c.N]
	return q
}

// registers is the number of roots on the stack. The one after them is the global.
const registers = 3

var global = filc.Region{Base: 1 << 28, Size: 16, Kind: filc.GlobalData}

func name(root uint8) string {
	if root == registers {
		return "g"
	}
	return fmt.Sprint("r", root)
}

// driver plays the part of a program.
type driver struct {
	start   runtimeaxioms.Start
	judge   *obligations.Judge
	monitor *runtimeaxioms.Monitor
	space   memory.Space
	roots   [registers + 1]filc.Pointer
	calls   []command
	// failure is the latest, and so the most shrunk.
	failure *Failure
}

func (d *driver) reset() *driver {
	d.judge.Forget()
	d.space.Reset()
	d.space.SetRegion(global)
	d.roots, d.calls = [...]filc.Pointer{registers: filc.PointerTo(global.Base)}, d.calls[:0]
	d.monitor.Start(&d.space, d.start)
	for i := range filc.Instructions {
		d.monitor.AtSafepoint(i)
	}
	return d
}

func (d *driver) stack(yield func(filc.Cap) bool) {
	for _, p := range d.roots[:registers] {
		if p.Cap.IsObject() && !yield(p.Cap) {
			return
		}
	}
}

func (d *driver) set(root uint8, p filc.Pointer) {
	d.monitor.Hold(p.Cap)
	d.monitor.Drop(d.roots[root%registers].Cap)
	d.roots[root%registers] = p
}

// run reports whether every obligation still holds after c.
func (d *driver) run(c command) bool {
	if len(d.judge.Violations()) == 0 {
		d.calls = append(d.calls, c)
		d.perform(c)
		d.monitor.Settle()
	}
	if len(d.judge.Violations()) == 0 {
		return true
	}
	d.failure = &Failure{Violations: slices.Clone(d.judge.Violations())}
	for _, call := range d.calls {
		d.failure.Calls = append(d.failure.Calls, call.String())
	}
	return false
}

func (d *driver) perform(c command) {
	p := d.roots[c.A]
	allows := func(offset, size uint64) bool {
		return interp.Check(&d.space, p.Cap, filc.Access{Addr: p.Addr + offset, Size: size, Align: size, Write: true}) == ""
	}
	switch verbs[c.Verb] {
	case alloc:
		if base, ok := d.monitor.Alloc(c.request()); ok {
			d.set(c.A, filc.PointerTo(base))
		}
	case store:
		if v := d.roots[c.B%(registers+1)]; allows(c.slot(), memory.WordSize) {
			if v.Cap.IsObject() {
				d.monitor.Barrier(v.Cap)
			}
			d.space.SetWord(p.Addr+c.slot(), memory.Word{Bits: v.Addr, Cap: v.Cap})
		}
	case load:
		if w := d.space.Word(p.Addr + c.slot()); allows(c.slot(), memory.WordSize) {
			d.set(c.B, filc.Pointer{Addr: w.Bits, Cap: w.Cap})
		}
	case safepoint:
		d.pause(classes[c.B%4])
		for range c.N % 4 {
			d.pause(filc.PollInstruction)
		}
	case free:
		d.monitor.Free(filc.Pointer{Addr: p.Addr + uint64(c.N/15), Cap: p.Cap})
	case drop:
		d.set(c.A, filc.Pointer{})
	case write:
		if allows(uint64(c.N), 1) {
			d.space.Store(p.Addr+uint64(c.N), 1, 0xff)
		}
	case endLocal:
		if r, ok := d.space.Region(p.Cap.Base); ok && r.Kind == filc.Stack {
			d.space.SetRegion(r.Dead())
		}
	}
}

func (d *driver) pause(i filc.Instruction) {
	if d.monitor.AtSafepoint(i) {
		d.monitor.Safepoint(i, d.stack)
	}
}
