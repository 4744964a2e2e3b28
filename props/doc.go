// Package props holds an implementation to its obligations. It generates
// scenarios, runs each under many schedules, shrinks what fails, and saves and
// replays cases. It knows no collector.
//
// Describe the implementation with a [Spec], make a [Subject] of it with
// [Define], and call up to three functions from a test:
//
//	func TestStack(t *testing.T)  { props.Test(t, subject) }
//	func TestFaults(t *testing.T) { props.TestFaults(t, subject) }
//	func TestCases(t *testing.T)  { props.TestCases(t, "testdata", subject) }
//
// Outside a test, [Check], [Hunt], [Replay] and [Explore] do the same work and
// return what they found. [Merge] joins the shards of a check.
//
// A pass is evidence and no proof: a [Result] says what was run.
package props
