package lemmas

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/oblige/oblige/model/yrctarjan"
	. "github.com/oblige/oblige/obligations"
)

// yrc_tarjan_proof.lean: one scan of the condensation finds exactly the garbage.

// condensed is a graph g of cells, and what a capture made of it.
type condensed struct {
	Condensation
	g CellGraph

	// What several theorems mention is worked out once, by derive.
	horder, hfix, connected bool
	live, cellLive          []bool
	// cross has the edges of g that join two SCCs.
	cross Graph
	// anchored says of each SCC whether a member has an outside reference.
	anchored []bool
}

func (i *condensed) derive() *condensed {
	i.horder, i.hfix, i.live = i.Descends(), i.ScanEq(), i.LiveScc()
	i.connected = i.g.Connected(len(i.Sccs))
	i.g.Condense(len(i.Sccs), &i.cross)
	return i.deriveLiveness()
}

// deriveLiveness works out what depends on the cells' outside references.
func (i *condensed) deriveLiveness() *condensed {
	i.cellLive, i.anchored = i.g.CellLive(), zeroes(i.anchored, len(i.Sccs))
	for _, c := range i.g.Cells {
		if c.Captured && c.ExtRef {
			i.anchored[c.Scc] = true
		}
	}
	return i
}

func (i *condensed) String() string {
	const shown = 12
	var b strings.Builder
	for n, s := range i.Sccs[:min(len(i.Sccs), shown)] {
		var members []string
		for x, c := range i.g.Cells {
			if c.Captured && c.Scc == n && len(members) < shown {
				members = append(members, fmt.Sprint(x, either(c.ExtRef, "*", "")))
			}
		}
		fmt.Fprintf(&b, "SCC %d = %v: sumRefs %d, internal %d, extRefs %d%s, %s%s; ", n, members, s.SumRefs, s.Internal, s.ExtRefs,
			either(s.Seed, ", seed", ""), either(s.Dead, "marked dead", "not marked"), either(s.Demoted, ", demoted", ""))
	}
	return fmt.Sprintf("%scross edges %v; edges of cells, numbered as claimed (* has an outside reference) %v", &b, &i.Graph, &i.g.Graph)
}

func (i *condensed) everyScc(holds func(n int, s *Scc) bool) bool {
	for n := range i.Sccs {
		if !holds(n, &i.Sccs[n]) {
			return false
		}
	}
	return true
}

func (i *condensed) everyEdge(holds func(from, to *Scc) bool) bool {
	return !slices.ContainsFunc(i.Edges, func(e Edge) bool { return !holds(&i.Sccs[e.From], &i.Sccs[e.To]) })
}

func (i *condensed) everyCaptured(holds func(live bool, scc int) bool) bool {
	for x, c := range i.g.Cells {
		if c.Captured && !holds(i.cellLive[x], c.Scc) {
			return false
		}
	}
	return true
}

var (
	horder = Owed("horder", "every cross edge runs from a higher SCC number to a lower",
		func(i *condensed) bool { return i.horder }).By("yrc.Thread.follow")
	hfix = Owed("hfix", "an SCC is marked dead exactly when it has no outside reference, no seed and only dead predecessors",
		func(i *condensed) bool { return i.hfix }).By("yrc.Thread.findDead")
)

var liveNotDead = New(Spec[*condensed]{
	ID: "yrc/live_not_dead", Source: tarjanProof,
	Gloss: "The scan marks no live SCC dead.",
	Given: []Clause[*condensed]{hfix},
	Then: func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return !i.live[n] || !s.Dead })
	},
	Model: genCondensed,
})

var notLiveDead = New(Spec[*condensed]{
	ID: "yrc/not_live_dead", Source: tarjanProof,
	Gloss: "The scan marks dead every SCC that is not live.",
	Given: []Clause[*condensed]{horder, hfix},
	Then: func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return i.live[n] || s.Dead })
	},
	Model: genCondensed,
})

var scanDeadIffNotLive = New(Spec[*condensed]{
	ID: "yrc/scan_dead_iff_not_live", Source: tarjanProof,
	Gloss: "One scan from the highest SCC down marks exactly those that are not live.",
	Given: []Clause[*condensed]{horder, hfix},
	Then: func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return s.Dead == !i.live[n] })
	},
	Model: genCondensed,
})

var implFixpointIsSpec = New(Spec[*condensed]{
	ID: "yrc/impl_fixpoint_is_spec", Source: tarjanProof,
	Gloss: "Testing sumRefs − internal − deadIn for 0 gives the marks that the specification of the scan asks for.",
	Given: []Clause[*condensed]{
		Owed("hcount", "the counts of an SCC add up to its outside references, its own edges and the cross edges into it", func(i *condensed) bool {
			return i.everyScc(func(n int, s *Scc) bool { return s.SumRefs == s.ExtRefs+s.Internal+i.InCount(n) })
		}).By("yrc.Thread.ascend"),
		Owed("himpl", "an SCC is marked dead exactly when it is not forced live and sumRefs − internal − deadIn is 0",
			(*condensed).ImplEq).By("yrc.Thread.findDead"),
	},
	Then:  func(i *condensed) bool { return i.hfix },
	Model: genCondensed,
})

