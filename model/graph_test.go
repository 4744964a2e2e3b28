package model

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
)

// naive is the graph written to be trusted on sight.
type naive map[Cell]*naiveCell

type naiveCell struct {
	id     Cell
	roots  int
	values map[int]Cell
	points map[int]*naiveCell
}

// distances gives the number of fields between a root and each reachable cell.
func (n naive) distances() map[Cell]int {
	distance := map[Cell]int{}
	var visit func(c *naiveCell, d int)
	visit = func(c *naiveCell, d int) {
		if c == nil || n[c.id] != c {
			return
		}
		if best, seen := distance[c.id]; seen && best <= d {
			return
		}
		distance[c.id] = d
		for _, to := range c.points {
			visit(to, d+1)
		}
	}
	for _, c := range n {
		if c.roots > 0 {
			visit(c, 0)
		}
	}
	return distance
}

func (n naive) refs(c *naiveCell) int {
	refs := c.roots
	for _, from := range n {
		for _, to := range from.points {
			if to == c {
				refs++
			}
		}
	}
	return refs
}

func TestGraphAgreesWithANaiveSearch(t *testing.T) {
	ids := []Cell{1, 2, 3, 4, 70, denseCells, 1<<64 - 1}
	cells := rapid.SampledFrom(ids)
	fields := rapid.SampledFrom([]int{0, 1, nearFields - 1, nearFields, 1 << 30})
	var g Graph // shared, so that Reset is tested too
	rapid.Check(t, func(t *rapid.T) {
		g.Reset()
		want := naive{}
		add := func(c Cell) {
			g.Add(c)
			if want[c] == nil {
				want[c] = &naiveCell{id: c, values: map[int]Cell{}, points: map[int]*naiveCell{}}
			}
		}
		for _, c := range ids {
			add(c)
		}
		for range 150 {
			c := cells.Draw(t, "cell")
			cell := want[c]
			switch op := rapid.Uint8().Draw(t, "op") % 16; {
			case cell == nil:
				require.False(t, g.Has(c) || g.Reachable(c) || g.Drop(c))
				add(c)
			case op < 5:
				field, v := fields.Draw(t, "field"), cells.Draw(t, "value")
				if op == 4 {
					v = 0
				}
				require.Equal(t, cell.values[field], g.Field(c, field))
				g.Store(c, field, v)
				cell.values[field], cell.points[field] = v, want[v]
			case op < 9:
				_, reachable := want.distances()[c]
				require.Equal(t, reachable, g.Reachable(c))
				require.Equal(t, want.refs(cell), g.Refs(c))
			case op < 12:
				require.Equal(t, cell.roots > 0, g.Drop(c))
				cell.roots = max(cell.roots-1, 0)
			case op == 12:
				g.Hold(c)
				cell.roots++
			case op == 13:
				g.Remove(c)
				delete(want, c)
			case op == 14:
				require.Equal(t, len(want)-len(want.distances()), g.Garbage())
				require.Equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(g.Cells()))
			default:
				at, path := g.Path(c)
				distance, reachable := want.distances()[c]
				require.Equal(t, reachable, g.Roots(at) > 0)
				require.Len(t, path, distance)
				for _, field := range path {
					at = g.Field(at, field)
				}
				require.Equal(t, reachable, at == c)
			}
		}
	})
}

// ring builds a doubly linked ring of the cells 1 to n.
func ring(g *Graph, n Cell) {
	for c := range n {
		g.Add(c + 1)
	}
	for c := range n {
		g.Store(c+1, 0, (c+1)%n+1)
		g.Store((c+1)%n+1, 1, c+1)
	}
}

func TestGarbageIsSearchedOnce(t *testing.T) {
	const n = 1000
	var g Graph
	ring(&g, n)
	visited := 0
	for c := Cell(n); c > 0; c-- {
		g.work = g.work[:0]
		require.False(t, g.Reachable(c))
		visited += len(g.work)
		g.Remove(c)
	}
	assert.Equal(t, n, visited)
}

func TestMemoryIsBoundedByTheCellsInTheGraph(t *testing.T) {
	var g Graph
	for c := Cell(denseCells); c < denseCells+10_000; c++ {
		g.Add(c)
		g.Store(c, 9, c-1)
		g.Remove(c - 2)
	}
	assert.Equal(t, 2, g.Len())
	assert.Equal(t, 2, g.Fields())
	assert.LessOrEqual(t, len(g.nodes)+len(g.edges)+len(g.sparse)+len(g.far), 12)
}

func BenchmarkFreeARingOfAMillion(b *testing.B) {
	const n = 1_000_000
	var g Graph
	for b.Loop() {
		ring(&g, n)
		for c := Cell(n); c > 0; c-- {
			g.Reachable(c)
			g.Remove(c)
		}
	}
}

func TestAGrowingGraphLeavesLittleBehind(t *testing.T) {
	const cells = 100_000
	var before, after runtime.MemStats
	var g Graph
	runtime.ReadMemStats(&before)
	for c := range Cell(cells) {
		g.Add(c)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, (after.TotalAlloc-before.TotalAlloc)/cells, uint64(250), "bytes for each cell")
}
