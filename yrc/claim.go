package yrc

import "github.com/oblige/oblige/sched"

// Decision is what a capture does about a cell: the proof's ClaimResult.
type Decision uint8

// The four decisions.
const (
	Mine Decision = iota
	Refuse
	Prune
	Claim
)

// claimCell decides on c, reached from the given cell or, if that is nil, as a
// root. For Mine and Claim it also returns c's node.
func (t *Thread) claimCell(c, from Cell) (Decision, int) {
	inPlay := 0
	if t.has(BoundBeforeClaimWord) {
		inPlay = t.slotsInPlay("active.bound")
	}
	word := t.readClaim(c, "claim.load")
	d := t.decide(word, from == 0, inPlay)
	for d == Claim {
		seen, ok := t.writeTag(c, word)
		if ok {
			break
		}
		word = seen
		d = t.decide(word, from == 0, inPlay)
	}
	t.emit(Event{Kind: Decided, Cell: c.ID(), Target: from.ID(), Value: int(d)})
	if d == Claim {
		return d, t.save(c, word)
	}
	return d, word.Index()
}

func (t *Thread) decide(word ClaimWord, root bool, inPlay int) Decision {
	switch tag := word.Tag(); {
	case tag == t.tag:
		return Mine
	case word.IsStamp():
		if !root && (word.Epoch() == t.epoch || t.has(PruneAnyEpoch)) && word.Age() >= t.h.cfg.PromoteAge {
			return Prune
		}
	case tag != 0 && !t.solo:
		// hafter: a bound loaded before the word could miss the tag's slot.
		if !t.has(BoundBeforeClaimWord) {
			inPlay = t.slotsInPlay("active.bound")
		}
		if t.isActiveTag(tag, inPlay) {
			return Refuse
		}
	}
	return Claim
}

func (t *Thread) writeTag(c Cell, old ClaimWord) (ClaimWord, bool) {
	mine := TagWord(t.tag, len(t.nodes))
	if t.solo {
		t.storeClaim(c, mine, sched.Plain, "claim.store")
		return old, true
	}
	return t.casClaim(c, old, mine, "claim.cas")
}

// save gives a newly claimed cell its node. A slice entry loses its flag in the
// step that reads its count, so that any later decrement registers it again.
func (t *Thread) save(c Cell, old ClaimWord) int {
	count := t.loadRC(c, sched.Acquire, "claim.count")
	if count.flagged() {
		if _, listed := t.unclaimed[c.address()]; listed {
			delete(t.unclaimed, c.address())
			if !t.has(LateUnflag) {
				count = t.unflag(c, count)
			}
		}
	}
	age := min(old.Age(), t.h.cfg.AgeCap)
	if t.has(AgeForgotten) {
		age = 0
	}
	t.emit(Event{Kind: Saved, Cell: c.ID(), Value: count.refs(), Index: age})
	t.nodes = append(t.nodes, node{cell: c, refs: count.refs(), age: age, low: len(t.nodes), scc: onStack})
	return len(t.nodes) - 1
}
