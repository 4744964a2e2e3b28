package props_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

// frozen returns a file that an earlier release wrote. Never regenerate these.
func frozen(t require.TestingT, name string) string {
	return readFile(t, "testdata/frozen/"+name)
}

func TestACaseReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := frozen(t, "v1.case")
	want := readCase(t, clean)
	assert.Equal(t, clean, want.String())
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"blank lines":     strings.ReplaceAll(clean, "\n", "\n\n"),
		"no last newline": strings.TrimSpace(clean),
		"pasted from log": "    " + strings.ReplaceAll(clean, "\n", "\n    "),
		"comments":        "# über\n" + strings.NewReplacer("schedule", "schedule # here", "toy\n", "toy # it\n# more\n").Replace(clean),
		"letter case":     strings.NewReplacer("oblige case", "Oblige Case", "subject toy", "SUBJECT Toy", "memory tso", "Memory TSO", "schedule", "Schedule").Replace(clean),
	} {
		assert.Equal(t, want, readCase(t, text), name)
	}
}

func TestABadCaseGetsItsLineAndCause(t *testing.T) {
	const head = "oblige case 1\nsubject toy\n"
	for text, message := range map[string]string{
		"":                                 "x.case: empty",
		"hello":                            "x.case:1: not a case",
		"oblige case one":                  `x.case:1: "one" is not a version`,
		"\noblige case 2\nnew things":      "x.case:2: the case is of version 2, newer than",
		"oblige case 1\nt0 add 1":          `x.case:1: a "subject" line must follow`,
		"oblige case 1\nsubject toys":      `x.case:2: unknown subject "toys"; did you mean toy?`,
		head + "subject toy":               `x.case:3: a second "subject" line`,
		head + "fault toy/no-lok":          `x.case:3: unknown fault "toy/no-lok"; did you mean toy/no-lock?`,
		head + "fault":                     `x.case:3: "fault" takes one name`,
		head + "memory weak":               `x.case:3: unknown memory model "weak"; known: sc, tso`,
		head + "expect toy/sun":            `x.case:3: unknown obligation "toy/sun"; did you mean toy/sum?`,
		head + "expect toy/sum hlost":      `x.case:3: unknown breakable clause "hlost"`,
		head + "t0 add 1\nt9 add 1":        "x.case:4: not an operation",
		head + "schedule\nA hops":          "x.case:4: ",
		head + "schedule\nflush A x":       `x.case:4: a flush needs the line "memory tso"`,
		head + strings.Repeat("#", 17<<20): "x.case: larger than the limit",
	} {
		_, err := props.ReadCase("x.case", strings.NewReader(text), toy)
		var placed *source.Error
		assert.ErrorAs(t, err, &placed)
		assert.ErrorContains(t, err, message)
	}
}

func TestACasePrintsAndParsesBack(t *testing.T) {
	segment := rapid.Custom(func(t *rapid.T) sched.Segment {
		g := sched.Segment{Thread: rapid.IntRange(0, sched.MaxThreads-1).Draw(t, "thread")}
		if rapid.Bool().Draw(t, "preempted") {
			g.At, g.Occurrence = "add.load", rapid.IntRange(1, 99).Draw(t, "occurrence")
		}
		return g
	})
	rapid.Check(t, func(t *rapid.T) {
		c := &props.Case{
			File: "x.case", Subject: toy,
			Faults:   rapid.SampledFrom([][]string{nil, manyFaults[:1], manyFaults}).Draw(t, "faults"),
			Memory:   rapid.SampledFrom([]props.Memory{"", props.SC, props.TSO}).Draw(t, "memory"),
			Expect:   rapid.SampledFrom([]props.Break{{}, {ID: "toy/small"}, {ID: "toy/sum", Broken: "hkept"}, {ID: props.Panic, Broken: "conclusion"}}).Draw(t, "expect"),
			Scenario: formatOps(toySpec().Generate(t)),
		}
		if rapid.Bool().Draw(t, "scheduled") {
			c.Schedule = append(sched.Schedule{}, rapid.SliceOf(segment).Draw(t, "schedule")...)
		}
		parsed, err := props.ReadCase(c.File, strings.NewReader(c.String()), toy)
		require.NoError(t, err)
		require.Equal(t, c, parsed)
	})
}

