package props_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// TestToy is what a user would write. The tests below run it in a process of its own, where it may fail.
func TestToy(t *testing.T) {
	switch mode := os.Getenv("TOY"); mode {
	case "":
		props.Test(t, toy)
	case "vacuous":
		s := *toy
		s.Obligations = []obligations.Statement{nothingLost}
		props.Test(t, &s)
	case "start-panics":
		props.Test(t, variant(func(s *props.Spec[[]op]) { s.Start = func(*props.Env) func([]op) { panic("oops") } }))
	case "faults":
		props.TestFaults(t, variant(func(s *props.Spec[[]op]) { s.Faults = []props.Fault{{Name: "toy/no-lock"}, {Name: "toy/harmless"}} }))
	case "cases":
		props.TestCases(t, ".", toy)
	default:
		props.RunTest(t, toy, mode)
	}
}

func goTest(t *testing.T, dir, mode string, args ...string) (output string, passed bool) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, append([]string{"-test.run=^TestToy$", "-test.v"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TOY="+mode)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func TestAFailureIsReportedByRapidAndThenTold(t *testing.T) {
	dir := t.TempDir()
	out, passed := goTest(t, dir, "toy/no-lock")
	require.False(t, passed)
	assert.Regexp(t, `(?s)\[rapid\] failed after 0 tests: toy/sum is violated.*draw scenario:`+
		`.*toy/sum: the owed hypothesis hkept is false.*no update is lost.*Want:.*props/toy_test.go:\d+.*oblige case 1.*go test `, out)
	assert.Contains(t, out, "--- PASS: TestToy/flags")

	command := regexp.MustCompile(`go test github.com/\S+/props -run '(\S+)' (-rapid.seed=\d+)`).FindStringSubmatch(out)
	require.NotNil(t, command, out)
	again, _ := goTest(t, t.TempDir(), "toy/no-lock", "-test.run="+command[1], command[2], "-rapid.checks=1")
	assert.Contains(t, again, "hkept is false")
	assert.NotContains(t, again, "TestToy/flags")

	saved, err := filepath.Glob(filepath.Join(dir, props.SeedDir("TestToy/sum"), "*.fail"))
	require.NoError(t, err)
	require.Len(t, saved, 1)
	tooFew := []string{"-test.run=TestToy/sum", "-test.short", "-rapid.checks=1", "-rapid.seed=5"}
	out, passed = goTest(t, t.TempDir(), "toy/no-lock", tooFew...)
	require.True(t, passed, out)
	out, passed = goTest(t, dir, "toy/no-lock", tooFew...)
	assert.False(t, passed, "the .fail file finds what the campaign misses")
	assert.Contains(t, out, "hkept is false")
	out, passed = goTest(t, dir, "")
	assert.True(t, passed, out)
}

func TestFlagsScaleTheBudget(t *testing.T) {
	for flags, want := range map[string]string{"": "2000", "-test.short": "400", "-rapid.checks=300": "6000"} {
		out, passed := goTest(t, t.TempDir(), "", strings.Fields(flags)...)
		assert.True(t, passed)
		assert.Contains(t, out, "in "+want+" sampled executions")
	}
}

func TestWhatElseFailsATest(t *testing.T) {
	out, passed := goTest(t, t.TempDir(), "toy/lock-order", "-test.run=TestToy/flags")
	assert.False(t, passed)
	assert.Contains(t, out, props.Deadlock, "-run cannot hide a deadlock")

	out, passed = goTest(t, t.TempDir(), "vacuous")
	assert.False(t, passed)
	assert.Contains(t, out, "bank/nothing_lost is vacuous")

	out, passed = goTest(t, t.TempDir(), "start-panics")
	assert.False(t, passed)
	assert.Contains(t, out, "the subject's Start panicked: oops, in ")
	assert.NotContains(t, out, "goroutine ")

	out, _ = goTest(t, t.TempDir(), "faults")
	assert.Contains(t, out, "--- PASS: TestToy/no-lock")
	assert.Contains(t, out, "nothing caught toy/harmless in 2000 executions")
}

func TestCasesFailWhenStaleOrBroken(t *testing.T) {
	dir := t.TempDir()
	out, _ := goTest(t, dir, "cases")
	assert.Contains(t, out, "there is no .case file")

	good := frozen(t, "v1.case")
	for name, text := range map[string]string{
		"good":   good,
		"stale":  strings.Replace(good, "A runs", "A until gone 1", 1),
		"broken": strings.Replace(good, "expect toy/flags conclusion", "expect holds", 1),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".case"), []byte(text), 0o644))
	}
	out, _ = goTest(t, dir, "cases")
	for _, want := range []string{"--- PASS: TestToy/good", "stale.case: cannot replay", "broken.case should hold"} {
		assert.Contains(t, out, want)
	}
}
