package props_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/catalog"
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

func TestEachFaultHasACase(t *testing.T) {
	covered := map[string]bool{}
	require.NoError(t, filepath.WalkDir(caseDir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".case" {
			return err
		}
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		c, err := props.ReadCase(file, strings.NewReader(string(text)), catalog.Subjects()...)
		if assert.NoError(t, err) && c.Expect.ID != "" {
			for _, fault := range c.Faults {
				covered[fault] = true
			}
			if *update {
				refresh(t, c, string(text))
			}
		}
		return nil
	}))
	quarries, err := catalog.Faults()
	require.NoError(t, err)
	for _, q := range quarries {
		if !covered[q.Name] && assert.True(t, *update, "%s has no case: run make cases", q.Name) {
			writeCase(t, filepath.Join(caseDir, q.Name+".case"), hunt(t, props.Options{}, q.Subject, q.Name))
		}
	}
}

func TestCases(t *testing.T) { props.TestCases(t, caseDir, catalog.Subjects()...) }

// refresh rewrites a case that no longer replays, with its scenario if that
// still fails, and keeps the comment at its head.
func refresh(t *testing.T, c *props.Case, text string) {
	if _, err := props.Replay(t.Context(), props.Options{Seed: 1}, c); err == nil {
		return
	}
	comment := ""
	for line := range strings.Lines(text) {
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
	for _, s := range catalog.Subjects() {
		if len(s.Faults) == 0 {
			continue
		}
		fault := s.Faults[0].Name
		t.Run(s.Name, func(t *testing.T) {
			file, err := os.Open(filepath.Join(caseDir, fault+".case"))
			require.NoError(t, err)
			defer file.Close()
			c, err := props.ReadCase(file.Name(), file, catalog.Subjects()...)
			require.NoError(t, err)

			fails := func(faults ...string) bool { return props.SeedsFail(expectingFailure{t}, s, c.Expect.ID, faults...) }
			if *update && !fails(fault) {
				require.NoError(t, os.RemoveAll(props.SeedDir(t.Name())))
				require.NoError(t, props.SaveSeed(expectingFailure{t}, s, c.Expect.ID, fault))
			}
			assert.True(t, fails(fault), "the seed of %s is missing or stale: run make cases", fault)
			assert.False(t, fails(), "the reference fails on the seed of %s", fault)
		})
	}
}
