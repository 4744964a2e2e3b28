package yrctarjan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
)

const nodes = 6

func drawEdges(t *rapid.T, g *Graph) {
	g.Reset(nodes)
	node := rapid.IntRange(0, nodes-1)
	for range rapid.IntRange(0, 12).Draw(t, "edges") {
		g.Add(node.Draw(t, "from"), node.Draw(t, "to"))
	}
}

// edgePaths is EdgePath by Warshall's method.
func edgePaths(g *Graph) (path [nodes][nodes]bool) {
	for _, e := range g.Edges {
		path[e.From][e.To] = true
	}
	for via := range nodes {
		path[via][via] = true
		for u := range nodes {
			for v := range nodes {
				path[u][v] = path[u][v] || path[u][via] && path[via][v]
			}
		}
	}
	return path
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	var g CellGraph
	var other Graph
	rapid.Check(t, func(t *rapid.T) {
		drawEdges(t, &g.Graph)
		drawEdges(t, &other)
		g.Cells = g.Cells[:0]
		for range nodes {
			g.Cells = append(g.Cells, Cell{rapid.Bool().Draw(t, "captured"), rapid.Bool().Draw(t, "extRef"), rapid.IntRange(0, 3).Draw(t, "scc")})
		}
		path, live, connected := edgePaths(&g.Graph), make([]bool, nodes), true
		for u, from := range g.Cells {
			for v, to := range g.Cells {
				live[v] = live[v] || from.ExtRef && path[u][v]
				connected = connected && (!from.Captured || !to.Captured || from.Scc != to.Scc || path[u][v])
			}
		}
		require.Equal(t, live, g.CellLive())
		require.Equal(t, connected, g.Connected(4))
		missing := slices.ContainsFunc(other.Edges, func(e Edge) bool { return !slices.Contains(g.Edges, e) })
		require.Equal(t, !missing, g.Includes(&other))

		g.components()
		for u := range nodes {
			for v := range nodes {
				require.Equal(t, path[u][v] && path[v][u], g.nodes[u].mark == g.nodes[v].mark)
			}
		}
	})
}

func TestTheScanEquations(t *testing.T) {
	c := Condensation{Sccs: []Scc{{SumRefs: 2, Dead: true}, {SumRefs: 3, Internal: 3, Dead: true}}}
	c.Reset(2)
	c.Add(1, 0)
	c.Add(1, 0)
	assert.True(t, c.Descends() && c.ScanEq() && c.ImplEq())
	assert.Equal(t, []bool{false, false}, c.LiveScc())

	c.Sccs[1].Seed = true
	assert.False(t, c.ScanEq() || c.ImplEq())
	assert.Equal(t, []bool{true, true}, c.LiveScc())

	c.Add(0, 1)
	assert.False(t, c.Descends())
}
