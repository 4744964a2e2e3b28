package props_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

var (
	faultFlag = flag.String("fault", "", "turn on this fault in TestObligations, to see a failure")
	update    = flag.Bool("update", false, "regenerate the cases and seeds that are missing or stale")
)

const caseDir = "testdata/cases"

// TestObligations runs half of the default check, which keeps go test quick.
func TestObligations(t *testing.T) {
	for _, s := range catalog.Subjects() {
		t.Run(s.Name, func(t *testing.T) {
			half := *s
			half.Runs /= 2
			has := slices.ContainsFunc(s.Faults, func(f props.Fault) bool { return f.Name == *faultFlag })
			switch {
			case has:
				props.RunTest(t, &half, *faultFlag)
			case *faultFlag == "":
				props.Test(t, &half)
			}
		})
	}
	if *faultFlag != "" {
		_, err := catalog.Faults(*faultFlag)
		require.NoError(t, err)
	}
}

// A worker records a violation only once, which must not change what it samples next.
func TestWorkersAndShardsSampleYRCAlike(t *testing.T) {
	subjects, err := catalog.Select("yrc/age_frozen_if_never_restamped")
	require.NoError(t, err)
	steps := func(workers int, shard *props.Shard) int64 {
		o := props.Options{Seed: 1, Runs: 3000, Workers: workers, Shard: shard, Faults: []string{"yrc/age-forgotten"}, ShrinkTime: time.Nanosecond}
		return check(t, o, subjects...).Steps
	}
	var sharded int64
	for i := range 47 {
		sharded += steps(1, &props.Shard{Index: i, Count: 47})
	}
	assert.Equal(t, []int64{sharded, sharded}, []int64{steps(1, nil), steps(4, nil)})
}

func TestTheResultOfALargeCaseReadsBack(t *testing.T) {
	text := "oblige case 1\nsubject yrc\nfault yrc/forget-orphans\n"
	for v := range 250 {
		text += fmt.Sprintf("A: v%d = new\nA: v%[1]d.0 = v0\n", v)
	}
	c, err := props.ReadCase("large.case", strings.NewReader(text+"A: exit\n"), catalog.Subjects()...)
	require.NoError(t, err)
	r, err := props.Replay(t.Context(), props.Options{}, c)
	require.NoError(t, err)
	require.Positive(t, r.Count(obligations.Violated))
	_, err = props.ReadResult("large.json", strings.NewReader(asJSON(t, r)))
	assert.NoError(t, err)
}

// failingCases reads the committed cases that expect a violation.
func failingCases(t *testing.T) (cases []*props.Case) {
	require.NoError(t, filepath.WalkDir(caseDir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".case" {
			return err
		}
		c, err := props.ReadCase(file, strings.NewReader(readFile(t, file)), catalog.Subjects()...)
		if err == nil && c.Expect.ID != "" {
			cases = append(cases, c)
		}
		return err
	}))
	return cases
}

func readFile(t require.TestingT, file string) string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// caseOf returns the index of a case that has the fault on, or -1.
func caseOf(fault string, cases []*props.Case) int {
	return slices.IndexFunc(cases, func(c *props.Case) bool { return slices.Contains(c.Faults, fault) })
}

func TestEachFaultHasACase(t *testing.T) {
	cases := failingCases(t)
	quarries, err := catalog.Faults()
	require.NoError(t, err)
	for _, q := range quarries {
		if caseOf(q.Name, cases) < 0 && assert.True(t, *update, "%s has no case: run make cases", q.Name) {
			writeCase(t, filepath.Join(caseDir, q.Name+".case"), hunt(t, props.Options{}, q.Subject, q.Name))
		}
	}
	if *update {
		for _, c := range cases {
			t.Run(c.File, func(t *testing.T) { refresh(t, c) })
		}
	}
}

func TestCases(t *testing.T) { props.TestCases(t, caseDir, catalog.Subjects()...) }

