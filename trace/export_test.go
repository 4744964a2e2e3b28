package trace_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/catalog"
	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
	"github.com/oblige/oblige/trace"
)

func cases(t *testing.T, suite string) (all []*props.Case) {
	files, err := filepath.Glob("../props/testdata/cases/" + suite + "/*.case")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		c, err := props.ReadCase(filepath.Base(file), bytes.NewReader(text), catalog.Subjects()...)
		require.NoError(t, err)
		all = append(all, c)
	}
	return all
}

func export(t *testing.T, c *props.Case) (live *props.Result, text string) {
	var out strings.Builder
	live, err := props.Replay(t.Context(), props.Options{Export: &out}, c)
	require.NoError(t, err)
	trace.End(&out, live)
	return live, out.String()
}

// agree compares each verdict that a trace can give with the live one.
func agree(t *testing.T, live *props.Result, text string) {
	recorded := verdicts(t, text)
	for _, want := range live.Outcomes {
		got, known := recorded[want.ID]
		if !known && want.Obligation.Suite() != "execution" {
			continue
		}
		if live.Executions == 1 {
			assert.Equal(t, want.Verdict, got.Verdict, want.ID)
			assert.Equal(t, want.RunInstances, got.RunInstances, want.ID)
		}
		// A case with no schedule is searched, and only the execution that is told is exported.
		assert.Equal(t, want.Broken, got.Broken, want.ID)
	}
}

// The tests of props see to it that each fault has a case.
func TestEachYRCFaultGivesTheSameVerdictFromItsTrace(t *testing.T) {
	for _, c := range cases(t, "yrc") {
		t.Run(c.File, func(t *testing.T) {
			live, text := export(t, c)
			agree(t, live, text)
			if len(c.Faults) > 0 {
				assert.Equal(t, obligations.Violated, verdicts(t, text)[c.Expect.ID].Verdict)
			}
		})
	}
}

func TestMarkSweepExportsItsHeap(t *testing.T) {
	for _, c := range cases(t, "marksweep") {
		t.Run(c.File, func(t *testing.T) {
			if live, text := export(t, c); strings.Contains(text, `"alloc"`) {
				agree(t, live, text)
			}
		})
	}
}

// A trace with fewer kinds of event must judge what it judges as the full one does.
func TestFewerEventsGiveTheSameVerdictsOnFewerObligations(t *testing.T) {
	for _, c := range cases(t, "yrc") {
		_, text := export(t, c)
		if !strings.Contains(text, `"alloc"`) {
			continue // a case of the fence alone is empty without the fence's events
		}
		full := verdicts(t, text)
		for _, level := range []string{"slots", "claims"} {
			part := verdicts(t, trace.Reduce(text, level))
			for _, id := range trace.Judged(level) {
				require.Equal(t, full[id].Broken, part[id].Broken, "%s, %s, %s", c.File, level, id)
				require.Equal(t, full[id].RunInstances, part[id].RunInstances, "%s, %s, %s", c.File, level, id)
			}
		}
	}
}

// survives demands a verdict, or an error that was foreseen and has its place.
func survives(t require.TestingT, text string) {
	r, err := check(text)
	if err != nil {
		require.IsType(t, &source.Error{}, err)
		require.NotContains(t, err.Error(), "runtime error")
	} else {
		require.NotContains(t, r.Subjects[0].Bounds, "runtime error")
	}
}

func TestADamagedTraceNeverCrashesAMonitor(t *testing.T) {
	var traces [][]string
	for _, c := range cases(t, "yrc") {
		_, text := export(t, c)
		traces = append(traces, strings.SplitAfter(text, "\n"))
	}
	number := regexp.MustCompile(`\d+`)
	rapid.Check(t, func(t *rapid.T) {
		lines := slices.Clone(traces[rapid.IntRange(0, len(traces)-1).Draw(t, "trace")])
		for range rapid.IntRange(1, 12).Draw(t, "edits") {
			// rapid favours small numbers, and every line should have its turn.
			pick := func() int { return 2 + int(rapid.Uint64().Draw(t, "line")*0x9e3779b97f4a7c15>>33)%(len(lines)-2) }
			switch i := pick(); rapid.IntRange(0, 2).Draw(t, "edit") {
			case 0:
				lines[i] = ""
			case 1:
				lines[i] += lines[pick()]
			default:
				lines[i] = number.ReplaceAllStringFunc(lines[i], func(old string) string {
					return rapid.SampledFrom([]string{old, old, "0", "1", "2", strconv.Itoa(1<<31 - 1)}).Draw(t, "number")
				})
			}
		}
		survives(t, strings.Join(lines, ""))
	})
}

func FuzzCheck(f *testing.F) {
	f.Add(fixture(f, "heap-v1.jsonl"))
	f.Add(fixture(f, "yrc-v1.jsonl"))
	f.Fuzz(func(t *testing.T, text string) { survives(t, text) })
}
