// Package obligations says what an obligation is and how it is judged.
//
// An obligation is one theorem or axiom, written once over one instance type.
// Generated model instances test the transcription ([Statement.CheckModel]).
// Run instances, which a subject extracts from its executions, test the
// implementation ([Obligation.Check]).
package obligations

import (
	"slices"
	"strings"
	"sync/atomic"

	"pgregory.net/rapid"
)

// Role says what a false hypothesis means on a run instance.
type Role string

const (
	// RolePremise picks the cases that the theorem speaks of: others are skipped.
	RolePremise Role = "premise"
	// RoleOwed is a promise of the implementation: a false one is a violation.
	RoleOwed Role = "owed"
	// RoleDefinition compares an observed result with the model's definition
	// of it. It is not one of the theorem's named hypotheses.
	RoleDefinition Role = "definition"
	// RoleGuard is an unnamed antecedent of the conclusion, such as x ∈ l in
	// "∀ x, x ∈ l → …". It picks cases as a premise does.
	RoleGuard Role = "guard"
)

// Conclusion is the name under which a false conclusion is reported.
const Conclusion = "conclusion"

// Label describes one clause of an obligation.
type Label struct {
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Meaning string `json:"meaning,omitempty"`
	// OwedBy names the code that keeps the promise, such as "yrc.Thread.takeSlot".
	OwedBy string `json:"owed_by,omitempty"`
	// Unbreakable says why no fault can make an owed hypothesis false.
	Unbreakable string `json:"unbreakable,omitempty"`
}

// Clause is a named predicate over instances.
type Clause[I any] struct {
	Label
	Holds func(I) bool
}

// Premise is a hypothesis that picks the cases the theorem speaks of.
func Premise[I any](name, meaning string, holds func(I) bool) Clause[I] {
	return Clause[I]{Label{Name: name, Role: RolePremise, Meaning: meaning}, holds}
}

// Owed is a hypothesis that the implementation promises.
func Owed[I any](name, meaning string, holds func(I) bool) Clause[I] {
	return Clause[I]{Label{Name: name, Role: RoleOwed, Meaning: meaning}, holds}
}

// Definition demands that an observed result is the one the model defines.
func Definition[I any](name, meaning string, holds func(I) bool) Clause[I] {
	return Clause[I]{Label{Name: name, Role: RoleDefinition, Meaning: meaning}, holds}
}

// Guard is an antecedent that the theorem leaves unnamed.
func Guard[I any](meaning string, holds func(I) bool) Clause[I] {
	return Clause[I]{Label{Role: RoleGuard, Meaning: meaning}, holds}
}

// By names the code that owes the clause.
func (c Clause[I]) By(code string) Clause[I] {
	c.OwedBy = code
	return c
}

// NoFault records why no fault can break the clause.
func (c Clause[I]) NoFault(reason string) Clause[I] {
	c.Unbreakable = reason
	return c
}

// Omit names the hypothesis that a model generator leaves out, or is empty.
type Omit string

// Spec is the text of an obligation.
type Spec[I any] struct {
	// ID is "suite/name", with the name that the proof uses.
	ID string
	// Source is the place in the proof, such as "yrc_opt_proof.lean:462".
	Source string
	// Gloss is the statement in plain English.
	Gloss string
	// Ours marks a statement that no proof makes.
	Ours bool
	// Existential makes the obligation hold once an instance satisfies it.
	Existential bool
	// ModelOnly says why the statement has no run instances, if it has none.
	ModelOnly string
	// Given lists the hypotheses in the proof's order, then guards and definitions.
	Given []Clause[I]
	// Then is the conclusion. An obligation without one fails on every check.
	Then func(I) bool
	// Model builds an instance that meets every hypothesis but the omitted
	// one, which it leaves to chance. It may be nil.
	Model func(t *rapid.T, omit Omit) I
}

// Info is the part of an obligation that does not depend on its instance type.
type Info struct {
	ID          string `json:"id"`
	Source      string `json:"source,omitempty"`
	Gloss       string `json:"gloss"`
	Ours        bool   `json:"ours,omitempty"`
	Existential bool   `json:"existential,omitempty"`
	ModelOnly   string `json:"model_only,omitempty"`
	// Hypotheses are the theorem's named hypotheses: premises and owed ones.
	Hypotheses  []Label `json:"hypotheses"`
	Definitions []Label `json:"definitions,omitempty"`
	// Unfilled is set while the conclusion or a clause has no predicate.
	Unfilled bool `json:"unfilled,omitempty"`
}

// Suite is the part of the id before the slash.
func (i *Info) Suite() string {
	suite, _, _ := strings.Cut(i.ID, "/")
	return suite
}

// Name is the part of the id after the slash: the name in the proof.
func (i *Info) Name() string {
	_, name, _ := strings.Cut(i.ID, "/")
	return name
}

// Clauses lists the hypotheses, then the definitions.
func (i *Info) Clauses() []Label { return slices.Concat(i.Hypotheses, i.Definitions) }

// Role is that of the named clause. It is empty for the conclusion.
func (i *Info) Role(clause string) Role {
	for _, l := range i.Clauses() {
		if l.Name == clause {
			return l.Role
		}
	}
	return ""
}

// Statement is an obligation of any instance type.
type Statement interface {
	Info() *Info
	// CheckModel tests the statement on n generated instances.
	CheckModel(seed uint64, n int) ModelResult
	slot() int
}

// Obligation is a statement over instances of type I. A violation shows the
// instance with fmt's %+v, so a String method decides how it reads.
type Obligation[I any] struct {
	info     Info
	index    int
	picks    []Clause[I]
	promises []Clause[I]
	then     func(I) bool
	model    func(*rapid.T, Omit) I
}

// defined numbers the obligations, so that a Judge counts in a slice.
var defined atomic.Int64

// New makes an obligation from its text.
func New[I any](s Spec[I]) *Obligation[I] {
	o := &Obligation[I]{
		info: Info{
			ID: s.ID, Source: s.Source, Gloss: s.Gloss, Ours: s.Ours,
			Existential: s.Existential, ModelOnly: s.ModelOnly, Hypotheses: []Label{},
			Unfilled: s.Then == nil || slices.ContainsFunc(s.Given, func(c Clause[I]) bool { return c.Holds == nil }),
		},
		index: int(defined.Add(1)) - 1,
		then:  s.Then,
		model: s.Model,
	}
	for _, c := range s.Given {
		switch c.Role {
		case RolePremise:
			o.info.Hypotheses = append(o.info.Hypotheses, c.Label)
			o.picks = append(o.picks, c)
		case RoleGuard:
			o.picks = append(o.picks, c)
		case RoleOwed:
			o.info.Hypotheses = append(o.info.Hypotheses, c.Label)
			o.promises = append(o.promises, c)
		case RoleDefinition:
			o.info.Definitions = append(o.info.Definitions, c.Label)
			o.promises = append(o.promises, c)
		}
	}
	return o
}

// Info describes the obligation.
func (o *Obligation[I]) Info() *Info { return &o.info }

func (o *Obligation[I]) slot() int { return o.index }
