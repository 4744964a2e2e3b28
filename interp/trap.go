package interp

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/model/filc"
)

// TrapKind says why a run ended early.
type TrapKind string

// The traps of an access, in the order in which they are tested.
const (
	TrapNull     TrapKind = "NULL"
	TrapFreed    TrapKind = "FREED"
	TrapSpecial  TrapKind = "SPECIAL"
	TrapBelow    TrapKind = "BELOW"
	TrapAbove    TrapKind = "ABOVE"
	TrapShort    TrapKind = "SHORT"
	TrapReadOnly TrapKind = "READONLY"
	TrapAlign    TrapKind = "ALIGN"
)

// The other traps.
const (
	TrapNotFunction   TrapKind = "NOT-FUNCTION"
	TrapBadEntry      TrapKind = "BAD-ENTRY"
	TrapArgSize       TrapKind = "ARG-SIZE"
	TrapRetSize       TrapKind = "RET-SIZE"
	TrapBadFree       TrapKind = "BAD-FREE"
	TrapDoubleFree    TrapKind = "DOUBLE-FREE"
	TrapTooBig        TrapKind = "TOO-BIG"
	TrapOutOfMemory   TrapKind = "OUT-OF-MEMORY"
	TrapStackOverflow TrapKind = "STACK-OVERFLOW"
	TrapDivide        TrapKind = "DIVIDE"
	TrapAssert        TrapKind = "ASSERT"
	// TrapStuck means that the runtime left the machine with no next step.
	TrapStuck TrapKind = "STUCK"
	// The last three blame the [Limits] or the user, not the program.
	TrapStepLimit   TrapKind = "STEP-LIMIT"
	TrapMemoryLimit TrapKind = "MEMORY-LIMIT"
	TrapInterrupted TrapKind = "INTERRUPTED"
)

// CutShort reports whether the run was ended from outside, and so has no outcome.
func (k TrapKind) CutShort() bool {
	return k == TrapStepLimit || k == TrapMemoryLimit || k == TrapInterrupted
}

// Trap is the end of a run that did not reach the end of its program.
type Trap struct {
	Kind    TrapKind
	Message string
	// Pointer is the one at fault, and Object what its capability names. Each may be nil.
	Pointer *filc.Pointer
	Object  *filc.Region
	// Stack lists the calls in progress, innermost first.
	Stack []Call
}

// Call is a function in progress, and the line that it has reached.
type Call struct {
	Function string
	Line     int
}

// Line is the line that trapped, or 0 if the trap came at the end of a function.
func (t *Trap) Line() int { return t.Stack[0].Line }

// shownCalls bounds the call stack in a report.
const shownCalls = 12

// Report describes the trap of a program that was read from file.
func (t *Trap) Report(file string) string {
	place := func(line int) string {
		if line == 0 {
			return file
		}
		return fmt.Sprintf("%s:%d", file, line)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s: trap %s: %s\n", place(t.Line()), t.Kind, t.Message)
	if t.Pointer != nil {
		fmt.Fprintf(&b, "  pointer %#x\n  bounds  %s\n", t.Pointer.Addr, bounds(t.Pointer.Cap, t.Object))
	}
	for i, call := range t.Stack {
		if hidden := len(t.Stack) - shownCalls - 1; hidden <= 0 || i < shownCalls || i == len(t.Stack)-1 {
			fmt.Fprintf(&b, "  in %s at %s\n", call.Function, place(call.Line))
		} else if i == shownCalls {
			fmt.Fprintf(&b, "  in %d more calls\n", hidden)
		}
	}
	return b.String()
}

// bounds describes a capability, given the object that it names.
func bounds(c filc.Cap, object *filc.Region) string {
	switch {
	case c.Kind == filc.Fn:
		return "(function)"
	case object == nil:
		return "(none)"
	}
	text := fmt.Sprintf("[%#x, %#x)", object.Base, object.Base+object.Size)
	if object.Life == filc.Freed {
		text += " freed"
	}
	if c.Kind == filc.Ro {
		text += " read-only"
	}
	return text
}

// object is the header that c names, or nil.
func (m *Machine) object(c filc.Cap) *filc.Region {
	if r, ok := m.Space.Region(c.Base); ok && c.IsObject() {
		return &r
	}
	return nil
}

// trap ends the run. It returns false, which is what a step that traps returns.
func (m *Machine) trap(kind TrapKind, format string, args ...any) bool {
	m.trapped = &Trap{Kind: kind, Message: fmt.Sprintf(format, args...)}
	at := m.current
	for i := len(m.frames) - 1; i >= 0; i-- {
		m.trapped.Stack = append(m.trapped.Stack, Call{m.frames[i].function.name, at.stmt.Line})
		at = m.frames[i].caller
	}
	return false
}

func (m *Machine) trapOn(p filc.Pointer, kind TrapKind, format string, args ...any) bool {
	m.trap(kind, format, args...)
	m.trapped.Pointer, m.trapped.Object = &p, m.object(p.Cap)
	return false
}
