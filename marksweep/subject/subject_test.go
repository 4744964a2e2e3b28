package subject

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/marksweep/lemmas"
	"github.com/oblige/oblige/marksweep/program"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func TestReferenceHoldsAndReachesEverySituation(t *testing.T) {
	r, err := props.Check(t.Context(), props.Options{Seed: 1, Runs: 6000}, Subject)
	require.NoError(t, err)
	for _, o := range r.Outcomes {
		assert.Equal(t, obligations.Holds, o.Verdict, "%s\n%s", o.ID, o.Case)
		assert.Positive(t, o.RunInstances, o.ID)
	}
	for _, s := range r.Subjects[0].Situations {
		assert.Positive(t, s.Reached, s.Name)
	}
}

func TestEachFaultIsCaughtWithAShortCase(t *testing.T) {
	var ops []int
	for _, f := range Subject.Faults {
		r, err := props.Hunt(t.Context(), props.Options{Seed: 1, Workers: 1}, Subject, f.Name)
		require.NoError(t, err)
		assert.True(t, r.Caught, f.Name)
		assert.NotEqual(t, props.Panic, r.By, f.Name)
		ops = append(ops, r.Ops)
	}
	slices.Sort(ops)
	assert.LessOrEqual(t, ops[len(ops)/2], 10)
}

func TestSomeFaultBreaksEachObligationAndEachOwedClause(t *testing.T) {
	generator, programs := rapid.Custom(program.Generate), make([]*program.Program, 400)
	for seed := range programs {
		programs[seed] = generator.Example(seed)
	}
	broken := map[string]bool{}
	for _, f := range faults {
		judge := obligations.NewJudge(lemmas.All...)
		judge.Terse = true
		run := newPair(nil, judge, f.flag).run
		for _, p := range programs {
			run(p)
		}
		for _, v := range judge.Violations() {
			broken[v.ID], broken[v.ID+" "+v.Broken] = true, true
		}
	}
	for _, s := range lemmas.All {
		info := s.Info()
		assert.Contains(t, broken, info.ID)
		for _, clause := range slices.Concat(info.Hypotheses, info.Definitions) {
			if clause.Role != obligations.RolePremise {
				assert.Contains(t, broken, info.ID+" "+clause.Name)
			}
		}
	}
}

func replay(t testing.TB, scenario string) (*props.Result, error) {
	t.Helper()
	c, err := props.ReadCase("t.case", strings.NewReader("oblige case 1\nsubject marksweep\n"+scenario), Subject)
	require.NoError(t, err)
	return props.Replay(t.Context(), props.Options{}, c)
}

func TestAFalseAssertionIsAViolation(t *testing.T) {
	const start = "class Node { next: ?Node, n: Int }\na = new Node\na.n = 3\ncollect 1\nassert "
	for _, claim := range []string{
		"steps is 2", "freed is 1", "listed is 0", "phase is mark", "Node is owned", "a.n is 4", "a.next is a", "a.next.next is nil",
	} {
		r, err := replay(t, start+claim)
		require.NoError(t, err)
		i := slices.IndexFunc(r.Outcomes, func(o props.Outcome) bool { return o.Verdict == obligations.Violated })
		require.GreaterOrEqual(t, i, 0, claim)
		assert.Equal(t, "marksweep/figures_agree", r.Outcomes[i].ID)
	}
}

func TestAnOversizedMapIsRefused(t *testing.T) {
	_, err := replay(t, "class Key { }\nm = new map<Key, Int>\nrepeat 1001 {\nset(m, new Key, 1)\n}")
	assert.ErrorContains(t, err, "limit of 1000 entries")
}

func chain(objects int) string {
	return fmt.Sprintf(`class Node { next: ?Node }
		head = new Node
		repeat %d {
			node = new Node
			node.next = head
			head = node
		}
		collect 64
		assert listed is %d`, objects-1, objects)
}

func ring(classes int) string {
	var b strings.Builder
	for c := range classes {
		fmt.Fprintf(&b, "class C%d { next: ?C%d }\n", c, (c+1)%classes)
	}
	return b.String()
}

func TestALargeProgramHoldsAndHasAShortStory(t *testing.T) {
	for _, scenario := range []string{chain(20_000), ring(2000)} {
		r, err := replay(t, scenario)
		require.NoError(t, err)
		assert.Zero(t, r.Count(obligations.Violated))
		assert.Less(t, len(r.Subjects[0].Story.Steps), 2*maxSteps)
	}
}

// BenchmarkScale shows that the cost of an object or a class does not grow with their number.
func BenchmarkScale(b *testing.B) {
	measure := func(name string, n int, scenario string) {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
			for b.Loop() {
				r, err := replay(b, scenario)
				require.NoError(b, err)
				require.Zero(b, r.Count(obligations.Violated))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
		})
	}
	for n := 1000; n <= 100_000; n *= 10 {
		measure("chain", 10*n, chain(10*n))
		measure("ring", n, ring(n))
	}
}