func FuzzReadCase(f *testing.F) {
	f.Add(frozen(f, "v1.case"))
	f.Add("oblige case 1\nsubject fields\nscenario\nMemory 3\nThreads.1 {\"N\":1}\nGrid.0.1 2\nschedule")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := props.ReadCase("x", strings.NewReader(text), toy, fields)
		if err != nil {
			require.IsType(t, &source.Error{}, err)
			return
		}
		again, err := props.ReadCase("x", strings.NewReader(c.String()), toy, fields)
		require.NoError(t, err)
		require.Equal(t, c.String(), again.String())
	})
}

func TestReplay(t *testing.T) {
	const (
		head  = "oblige case 1\nsubject toy\n"
		fault = "fault toy/no-lock\n"
		lost  = "expect toy/sum hkept\n"
		adds  = "t0 add 1\nt1 add 2\n"
		race  = "schedule\nA until add.store 1\nB runs\n"
		stale = "schedule\nA until gone 1\nB runs\n"
	)
	for name, want := range map[string]struct {
		text, violated, err string
		searched            bool
	}{
		"strict":                   {text: fault + lost + adds + race, violated: "toy/sum"},
		"stale schedule":           {text: fault + lost + adds + stale, err: "cannot replay: cannot follow segment 1"},
		"harmless schedule":        {text: fault + lost + adds + "schedule\n", err: "does not fail as recorded: it expects toy/sum hkept, and nothing broke"},
		"another clause":           {text: fault + "expect toy/flags\n" + adds + race, err: "toy/sum hkept broke instead"},
		"no schedule":              {text: fault + lost + adds, violated: "toy/sum", searched: true},
		"no schedule, no failure":  {text: fault + lost + "t0 add 1\n", err: "does not fail as recorded"},
		"unexpected violation":     {text: fault + adds, violated: "toy/sum", searched: true},
		"holds":                    {text: adds, searched: true},
		"holds, strictly":          {text: adds + "schedule\nB runs\n"},
		"holds, stale schedule":    {text: adds + stale, err: "cannot replay"},
		"repaired since":           {text: lost + adds + stale, searched: true},
		"witness":                  {text: "expect toy/small\nt0 add 5\n", violated: "toy/small"},
		"witness that holds":       {text: "expect toy/small\nt0 add 4\n", err: "does not fail as recorded"},
		"refuted, but no witness":  {text: "memory sc\nt0 add 5\n"},
		"either model is searched": {text: "fault toy/no-fence\nt0 look 0\nt1 look 0\n", violated: "toy/flags", searched: true},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := props.Replay(t.Context(), props.Options{Runs: 200}, readCase(t, head+want.text))
			if want.err != "" {
				assert.ErrorContains(t, err, want.err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, want.searched, r.Executions > 1)
			if want.violated == "" {
				assert.Zero(t, r.Count(obligations.Violated, obligations.Vacuous, obligations.Undecided))
				assert.NotEmpty(t, r.Subjects[0].Story.Steps)
				return
			}
			assert.Equal(t, 1, r.Count(obligations.Violated))
			counterexample(t, r, want.violated)
		})
	}
}

func TestTheReferenceHalfIsLenientAndSearches(t *testing.T) {
	r, err := props.Replay(t.Context(), props.Options{Runs: 50}, readCase(t, frozen(t, "v1.case")).Reference())
	require.NoError(t, err)
	assert.Zero(t, r.Count(obligations.Violated))
	assert.EqualValues(t, 51, r.Executions)
}

func TestAnExportedTraceIsOfTheToldExecutionAlone(t *testing.T) {
	var trace bytes.Buffer
	c := readCase(t, "oblige case 1\nsubject toy\nfault toy/no-lock\nt0 add 1\nt1 add 1\n")
	_, err := props.Replay(t.Context(), props.Options{Export: &trace}, c)
	require.NoError(t, err)
	assert.Equal(t, "total 1\n", trace.String())
}

func TestAnExportHasALimit(t *testing.T) {
	s := before(func(e *props.Env, _ []op) { _, _ = e.Export().Write(make([]byte, 64<<20)) })
	c, err := props.ReadCase("x.case", strings.NewReader("oblige case 1\nsubject toy\nt0 add 1\nschedule"), s)
	require.NoError(t, err)
	_, err = props.Replay(t.Context(), props.Options{Export: io.Discard}, c)
	assert.ErrorContains(t, err, "x.case: its trace passes the limit")
}

