package proof

import (
	"regexp"
	"slices"
	"strings"
)

// shape is what can be told of a type without elaborating it. It decides which
// binders are hypotheses. Every binder is fingerprinted, so a wrong one hides no drift.
type shape uint8

const (
	unknown shape = iota
	// data is the shape of Nat, and of Obj → Word.
	data
	// proposition is the shape of a < b.
	proposition
	// family is the shape of Type, and of Nat → Type.
	family
	// predicate is the shape of Prop, and of Nat → Prop.
	predicate
)

// lifted is the shape of the type of a name that stands for a term of shape s.
func (s shape) lifted() shape {
	switch s {
	case proposition:
		return predicate
	case unknown:
		return unknown
	default:
		return family
	}
}

var (
	relations = set("= ≠ < ≤ > ≥ ∈ ∉ ∧ ∨ ¬ ↔ ∃ ⊆ ⊂ ⊇ ⊃ ∣ ≈ ≡ ⊑ ~ == != && || ⊢ ≍ ≺ ≼")
	// builtin holds the shapes of the types of names from the standard libraries.
	builtin = func() map[string]shape {
		shapes := map[string]shape{}
		for name := range set(`Nat Int Bool String Char Unit List Array Option Fin Vector BitVec Finset Multiset
			UInt8 UInt16 UInt32 UInt64 USize Except Decidable DecidableEq DecidablePred HashMap HashSet Ordering ℕ ℤ ℚ ℝ
			nat Z N Q R positive bool string unit list option comparison`) {
			shapes[name] = family
		}
		for name := range set(`True False Not Eq Ne And Or Iff Exists Nonempty Acc WellFounded
			In NoDup Forall Forall2 Permutation incl not eq le lt well_founded`) {
			shapes[name] = predicate
		}
		return shapes
	}()
	// These two are only custom.
	typeVariables  = set("α β γ δ σ")
	hypothesisName = regexp.MustCompile(`^_?(h|H|ih|IH|wf|inv)`)
)

// result is typ without its leading quantifiers, antecedents and brackets.
func result(typ Term) Term {
	for i := 0; i < len(typ); {
		switch text := typ[i].text; {
		case i == 0 && text == "(" && typ.next(0) == len(typ):
			typ = typ.inside(0)
		case i == 0 && text == "∀":
			typ = typ.after(typ.index(","))
		case text == "→":
			typ, i = typ.after(i), 0
		case text == "∃" || text == "∀" || text == "↔":
			return typ
		default:
			i = typ.next(i)
		}
	}
	return typ
}

func (r *reader) shapeOf(typ Term, locals map[string]shape) shape {
	typ = result(typ)
	for i, text := range typ.outer() {
		if relations[text] && typ.at(i+1) != "{" {
			return proposition
		}
	}
	switch head := typ.at(0); {
	case head == "Prop" || head == "SProp":
		return predicate
	case head == "Type" || head == "Sort" || head == "Set" && len(typ) == 1:
		return family
	case head == "Set" || head == "relation":
		return predicate
	case typ.has("×", "⊕"):
		return data
	case head == "(" && typ.at(typ.next(0)) == "%": // Rocq's (a < b)%Z
		return r.shapeOf(typ.inside(0)[:typ.inside(0).index("%")], locals)
	}
	switch r.lookUp(typ.at(0), locals) {
	case predicate:
		return proposition
	case family:
		return data
	default:
		return unknown
	}
}

func (r *reader) lookUp(name string, locals map[string]shape) shape {
	if s, ok := locals[name]; ok {
		return s
	}
	if s, ok := r.shapes[LastPart(name)]; ok {
		return s
	}
	return builtin[LastPart(name)]
}

// guess decides a binder whose type comes from another file. It is a hypothesis if
// it is named like one and says something of a value: (h : Heap α) is data, and
// (h : Sorted l) and (h : l.Nodup) are not.
func (r *reader) guess(name string, typ Term, locals map[string]shape) shape {
	if typ = result(typ); len(typ) == 0 || !hypothesisName.MatchString(name) {
		return data
	}
	head := typ[0].text
	_, ofLocal := locals[firstPart(head)]
	ofValue := slices.ContainsFunc(typ[1:], func(t token) bool {
		s := r.lookUp(t.text, locals)
		return s != family && (s != unknown || !typeVariables[t.text])
	})
	if ofValue || ofLocal || strings.Contains(head, ".") && head[0] >= 'a' {
		return proposition
	}
	return data
}

// isData reports whether typ is surely no proposition.
func (r *reader) isData(typ Term) bool {
	s := r.shapeOf(typ, nil)
	return s != unknown && s != proposition
}
