package marksweep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
)

func TestEdgesComeFromPointersOnly(t *testing.T) {
	d := Declarations{Classes: []Class{{Fields: []Field{
		{Type: Type{Elem: 1}},
		{Type: Type{Form: Multi, Elem: 2}},
		{Type: Type{Form: Map, Key: 3, Elem: 4}},
		{Type: Type{Form: Map, Key: Int, Elem: Int}},
		{Type: Type{Form: Ref}},
		{Type: Type{Form: Backlink}},
		{Type: Type{Form: Actor}},
	}}, {}, {}, {}, {}}, Escapes: []Escape{{Class: 2}}}
	assert.Equal(t, Graph{{1, 2, 3, 4}, nil, nil, nil, nil}, d.Graph())
	assert.Equal(t, []bool{false, false, true, false, false}, d.Traced())
}

func TestLinearAnswersMatchTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := make(Graph, rapid.IntRange(1, 7).Draw(t, "classes"))
		marked := make([]bool, len(g))
		for c := range g {
			for _, to := range rapid.SliceOfN(rapid.IntRange(0, len(g)-1), 0, 2).Draw(t, "edges") {
				g[c] = append(g[c], Atom(to))
			}
			marked[c] = rapid.Bool().Draw(t, "marked")
		}
		onCycle, component, leads := g.OnCycle(), g.Components(), g.LeadsTo(marked)
		for a := range Atom(len(g)) {
			require.Equal(t, g.Reaches(a, a), onCycle[a])
			reachesMarked := false
			for b := range Atom(len(g)) {
				require.Equal(t, a == b || g.Reaches(a, b) && g.Reaches(b, a), component[a] == component[b])
				reachesMarked = reachesMarked || marked[b] && g.Reaches(a, b)
			}
			require.Equal(t, reachesMarked, leads[a])
		}
	})
}

func TestWhiteAmongLooksThroughOwnedCellsOnly(t *testing.T) {
	var h Heap
	h.Reset(0)
	box, black, white := h.New(2), h.New(1), h.New(0)
	colour := func(v Value) Colour { return map[Value]Colour{box: Owned, black: Black, white: White}[v] }
	h.Slots[box][0], h.Slots[black][0] = black, white
	assert.Zero(t, h.WhiteAmong([]Value{box, 0, -3}, colour))
	h.Slots[box][1] = white
	assert.Equal(t, white, h.WhiteAmong([]Value{box}, colour))
}

func TestAnObjectMovedToARootNeedsTheBarrier(t *testing.T) {
	hide := func(lapse Lapse) *Cycle {
		return RunCycle([]Value{1}, [][]Value{{2}, nil}, []Step{{Action: Transfer}}, lapse)
	}
	assert.Equal(t, Record{}, hide(NoLapse).Record)
	assert.Zero(t, hide(NoLapse).Dangling())
	assert.Equal(t, Record{WhiteDeleted: 2, Lost: 2}, hide(SkipBarrier).Record)
	assert.Equal(t, Value(2), hide(SkipBarrier).Dangling())
}
