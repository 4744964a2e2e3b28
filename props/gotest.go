package props

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/obligations"
)

// Test holds s to its obligations in one campaign. Each obligation is a
// subtest, named without the subject's own suite.
//
// The campaign is seeded with 1, or with -rapid.seed. Its budget is [About.Runs]
// at the default -rapid.checks=100, in proportion at others, and a fifth with -short.
//
// A failure is handed to rapid, which reports it and saves a .fail file that
// later runs try too. The shrunk case and its story follow. Keep the case,
// which outlives changes to the generator; see [TestCases].
func Test(t *testing.T, s *Subject) {
	t.Helper()
	test(t, s)
}

func test(t *testing.T, s *Subject, faults ...string) {
	t.Helper()
	pkg := testedPackage()
	o := testOptions(s.Runs)
	o.Faults = faults
	var result *Result
	var findings []*finding
	// The campaign waits for a subtest to want it, so that -run can leave it out.
	campaign := sync.OnceValue(func() (err error) {
		result, findings, err = check(t.Context(), o, []*Subject{s})
		return err
	})
	var ids, reported []string
	for _, info := range s.infos() {
		if !slices.ContainsFunc(s.Refuted, func(o obligations.Statement) bool { return o.Info() == info }) {
			ids = append(ids, info.ID)
		}
	}
	for _, id := range ids {
		t.Run(strings.TrimPrefix(id, s.Suite+"/"), func(t *testing.T) {
			t.Helper()
			if err := campaign(); err != nil {
				t.Fatal(err)
			}
			reported = append(reported, id)
			sub := subtest{T: t, options: o, setup: o.setup(s), id: id, pkg: pkg}
			if i := slices.IndexFunc(findings, func(f *finding) bool { return f.violation.ID == id }); i >= 0 {
				sub.found = findings[i]
			}
			sub.judge(result)
		})
	}
	if result == nil {
		return
	}
	// A pass means little if executions went wrong, so -run cannot leave these out.
	for _, out := range result.Outcomes {
		if Mishap(out.ID) != nil && !slices.Contains(reported, out.ID) {
			t.Error("\n" + out.Counterexample.Text(Style{}))
		}
	}
}

// subtest reports on one obligation.
type subtest struct {
	*testing.T
	options Options
	setup   *setup
	id, pkg string
	// found is the campaign's finding, if it has one.
	found *finding
}

func (t *subtest) judge(r *Result) {
	t.Helper()
	out := Outcome{Verdict: obligations.Holds}
	if i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.ID == t.id }); i >= 0 {
		out = r.Outcomes[i]
	}
	switch out.Verdict {
	case obligations.Violated:
		t.fail(out.Counterexample)
	case obligations.Vacuous:
		t.Fatalf("%s is vacuous: no instance met its premises in %d executions", t.id, r.Executions)
	case obligations.Undecided:
		t.Fatalf("%s is undecided: the campaign was cut short", t.id)
	}
	if f := replaySeeds(t.T, t.setup, t.id); f != nil {
		told, err := t.options.counterexamples(t.Context(), 0, []*finding{f})
		if err != nil {
			t.Fatal(err)
		}
		told[0].Command = t.command()
		t.Fatal("\n" + told[0].Text(Style{}))
	}
	if out.Obligation != nil {
		t.Logf("holds on %d run instances in %d sampled executions, and on %d model instances", out.RunInstances, r.Executions, out.ModelInstances)
	}
}

func (t *subtest) fail(c *Counterexample) {
	t.Helper()
	seed := t.options.Seed
	if t.found != nil && t.found.repeatable() {
		seed = t.found.drawn
		if !t.setup.subject.Unrepeatable {
			reportToRapid(t.T, t.found)
		}
	}
	c.Command = t.command(fmt.Sprint("-rapid.seed=", seed))
	t.Fatal("\n" + c.Text(Style{}))
}

// command runs this subtest alone.
func (t *subtest) command(flags ...string) string {
	run := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	return shell.Join(append([]string{"go", "test", t.pkg, "-run", run}, flags...)...)
}

// testedPackage is the import path of the test on whose stack it is called.
func testedPackage() (pkg string) {
	for frame := range callers {
		pkg = packageOf(frame.Function)
	}
	return strings.TrimSuffix(pkg, "_test")
}

// testOptions are the options that the test's flags make of a budget.
func testOptions(runs int) Options {
	scaled := int64(runs) * int64(rapidFlag[int]("checks")) / defaultChecks
	if testing.Short() {
		scaled /= 5
	}
	return Options{Seed: cmp.Or(rapidFlag[uint64]("seed"), 1), Runs: max(1, scaled)}
}

// TestFaults hunts each fault of s in a subtest, which fails if nothing catches it.
// It heeds the flags that [Test] does, but -short does not lower its budget.
func TestFaults(t *testing.T, s *Subject) {
	t.Helper()
	o := testOptions(s.Runs)
	o.Runs = max(o.Runs, int64(s.Runs))
	for _, fault := range s.Faults {
		t.Run(strings.TrimPrefix(fault.Name, s.Suite+"/"), func(t *testing.T) {
			t.Helper()
			switch r, err := Hunt(t.Context(), o, s, fault.Name); {
			case err != nil:
				t.Fatal(err)
			case !r.Caught:
				t.Fatalf("nothing caught %s in %d executions", fault.Name, r.Executions)
			default:
				t.Logf("caught by %s (%s) in execution %d", r.By, r.Broken, r.Executions)
			}
		})
	}
}

// TestCases replays each .case file under dir in a subtest.
//
// A case with a fault on must fail as recorded, and hold with the fault off.
// A witness of a refuted statement must fail as recorded. Any other case must
// hold: if it expects a violation, it guards the repair of that bug.
func TestCases(t *testing.T, dir string, subjects ...*Subject) {
	t.Helper()
	found := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(file, ".case"); ok && err == nil {
			found++
			t.Run(name, func(t *testing.T) {
				t.Helper()
				if err := testCase(t, filepath.Join(dir, file), subjects); err != nil {
					t.Fatal(err)
				}
			})
		}
		return err
	})
	if err != nil {
		t.Fatalf("%s: %v", dir, err)
	}
	if found == 0 {
		t.Fatalf("there is no .case file under %s", dir)
	}
}

func testCase(t *testing.T, file string, subjects []*Subject) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	c, err := ReadCase(file, f, subjects...)
	if err != nil {
		return err
	}
	if c.mustFail() {
		if _, err := Replay(t.Context(), Options{Seed: 1}, c); err != nil || len(c.Faults) == 0 {
			return err
		}
		c = c.Reference()
	}
	r, err := Replay(t.Context(), testOptions(runsToPass), c)
	if err != nil {
		return err
	}
	for _, o := range r.Outcomes {
		if o.Counterexample != nil {
			return fmt.Errorf("%s should hold:\n%s", file, o.Counterexample.Text(Style{}))
		}
	}
	return nil
}
