package props

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/source"
)

// SeedDir is where rapid keeps the .fail files of a test.
var SeedDir = seedDir

// DefaultPatience is that of the entry points which take no options.
var DefaultPatience = &defaultPatience

// RunTest is [Test] with faults on.
func RunTest(t *testing.T, s *Subject, faults ...string) {
	t.Helper()
	test(t, s, faults...)
}

// SeedsFail reports whether a .fail file of the test breaks the obligation, with the fault on.
func SeedsFail(t rapid.TB, s *Subject, id string, faults ...string) bool {
	return replaySeeds(t, new(Options).setup(s, faults...), id) != nil
}

// SaveSeed has rapid save a .fail file that breaks the obligation, with the fault on.
func SaveSeed(t rapid.TB, s *Subject, id, fault string) error {
	var o Options
	l := sampling(o.setup(s, fault), 1, 20*int64(s.Runs), o.shard())
	breaks := func(f *finding) bool { return f.violation.ID == id }
	l.enough = func(t *tally) bool { return slices.ContainsFunc(t.findings, breaks) }
	_, err := o.search(context.Background(), fault, l)
	if i := slices.IndexFunc(l.total.findings, breaks); i >= 0 {
		reportToRapid(t, l.total.findings[i])
	}
	return err
}

// FieldLines returns the default Format and Parse.
func FieldLines[S any]() (func(S) string, func([]source.Line) (S, error)) { return fieldLines[S]() }
