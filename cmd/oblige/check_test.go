package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/props"
)

// ran is a finished command.
type ran struct {
	status         int
	stdout, stderr string
}

func runLine(ctx context.Context, t *testing.T, stdin, line string) ran {
	t.Helper()
	words, err := shlex.Split(strings.TrimPrefix(line, "oblige "))
	require.NoError(t, err)
	var stdout, stderr strings.Builder
	status := execute(ctx, words, strings.NewReader(stdin), &stdout, &stderr)
	return ran{status, stdout.String(), stderr.String()}
}

func wantStatus(t *testing.T, status int, line string) ran {
	t.Helper()
	r := runLine(t.Context(), t, "", line)
	require.Equal(t, status, r.status, "%s\n%s%s", line, r.stdout, r.stderr)
	return r
}

func decoded[T any](t *testing.T, r ran) (document T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &document))
	return document
}

const (
	someID    = "yrc/grace_check_sound"
	someFault = "yrc/no-grace-wait"
	someCheck = "check " + someID + " --runs 3000 "
)

func TestCheckPrintsTheFieldsOfItsContract(t *testing.T) {
	t.Chdir(t.TempDir())
	type contract struct {
		Executions, Steps int
		Results           []struct {
			ID, Subject, Verdict, Broken, Case string
			Model                              int `json:"model_instances"`
			Run                                int `json:"run_instances"`
		}
	}
	good := decoded[contract](t, wantStatus(t, 0, someCheck+"--json"))
	assert.Equal(t, 3000, good.Executions)
	assert.Positive(t, good.Steps)
	require.Len(t, good.Results, 1)
	r := good.Results[0]
	assert.Equal(t, []string{someID, "yrc", "holds", "", ""}, []string{r.ID, r.Subject, r.Verdict, r.Broken, r.Case})
	assert.Positive(t, r.Model)
	assert.Positive(t, r.Run)

	r = decoded[contract](t, wantStatus(t, 1, someCheck+"--json --fault "+someFault)).Results[0]
	assert.Equal(t, "violated", r.Verdict)
	assert.NotEmpty(t, r.Broken)
	assert.Equal(t, 1, runLine(t.Context(), t, r.Case, "replay -").status)
	assert.Equal(t, 0, runLine(t.Context(), t, r.Case, "replay - --reference --runs 50").status)
	assert.Equal(t, 1, runLine(t.Context(), t, r.Case, "explore - --preemptions 2 --runs 20000").status)
	assert.Equal(t, 3, runLine(t.Context(), t, r.Case, "explore - --reference --runs 2").status)

	written, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, written, "nothing new was found, so nothing is saved")
}

func TestAPrintedCommandShowsTheSameCase(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, flags := range []string{"--seed 3", "--memory tso", "--save 'my cases'"} {
		found := decoded[props.Result](t, wantStatus(t, 1, someCheck+flags+" --json --fault "+someFault)).Outcomes[0]
		again := decoded[props.Result](t, wantStatus(t, 1, found.Counterexample.Command+" --json")).Outcomes[0]
		assert.Equal(t, found.Case, again.Case, found.Counterexample.Command)
	}
}

func TestMergedShardsEqualTheWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	const check = someCheck + "--json --fault " + someFault
	for i := range 3 {
		shard := runLine(t.Context(), t, "", fmt.Sprintf("%s --shard %d/3", check, i))
		require.NoError(t, os.WriteFile(fmt.Sprint(i), []byte(shard.stdout), 0o644))
	}
	assert.Equal(t, wantStatus(t, 1, check+" --workers 1").stdout, wantStatus(t, 1, "merge 2 0 1 --json").stdout)
	assert.Contains(t, wantStatus(t, 2, "merge 0 2").stderr, "shard 1/3 is missing")
}

func TestFaultsSavesWithoutOverwriting(t *testing.T) {
	t.Chdir(t.TempDir())
	mine := filepath.Join("cases", someFault+".case")
	require.NoError(t, os.MkdirAll(filepath.Dir(mine), 0o755))
	require.NoError(t, os.WriteFile(mine, []byte("mine"), 0o644))
	for range 2 {
		r := decoded[[]props.FaultResult](t, wantStatus(t, 0, "faults --json --save cases "+someFault))[0]
		assert.Equal(t, filepath.Join("cases", someFault+"-2.case"), r.Counterexample.File)
		saved, err := os.ReadFile(r.Counterexample.File)
		require.NoError(t, err)
		assert.Equal(t, r.Case, string(saved))
	}
	kept, err := os.ReadFile(mine)
	require.NoError(t, err)
	assert.Equal(t, "mine", string(kept))
	files, err := os.ReadDir(filepath.Dir(mine))
	require.NoError(t, err)
	assert.Len(t, files, 2)

	assert.False(t, decoded[[]props.FaultResult](t, wantStatus(t, 1, "faults --json --runs 64 --by marksweep "+someFault))[0].Caught)
}

func TestANewCounterexampleIsSavedUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	r := &props.Result{Outcomes: []props.Outcome{{Counterexample: &props.Counterexample{Case: "text"}}}}
	c := r.Outcomes[0].Counterexample
	c.ID = "suite/../../it's"
	addSaveFlag(rootCommand()).keep(r)
	assert.Equal(t, filepath.Join(defaultCaseDir, "suite", "_", "_", "it_s.case"), c.File)
	assert.FileExists(t, c.File)
}

func TestAnInterruptPrintsResultsAndExits3(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	r := runLine(ctx, t, "", "check --json")
	assert.Equal(t, 3, r.status)
	assert.EqualValues(t, "undecided", decoded[props.Result](t, r).Outcomes[0].Verdict)
	assert.Equal(t, 3, runLine(ctx, t, "", "faults "+someFault).status)
}

func TestBadUsageExits2WithItsCause(t *testing.T) {
	for line, message := range map[string]string{
		"chek":                         "check",
		"check yrc/grace_chek_sound":   "did you mean " + someID,
		"check '['":                    "syntax error",
		"check --fault yrc/nonesuch":   `no fault matches "yrc/nonesuch"`,
		"check marksweep --fault yrc":  "none of the subjects checked has the fault",
		"check --runs 0":               "at least 1",
		"check --time 5":               "such as 30s",
		"check --workers -1":           "at least 1",
		"check --memory arm":           "sc or tso",
		"check --shard 2/2":            "from 0 to N-1",
		"check --ops 2":                "need --exhaustive",
		"faults nonesuch":              `no fault matches "nonesuch"`,
		"faults --by nonesuch":         `no obligation matches "nonesuch"`,
		"replay":                       "requires at least 1",
		"replay nonesuch.case":         "nonesuch.case",
		"replay main.go":               "main.go:1: not a case",
		"explore -":                    "standard input: empty",
		"merge main.go":                "main.go:1: not JSON",
		"check --json --nonesuch-flag": "oblige check --help",
	} {
		r := wantStatus(t, 2, line)
		assert.Contains(t, r.stderr, message, line)
		assert.Empty(t, r.stdout, line)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		assert.Contains(t, wantStatus(t, 0, command.Name()+" --help").stdout, "Examples:", command.Name())
	}
	assert.Contains(t, wantStatus(t, 0, "--version").stdout, "oblige version ")
	assert.Contains(t, wantStatus(t, 0, "__complete check yrc/grace_c").stdout, someID)
	assert.Contains(t, wantStatus(t, 0, "__complete check --fault yrc/n").stdout, someFault)
}
