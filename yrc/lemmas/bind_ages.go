package lemmas

import (
	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// claimWrote follows ownership: a tag takes a cell, and a stamp gives it up.
func (m *Monitor) claimWrote(t *thread, c *cell, word yrc.ClaimWord) {
	col := t.current
	switch {
	case !word.IsStamp():
		t.nodes = append(t.nodes, node{cell: c, before: t.read, after: t.read, group: c.group})
		c.owner, c.node, c.group = col, len(t.nodes)-1, group{}
		c.interference = interference{}
	case c.owner == col:
		n := &t.nodes[c.node]
		n.after, n.stamped = word, true
		c.owner, c.group = nil, group{col.commitT, n.scc}
		if word.Age() >= m.PromoteAge {
			c.promotedIn = word.Epoch()
		}
	}
}

// longestAgeing bounds the ages kept for a cell.
const longestAgeing = 8

func (m *Monitor) saved(t *thread, c *cell, age int) {
	c.saved = true
	if c.promotedIn >= 0 {
		tracedOncePerEpoch.Check(m.judge, retrace{c.name, c.promotedIn, t.current.epoch})
	}
	if t.read.Age() > m.AgeCap {
		c.ages = c.ages[:0]
		return
	}
	if len(c.ages) > min(m.PromoteAge, longestAgeing) {
		c.ages = append(c.ages[:0], c.ages[1:]...)
	}
	if c.ages = append(c.ages, age); len(c.ages) < 2 {
		return
	}
	i := &m.scratch.ageing
	*i = ageing{age: c.ages, a: c.ages[0], promoteAge: m.PromoteAge, read: modelWord(t.read)}
	ageFrozenIfNeverRestamped.Check(m.judge, i)
	agePromotesIfRestamped.Check(m.judge, i)
}

// descended judges an edge between two cells that one commit stamped together.
func (m *Monitor) descended(t *thread, from, to *cell, r ClaimResult) {
	col := t.current
	if from.owner != col {
		return
	}
	source, target := t.nodes[from.node], to.group
	if r == Claim && to.owner == col {
		target = t.nodes[to.node].group
	}
	if source.group == (group{}) || source.group != target {
		return
	}
	i := &m.scratch.descent
	*i = descent{
		w: append(i.w[:0], modelWord(source.before), modelWord(t.read)), ms: append(i.ms[:0], 0, 1), u: 0, v: 1,
		curEpoch: col.epoch, promoteAge: m.PromoteAge, pruned: r == Prune,
	}
	uniformNoInternalPrune.Check(m.judge, i)
	noInternalPruneFromRoots.Check(m.judge, i)
}

// checkStamps judges whether the commit stamped each SCC, and how.
func (m *Monitor) checkStamps(t *thread) {
	for rest := t.members; len(rest) > 0; {
		first, n := &t.nodes[rest[0]], 0
		i := survivor{x: first.cell.name}
		if verdicts := t.peer.verdicts; first.scc >= 0 && first.scc < len(verdicts) {
			i.demoted = verdicts[first.scc].demoted
		}
		for ; n < len(rest) && t.nodes[rest[n]].scc == first.scc; n++ {
			member := &t.nodes[rest[n]]
			i.stamped, i.dead = i.stamped || member.stamped, i.dead || member.dead
			i.pruned, i.peeked = i.pruned || member.pruned, i.peeked || member.peeked
		}
		cleanSurvivorsStamped.Check(m.judge, i)
		if i.stamped {
			m.checkStamping(t, rest[:n])
		}
		rest = rest[n:]
	}
}

// checkStamping takes w from before the claims and w' from this commit's own
// stores: by now another collection may have claimed a member again.
func (m *Monitor) checkStamping(t *thread, members []int) {
	e := t.current.epoch
	i := &m.scratch.stamping
	*i = stamping{w: i.w[:0], uniform: i.uniform[:0], perCell: i.perCell[:0], ms: i.ms[:0], names: i.names[:0], e: e, curEpoch: e, promoteAge: m.PromoteAge}
	for x, n := range members {
		before := t.nodes[n].before
		i.ms, i.names, i.w = append(i.ms, x), append(i.names, t.nodes[n].cell.name), append(i.w, modelWord(before))
		i.uniform, i.perCell = append(i.uniform, modelWord(t.nodes[n].after)), append(i.perCell, Stamp(e, before.Age()+1))
		// The youngest and the oldest member are the tightest cases of each theorem.
		if before.Age() < CapturedAge(i.w, i.u) {
			i.u = x
		}
		if before.Age() >= CapturedAge(i.w, i.v) {
			i.v = x
		}
	}
	// The proof does not model the cap on saved ages.
	if i.a = CapturedAge(i.w, i.u); i.a > m.AgeCap {
		return
	}
	stampedUniform.Check(m.judge, i)
	committedSccNoInternalPrune.Check(m.judge, i)
	uniformAgeLePerCell.Check(m.judge, i)
	uniformNeverHastensPromotion.Check(m.judge, i)
	uniformAgeSucc.Check(m.judge, i)
}
