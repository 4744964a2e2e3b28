package lemmas

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHypothesesImplyTheirConclusionsAndEachIsNeeded(t *testing.T) {
	generated := 0
	for _, s := range All {
		result := s.CheckModel(1, 300)
		if !result.Generated {
			continue
		}
		generated++
		t.Run(s.Info().Name(), func(t *testing.T) {
			assert.Nil(t, result.Violation)
			assert.Positive(t, result.Instances)
			for _, need := range result.Needed {
				assert.NotEmpty(t, need.Counterexample, "no counterexample without %s", need.Hypothesis)
			}
		})
	}
	assert.Equal(t, 10, generated)
}
