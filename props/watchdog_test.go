package props_test

import (
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
)

// breakages put a call of fail into each callback of the toy.
var breakages = map[string]func(s *props.Spec[[]op], fail func()){
	"Generate": func(s *props.Spec[[]op], fail func()) { s.Generate = func(*rapid.T) []op { fail(); return nil } },
	"Format":   func(s *props.Spec[[]op], fail func()) { s.Format = func([]op) string { fail(); return "" } },
	"Ops":      func(s *props.Spec[[]op], fail func()) { s.Ops = func([]op) int { fail(); return 0 } },
	"Parse": func(s *props.Spec[[]op], fail func()) {
		s.Parse = func([]source.Line) ([]op, error) { fail(); return nil, nil }
	},
	"Simplify": func(s *props.Spec[[]op], fail func()) {
		s.Simplify = func([]op) iter.Seq[[]op] { return func(func([]op) bool) { fail() } }
	},
	"Small": func(s *props.Spec[[]op], fail func()) {
		s.Small = func(int) iter.Seq[[]op] { return func(func([]op) bool) { fail() } }
	},
	"Start": func(s *props.Spec[[]op], fail func()) { s.Start = func(*props.Env) func([]op) { fail(); return nil } },
	"Cleanup": func(s *props.Spec[[]op], fail func()) {
		s.Start = func(e *props.Env) func([]op) { e.Cleanup(fail); return startToy(e) }
	},
	"Needs": func(s *props.Spec[[]op], fail func()) {
		s.Start = func(e *props.Env) func([]op) {
			e.Needs(func(obligations.Violation) string { fail(); return "" })
			return func([]op) { sumIsRight.Check(e.Judge, sum{1, 2}) }
		}
	},
	"Model": func(s *props.Spec[[]op], fail func()) {
		s.Obligations = []obligations.Statement{obligations.New(obligations.Spec[int]{
			ID: "toy/modelled", Then: func(int) bool { return true },
			Model: func(*rapid.T, obligations.Omit) int { fail(); return 0 },
		})}
	},
}

func TestACallbackThatPanicsOrHangsIsNamed(t *testing.T) {
	release := make(chan struct{})
	t.Cleanup(func() { close(release) })
	for name, breakage := range breakages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := props.Options{Runs: 200, Workers: 2, Faults: []string{"toy/no-lock"}, Exhaustive: name == "Small"}
			_, err := props.Check(t.Context(), o, variant(func(s *props.Spec[[]op]) { breakage(s, func() { panic("oops") }) }))
			assert.Regexp(t, name+`.* panicked: .*oops`, err)

			o.Patience = 200 * time.Millisecond
			_, err = props.Check(t.Context(), o, variant(func(s *props.Spec[[]op]) { breakage(s, func() { <-release }) }))
			assert.Regexp(t, name+`.* does not return: it blocks \(chan receive\), in .* at props/watchdog_test\.go:\d+$`, err)
		})
	}
}

func TestAGeneratorThatDrawsNothingIsNamed(t *testing.T) {
	_, err := props.Check(t.Context(), props.Options{Workers: 1}, variant(func(s *props.Spec[[]op]) {
		s.Generate = func(t *rapid.T) []op { t.SkipNow(); return nil }
	}))
	assert.Regexp(t, `Generate panicked: .*failed to generate`, err)
}

func TestReadingACaseIsWatched(t *testing.T) {
	defer func(old time.Duration) { *props.DefaultPatience = old }(*props.DefaultPatience)
	*props.DefaultPatience = 200 * time.Millisecond
	release := make(chan struct{})
	defer close(release)
	s := variant(func(s *props.Spec[[]op]) { breakages["Parse"](s, func() { <-release }) })
	_, err := props.ReadCase("x.case", strings.NewReader(frozen(t, "v1.case")), s)
	assert.ErrorContains(t, err, "x.case: the subject's Parse does not return")
}

func TestManySlowCallsAreNoHang(t *testing.T) {
	t.Parallel()
	s := variant(func(s *props.Spec[[]op]) {
		s.Simplify = func(ops []op) iter.Seq[[]op] {
			return func(yield func([]op) bool) {
				// The shrinker has seen this candidate, and so runs no execution.
				for yield(ops) {
					time.Sleep(time.Millisecond)
				}
			}
		}
	})
	o := props.Options{Runs: 200, Faults: []string{"toy/no-lock"}, Patience: 300 * time.Millisecond, ShrinkTime: 700 * time.Millisecond}
	r, err := props.Check(t.Context(), o, s)
	require.NoError(t, err)
	counterexample(t, r, "toy/sum")
}