// refresh rewrites a case that no longer replays, with its scenario if that
// still fails, and keeps the comment at its head.
func refresh(t *testing.T, c *props.Case) {
	if _, err := props.Replay(t.Context(), props.Options{Seed: 1}, c); err == nil {
		return
	}
	comment := ""
	for line := range strings.Lines(readFile(t, c.File)) {
		if strings.HasPrefix(line, "#") {
			comment += line
		}
	}
	c.Schedule = nil
	if r, err := props.Replay(t.Context(), props.Options{Seed: 1}, c); err == nil {
		i := slices.IndexFunc(r.Outcomes, func(o props.Outcome) bool { return o.ID == c.Expect.ID })
		writeCase(t, c.File, comment+r.Outcomes[i].Case)
		return
	}
	require.NotEmpty(t, c.Faults, "%s is a witness that no longer fails", c.File)
	o := props.Options{Faults: c.Faults, By: func(b props.Break) bool { return b == c.Expect || b.ID == c.Expect.String() }}
	writeCase(t, c.File, comment+hunt(t, o, c.Subject, c.Faults[0]))
}

func hunt(t *testing.T, o props.Options, s *props.Subject, fault string) string {
	o.Seed, o.Runs = 1, 20*int64(s.Runs)
	r, err := props.Hunt(t.Context(), o, s, fault)
	require.NoError(t, err)
	require.True(t, r.Caught, "%s was not caught", fault)
	return r.Case
}

func writeCase(t *testing.T, file, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	t.Log("wrote", file)
}

// expectingFailure is a test in which rapid's report of a failure is good news.
type expectingFailure struct{ *testing.T }

func (expectingFailure) Errorf(string, ...any) {}
func (expectingFailure) Logf(string, ...any)   {}

// TestSeeds replays rapid's .fail files for the first fault of each subject.
// rapid itself passes over one that has gone stale.
func TestSeeds(t *testing.T) {
	cases := failingCases(t)
	for _, s := range catalog.Subjects() {
		if len(s.Faults) == 0 {
			continue
		}
		fault := s.Faults[0].Name
		t.Run(s.Name, func(t *testing.T) {
			i := caseOf(fault, cases)
			require.GreaterOrEqual(t, i, 0, "%s has no case: run make cases", fault)
			id := cases[i].Expect.ID
			fails := func(faults ...string) bool { return props.SeedsFail(expectingFailure{t}, s, id, faults...) }
			if *update && !fails(fault) {
				require.NoError(t, os.RemoveAll(props.SeedDir(t.Name())))
				require.NoError(t, props.SaveSeed(expectingFailure{t}, s, id, fault))
			}
			require.True(t, fails(fault), "the seed of %s is missing or stale: run make cases", fault)
			assert.False(t, fails(), "the reference fails on the seed of %s", fault)
		})
	}
}

// BenchmarkHunt reports medians over a subject's faults. The time is that of a
// whole hunt on one worker: finding, shrinking and telling.
func BenchmarkHunt(b *testing.B) {
	for _, s := range catalog.Subjects() {
		b.Run(s.Name, func(b *testing.B) {
			samples := map[string][]float64{}
			for seed := uint64(1); b.Loop(); seed++ {
				for _, fault := range s.Faults {
					start := time.Now()
					r, err := props.Hunt(b.Context(), props.Options{Seed: seed, Workers: 1}, s, fault.Name)
					require.NoError(b, err)
					require.True(b, r.Caught, "%s on seed %d", fault.Name, seed)
					for unit, value := range map[string]float64{
						"ms": time.Since(start).Seconds() * 1000, "executions": float64(r.Executions),
						"ops": float64(r.Ops), "preemptions": float64(r.Preemptions),
					} {
						samples[unit] = append(samples[unit], value)
					}
				}
			}
			for unit, values := range samples {
				slices.Sort(values)
				b.ReportMetric(values[len(values)/2], "median-"+unit)
			}
		})
	}
}
