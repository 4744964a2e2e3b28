package yrcopt_test

import (
	"math/rand/v2"
	"slices"

	. "github.com/oblige/oblige/model/yrcopt" //nolint:revive // the table reads like the proof
)

// input holds the arguments of a definition, encoded as testdata/oracle.lean expects.
type input [][]int

// definition ties one definition of the proof to the model.
type definition struct {
	name string
	draw func(dice) input
	eval func(input) []int
	// slip is a plausible mistake in eval, which the vectors have to expose.
	slip func(input) []int
}

var definitions = []definition{
	{
		"ageOf",
		func(d dice) input { return input{d.words(1)} },
		func(in input) []int { return []int{AgeOf(words(in[0])[0])} },
		func(in input) []int { return []int{words(in[0])[0].Epoch} },
	},
	{
		"capturedAge",
		func(d dice) input { return input{d.words(3), d.numbers(1, 3)} },
		func(in input) []int { return []int{CapturedAge(words(in[0]), in[1][0])} },
		func(in input) []int { return []int{CapturedAge(words(in[0]), 0)} },
	},
	{
		"prunable",
		func(d dice) input { return input{d.numbers(2, 4), d.words(1)} },
		func(in input) []int { return truth(Prunable(in[0][0], in[0][1], words(in[1])[0])) },
		func(in input) []int { return truth(Prunable(in[0][0], in[0][1]+1, words(in[1])[0])) },
	},
	{
		"bigAge",
		func(dice) input { return nil },
		func(input) []int { return []int{BigAge} },
		func(input) []int { return []int{BigAge - 1} },
	},
	{
		"listMin",
		func(d dice) input { return input{d.numbers(d.IntN(6), 20), {d.age()}} },
		func(in input) []int { return []int{ListMin(in[0], in[1][0])} },
		func(in input) []int { return []int{ListMin(in[0], BigAge)} },
	},
	{
		"sccAge",
		func(d dice) input { return input{d.words(4), d.numbers(d.IntN(4), 4)} },
		func(in input) []int { return []int{SccAge(words(in[0]), in[1])} },
		func(in input) []int { return []int{min(SccAge(words(in[0]), in[1]), BigAge)} },
	},
	{
		"StampedUniform",
		dice.restamp,
		func(in input) []int { return truth(StampedUniform(words(in[0]), words(in[1]), in[2][0], in[3])) },
		func(in input) []int { return truth(StampedPerCell(words(in[0]), words(in[1]), in[2][0], in[3])) },
	},
	{
		"StampedPerCell",
		dice.restamp,
		func(in input) []int { return truth(StampedPerCell(words(in[0]), words(in[1]), in[2][0], in[3])) },
		func(in input) []int { return truth(StampedPerCell(words(in[0])[:2], words(in[1]), in[2][0], in[3])) },
	},
	{
		"SlotClaim",
		func(d dice) input { return input{d.numbers(d.IntN(8), 4), d.numbers(2, 4), {d.IntN(3), d.IntN(4)}} },
		func(in input) []int { return truth(SlotClaim(member(in[0]), in[1][0], in[1][1], outcome(in[2]))) },
		func(in input) []int { return truth(SlotClaim(member(in[0]), in[1][0], in[1][1]+1, outcome(in[2]))) },
	},
	{
		"ClaimDecision",
		func(d dice) input {
			return input{d.numbers(3, 3), d.numbers(d.IntN(4), 3), d.words(1), d.numbers(1, 4)}
		},
		func(in input) []int { return claimDecision(in, member(in[1])) },
		func(in input) []int { return claimDecision(in, member(nil)) },
	},
	{
		"finishParked",
		func(d dice) input { return input{d.numbers(2, 4)} },
		func(in input) []int { return flat(FinishParked(slot(in[0]))) },
		func(in input) []int { return flat(ReleaseSlot(FinishParked(slot(in[0])))) },
	},
	{
		"releaseSlot",
		func(d dice) input { return input{d.numbers(2, 4)} },
		func(in input) []int { return flat(ReleaseSlot(slot(in[0]))) },
		func(in input) []int { return flat(ReleaseSlot(FinishParked(slot(in[0])))) },
	},
	{
		"graceSatisfied",
		func(d dice) input { return input{d.numbers(2*3*2, 3), d.numbers(2*d.IntN(5), 3), d.numbers(1, 2)} },
		func(in input) []int { return graceSatisfied(in[0], in[1], in[2][0]) },
		func(in input) []int { return graceSatisfied(in[0], in[1][:min(2, len(in[1]))], in[2][0]) },
	},
	{
		"waits",
		func(d dice) input { return input{d.numbers(d.IntN(4), 3), d.numbers(d.IntN(4), 3), d.numbers(2, 3)} },
		func(in input) []int { return truth(Waits(member(in[0]), member(in[1]), in[2][0], in[2][1])) },
		func(in input) []int { return truth(Waits(member(in[0]), member(in[1]), in[2][1], in[2][0])) },
	},
}

