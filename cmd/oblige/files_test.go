package main

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/driver"
)

const (
	smallCase   = "oblige case 1\nsubject yrc\nA: x = new\n"
	traceHeader = `{"oblige":"trace","version":1}` + "\n"
)

// interrupting is an input that is interrupted while it has nothing more to give.
type interrupting struct {
	interrupt context.CancelFunc
	release   <-chan struct{}
}

func (r interrupting) Read([]byte) (int, error) {
	r.interrupt()
	<-r.release
	return 0, io.EOF
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	for command, want := range map[string]string{"replay": "standard input: interrupted", "trace": "undecided"} {
		ctx, interrupt := context.WithCancel(t.Context())
		stdin := io.MultiReader(strings.NewReader(traceHeader), interrupting{interrupt, t.Context().Done()})
		var out strings.Builder
		assert.Equal(t, int(exitUndecided), execute(ctx, []string{command, "-"}, stdin, &out, &out), command)
		assert.Contains(t, out.String(), want)
	}
}

func TestAFileIsWrittenThroughALinkAndToADevice(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("target", []byte("old"), 0o644))
	if err := os.Symlink("target", "link"); err != nil {
		t.Skip(err)
	}
	require.NoError(t, writeFile("link", []byte("new")))
	text, err := os.ReadFile("target")
	require.NoError(t, err)
	assert.Equal(t, "new", string(text))
	assert.NoError(t, writeFile(os.DevNull, []byte("new")))
}

func TestStandardOutputTakesOneDocument(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, flags := range []string{"--json --html -", "--junit - --summary -", "--json --trace -"} {
		r := runLine(t.Context(), t, smallCase, "replay - "+flags)
		assert.Equal(t, ran{2, "", "oblige: standard output takes one document: give --json, or - for one file\n"}, r)
	}
	exported := runLine(t.Context(), t, smallCase, "replay - --trace -")
	assert.Zero(t, runLine(t.Context(), t, exported.stdout, "trace -").status, exported)
	assert.NoFileExists(t, "-")
}

func TestAViolatedTraceHasTheFieldsOfTheContract(t *testing.T) {
	const doubleFree = traceHeader + `{"event":"alloc","cell":1}` + "\n" + `{"event":"free","cell":1}` + "\n" + `{"event":"free","cell":1}`
	violated := map[string]string{}
	for _, r := range decoded[struct {
		Results []struct{ ID, Verdict, Case string }
	}](t, runLine(t.Context(), t, doubleFree, "trace - --json")).Results {
		if r.Verdict == "violated" {
			violated[r.ID] = r.Case
		}
	}
	assert.Contains(t, violated["heap/no_double_free"], "standard input:4")
}

func TestALimitOfARunNamesItsCase(t *testing.T) {
	r := runLine(t.Context(), t, "oblige case 1\nsubject bump\np = malloc 0x100000000\nmemset p, 1, 0x100000000\n", "replay -")
	assert.Equal(t, 2, r.status)
	assert.Contains(t, r.stderr, "standard input: line 2 of the program")
}

func TestAnObligationSelectsTheFaultsThatBreakIt(t *testing.T) {
	for _, pattern := range []string{someID, "heap"} {
		quarries, err := selectFaults([]string{pattern})
		require.NoError(t, err)
		var names []string
		for _, q := range quarries {
			names = append(names, q.Name)
		}
		assert.Contains(t, names, someFault)
		assert.NotContains(t, names, "runtime/no-barrier")
	}
	assert.Contains(t, wantStatus(t, 2, "faults yrc/no-grace-wiat").stderr, "did you mean "+someFault)
}

func TestANoBreakSpaceIsASpace(t *testing.T) {
	r := runLine(t.Context(), t, "oblige case 1\nsubject marksweep\nclass\u00a0A { f:\u00a0?A }\n", "classify -")
	assert.Equal(t, ran{0, "A          gc     (cycle A -> A)\n", ""}, r)
}

func TestACaseOfTooManyLinesIsRefused(t *testing.T) {
	r := runLine(t.Context(), t, "oblige case 1\nsubject bump\n"+strings.Repeat("gc\n", 500_000), "replay -")
	assert.Equal(t, ran{2, "", "oblige: standard input:500001: the case passes the limit of 500000 lines\n"}, r)
}

// The frozen cases use the constructs of their subjects' first languages. Never regenerate them.
func TestFrozenCasesStillOpen(t *testing.T) {
	wantStatus(t, 0, "replay testdata/frozen/v1-yrc.case testdata/frozen/v1-marksweep.case --runs 10")
	_, err := readCase(rootCommand(), "testdata/frozen/v1-driver.case", driver.Subject(t.Context(), driver.Config{}))
	assert.NoError(t, err)
}
