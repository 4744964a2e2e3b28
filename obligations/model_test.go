package obligations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
)

// aboutDigits states that every digit of at least least, and below 100, meets then.
func aboutDigits(least int, existential bool, then func(int) bool) obligations.Statement {
	return obligations.New(obligations.Spec[int]{
		ID: "demo/digits", Existential: existential,
		Given: []obligations.Clause[int]{
			obligations.Premise("hleast", "", func(n int) bool { return least <= n }),
			obligations.Premise("hidle", "", func(n int) bool { return n < 100 }),
		},
		Then:  then,
		Model: func(t *rapid.T, _ obligations.Omit) int { return rapid.IntRange(0, 9).Draw(t, "n") },
	})
}

func TestAWrongTranscriptionIsRefuted(t *testing.T) {
	result := aboutDigits(1, false, func(n int) bool { return n > 1 }).CheckModel(1, 100)
	require.NotNil(t, result.Violation)
	assert.Equal(t, "1", result.Violation.Values)
}

func TestOnlyANeededHypothesisGetsACounterexample(t *testing.T) {
	result := aboutDigits(1, false, func(n int) bool { return n != 0 }).CheckModel(1, 100)
	assert.Nil(t, result.Violation)
	require.Len(t, result.Needed, 2)
	assert.Equal(t, "0", result.Needed[0].Counterexample)
	assert.Empty(t, result.Needed[1].Counterexample)
}

func TestInstancesThatMissAHypothesisAreNotCounted(t *testing.T) {
	result := aboutDigits(10, false, func(int) bool { return true }).CheckModel(1, 100)
	assert.True(t, result.Generated)
	assert.Zero(t, result.Instances)
}

func TestAnExistentialNeedsAWitness(t *testing.T) {
	for wanted, found := range map[int]bool{1: true, 10: false} {
		result := aboutDigits(0, true, func(n int) bool { return n == wanted }).CheckModel(1, 100)
		assert.Nil(t, result.Violation)
		assert.Equal(t, found, result.Instances > 0)
	}
}

func TestWithoutAGeneratorNothingIsClaimed(t *testing.T) {
	assert.Zero(t, everyRole(false).CheckModel(1, 100))
}

func TestTheSeedDecidesTheResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		require.Equal(t, seenInTime.CheckModel(seed, 5), seenInTime.CheckModel(seed, 5))
	})
}

func TestAModelThatPanicsNowAndThenIsNotPassedOver(t *testing.T) {
	o := obligations.New(obligations.Spec[int]{
		ID: "toy/divides", Then: func(int) bool { return true },
		Model: func(t *rapid.T, _ obligations.Omit) int { return 6 / rapid.IntRange(0, 3).Draw(t, "n") },
	})
	assert.PanicsWithError(t, "toy/divides: runtime error: integer divide by zero", func() { o.CheckModel(1, 100) })
}