func claimDecision(in input, active func(Tag) bool) []int {
	return truth(ClaimDecision(in[0][0], in[0][1], in[0][2], active, words(in[2])[0], ClaimResult(in[3][0])))
}

// graceSatisfied takes the states of three slots at each time.
func graceSatisfied(states, watched []int, t int) []int {
	var list WatchList
	for p := range slices.Chunk(watched, 2) {
		list = append(list, Watched{Slot: p[0], Tag: p[1]})
	}
	return truth(GraceSatisfied(func(s, u int) SlotState { return slot(states[2*(3*u+s):]) }, list, t))
}

func words(numbers []int) Words {
	var w Words
	for n := range slices.Chunk(numbers, 3) {
		w = append(w, []Word{{}, Tagged(n[1]), Stamp(n[1], n[2])}[n[0]])
	}
	return w
}

func outcome(n []int) SlotOutcome {
	return []SlotOutcome{{Choice: Reuse, K: n[1]}, {Choice: Grow, K: n[1]}, {Choice: Park}}[n[0]]
}

func slot(n []int) SlotState { return SlotState{Tag: n[0], Phase: n[1]} }

func flat(st SlotState) []int { return []int{st.Tag, st.Phase} }

func member(set []int) func(int) bool { return func(n int) bool { return slices.Contains(set, n) } }

func truth(b bool) []int {
	if b {
		return []int{1}
	}
	return []int{0}
}

// dice draws small numbers, so that boundaries are met often.
type dice struct{ *rand.Rand }

func (d dice) numbers(count, below int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = d.IntN(below)
	}
	return numbers
}

// age is sometimes at the largest that the collector stores, or just beyond it.
func (d dice) age() int {
	if d.IntN(10) == 0 {
		return 1<<31 - 2 + d.IntN(3)
	}
	return d.IntN(5)
}

func (d dice) words(count int) []int {
	var numbers []int
	for range count {
		numbers = append(numbers, [][]int{{0, 0, 0}, {1, d.IntN(3), 0}, {2, d.IntN(3), d.age()}}[min(d.IntN(5), 2)]...)
	}
	return numbers
}

// restamp draws words before and after a commit under either scheme, and spoils
// some. Words drawn at random would hardly ever be related.
func (d dice) restamp() input {
	before, epoch, members := d.words(3), d.IntN(3), d.numbers(d.IntN(4), 3)
	after, uniform := slices.Clone(before), d.IntN(2) == 0
	for _, m := range members {
		age := before[3*m+2]
		for _, other := range members {
			if uniform {
				age = min(age, before[3*other+2])
			}
		}
		copy(after[3*m:], []int{2, epoch, age + 1})
	}
	switch x := 3 * d.IntN(3); d.IntN(6) {
	case 0:
		copy(after[x:], d.words(1))
	case 1:
		after[x+1+d.IntN(2)]++
	}
	return input{before, after, {epoch}, members}
}
