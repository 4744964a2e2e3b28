package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/suggest"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Select returns the subjects that the patterns speak of, each narrowed to the
// obligations that match. No pattern selects everything. A pattern is a suite,
// a subject, an id, a name in a proof, or a glob of one of these.
func Select(patterns ...string) ([]*props.Subject, error) {
	return selectFrom(Subjects(), patterns)
}

func selectFrom(subjects []*props.Subject, patterns []string) ([]*props.Subject, error) {
	var known []string
	for _, s := range subjects {
		for _, o := range s.Obligations {
			known = append(known, names(s, o.Info().ID)...)
		}
	}
	if err := vet("obligation", patterns, known); err != nil {
		return nil, err
	}
	var selected []*props.Subject
	for _, s := range subjects {
		s = s.Only(func(o *obligations.Info) bool { return matches(patterns, names(s, o.ID)) })
		if len(s.Obligations) > 0 {
			selected = append(selected, s)
		}
	}
	return selected, nil
}

// Obligation finds one obligation, refuted statements included, by its id or its name in the proof.
func Obligation(id string) (obligations.Statement, error) {
	var known, ids []string
	var found obligations.Statement
	for _, s := range Subjects() {
		for _, o := range slices.Concat(s.Obligations, s.Refuted) {
			info := o.Info()
			known = append(known, info.ID)
			if (strings.EqualFold(id, info.ID) || strings.EqualFold(id, info.Name())) && !slices.Contains(ids, info.ID) {
				found, ids = o, append(ids, info.ID)
			}
		}
	}
	switch len(ids) {
	case 0:
		return nil, unknown("obligation", id, known)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%q is ambiguous: say %s", id, strings.Join(ids, " or "))
}

// Quarry is a fault with the subject that has it.
type Quarry struct {
	props.Fault
	Subject *props.Subject
}

// Faults returns the faults that match the patterns, or all if there is no pattern.
func Faults(patterns ...string) ([]Quarry, error) {
	var known []string
	var found []Quarry
	for _, s := range Subjects() {
		for _, f := range s.Faults {
			known = append(known, names(s, f.Name)...)
			if matches(patterns, names(s, f.Name)) {
				found = append(found, Quarry{f, s})
			}
		}
	}
	return found, vet("fault", patterns, known)
}

// names lists what an obligation or a fault of s answers to.
func names(s *props.Subject, id string) []string {
	suite, name, _ := strings.Cut(id, "/")
	return []string{id, name, suite, s.Suite, s.Name}
}

func matches(patterns, names []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			ok, _ := path.Match(strings.ToLower(strings.TrimSuffix(pattern, "/")), strings.ToLower(name))
			return ok
		})
	})
}

// vet refuses a pattern that matches nothing: a typing error must not pass as a green check.
func vet(kind string, patterns, known []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w", pattern, err)
		}
		if !matches([]string{pattern}, known) {
			return unknown(kind, pattern, known)
		}
	}
	return nil
}

func unknown(kind, typed string, known []string) error {
	return fmt.Errorf("no %s matches %q%s", kind, typed, suggest.Hint(typed, known))
}

// Catcher returns a test for the clauses that the patterns speak of. Here a
// pattern may also be the name of a hypothesis or a mishap.
func Catcher(patterns ...string) (func(props.Break) bool, error) {
	answers := func(id string, clauses ...string) []string {
		suite, name, _ := strings.Cut(id, "/")
		return append(clauses, id, name, suite)
	}
	var known []string
	for _, m := range props.Mishaps {
		known = append(known, answers(m.ID, obligations.Conclusion)...)
	}
	for _, s := range Subjects() {
		for _, o := range s.Obligations {
			known = append(known, answers(o.Info().ID)...)
			for _, clause := range o.Info().Clauses() {
				known = append(known, clause.Name)
			}
		}
	}
	return func(b props.Break) bool { return matches(patterns, answers(b.ID, b.Broken)) }, vet("obligation", patterns, known)
}
