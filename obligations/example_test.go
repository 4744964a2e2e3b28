package obligations_test

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
)

// times is an instance of
//
//	theorem seen_in_time (publish write read : Nat)
//	    (hpub : publish ≤ write) (hread : write ≤ read) : publish ≤ read
type times struct{ Publish, Write, Read int }

var seenInTime = obligations.New(obligations.Spec[times]{
	ID:    "demo/seen_in_time",
	Gloss: "a reader that sees the write sees what was published",
	Given: []obligations.Clause[times]{
		obligations.Owed("hpub", "publication comes first", func(i times) bool { return i.Publish <= i.Write }),
		obligations.Premise("hread", "the reader saw the write", func(i times) bool { return i.Write <= i.Read }),
	},
	Then: func(i times) bool { return i.Publish <= i.Read },
	Model: func(t *rapid.T, omit obligations.Omit) times {
		after := func(hypothesis obligations.Omit, earlier int) int {
			if omit == hypothesis {
				earlier = 0
			}
			return rapid.IntRange(earlier, 9).Draw(t, "time")
		}
		publish := after("", 0)
		write := after("hpub", publish)
		return times{publish, write, after("hread", write)}
	},
})

// A broken promise is a violation even where the conclusion happens to hold.
func Example() {
	judge := obligations.NewJudge(seenInTime)
	seenInTime.Check(judge, times{Publish: 1, Write: 2, Read: 3})
	seenInTime.Check(judge, times{Publish: 9, Write: 2, Read: 1}) // fails the premise, so it is skipped
	seenInTime.Check(judge, times{Publish: 2, Write: 1, Read: 3})

	fmt.Println(judge.Instances(seenInTime), "instances")
	for _, v := range judge.Violations() {
		fmt.Println(v.ID, v.Broken, v.Values)
	}
	// Output:
	// 2 instances
	// demo/seen_in_time hpub {Publish:2 Write:1 Read:3}
}

func ExampleObligation_CheckModel() {
	result := seenInTime.CheckModel(1, 200)
	fmt.Println(result.Instances, "instances, violation:", result.Violation)
	for _, need := range result.Needed {
		fmt.Println(need.Hypothesis, "is needed:", need.Counterexample != "")
	}
	// Output:
	// 200 instances, violation: <nil>
	// hpub is needed: true
	// hread is needed: true
}