// nothingMissed are the hypotheses that no reference to a captured cell goes uncounted.
var nothingMissed = []Clause[*condensed]{
	Owed("h_edge_resp", "an edge between captured cells stays in one SCC or is recorded as a cross edge",
		func(i *condensed) bool { return i.Includes(&i.cross) }).By("yrc.Thread.follow"),
	Owed("h_closed", "an edge from outside the capture counts as an outside reference", func(i *condensed) bool {
		return !slices.ContainsFunc(i.g.Edges, func(e Edge) bool {
			u, v := i.g.Cells[e.From], i.g.Cells[e.To]
			return !u.Captured && v.Captured && i.Sccs[v.Scc].ExtRefs == 0
		})
	}).By("yrc.Thread.ascend"),
	Owed("h_ext", "an outside reference to a cell counts for its SCC", func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return !i.anchored[n] || s.ExtRefs > 0 })
	}).By("yrc.Thread.ascend"),
}

var capturedLiveScc = New(Spec[*condensed]{
	ID: "yrc/captured_live_scc", Source: tarjanProof,
	Gloss: "A captured cell that is live is in a live SCC.",
	Given: nothingMissed,
	Then: func(i *condensed) bool {
		return i.everyCaptured(func(live bool, s int) bool { return !live || i.live[s] })
	},
	Model: genCondensed,
})

var tarjanSound = New(Spec[*condensed]{
	ID: "yrc/tarjan_sound", Source: tarjanProof,
	Gloss: "No cell of an SCC that is marked dead is live in the snapshot.",
	Given: slices.Concat([]Clause[*condensed]{hfix}, nothingMissed),
	Then: func(i *condensed) bool {
		return i.everyCaptured(func(live bool, s int) bool { return !i.Sccs[s].Dead || !live })
	},
	Model: genCondensed,
})

// nothingInvented are the hypotheses that all that keeps an SCC live is real.
var nothingInvented = []Clause[*condensed]{
	Owed("h_ext_exact", "an SCC with an outside count has a member with an outside reference", func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return s.ExtRefs == 0 || i.anchored[n] })
	}).By("yrc.Thread.ascend"),
	Owed("h_seed_exact", "a seed has a member that is listed as a candidate or has another outside reference", func(i *condensed) bool {
		return i.everyScc(func(n int, s *Scc) bool { return !s.Seed || i.anchored[n] })
	}).By("yrc.Thread.findDead"),
	Owed("h_cross_real", "every cross edge stands for an edge between members of its two SCCs",
		func(i *condensed) bool { return i.cross.Includes(&i.Graph) }).By("yrc.Thread.follow"),
	Owed("h_conn", "the members of an SCC reach each other",
		func(i *condensed) bool { return i.connected }).By("yrc.Thread.follow"),
}

var liveSccCellsLive = New(Spec[*condensed]{
	ID: "yrc/live_scc_cells_live", Source: tarjanProof,
	Gloss: "Every cell of a live SCC is live.",
	Given: nothingInvented,
	Then: func(i *condensed) bool {
		return i.everyCaptured(func(live bool, s int) bool { return !i.live[s] || live })
	},
	Model: genCondensed,
})

var tarjanComplete = New(Spec[*condensed]{
	ID: "yrc/tarjan_complete", Source: tarjanProof,
	Gloss: "Every captured cell that is garbage in the snapshot is marked dead.",
	Given: slices.Concat([]Clause[*condensed]{horder, hfix}, nothingInvented),
	Then: func(i *condensed) bool {
		return i.everyCaptured(func(live bool, s int) bool { return live || i.Sccs[s].Dead })
	},
	Model: genCondensed,
})

var demotionClosureSound = New(Spec[*condensed]{
	ID: "yrc/demotion_closure_sound", Source: tarjanProof,
	Gloss: "After the demotions, only SCCs that will be freed point to one that will be.",
	Given: []Clause[*condensed]{
		hfix,
		Owed("hK_closed", "a dead SCC is demoted if a demoted one points to it", func(i *condensed) bool {
			return i.everyEdge(func(from, to *Scc) bool { return !from.Demoted || !to.Dead || to.Demoted })
		}).By("yrc.Thread.recheck"),
	},
	Then: func(i *condensed) bool {
		return i.everyEdge(func(from, to *Scc) bool { return !to.Dead || to.Demoted || from.Dead && !from.Demoted })
	},
	Model: genCondensed,
})
