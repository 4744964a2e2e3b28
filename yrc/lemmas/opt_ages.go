package lemmas

import (
	"fmt"
	"slices"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// §A: SCC-uniform epoch ages.

const (
	aboutLists  = "It is a fact about lists, not about the collector."
	aboutPreFix = "It describes the per-cell ages that the collector no longer uses."
)

// minimum is a list with its default d, and one more number.
type minimum struct {
	l    []int
	d, a int
}

func (i minimum) String() string { return fmt.Sprintf("l = %v, d = %d, and %d", i.l, i.d, i.a) }

func all[T any](l []T, p func(T) bool) bool {
	for _, x := range l {
		if !p(x) {
			return false
		}
	}
	return true
}

var listMinLe = New(Spec[minimum]{
	ID: "yrc/listMin_le", Source: optProof(96), ModelOnly: aboutLists,
	Gloss: "The minimum of a list is at most each of its elements.",
	Given: []Clause[minimum]{Guard("a is in l", func(i minimum) bool { return slices.Contains(i.l, i.a) })},
	Then:  func(i minimum) bool { return ListMin(i.l, i.d) <= i.a },
	Model: genElement,
})

var listMinGe = New(Spec[minimum]{
	ID: "yrc/listMin_ge", Source: optProof(111), ModelOnly: aboutLists,
	Gloss: "A lower bound of the default and of every element is a lower bound of the minimum.",
	Given: []Clause[minimum]{Guard("the number is at most d and each element", func(i minimum) bool {
		return i.a <= i.d && all(i.l, func(x int) bool { return i.a <= x })
	})},
	Then:  func(i minimum) bool { return i.a <= ListMin(i.l, i.d) },
	Model: genLowerBound,
})

var listMinConst = New(Spec[minimum]{
	ID: "yrc/listMin_const", Source: optProof(123), ModelOnly: aboutLists,
	Gloss: "The minimum of a list whose elements are all the same is that element.",
	Given: []Clause[minimum]{
		Premise("hne", "the list is not empty", func(i minimum) bool { return len(i.l) > 0 }),
		Premise("hall", "every element is a", func(i minimum) bool { return all(i.l, func(x int) bool { return x == i.a }) }),
		Premise("had", "a is at most the default", func(i minimum) bool { return i.a <= i.d }),
	},
	Then:  func(i minimum) bool { return ListMin(i.l, i.d) == i.a },
	Model: genConstant,
})

// stamping is one SCC across one commit. The proof calls the words w, w' and w”.
type stamping struct {
	w, uniform, perCell  Words
	e                    int
	ms                   []Obj
	u, v                 Obj
	curEpoch, promoteAge int
	a                    int
	// names are those of the members, in a run.
	names []cellName
}

func (i *stamping) String() string {
	if i.names != nil {
		return fmt.Sprintf("the members %v had the words %v; a commit in epoch %d left %v, where the proof has age %d",
			i.names, i.w, i.e, i.uniform, SccAge(i.w, i.ms))
	}
	return fmt.Sprintf("ms = %v, w = %v, w' = %v, w'' = %v, e = %d, u = %d, v = %d, curEpoch = %d, promoteAge = %d, a = %d",
		i.ms, i.w, i.uniform, i.perCell, i.e, i.u, i.v, i.curEpoch, i.promoteAge, i.a)
}

func stampedAsOne(name string) Clause[*stamping] {
	return Owed(name, "the commit gives every member of the SCC one stamp: its epoch, and one more than the youngest member's age",
		func(i *stamping) bool { return StampedUniform(i.w, i.uniform, i.e, i.ms) }).By("yrc.Thread.stamp")
}

func uIsMember(name string) Clause[*stamping] {
	return Premise(name, "the cell is a member of the SCC", func(i *stamping) bool { return slices.Contains(i.ms, i.u) })
}

var (
	hv = Premise("hv", "the other cell is a member too", func(i *stamping) bool { return slices.Contains(i.ms, i.v) })
	hp = Premise("hp", "for contrast, each member is stamped with its own age plus one",
		func(i *stamping) bool { return StampedPerCell(i.w, i.perCell, i.e, i.ms) })
)

func sameWord(w Words, ms []Obj) bool { return all(ms, func(x Obj) bool { return w[x] == w[ms[0]] }) }

var stampedUniform = New(Spec[*stamping]{
	ID: "yrc/stamped_uniform", Source: optProof(153),
	Gloss: "After a commit, all members of a stamped SCC carry the same claim word.",
	Given: []Clause[*stamping]{stampedAsOne("h")},
	Then:  func(i *stamping) bool { return sameWord(i.uniform, i.ms) },
	Model: genStamping(map[Omit]freedom{"h": anyUniform}),
})

// descent is a capture at the edge u → v, between members of a stamped SCC.
type descent struct {
	w                    Words
	ms                   []Obj
	u, v                 Obj
	curEpoch, promoteAge int
	pruned               bool
}

func (i *descent) String() string {
	return fmt.Sprintf("members %v have the words %v; in epoch %d with promoteAge %d, the edge %d → %d was pruned: %t",
		i.ms, i.w, i.curEpoch, i.promoteAge, i.u, i.v, i.pruned)
}

func (i *descent) prunable(x Obj) bool { return Prunable(i.curEpoch, i.promoteAge, i.w[x]) }

var huni = Premise("huni", "all members carry the same word", func(i *descent) bool { return sameWord(i.w, i.ms) })

var uniformNoInternalPrune = New(Spec[*descent]{
	ID: "yrc/uniform_no_internal_prune", Source: optProof(165),
	Gloss: "A capture that enters a uniformly stamped SCC through an unpruned member prunes no edge inside it.",
	Given: []Clause[*descent]{
		huni,
		Premise("hu", "the edge's source is a member", func(i *descent) bool { return slices.Contains(i.ms, i.u) }),
		Premise("hv", "the edge's target is a member", func(i *descent) bool { return slices.Contains(i.ms, i.v) }),
		Premise("hdescended", "the source's stamp would not have stopped the capture", func(i *descent) bool { return !i.prunable(i.u) }),
		Definition("prunable", "an edge is pruned exactly when its target has a promoted stamp of this epoch",
			func(i *descent) bool { return i.pruned == i.prunable(i.v) }).By("yrc.Thread.decide"),
	},
	Then:  func(i *descent) bool { return !i.prunable(i.v) },
	Model: genDescent,
})

var committedSccNoInternalPrune = New(Spec[*stamping]{
	ID: "yrc/committed_scc_no_internal_prune", Source: optProof(175),
	Gloss: "In an SCC as a commit leaves it, if one member does not stop a capture then no member does.",
	Given: []Clause[*stamping]{
		stampedAsOne("hst"), uIsMember("hu"), hv,
		Premise("hdescended", "the first cell's new stamp does not stop a capture",
			func(i *stamping) bool { return !Prunable(i.curEpoch, i.promoteAge, i.uniform[i.u]) }),
	},
	Then:  func(i *stamping) bool { return !Prunable(i.curEpoch, i.promoteAge, i.uniform[i.v]) },
	Model: genUnprunedStamping,
})

var perCellAgesDiverge = New(Spec[*stamping]{
	ID: "yrc/perCell_ages_diverge", Source: optProof(187), ModelOnly: aboutPreFix,
	Gloss: "With per-cell ages, two members of one SCC that differ in age go on differing.",
	Given: []Clause[*stamping]{
		hp, uIsMember("hu"), hv,
		Premise("hdiff", "the two were captured at different ages",
			func(i *stamping) bool { return CapturedAge(i.w, i.u) != CapturedAge(i.w, i.v) }),
	},
	Then:  func(i *stamping) bool { return AgeOf(i.perCell[i.u]) != AgeOf(i.perCell[i.v]) },
	Model: genDivergedStamping,
})

type divergence struct{ curEpoch, promoteAge, au, av int }

var divergedAgesPruneInternally = New(Spec[divergence]{
	ID: "yrc/diverged_ages_prune_internally", Source: optProof(198), ModelOnly: aboutPreFix,
	Gloss: "When two members' ages lie on either side of the promotion age, a capture traces one and prunes the other.",
	Given: []Clause[divergence]{
		Premise("hu", "one member is below the promotion age", func(i divergence) bool { return i.au < i.promoteAge }),
		Premise("hv", "the other has reached it", func(i divergence) bool { return i.promoteAge <= i.av }),
	},
	Then: func(i divergence) bool {
		return !Prunable(i.curEpoch, i.promoteAge, Stamp(i.curEpoch, i.au)) && Prunable(i.curEpoch, i.promoteAge, Stamp(i.curEpoch, i.av))
	},
	Model: genDivergence,
})

var uniformAgeLePerCell = New(Spec[*stamping]{
	ID: "yrc/uniform_age_le_perCell", Source: optProof(210),
	Gloss: "The SCC's common age is never above the age that a member would have had on its own.",
	Given: []Clause[*stamping]{stampedAsOne("hu"), hp, uIsMember("hm")},
	Then:  func(i *stamping) bool { return AgeOf(i.uniform[i.u]) <= AgeOf(i.perCell[i.u]) },
	Model: genStamping(contrastFreedoms),
})

var uniformNeverHastensPromotion = New(Spec[*stamping]{
	ID: "yrc/uniform_never_hastens_promotion", Source: optProof(225),
	Gloss: "Wherever the common stamp stops a capture, a per-cell stamp would have stopped it too.",
	Given: []Clause[*stamping]{
		stampedAsOne("hu"), hp, uIsMember("hm"),
		Premise("h", "the commit promoted the member", func(i *stamping) bool { return i.promoteAge <= AgeOf(i.uniform[i.u]) }),
	},
	Then:  func(i *stamping) bool { return i.promoteAge <= AgeOf(i.perCell[i.u]) },
	Model: genPromotedStamping,
})

var uniformAgeSucc = New(Spec[*stamping]{
	ID: "yrc/uniform_age_succ", Source: optProof(236),
	Gloss: "An SCC whose members all have one age is exactly one older after a commit.",
	Given: []Clause[*stamping]{
		Premise("hne", "the SCC has a member", func(i *stamping) bool { return len(i.ms) > 0 }),
		Premise("hcap", "the age fits in 31 bits", func(i *stamping) bool { return i.a <= BigAge }),
		Premise("hall", "every member was captured at that age", func(i *stamping) bool {
			return all(i.ms, func(m Obj) bool { return CapturedAge(i.w, m) == i.a })
		}),
		stampedAsOne("h"),
	},
	Then:  func(i *stamping) bool { return all(i.ms, func(m Obj) bool { return AgeOf(i.uniform[m]) == i.a+1 }) },
	Model: genEvenStamping,
})

// ageing is the age that successive captures saved for one cell, and the word
// that the last of them read.
type ageing struct {
	age           []int
	a, promoteAge int
	read          Word
}

func (i *ageing) String() string {
	return fmt.Sprintf("successive captures saved the ages %v, the last from %v (a = %d, promoteAge = %d)", i.age, i.read, i.a, i.promoteAge)
}

func (i *ageing) risesBy(step int) bool {
	for n := range len(i.age) - 1 {
		if i.age[n+1] != i.age[n]+step {
			return false
		}
	}
	return true
}

var (
	h0          = Premise("h0", "the first capture saved age a", func(i *ageing) bool { return i.age[0] == i.a })
	capturedAge = Definition("capturedAge", "a capture saves the age that the claim word records",
		func(i *ageing) bool { return i.age[len(i.age)-1] == AgeOf(i.read) }).By("yrc.Thread.save")
)

var ageFrozenIfNeverRestamped = New(Spec[*ageing]{
	ID: "yrc/age_frozen_if_never_restamped", Source: optProof(258),
	Gloss: "A cell that is never stamped again keeps its age for ever.",
	Given: []Clause[*ageing]{
		h0,
		Premise("hfreeze", "each capture finds the age of the one before", func(i *ageing) bool { return i.risesBy(0) }),
		capturedAge,
	},
	Then:  func(i *ageing) bool { return all(i.age, func(age int) bool { return age == i.a }) },
	Model: genAgeing(0, "hfreeze"),
})

var agePromotesIfRestamped = New(Spec[*ageing]{
	ID: "yrc/age_promotes_if_restamped", Source: optProof(270),
	Gloss: "A cell that is stamped by every collection is promoted after promoteAge of them.",
	Given: []Clause[*ageing]{
		h0,
		Premise("hstep", "each capture finds it one older", func(i *ageing) bool { return i.risesBy(1) }),
		Guard("it has been captured more than promoteAge times", func(i *ageing) bool { return i.promoteAge < len(i.age) }),
		capturedAge,
	},
	Then:  func(i *ageing) bool { return i.promoteAge <= i.age[i.promoteAge] },
	Model: genAgeing(1, "hstep"),
})
