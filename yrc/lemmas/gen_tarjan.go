package lemmas

import (
	"slices"

	"pgregory.net/rapid"

	. "github.com/oblige/oblige/model/yrctarjan"
	. "github.com/oblige/oblige/obligations"
)

// genCondensed builds a heap around a condensation. Wherever the omitted
// hypothesis would force something, a coin decides instead.
func genCondensed(t *rapid.T, omit Omit) *condensed {
	b := condenser{t: t, omit: omit, condensed: new(condensed)}
	n := 1 + upTo(t, 2)
	b.Sccs = make([]Scc, n)
	b.Reset(n)
	// SCC s has cells 2s and 2s+1. The last cell is not captured.
	b.g.Reset(2*n + 1)
	for s := range n {
		b.members(s)
	}
	b.g.Cells = append(b.g.Cells, Cell{ExtRef: coin(t)})
	for range upTo(t, 4) {
		b.crossEdge(upTo(t, n-1), upTo(t, n-1))
	}
	if s := upTo(t, n-1); coin(t) {
		b.g.Add(2*n, 2*s)
		if b.kept("h_closed") {
			b.Sccs[s].ExtRefs++
			b.g.Cells[2*s].ExtRef = true
		}
	}
	b.scan()
	return b.derive()
}

type condenser struct {
	*condensed
	t    *rapid.T
	omit Omit
}

func (b condenser) kept(hypotheses ...Omit) bool {
	return !slices.Contains(hypotheses, b.omit) || coin(b.t)
}

func (b condenser) members(n int) {
	s := &b.Sccs[n]
	held, listed := upTo(b.t, 3) == 3, upTo(b.t, 3) == 3
	s.Seed = listed && held || !b.kept("h_seed_exact")
	if held && b.kept("h_ext") || !b.kept("h_ext_exact") {
		s.ExtRefs = 1 + upTo(b.t, 1)
	}
	b.g.Cells = append(b.g.Cells, Cell{Captured: true, Scc: n}, Cell{Captured: true, Scc: n, ExtRef: held})
	b.g.Add(2*n, 2*n+1)
	if s.Internal = 1; b.kept("h_conn") {
		b.g.Add(2*n+1, 2*n)
		s.Internal++
	}
}

func (b condenser) crossEdge(from, to int) {
	if from == to {
		return
	}
	if b.omit == "horder" {
		b.link(min(from, to), max(from, to))
	}
	b.link(max(from, to), min(from, to))
}

func (b condenser) link(from, to int) {
	if b.kept("h_edge_resp") {
		b.Add(from, to)
	}
	if b.kept("h_cross_real") {
		b.g.Add(2*from, 2*to)
	}
}

// scan sums the counts, marks and demotes. On a cycle it marks nothing, which also solves ScanEq.
func (b condenser) scan() {
	for n := range slices.Backward(b.Sccs) {
		s, deadIn := &b.Sccs[n], b.DeadInCount(n)
		s.SumRefs = s.Internal + b.InCount(n) + either(b.kept("hcount"), s.ExtRefs, upTo(b.t, 1))
		s.Dead = (!s.Seed && deadIn == b.InCount(n) && s.SumRefs == s.Internal+deadIn) == b.kept("hfix", "himpl")
		behindDemoted := slices.ContainsFunc(b.Edges, func(e Edge) bool { return e.To == n && b.Sccs[e.From].Demoted })
		s.Demoted = s.Dead && (behindDemoted && b.kept("hK_closed") || coin(b.t))
	}
}
