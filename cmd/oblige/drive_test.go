package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// joined runs a command line, and returns its status and all that it prints.
func joined(t *testing.T, stdin string, args ...string) (status int, printed string) {
	var out strings.Builder
	return execute(t.Context(), args, strings.NewReader(stdin), &out, &out), out.String()
}

func TestDriveSavesACaseThatReplaysOnTheDriver(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh")
	}
	const crashes = `read hello; echo '{"protocol":1,"collects":0}'; read request; echo last words >&2; exit 9`
	dir := t.TempDir()
	status, printed := joined(t, "", "drive", "--save", dir, "--", "sh", "-c", crashes)
	require.Equal(t, 1, status, printed)
	assert.Contains(t, printed, "last words")
	assert.Contains(t, printed, "no_crash.case -- sh -c 'read hello;")

	saved := filepath.Join(dir, "driver", "no_crash.case")
	status, printed = joined(t, "", "replay", saved, "--", "sh", "-c", crashes)
	assert.Equal(t, 1, status, printed)
	assert.Contains(t, printed, "exit status 9")

	status, printed = joined(t, "", "replay", saved)
	assert.Equal(t, 2, status)
	assert.Contains(t, printed, "give its command after --")
}

func TestDriveRefusesBadUsage(t *testing.T) {
	for want, args := range map[string][]string{
		"give its command after --": {"drive"},
		"cannot start the driver":   {"drive", "--", "./no-such-driver"},
		"it must be a time":         {"drive", "--timeout", "0s", "--", "true"},
		"name a case before --":     {"replay", "--", "true"},
		"which takes no driver":     {"replay", "../../props/testdata/cases/marksweep/no-barrier.case", "--", "true"},
	} {
		status, printed := joined(t, "", args...)
		assert.Equal(t, 2, status, args)
		assert.Contains(t, printed, want)
	}
}

func TestTraceChecksWhatReplayExports(t *testing.T) {
	file := filepath.Join(t.TempDir(), "run.jsonl")
	status, printed := joined(t, "", "replay", "../../props/testdata/cases/marksweep/fixture-gc-cycle.case", "--trace", file)
	require.Equal(t, 0, status, printed)
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	whole, _, _ := strings.Cut(string(text), `{"event":"end"}`)
	for want, trace := range []string{string(text), whole + `{"event":"free","cell":1}`, "", whole} {
		status, printed := joined(t, trace, "trace", "-")
		assert.Equal(t, want, status, printed)
	}
}
