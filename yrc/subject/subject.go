// Package subject puts the YRC collector under test: it generates scenarios,
// runs them on the collector, and feeds the events to the obligations.
package subject

import (
	_ "embed"
	"slices"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/yrc/lemmas"
)

//go:embed notes.md
var notes string

// Subject is the reference YRC collector with its faults.
var Subject = props.Define(spec)

var spec = props.Spec[*scenario]{
	About: props.About{
		Name:        "yrc",
		Summary:     "A port of YRC, Nim's concurrent cycle collector, on 1 to 4 threads.",
		Obligations: slices.Concat(lemmas.All, lemmas.Entries, heap.Obligations),
		Refuted:     lemmas.Refuted,
		Faults:      aboutFaults(),
		Situations:  lemmas.Situations,
		Runs:        400_000,
		Sweep:       5,
		Notes:       notes,
		Plumbing:    []string{"yrc/memory.go", "yrc/event.go"},
	},
	Generate: generate,
	Format:   format,
	Parse:    parse,
	Ops:      (*scenario).size,
	Simplify: simplify,
	Small:    small,
	Start:    func(env *props.Env) func(*scenario) { return newRunner(env).run },
}

func aboutFaults() []props.Fault {
	about := make([]props.Fault, len(faults))
	for i, f := range faults {
		about[i] = f.Fault
	}
	return about
}
