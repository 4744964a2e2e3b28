package props

import (
	"fmt"
	"iter"
	"runtime/debug"
	"strings"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/source"
)

// scenario is a subject's scenario with its type hidden.
type scenario interface {
	// text ends each line with a newline.
	text() string
	ops() int
	simpler() iter.Seq[scenario]
}

// draw is all that rapid decides: a scenario, and the seed of its schedules.
// So rapid's seeds and .fail files repeat an execution, not only a scenario.
type draw struct {
	scenario scenario
	seed     uint64
	// err is a panic of the generator.
	err error
}

// catch keeps a generator's panic, after which rapid would draw again in silence. rapid's own panics pass.
func (d *draw) catch(t *rapid.T) {
	p := recover()
	if p == nil {
		return
	}
	if dice.IsRapids(p) {
		panic(p)
	}
	d.err = fmt.Errorf("the subject's Generate panicked: %v%s", p, panicSite(string(debug.Stack())))
	// rapid also rejects a draw that took nothing from it.
	d.seed = dice.Dice{T: t}.Seed()
}

// GoString is what rapid's report shows.
func (d draw) GoString() string {
	if d.err != nil {
		return d.err.Error()
	}
	return "\n" + strings.TrimSuffix(d.scenario.text(), "\n")
}

type typed[S any] struct {
	spec  *Spec[S]
	value S
}

func (spec *Spec[S]) parse(lines []source.Line) (scenario, error) {
	value, err := spec.Parse(lines)
	return &typed[S]{spec, value}, err
}

func (t *typed[S]) text() string {
	text := strings.Trim(t.spec.Format(t.value), "\n")
	if text == "" {
		return ""
	}
	return text + "\n"
}

func (t *typed[S]) ops() int {
	if t.spec.Ops == nil {
		return len(source.Lines("", t.text()))
	}
	return t.spec.Ops(t.value)
}

func (t *typed[S]) simpler() iter.Seq[scenario] {
	if t.spec.Simplify == nil {
		return func(func(scenario) bool) {}
	}
	return erase(t.spec, t.spec.Simplify(t.value))
}

func erase[S any](spec *Spec[S], values iter.Seq[S]) iter.Seq[scenario] {
	return func(yield func(scenario) bool) {
		for value := range values {
			if !yield(&typed[S]{spec, value}) {
				return
			}
		}
	}
}
