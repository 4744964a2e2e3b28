package subject

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/sched"
)

func format(s *scenario) string {
	var b strings.Builder
	for i, k := range knobs {
		if s.settings[i] != k.unset {
			fmt.Fprintf(&b, "set %s %d\n", k.name, s.settings[i])
		}
	}
	for _, w := range weakenings {
		if s.weakened&w.fault != 0 {
			fmt.Fprintf(&b, "weaken %s\n", w.name)
		}
	}
	for _, o := range s.setup {
		fmt.Fprintf(&b, "setup %s: %s\n", sched.Name(o.thread), s.spell(o))
	}
	for thread, program := range s.threads {
		for _, o := range program {
			fmt.Fprintf(&b, "%s: %s\n", sched.Name(thread), s.spell(o))
		}
	}
	return b.String()
}

// spellings give each operation's words. V and W are variables, F a field, N a number.
var spellings = [...]string{
	opNew:     "V = new",
	opCopy:    "V = W",
	opShare:   "share V",
	opDrop:    "drop V",
	opAssign:  "V.F = W",
	opClear:   "V.F = nil",
	opMoveIn:  "V.F = move W",
	opLoad:    "V = W.F",
	opMoveOut: "V = move W.F",
	opCollect: "collect",
	opPartial: "partial N",
	opPrepare: "prepare",
	opExit:    "exit",
	opEnable:  "enable",
	opDisable: "disable",
}

func (s *scenario) spell(o op) string {
	var b strings.Builder
	if o.fenced {
		b.WriteString("fenced ")
	}
	for _, r := range spellings[o.kind] {
		switch r {
		case 'V':
			b.WriteString(s.names[o.v])
		case 'W':
			b.WriteString(s.names[o.w])
		case 'F', 'N':
			fmt.Fprint(&b, o.n)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
