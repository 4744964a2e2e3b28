package programs

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/ir"
)

func read(text string) (*ir.Program, error) { return ir.Read("test.ir", strings.NewReader(text)) }

func TestPrintThenParse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := Generate(t)
		again, err := read(p.String())
		require.NoError(t, err)
		for _, f := range append(again.Funcs, ir.Func{Body: again.Main}) {
			for s := range ir.Walk(f.Body) {
				s.Line = 0
			}
		}
		require.Equal(t, p.Main, again.Main)
		require.Equal(t, p.String(), again.String())
	})
}

// The generator's picture of the heap is right if only its closing mistakes trap.
func TestProgramsBehaveUntilTheirLastLines(t *testing.T) {
	m := interp.Machine{Limits: Limits, Output: io.Discard}
	traps := 0
	for seed := range 1000 {
		text := rapid.Custom(Generate).Example(seed).String()
		p, err := read(text)
		require.NoError(t, err)
		m.Load(p)
		if trap := m.Run(bump.Start(&m.Space)); trap != nil {
			traps++
			require.Greater(t, trap.Line(), strings.Count(text, "\n")-3, "%s%s", trap.Report("test.ir"), text)
		}
	}
	assert.InDelta(t, 280, traps, 80)
}

func TestSmallProgramsAreValidAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for p := range small(2) {
		require.Nil(t, p.Check())
		require.False(t, seen[p.String()])
		seen[p.String()] = true
	}
	// 8 statements read no register, and 3 of them assign one. 17 can follow those 3.
	assert.Len(t, seen, 5*8+3*17)
}

func TestSimplifyKeepsProgramsValidAndItsInputWhole(t *testing.T) {
	for seed := range 10 {
		p := rapid.Custom(Generate).Example(seed)
		text, proposed := p.String(), 0
		for q := range simplify(p) {
			proposed++
			_, err := read(q.String())
			require.NoError(t, err)
		}
		assert.Positive(t, proposed)
		assert.Equal(t, text, p.String())
	}
}
