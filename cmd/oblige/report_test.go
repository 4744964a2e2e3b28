package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
)

// printed runs a command that must end with the given status, and returns all that it printed.
func printed(t *testing.T, status int, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	require.Equal(t, status, execute(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr), stderr.String())
	if status == int(exitBadInput) {
		return stderr.String()
	}
	return stdout.String()
}

func TestListGivesEachObligationOnce(t *testing.T) {
	var infos []obligations.Info
	require.NoError(t, json.Unmarshal([]byte(printed(t, 0, "", "list", "--json")), &infos))
	var ids []string
	for _, info := range infos {
		ids = append(ids, info.ID)
		assert.NotNil(t, info.Hypotheses, info.ID)
	}
	assert.Contains(t, ids, "heap/no_double_free")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), len(ids))
	assert.Equal(t, len(ids), strings.Count(printed(t, 0, "", "list"), "\n"))
}

func TestExplain(t *testing.T) {
	got := printed(t, 0, "", "explain", "marksweep/snapshot")
	assert.Regexp(t, `hbarrier +owed`, got)
	assert.Contains(t, got, "owed by marksweep.")
	assert.Contains(t, got, "marksweep/no-barrier (planted) breaks ")
	assert.Contains(t, printed(t, 2, "", "explain", "marksweep/snapshut"), "did you mean marksweep/snapshot")
}

func TestACaseInALogCanBePasted(t *testing.T) {
	log := printed(t, 0, "", "faults", "yrc/late-peek")
	pasted := log[strings.Index(log, "    oblige case 1"):strings.Index(log, "  To see it again")]
	assert.Contains(t, printed(t, 1, pasted, "replay", "-"), log[strings.Index(log, "✗ "):strings.Index(log, "  required")])
}

func TestANewReportIsTheSameForAnyWorkers(t *testing.T) {
	var reports []string
	for _, workers := range []string{"1", "2"} {
		// So small a budget misses some faults.
		reports = append(reports, printed(t, 1, "", "report", "--only", "marksweep/snapshot", "--runs", "3", "--workers", workers))
	}
	assert.Equal(t, reports[0], reports[1])
	for _, section := range []string{"## Findings on the published algorithms", "## Exhaustive sweep", "**Smallest case found**"} {
		assert.Contains(t, reports[0], section)
	}
}

func TestReportFromSavedResults(t *testing.T) {
	faults := filepath.Join(t.TempDir(), "faults.json")
	require.NoError(t, os.WriteFile(faults, []byte(printed(t, 0, "", "faults", "marksweep/no-barrier", "--json")), 0o644))
	check := printed(t, 0, "", "check", "marksweep/snapshot", "--runs", "200", "--json")
	assert.Regexp(t, "`snapshot` .* holds .* `no-barrier` \\|\n", printed(t, 0, check, "report", "-", faults))
	assert.Contains(t, printed(t, 2, check, "report", "-", "--seed", "2"), "for a new run")
}

func TestAShardOrAnEmptyResultIsNoPass(t *testing.T) {
	shard := printed(t, 0, "", "check", "marksweep/snapshot", "--runs", "200", "--shard", "0/2", "--json")
	assert.Contains(t, printed(t, 3, shard, "report", "-", "--summary", "-"), "? oblige: Shard 0/2 alone")
	assert.Contains(t, printed(t, 3, `{"version": 1, "results": []}`, "report", "-"), "No obligation was checked.")
	assert.Contains(t, printed(t, 3, `{"version": 1}`, "report", "-", "--junit", "-"), `errors="1"`)
	printed(t, 3, `{"version": 1, "shard": {"index": 0, "count": 1}}`, "merge", "-")
}

func TestAFileThatCannotBeWrittenIsRefusedBeforeTheRun(t *testing.T) {
	assert.Contains(t, printed(t, 2, "", "check", "--time", "1h", "--html", filepath.Join(t.TempDir(), "missing", "page.html")), "--html")
}

func TestAFlagWithoutItsFileOverwritesNoInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, text := range map[string]string{
		"case": "oblige case 1\nsubject yrc\nA: x = new\n",
		"json": printed(t, 0, "", "faults", "marksweep/no-barrier", "--json"),
	} {
		require.NoError(t, os.WriteFile("a."+file, []byte(text), 0o644))
		require.NoError(t, os.WriteFile("b."+file, []byte(text), 0o644))
	}
	for _, line := range []string{"replay --html a.case b.case", "replay --trace a.case b.case", "report --junit a.json b.json"} {
		assert.Contains(t, wantStatus(t, 2, line).stderr, "would overwrite", line)
	}
}

func TestTheExampleWorkflowsCommandsRun(t *testing.T) {
	workflow, err := os.ReadFile("../../examples/ci/oblige.yml")
	require.NoError(t, err)
	commands := regexp.MustCompile(`(?s)run: >-\s+oblige (.*?)\n +- `).FindAllStringSubmatch(string(workflow), -1)
	require.Len(t, commands, 2)
	for _, command := range commands {
		t.Chdir(t.TempDir())
		require.NoError(t, os.Mkdir("results", 0o777))
		line := strings.NewReplacer(`"$GITHUB_STEP_SUMMARY"`, "results/summary.md", `"$GITHUB_RUN_ID"`, "20000000001").Replace(command[1])
		printed(t, 1, "", append(strings.Fields(line), "marksweep/snapshot", "--fault", "marksweep/no-barrier", "--runs", "500")...)
		for _, file := range []string{"summary.md", "junit.xml", "report.html", "cases/marksweep/snapshot.case"} {
			text, err := os.ReadFile(filepath.Join("results", file))
			require.NoError(t, err)
			assert.Contains(t, string(text), "fault marksweep/no-barrier", file)
		}
	}
}
