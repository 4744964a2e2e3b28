package obligations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
)

// truths is an instance that says outright which clauses hold.
type truths struct{ Premise, Guard, Owed, Definition, Then bool }

func everyRole(existential bool) *obligations.Obligation[truths] {
	return obligations.New(obligations.Spec[truths]{
		ID: "demo/roles", Existential: existential,
		Given: []obligations.Clause[truths]{
			obligations.Owed("owed", "", func(i truths) bool { return i.Owed }).By("code").NoFault("reason"),
			obligations.Premise("premise", "", func(i truths) bool { return i.Premise }),
			obligations.Guard("", func(i truths) bool { return i.Guard }),
			obligations.Definition("definition", "", func(i truths) bool { return i.Definition }),
		},
		Then: func(i truths) bool { return i.Then },
	})
}

func broken(j *obligations.Judge) []string {
	var names []string
	for _, v := range j.Violations() {
		names = append(names, v.Broken)
	}
	return names
}

func TestRoles(t *testing.T) {
	o := everyRole(false)
	for _, c := range []struct {
		instance truths
		counted  int64
		broken   []string
	}{
		{truths{true, true, true, true, true}, 1, nil},
		{truths{Guard: true}, 0, nil},
		{truths{Premise: true}, 0, nil},
		{truths{true, true, true, true, false}, 1, []string{obligations.Conclusion}},
		{truths{true, true, false, true, true}, 1, []string{"owed"}},
		{truths{Premise: true, Guard: true}, 1, []string{"owed", "definition"}},
	} {
		j := obligations.NewJudge(o)
		o.Check(j, c.instance)
		assert.Equal(t, c.counted, j.Instances(o), "%+v", c.instance)
		assert.Equal(t, c.broken, broken(j), "%+v", c.instance)
	}
}

func TestEachBrokenClauseIsReportedOnceInOrder(t *testing.T) {
	o := everyRole(false)
	rapid.Check(t, func(t *rapid.T) {
		var announced, want []string
		j := obligations.NewJudge(o)
		j.OnViolation = func(v obligations.Violation) { announced = append(announced, v.Broken) }
		seen, counted := map[string]bool{}, int64(0)
		for _, i := range rapid.SliceOfN(rapid.Make[truths](), 0, 40).Draw(t, "instances") {
			o.Check(j, i)
			alone := obligations.NewJudge(o)
			o.Check(alone, i)
			counted += alone.Instances(o)
			for _, name := range broken(alone) {
				if !seen[name] {
					seen[name], want = true, append(want, name)
				}
			}
		}
		require.Equal(t, want, broken(j))
		require.Equal(t, want, announced)
		j.Forget()
		require.Empty(t, j.Violations())
		require.Equal(t, counted, j.Instances(o))
	})
}

func TestAnExistentialCountsWitnesses(t *testing.T) {
	o := everyRole(true)
	j := obligations.NewJudge(o)
	o.Check(j, truths{true, true, true, true, false})
	assert.Zero(t, j.Instances(o))
	assert.Empty(t, j.Violations())
	o.Check(j, truths{true, true, true, true, true})
	assert.EqualValues(t, 1, j.Instances(o))
}

func TestAJudgeIgnoresOtherStatements(t *testing.T) {
	earlier, judged, later := everyRole(false), everyRole(false), everyRole(false)
	j := obligations.NewJudge(judged)
	for _, o := range []*obligations.Obligation[truths]{earlier, later} {
		o.Check(j, truths{Premise: true, Guard: true})
		assert.False(t, j.Judges(o))
		assert.Zero(t, j.Instances(o))
	}
	assert.True(t, j.Judges(judged))
	assert.Empty(t, j.Violations())
}

func TestATerseJudgeLeavesOutValues(t *testing.T) {
	j := obligations.NewJudge(seenInTime)
	j.Terse = true
	seenInTime.Check(j, times{2, 1, 3})
	assert.Equal(t, []obligations.Violation{{ID: "demo/seen_in_time", Broken: "hpub", Meaning: "publication comes first"}}, j.Violations())
}

func TestCheckingAllocatesNothing(t *testing.T) {
	j := obligations.NewJudge(seenInTime)
	assert.Zero(t, testing.AllocsPerRun(10, func() { seenInTime.Check(j, times{1000, 2000, 3000}) }))
}

func TestAnUnfilledObligationAlwaysFails(t *testing.T) {
	for _, spec := range []obligations.Spec[int]{
		{},
		{Given: []obligations.Clause[int]{obligations.Premise[int]("h", "", nil)}, Then: func(int) bool { return true }},
	} {
		o := obligations.New(spec)
		j := obligations.NewJudge(o)
		o.Check(j, 0)
		assert.Len(t, j.Violations(), 1)
		assert.NotNil(t, o.CheckModel(1, 10).Violation)
	}
}

func TestInfo(t *testing.T) {
	info := everyRole(false).Info()
	assert.Equal(t, "demo", info.Suite())
	assert.Equal(t, "roles", info.Name())
	assert.Equal(t, []obligations.Label{
		{Name: "owed", Role: obligations.RoleOwed, OwedBy: "code", Unbreakable: "reason"},
		{Name: "premise", Role: obligations.RolePremise},
	}, info.Hypotheses)
	assert.Equal(t, []obligations.Label{{Name: "definition", Role: obligations.RoleDefinition}}, info.Definitions)
}
