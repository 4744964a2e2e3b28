package yrcproof

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/model"
)

func TestReachableAgreesWithTheOracle(t *testing.T) {
	set := rapid.Map(rapid.Uint8Max(1<<Objs-1), func(bits uint8) Set { return Set(bits) })
	rapid.Check(t, func(t *rapid.T) {
		s := State{Roots: set.Draw(t, "roots")}
		var g model.Graph
		for x := range Obj(Objs) {
			g.Add(model.Cell(x + 1))
		}
		for x := range s.Roots.All {
			g.Hold(model.Cell(x + 1))
		}
		for u := range s.Edges {
			s.Edges[u] = set.Draw(t, "targets")
			for v := range s.Edges[u].All {
				g.Store(model.Cell(u+1), int(v), model.Cell(v+1))
			}
		}
		for x := range Obj(Objs) {
			require.Equal(t, g.Reachable(model.Cell(x+1)), Reachable(s).Has(x))
			require.Equal(t, !Reachable(s).Has(x), CollectorFrees(s, x))
		}
	})
}

func TestSteps(t *testing.T) {
	// Cell 0 is held and points to 1. Cell 2 is garbage that points to itself, and 3 is free.
	s := State{Edges: [Objs]Set{0b10, 0, 0b100}, Roots: 0b1, Allocated: 0b111}
	const garbage = 0b100
	require.True(t, DeadInv(s, garbage))
	for _, c := range []struct {
		step   Step
		lawful bool
		after  string
	}{
		{Step{Write, 0, 1, 0}, true, "(roots {0}, edges [0→0 2→2], allocated {0, 1, 2})"},
		{Step{Write, 0, 1, 1}, true, s.String()},
		{Step{Write, 1, 0, 2}, false, "(roots {0}, edges [0→1 1→2 2→2], allocated {0, 1, 2})"},
		{Step{Action: WriteNil, X: 0, Old: 1}, true, "(roots {0}, edges [2→2], allocated {0, 1, 2})"},
		{Step{Action: RootCopy, X: 2}, false, "(roots {0, 2}, edges [0→1 2→2], allocated {0, 1, 2})"},
		{Step{Action: RootDrop, X: 0}, true, "(roots {}, edges [0→1 2→2], allocated {0, 1, 2})"},
		{Step{Action: Alloc, X: 3}, true, "(roots {0, 3}, edges [0→1 2→2], allocated {0, 1, 2, 3})"},
		{Step{Action: ForeignFree, X: 1}, false, "(roots {0}, edges [2→2], allocated {0, 2})"},
		{Step{Action: ForeignFree, X: 2}, false, "(roots {0}, edges [0→1], allocated {0, 1})"},
	} {
		assert.Equal(t, c.lawful, MutStep(garbage, s, c.step), c.step)
		assert.Equal(t, c.after, s.After(c.step).String(), c.step)
	}
}