func TestAFrozenResultStillOpens(t *testing.T) {
	text := frozen(t, "v1-result.json")
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		shard, err := props.ReadResult("x.json", strings.NewReader(saved))
		require.NoError(t, err)
		r, err := props.Merge(shard)
		require.NoError(t, err)
		assert.EqualValues(t, 500, r.Executions)
		assert.Equal(t, frozen(t, "v1.case"), counterexample(t, r, "toy/flags").Case)
	}
}

func TestABadResultGetsItsCause(t *testing.T) {
	for text, message := range map[string]string{
		"":                                                     "x.json: empty",
		"{\r\"version\": 1,\rx":                                "x.json:3: not JSON",
		`{"version": 1} {"version": 1}`:                        "a file holds one",
		`[{"version": 1, "name": "f"}]`:                        "the result of faults, not of a check",
		`{"version": 1, "steps": 1, "steps": 2}`:               "duplicate object member name",
		"{\"version\": 1,\n\"steps\": null}":                   "x.json:2: /steps: null cannot stand for a value",
		`{"version": "1"}`:                                     `"version" must be a whole number`,
		`{"version": 1, "steps": 2.0}`:                         "/steps: the value must be a count",
		`{"version": 1, "interrupted": null}`:                  "/interrupted: null cannot",
		`{"version": 1, "shard": {"index": null}}`:             "/shard/index: null cannot",
		`{"version": 1, "subjects": [{"memory": {"arm": 1}}]}`: "must be sc or tso",
		`{"version": 1, "results": [{"id": "x", "obligation": {}, "verdict": "holds"}]}`:           `"x" is said to hold, on no instance`,
		`{"version": 1, "results": [{"obligation": {}, "verdict": "holds", "run_instances": -1}]}`: "negative count",
		"{\n\"version\": 1,\nx":                "x.json:3: not JSON",
		"[]":                                   "not the --json result of a check",
		`{"version": 2, "results": "changed"}`: "version 2, newer than",
		`{"version": 1, "results": [{"id": "x"}]}`:                                          `"x" lacks its obligation`,
		`{"version": 1, "results": [{"id": "x", "obligation": {}, "verdict": "proved"}]}`:   `unknown verdict "proved"`,
		`{"version": 1, "results": [{"id": "x", "obligation": {}, "verdict": "violated"}]}`: "does not match its counterexample",
		`{"version": 1, "shard": {"index": 3, "count": 2}}`:                                 "no shard 3/2",
	} {
		_, err := props.ReadResult("x.json", strings.NewReader(text))
		assert.ErrorContains(t, err, message)
	}
}

func TestAPaddedResultIsRefusedBeforeItIsBuilt(t *testing.T) {
	list := func(n int, element string) string { return "[" + strings.Repeat(element+",", n-1) + element + "]" }
	read := func(subjects string) error {
		_, err := props.ReadResult("x.json", strings.NewReader(`{"version": 1, "subjects": `+subjects+"}"))
		return err
	}
	require.NoError(t, read(list(1, `{"faults": `+list(50_000, `""`)+"}")))
	assert.ErrorContains(t, read(`[{"notes": "`+strings.Repeat("<", 20<<20)+`"}]`), "a text passes the limit")
	assert.EqualError(t, read(list(50_001, "{}")), "x.json:1: a list or an object passes the limit of 50000 entries")
	assert.EqualError(t, read(list(500, `{"situations": `+list(1000, "{}")+"}")), "x.json:1: the lists together pass the limit of 500000 entries")
}

func FuzzReadResult(f *testing.F) {
	f.Add(frozen(f, "v1-result.json"))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := props.ReadResult("x", strings.NewReader(text))
		if err != nil {
			return
		}
		again, err := props.ReadResult("x", strings.NewReader(asJSON(t, r)))
		require.NoError(t, err)
		require.Equal(t, asJSON(t, r), asJSON(t, again))
		if merged, err := props.Merge(r); err == nil {
			require.Equal(t, r.Executions, merged.Executions)
		}
	})
}
