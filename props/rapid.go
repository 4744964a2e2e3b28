package props

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
)

const (
	// defaultChecks is rapid's default for -rapid.checks.
	defaultChecks = 100
	// rapidSchedules are tried on each of rapid's candidates, until it has had maxRapidExecutions.
	rapidSchedules     = 128
	maxRapidExecutions = 30_000
)

// rapidFlags guards rapid's settings, which are the whole process's.
var rapidFlags sync.Mutex

func rapidFlag[T int | uint64 | string](name string) T {
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	return flag.Lookup("rapid." + name).Value.(flag.Getter).Get().(T)
}

// property is the rapid property that a drawn scenario keeps one obligation.
// It is pinned to that one, since rapid would shrink into any other failure.
type property struct {
	r  *runner
	id string
	// draws is how many scenarios it looks at, unless one fails.
	draws int
	// failed remembers, so that what has failed still does once the budget is spent.
	failed map[string]*finding
	last   *finding
}

func (p *property) check(t *rapid.T) {
	if p.last == nil && p.draws == 0 {
		return
	}
	p.draws--
	p.r.worker.moves.Add(1)
	d := p.r.subject.generator.Draw(t, "scenario")
	if d.err != nil {
		t.Skip(d.err)
	}
	key := fmt.Sprint(d.seed, d.scenario.text())
	if p.failed[key] == nil && p.r.executions < maxRapidExecutions {
		p.r.take(d.scenario)
		broken := func() int {
			return slices.IndexFunc(p.r.broke, func(v obligations.Violation) bool { return v.ID == p.id })
		}
		if p.r.search(context.Background(), d.seed, rapidSchedules, p.r.memory, func() bool { return broken() >= 0 }) {
			p.failed[key], _ = p.r.record(p.r.broke[broken()])
		}
	}
	if f := p.failed[key]; f != nil {
		p.last = f
		t.Fatalf("%s is violated", p.id)
	}
}

// carryOn keeps rapid from ending the test, which has more to say.
type carryOn struct{ rapid.TB }

func (carryOn) FailNow() {}

// checkWithRapid lets rapid try its saved .fail files and so many fresh draws. It returns what failed last, or else what hung.
func checkWithRapid(t rapid.TB, s *setup, id string, draws int) *finding {
	t.Helper()
	p := &property{id: id, draws: draws, failed: map[string]*finding{}}
	stuck, err := crew{size: 1}.run(context.Background(), func(_ context.Context, w *worker) {
		p.r = w.runner(s)
		rapid.Check(carryOn{t}, p.check)
	})
	if err != nil {
		t.Fatal(err)
	}
	return cmp.Or(p.last, stuck)
}

// reportToRapid has rapid draw a finding again, shrink it, report it and save it.
func reportToRapid(t rapid.TB, f *finding) {
	t.Helper()
	draws := 1 + savedSeeds(t)
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	seed := flag.Lookup("rapid.seed").Value
	defer seed.Set(seed.String()) //nolint:errcheck // It reads what it has printed.
	if err := seed.Set(fmt.Sprint(f.drawn)); err != nil {
		t.Fatal(err)
	}
	checkWithRapid(t, f.setup, f.violation.ID, draws)
}

// replaySeeds has rapid try the .fail files of a test, and returns a finding if one still fails.
func replaySeeds(t rapid.TB, s *setup, id string) *finding {
	t.Helper()
	saved := savedSeeds(t)
	if saved == 0 {
		return nil
	}
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	return checkWithRapid(t, s, id, saved)
}

var unsafeForRapid = regexp.MustCompile(`[^\pL\p{Nd}_-]`)

// seedDir is where rapid keeps the .fail files of a test.
func seedDir(test string) string {
	return filepath.Join("testdata", "rapid", unsafeForRapid.ReplaceAllString(test, "_"))
}

// savedSeeds counts the .fail files that rapid will try.
func savedSeeds(t rapid.TB) int {
	files, _ := filepath.Glob(filepath.Join(seedDir(t.Name()), "*.fail"))
	if rapidFlag[string]("failfile") != "" {
		return len(files) + 1
	}
	return len(files)
}
