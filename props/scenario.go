package props

import (
	"iter"
	"strings"

	"github.com/oblige/oblige/source"
)

// scenario is a subject's scenario with its type hidden.
type scenario interface {
	// text ends each line with a newline.
	text() string
	ops() int
	simpler() iter.Seq[scenario]
}

type typed[S any] struct {
	spec  *Spec[S]
	value S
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

// GoString is what rapid's report shows for a drawn scenario.
func (t *typed[S]) GoString() string { return "\n" + t.text() }

func erase[S any](spec *Spec[S], values iter.Seq[S]) iter.Seq[scenario] {
	return func(yield func(scenario) bool) {
		for value := range values {
			if !yield(&typed[S]{spec, value}) {
				return
			}
		}
	}
}
