package interp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
)

type start func(*memory.Space) interp.Runtime

func onBump(space *memory.Space) interp.Runtime { return bump.Start(space) }
func onFUGC(space *memory.Space) interp.Runtime { return fugc.Start(space, fugc.Default) }

// onBusyFUGC is in the middle of a cycle nearly all the time.
func onBusyFUGC(space *memory.Space) interp.Runtime { return fugc.Start(space, fugc.Config{Work: 1}) }

var runtimes = map[string]start{"bump": onBump, "fugc": onFUGC, "busy": onBusyFUGC}

// parse reads a program in which a semicolon also ends a line.
func parse(t testing.TB, text string) *ir.Program {
	t.Helper()
	p, err := ir.Read("test.ir", strings.NewReader(strings.ReplaceAll(text, ";", "\n")))
	require.NoError(t, err)
	return p
}

func run(t testing.TB, text string, on start, limits interp.Limits) (string, *interp.Trap) {
	t.Helper()
	var out strings.Builder
	m := interp.Machine{Limits: limits, Output: &out}
	m.Load(parse(t, text))
	trap := m.Run(on(&m.Space))
	return out.String(), trap
}

// outcome is a program, with what it does on every runtime.
type outcome struct {
	name, program string
	output        string
	trap          interp.TrapKind
	// says is a part of the trap's report.
	says string
}

func testOutcomes(t *testing.T, outcomes []outcome) {
	t.Helper()
	for _, want := range outcomes {
		for name, on := range runtimes {
			t.Run(want.name+"/"+name, func(t *testing.T) { want.test(t, on) })
		}
	}
}

func (want outcome) test(t *testing.T, on start) {
	t.Helper()
	output, trap := run(t, want.program, on, interp.DefaultLimits)
	if want.trap == "" {
		require.Nil(t, trap)
	} else {
		require.NotNil(t, trap)
		require.Equal(t, want.trap, trap.Kind, trap.Report("test.ir"))
		require.Contains(t, trap.Report("test.ir"), want.says)
	}
	require.Equal(t, want.output, output)
}
