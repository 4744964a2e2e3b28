package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runIR(ctx context.Context, program string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = execute(ctx, append([]string{"run"}, args...), strings.NewReader(program), &out, &errs)
	return status, out.String(), errs.String()
}

func TestRunExamples(t *testing.T) {
	for _, c := range []struct{ name, runtime, stdout, trap string }{
		{"list", "fugc", "499500\n", ""},
		{"sort", "fugc", "77\n71\n51\n49\n13\n10\n", ""},
		{"sort", "bump", "77\n71\n51\n49\n13\n10\n", ""},
		{"laundering", "fugc", "ello\n", "laundering.ir:13: trap NULL"},
		{"use-after-free", "fugc", "1\n", "use-after-free.ir:5: trap FREED"},
		{"use-after-free", "bump", "0\n", "use-after-free.ir:5: trap FREED"},
	} {
		status, stdout, stderr := runIR(t.Context(), "", "--runtime", c.runtime, "../../examples/programs/"+c.name+".ir")
		assert.Equal(t, c.stdout, stdout, c)
		assert.Contains(t, stderr, c.trap, c)
		assert.Equal(t, min(len(c.trap), 1), status, c)
	}
}

func TestRunStatus(t *testing.T) {
	for _, c := range []struct {
		program, flag string
		status        int
		stderr        string
	}{
		{"print 1\nfree x", "--runtime=bump", 2, "-:2: register x is never assigned"},
		{"", "--runtime=boehm", 2, "--runtime is bump or fugc"},
		{"", "--max-steps=0", 2, "must be positive"},
		{"while 1\nend", "--max-steps=100", 3, "STEP-LIMIT"},
		{"p = malloc 2000000\nmemset p, 1, 2000000", "--max-memory=1", 3, "MEMORY-LIMIT"},
		{"func f()\ncall @f()\nend\ncall @f()", "--max-depth=3", 1, "more than 3 calls"},
	} {
		status, _, stderr := runIR(t.Context(), c.program, c.flag, "-")
		assert.Equal(t, c.status, status, c)
		assert.Contains(t, stderr, c.stderr, c)
	}
}

func TestRunInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	file := filepath.Join(t.TempDir(), "loop.ir")
	require.NoError(t, os.WriteFile(file, []byte("while 1\nend"), 0o644))
	status, _, stderr := runIR(ctx, "", file)
	assert.Equal(t, 3, status)
	assert.Contains(t, stderr, "INTERRUPTED")
}
