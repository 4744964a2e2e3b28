package hazard_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/proofs"
)

// times holds the variables of the theorem.
type times struct{ Publish, Use, Clear, Unlink, Free int }

func guards(publish, cleared, t int) bool { return publish <= t && t < cleared }

var noUseAfterFree = obligations.New(obligations.Spec[times]{
	ID:     "hazard/no_use_after_free",
	Source: "hazard.lean:10",
	Gloss:  "No node is used after it is freed.",
	Given: []obligations.Clause[times]{
		obligations.Owed("hpub", "the hazard is published while the node is still linked",
			func(i times) bool { return i.Publish < i.Unlink }),
		obligations.Owed("hheld", "the hazard stays until the node has been used",
			func(i times) bool { return i.Use < i.Clear }),
		obligations.Owed("hscan", "between unlinking and freeing, the hazard is absent at some time",
			func(i times) bool {
				for t := i.Unlink; t <= i.Free; t++ {
					if !guards(i.Publish, i.Clear, t) {
						return true
					}
				}
				return false
			}),
	},
	Then: func(i times) bool { return i.Use < i.Free },
	Model: func(t *rapid.T, omit obligations.Omit) times {
		// after draws a later time, or any time if the hypothesis is left out.
		after := func(hypothesis obligations.Omit, earlier int) int {
			if omit == hypothesis {
				earlier = -1
			}
			return earlier + rapid.IntRange(1, 5).Draw(t, "delay")
		}
		i := times{Publish: after("", -1), Use: after("", -1)}
		i.Unlink, i.Clear = after("hpub", i.Publish), after("hheld", i.Use)
		i.Free = after("hscan", max(i.Unlink, i.Clear))
		return i
	},
})

var suite = []obligations.Statement{noUseAfterFree}

func TestProof(t *testing.T) { proofs.Test(t, suite, "hazard.lean") }
