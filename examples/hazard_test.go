package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	// A change to these must not find a cached pass.
	_ "github.com/oblige/oblige/proofs"
	_ "github.com/oblige/oblige/props"
)

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// The example is a module of its own, which "go test ./..." passes over. This
// follows the tutorial in a copy of it, from the failing version to the fixed one.
func TestHazardTutorial(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("hazard")))
	goCommand := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "OBLIGE_UPDATE=")
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	output, err := goCommand("mod", "edit", "-replace", "github.com/oblige/oblige="+root)
	require.NoError(t, err, output)

	output, err = goCommand("test", "-vet=off")
	require.NoError(t, err, "%s\nIf oblige's requirements have changed, run go mod tidy in examples/hazard.", output)

	fixed := readText(t, "hazard/hazard.go")
	first := regexp.MustCompile(`.*"read\.again".*\n.*\n.*\n`).ReplaceAllString(fixed, "")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "hazard.go"), []byte(first), 0o644))
	output, err = goCommand("test", "-vet=off", "-run", "TestHazard|TestCases")
	require.Error(t, err)
	assert.Contains(t, output, "--- FAIL: TestCases/late-hazard")
	for _, line := range []string{
		"hazard/no_use_after_free: the owed hypothesis hpub is false",
		"Case: 2 operations, 1 preemption",
	} {
		assert.Contains(t, output, line)
		assert.Contains(t, readText(t, "../docs/tutorial.md"), line)
	}
}

func TestTheTutorialQuotesTheExample(t *testing.T) {
	var example string
	files, err := filepath.Glob("hazard/*.*")
	require.NoError(t, err)
	for _, file := range files {
		example += readText(t, file)
	}
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	blocks := regexp.MustCompile("(?s)```(?:go|lean)\n(.*?)```").FindAllStringSubmatch(readText(t, "../docs/tutorial.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for excerpt := range strings.SplitSeq(block[1], "// ...") {
			assert.True(t, strings.Contains(words(example), words(excerpt)), "not in the example:\n%s", excerpt)
		}
	}
}

func TestLeanChecksTheHazardProof(t *testing.T) {
	lean, err := exec.LookPath("lean")
	if err != nil {
		t.Skip("needs Lean 4")
	}
	output, err := exec.CommandContext(t.Context(), lean, "hazard/hazard.lean").CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NotContains(t, string(output), "sorry")
}
