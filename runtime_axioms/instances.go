package runtimeaxioms

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/model/filc"
)

// A state is a runtime in a memory, of which Memory may be a part.
type state struct {
	Memory *filc.Memory
	Ready  bool
}

func (s state) String() string {
	var objects []string
	for _, r := range s.Memory.Regions.All() {
		objects = append(objects, r.String())
	}
	return fmt.Sprintf("ready %t in {%s}", s.Ready, brief(objects))
}

// A transition is a step from (s, m) to (s', m'). Every statement here is
// pointwise, so a run instance holds only the part of memory that the step touched.
type transition struct {
	Before, After     *filc.Memory
	Ready, ReadyAfter bool
}

func (t transition) String() string {
	var changes []string
	note := func(format string, args ...any) bool {
		changes = append(changes, fmt.Sprintf(format, args...))
		return true
	}
	for b, was := range t.Before.Regions.All() {
		if now, ok := t.After.Regions.Find(b); !ok {
			note("object %v is gone", was)
		} else if now != was {
			note("object %v becomes %v", was, now)
		}
	}
	for b, now := range t.After.Regions.All() {
		if _, ok := t.Before.Regions.Find(b); !ok {
			note("object %v appears", now)
		}
	}
	filc.Pointwise(&t.Before.Aux, &t.After.Aux, func(a uint64, was, now filc.Cap) bool {
		return note("slot %#x goes from %s to %s", a, capIn(t.Before, was), capIn(t.After, now))
	})
	filc.Pointwise(&t.Before.Bytes, &t.After.Bytes, func(a uint64, was, now byte) bool {
		return note("byte %#x goes from %#x to %#x", a, was, now)
	})
	if len(changes) == 0 {
		note("memory is unchanged")
	}
	if t.Ready && !t.ReadyAfter {
		return brief(changes) + "; the runtime is no longer ready"
	}
	return brief(changes)
}

func capIn(m *filc.Memory, c filc.Cap) string {
	if r, ok := m.Regions.Find(c.Base); ok && c.IsObject() {
		return fmt.Sprintf("%v (%v, %d bytes)", c, r.Life, r.Size)
	}
	return c.String()
}

func brief(items []string) string {
	const shown = 4
	if len(items) > shown {
		items = append(items[:shown], fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(items, "; ")
}

// An allocation is a call of alloc. After is the memory with the new object.
type allocation struct {
	transition
	Request filc.Request
	Base    uint64
	Granted bool
	// Earlier is the total extent granted before in this run.
	Earlier uint64
	Reuse   Reuse
}

func (a allocation) String() string {
	text := fmt.Sprintf("alloc of %d bytes (%v, aligned to %d)", a.Request.Extent, a.Request.Kind, a.Request.Align)
	if !a.Granted {
		return text + " is refused"
	}
	text += fmt.Sprintf(" gives %#x", a.Base)
	switch why := filc.Unfresh(a.Before, a.Request, a.Base); {
	case why != "":
		return text + ": " + why
	case !a.ReadyAfter:
		return text + ": the runtime is no longer ready"
	case a.Reuse != FirstUse:
		return text + ", the base of an earlier object"
	}
	return text
}

// A freeing is a call of free.
type freeing struct {
	transition
	Arg    filc.Pointer
	Result filc.Result
}

func (f freeing) String() string {
	return fmt.Sprintf("free(%#x, %s) answers %v; %v", f.Arg.Addr, capIn(f.Before, f.Arg.Cap), f.Result, f.transition)
}

// A pause is a safepoint.
type pause struct {
	transition
	// Stepped is false if the relation has no next state.
	Stepped bool
	// Swept counts the objects, none of them in the view, that lost their headers.
	Swept int
	// State and StateAfter are filled in only where they are judged.
	State, StateAfter string
}

func (p pause) String() string {
	switch {
	case !p.Stepped:
		return "the safepoint has no next state"
	case p.State != p.StateAfter:
		return fmt.Sprintf("the state goes from %q to %q", p.State, p.StateAfter)
	case p.Swept > 0:
		return fmt.Sprintf("%v; unnamed objects swept: %d", p.transition, p.Swept)
	}
	return p.transition.String()
}

// A placement is at_safepoint's answer for one class of instructions.
type placement struct {
	Instruction filc.Instruction
	AtSafepoint bool
}

// A collection is what is left after the program has waited for one.
type collection struct {
	// Garbage counts the objects that the program cannot name.
	Garbage int
	// StaleSlots counts the stored capabilities to freed objects, the runtime's own aside.
	StaleSlots int
}

// A rounding is align_up(A, K) = Up, with the base that a runtime gave where it stands for Up.
type rounding struct{ A, K, Up, Base uint64 }

// An edit is a change at Base to a list of regions, and a base B to look up.
type edit struct {
	Before, After *filc.Regions
	Base, B       uint64
	Region        filc.Region
	Replaced      bool
}

func (e edit) String() string {
	return fmt.Sprintf("edit at %#x: %#x has %v, then %v", e.Base, e.B, e.Before.At(e.B), e.After.At(e.B))
}
