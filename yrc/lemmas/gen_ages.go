package lemmas

import (
	"slices"

	"pgregory.net/rapid"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

func genElement(t *rapid.T, _ Omit) minimum {
	l := times(1+upTo(t, 4), func() int { return upTo(t, 9) })
	return minimum{l: l, d: upTo(t, 9), a: l[upTo(t, len(l)-1)]}
}

func genLowerBound(t *rapid.T, _ Omit) minimum {
	b := upTo(t, 5)
	return minimum{l: times(upTo(t, 4), func() int { return atLeast(t, b, true) }), d: atLeast(t, b, true), a: b}
}

func genConstant(t *rapid.T, omit Omit) minimum {
	a := upTo(t, 5)
	l := times(atLeast(t, 1, omit != "hne"), func() int { return either(omit != "hall", a, upTo(t, 5)) })
	return minimum{l: l, d: atLeast(t, a, omit != "had"), a: a}
}

const objects = 4

func genWord(t *rapid.T) Word {
	switch upTo(t, 3) {
	case 2:
		return Word{}
	case 3:
		return Tagged(1 + upTo(t, 2))
	default:
		return Stamp(upTo(t, 1), upTo(t, 4))
	}
}

func genWords(t *rapid.T) Words { return times(objects, func() Word { return genWord(t) }) }

// genMembers draws at least the given number of distinct objects.
func genMembers(t *rapid.T, least int) []Obj {
	return rapid.Permutation([]Obj{0, 1, 2, 3}).Draw(t, "ms")[:least+upTo(t, objects-least)]
}

func genMember(t *rapid.T, ms []Obj, kept bool) Obj {
	if kept {
		return ms[upTo(t, len(ms)-1)]
	}
	return upTo(t, objects-1)
}

// freedom is a part of a stamping that an omitted hypothesis leaves to chance.
type freedom uint8

const (
	anyUniform freedom = 1 + iota
	anyPerCell
	anyU
	anyV
)

var contrastFreedoms = map[Omit]freedom{"hu": anyUniform, "hp": anyPerCell, "hm": anyU}

func genStamping(freedoms map[Omit]freedom) func(*rapid.T, Omit) *stamping {
	return func(t *rapid.T, omit Omit) *stamping {
		free := freedoms[omit]
		i := &stamping{w: genWords(t), e: upTo(t, 1), ms: genMembers(t, 1), curEpoch: upTo(t, 1), promoteAge: upTo(t, 4)}
		i.u, i.v = genMember(t, i.ms, free != anyU), genMember(t, i.ms, free != anyV)
		i.commit(t, free)
		return i
	}
}

// commit derives the words after the commit from those before it.
func (i *stamping) commit(t *rapid.T, free freedom) {
	i.uniform, i.perCell = slices.Clone(i.w), slices.Clone(i.w)
	for _, m := range i.ms {
		i.uniform[m] = either(free != anyUniform, Stamp(i.e, SccAge(i.w, i.ms)), genWord(t))
		i.perCell[m] = either(free != anyPerCell, Stamp(i.e, CapturedAge(i.w, m)+1), genWord(t))
	}
}

func genUnprunedStamping(t *rapid.T, omit Omit) *stamping {
	i := genStamping(map[Omit]freedom{"hst": anyUniform, "hu": anyU, "hv": anyV})(t, omit)
	if omit != "hdescended" && Prunable(i.curEpoch, i.promoteAge, i.uniform[i.u]) {
		i.promoteAge = AgeOf(i.uniform[i.u]) + 1
	}
	return i
}

func genDivergedStamping(t *rapid.T, omit Omit) *stamping {
	i := &stamping{w: genWords(t), ms: genMembers(t, 2)}
	i.u, i.v = either(omit != "hu", i.ms[0], upTo(t, objects-1)), either(omit != "hv", i.ms[1], upTo(t, objects-1))
	if age := CapturedAge(i.w, i.u); omit != "hdiff" && age == CapturedAge(i.w, i.v) {
		i.w[i.v] = Stamp(0, age+1)
	}
	i.commit(t, either(omit == "hp", anyPerCell, 0))
	return i
}

func genPromotedStamping(t *rapid.T, omit Omit) *stamping {
	i := genStamping(contrastFreedoms)(t, omit)
	if omit != "h" {
		i.promoteAge = max(0, AgeOf(i.uniform[i.u])-upTo(t, 1))
	}
	return i
}

func genEvenStamping(t *rapid.T, omit Omit) *stamping {
	i := &stamping{w: genWords(t), ms: genMembers(t, either(omit != "hne", 1, 0)), a: upTo(t, 4)}
	if coin(t) {
		i.a = below(t, 2, omit != "hcap") + BigAge - 1
	}
	for _, m := range i.ms {
		i.w[m] = either(omit != "hall", Stamp(upTo(t, 1), i.a), i.w[m])
	}
	i.commit(t, either(omit == "h", anyUniform, 0))
	return i
}

func genDescent(t *rapid.T, omit Omit) *descent {
	i := &descent{w: genWords(t), ms: genMembers(t, 1), curEpoch: upTo(t, 1), promoteAge: upTo(t, 4)}
	i.u, i.v = genMember(t, i.ms, omit != "hu"), genMember(t, i.ms, omit != "hv")
	for _, m := range i.ms {
		i.w[m] = either(omit != "huni", i.w[i.ms[0]], i.w[m])
	}
	if omit != "hdescended" && i.prunable(i.u) {
		i.promoteAge = AgeOf(i.w[i.u]) + 1
	}
	i.pruned = i.prunable(i.v)
	return i
}

func genDivergence(t *rapid.T, omit Omit) divergence {
	promoteAge := 1 + upTo(t, 4)
	return divergence{upTo(t, 3), promoteAge, below(t, promoteAge, omit != "hu"), atLeast(t, promoteAge, omit != "hv")}
}

// genAgeing draws ages that rise by step, as the named hypothesis says.
func genAgeing(step int, name Omit) func(*rapid.T, Omit) *ageing {
	return func(t *rapid.T, omit Omit) *ageing {
		i := &ageing{a: upTo(t, 3), promoteAge: upTo(t, 4)}
		i.age = []int{either(omit != "h0", i.a, upTo(t, 3))}
		for n := range atLeast(t, i.promoteAge, true) {
			i.age = append(i.age, either(omit != name, i.age[n]+step, upTo(t, 4)))
		}
		i.read = Stamp(0, i.age[len(i.age)-1])
		return i
	}
}
