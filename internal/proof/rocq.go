package proof

import "slices"

var (
	rocqTheorems    = set("Theorem Lemma Fact Remark Corollary Proposition Property Example")
	rocqAxioms      = set("Axiom Axioms Conjecture Conjectures Hypothesis Hypotheses")
	rocqParameters  = set("Parameter Parameters Variable Variables Context")
	rocqDefinitions = set("Definition Fixpoint CoFixpoint Let Function Equations Instance Primitive SubClass Coercion Canonical")
	rocqTypes       = set("Inductive CoInductive Variant Record Structure Class")
	rocqNotations   = set("Notation Infix Abbreviation")
	rocqContexts    = set("From Require Import Export Include Open Close Implicit Generalizable Existing Bind Delimit Undelimit Identity Number String")
	rocqModifiers   = set("Local Global Program Polymorphic Monomorphic Cumulative NonCumulative Private Time")
	// rocqInert commands change the meaning of no statement.
	rocqInert = set(`Set Unset Hint Create Remove Ltac Ltac2 Tactic Arguments Reserved Declare Add Register Opaque Transparent
		Strategy Typeclasses Scheme Combined Functional Derive Extraction Extract Recursive Separate Universe Universes Constraint
		Check Print Eval Compute Search About Locate Show Test Fail Succeed Prenex Obligation Solve Comments`)
)

type rocqReader struct {
	*reader
	// proving is the command whose proof is open, and proved what it declares.
	proving Term
	proved  []*Declaration
	// script is the open proof, and scripted says that it is the body of a definition.
	script   Term
	scripted bool
}

func readRocq(path, text string) (*File, error) {
	l, err := lex(path, text, lexRocq)
	if err != nil {
		return nil, err
	}
	r := rocqReader{reader: newReader(l, Term.texts)}
	for rest := l.tokens; len(rest) > 0 && r.err == nil; {
		end := slices.IndexFunc(rest, func(t token) bool { return t.class == fullStop })
		if end < 0 {
			r.fail(rest[0], "this sentence has no full stop")
			break
		}
		r.doc = l.docs[rest[0].position]
		r.sentence(rest[:end])
		rest = rest[end+1:]
	}
	if r.proving != nil {
		r.fail(r.proving[0], "this proof has no Qed, Defined, Admitted or Abort")
	}
	if len(r.scopes) > 0 {
		r.fail(r.scopes[len(r.scopes)-1].opener, "this %s has no End", r.scopes[len(r.scopes)-1].opener.text)
	}
	if r.err != nil {
		return nil, r.err
	}
	r.file.Declarations = slices.DeleteFunc(r.file.Declarations, func(d *Declaration) bool { return d.Kind == "" })
	return r.file, nil
}

// sentence takes one sentence, without its full stop.
func (r *rocqReader) sentence(s Term) {
	s = skipRocqPrefixes(s)
	if len(s) == 0 {
		return
	}
	keyword := s[0].text
	switch {
	case keyword == "Qed" || keyword == "Defined" || keyword == "Admitted" || keyword == "Abort" || keyword == "Save" ||
		keyword == "Proof" && len(s) > 1 && s[1].text != "using" && s[1].text != "with" && s[1].text != "Mode":
		if keyword == "Proof" { // "Proof term." is a whole proof
			r.script = s
		}
		r.endProof(keyword)
	case keyword == "Admit":
		r.endProof("Admitted")
	case r.proving != nil && (rocqTheorems[keyword] || keyword == "End"):
		r.fail(r.proving[0], "this proof has no Qed, Defined, Admitted or Abort before line %d", s[0].line)
	case r.proving != nil && (rocqAxioms[keyword] || rocqParameters[keyword] || rocqDefinitions[keyword] || rocqTypes[keyword] || rocqNotations[keyword]):
		outer := *r
		r.command(s)
		*r = outer
	case r.proving != nil:
		r.script = append(r.script, s...)
	case keyword == "Goal":
		r.proving, r.proved = s, nil
	case keyword == "Add" && s.mentions("Morphism"):
		r.proved = []*Declaration{r.nameless(Definition, s)}
	case keyword == "Next" || keyword == "Final" || keyword == "Obligation" && s.at(1) != "Tactic":
		r.proving, r.scripted = s, false
	case keyword == "Proof":
		r.proving = s
	default:
		r.command(s)
	}
}

// skipRocqPrefixes passes over bullets, braces, attributes and modifiers.
func skipRocqPrefixes(s Term) Term {
	for len(s) > 0 {
		switch text := s[0].text; {
		case text == "#" && s.at(1) == "[":
			s = s.after(s.index("]"))
		case rocqModifiers[text] || text == "{" || text == "}" || text == "-" || text == "+" || text == "++" || text == "*":
			s = s[1:]
		default:
			return s
		}
	}
	return s
}

func (r *rocqReader) endProof(keyword string) {
	for _, d := range r.proved {
		switch {
		case keyword == "Admitted":
			d.Unproved = true
		case keyword == "Abort":
			d.Kind = ""
		case keyword != "Qed" && r.scripted:
			d.Fingerprint, d.body = fingerprint(append(r.script.texts(), d.Fingerprint)), slices.Concat(d.body, r.script)
		}
	}
	r.proving, r.script, r.scripted = nil, nil, false
	// A definition may have more obligations to come.
	if len(r.proved) > 1 || len(r.proved) == 1 && r.proved[0].Kind != Definition {
		r.proved = nil
	}
}

func (r *rocqReader) command(s Term) {
	at, keyword := s[0], s[0].text
	if keyword == "Declare" && (s.at(1) == "Module" || s.at(1) == "Instance") {
		r.nameless(Context, s)
		return
	}
	if rocqInert[keyword] {
		return
	}
	if r.err = r.pair(s, rocqClosers); r.err != nil {
		return
	}
	switch rest := s[1:]; {
	case keyword == "Section":
		r.open(at, "", true)
	case keyword == "Module":
		r.module(s)
	case keyword == "End":
		r.close(at)
	case rocqAxioms[keyword] || rocqParameters[keyword]:
		r.assumptions(at, rest)
	case rocqTheorems[keyword] || rocqDefinitions[keyword] || rocqTypes[keyword]:
		r.declarations(s)
	case rocqNotations[keyword]:
		r.notation(s)
	case rocqContexts[keyword]:
		r.nameless(Context, s)
	case len(r.proved) > 0 && (keyword == "∃" || at.class == word && keyword[0] >= 'a'):
		// A tactic: the last definition left goals open.
		r.proving, r.script = s, slices.Clone(s)
	default:
		r.nameless(Unread, s)
	}
}

func (r *rocqReader) module(s Term) {
	rest := s[1:]
	for rest.at(0) == "Type" || rest.at(0) == "Import" || rest.at(0) == "Export" {
		rest = rest[1:]
	}
	if !rest.isWord(0) {
		r.fail(s[0], "Module is not followed by a name")
		return
	}
	// Each "with Definition" or "with Module" has a := of its own.
	bodies := 0
	for _, text := range rest.outer() {
		switch text {
		case ":=":
			bodies++
		case "with":
			bodies--
		}
	}
	if len(rest) > 1 {
		r.definition(Context, s[0], rest[0].text, rest[1:])
	}
	if bodies <= 0 {
		r.open(s[0], rest[0].text, false)
	}
}

// assumptions takes "a b : T" or "(a : T) (b : U)". In a section they are
// variables; elsewhere each is an axiom, or a definition if it is no proposition.
func (r *rocqReader) assumptions(at token, binders Term) {
	if binders.at(0) == "Inline" {
		if binders = binders[1:]; binders.at(0) == "(" && !binders.inside(0).has(":") {
			binders = binders[binders.next(0):]
		}
	}
	local := at.text[0] == 'H' || at.text[0] == 'V' || at.text == "Context"
	if local && len(r.scopes) > 0 && r.scopes[len(r.scopes)-1].section {
		for _, g := range r.declareVariables(binders) {
			if rocqAxioms[at.text] && !r.isData(g.typ) {
				g.shape = proposition
			}
			// Which hypotheses a lemma takes depends on its script, so it is given them all.
			g.assumed = g.shape == proposition
		}
		return
	}
	if binders.at(1) == "@" && binders.at(2) == "{" { // universe levels
		binders = slices.Concat(binders[:1], binders[binders.next(2):])
	}
	for _, g := range r.groups(binders, map[string]shape{}) {
		// Unlike a variable, an axiom is known by its keyword and not by its name.
		s := r.shapeOf(g.typ, nil)
		states := s == proposition || s == unknown && (rocqAxioms[at.text] || g.typ.at(0) == "∀")
		for _, name := range g.names {
			switch r.inherited += len(g.typ); {
			case r.err != nil:
				return
			case r.inherited > maxInherited:
				r.fail(at, "names times their type pass the limit of %d tokens", maxInherited)
			case name == "" || len(g.typ) == 0:
				r.definition(Unread, at, label(Term{at}), g.typ)
			case states:
				r.statement(Axiom, at, name, nil, g.typ)
			default:
				r.defined(at, name, g.typ, nil, g.typ, nil, unknown)
			}
		}
	}
}

// declarations takes a command, which "with" may divide into several.
func (r *rocqReader) declarations(s Term) {
	at, rest := s[0], s[1:]
	r.proved = nil
	if rest.at(0) == "Structure" || rest.at(0) == "Fixpoint" || rest.at(0) == "CoFixpoint" {
		rest = rest[1:]
	}
	if !rest.isWord(0) || (at.text == "Coercion" || at.text == "Canonical") && !rest.has(":=") {
		if rocqTheorems[at.text] {
			r.fail(at, "%s is not followed by a name", at.text)
		}
		r.proved = append(r.proved, r.nameless(Context, s))
		return
	}
	for len(rest) > 0 && r.err == nil {
		end := rest.index("with")
		for end < len(rest) && !rest.isWord(end+1) {
			end += 1 + rest.after(end).index("with")
		}
		r.proved = append(r.proved, r.declaration(at, rest[:max(end, 1)]))
		if rest = rest.after(end); len(rest) > 0 {
			at.position = rest[0].position
		}
	}
	if r.err != nil {
		return
	}
	open := assignment(s) == len(s)
	if open && r.proved[0].Kind == Theorem {
		r.proving = s
	}
	r.scripted = open && len(r.proved) == 1 && r.proved[0].Kind == Definition
}

func (r *rocqReader) declaration(at token, t Term) *Declaration {
	name, rest := t[0].text, t[1:]
	if rest.at(0) == "@" && rest.at(1) == "{" { // universe levels
		rest = rest[rest.next(1):]
	}
	end := assignment(rest)
	binders, typ := signature(rest[:end])
	if rocqTheorems[at.text] && (at.text != "Example" || len(typ) > 0 && !r.isData(typ)) {
		return r.statement(Theorem, at, name, binders, typ)
	}
	body := rest.after(end)
	if !rocqTypes[at.text] {
		d := r.defined(at, name, rest, binders, typ, body, unknown)
		if at.text == "Instance" || at.text == "Coercion" || at.text == "Canonical" {
			d.instance = rest[:end]
		}
		return d
	}
	if body.at(0) == "|" { // the first bar is optional
		rest = slices.Concat(rest[:end+1], body[1:])
	}
	d := r.defined(at, name, rest, binders, typ, nil, family)
	d.aliases = members(body, "|")
	if open := body.index("{"); open <= 1 && open < len(body) {
		fields := body.inside(open)
		d.aliases = append(d.aliases, members(fields, ";")...)
	}
	return d
}

// members lists the constructors or the fields, which start t or follow a separator.
func members(t Term, separator string) []string {
	var names []string
	for i, text := range t.outer() {
		if t.isWord(i) && (i == 0 || t.at(i-1) == separator) {
			names = append(names, text)
		}
	}
	return names
}

func (r *rocqReader) notation(s Term) {
	if s.isWord(1) {
		r.defined(s[0], s[1].text, s[2:], nil, nil, s.after(s.index(":=")), unknown)
		return
	}
	// Words that the expansion also has are the notation's variables.
	expansion := map[string]bool{}
	for _, tok := range s.after(1) {
		expansion[tok.text] = tok.class == word
	}
	d := r.nameless(Definition, s)
	for _, text := range quotedTokens(s[:min(2, len(s))], lexRocq) {
		if !expansion[text] && text != "'" {
			d.aliases = append(d.aliases, trimQuote(text))
		}
	}
}

// trimQuote drops the quote that ends a keyword of a notation, as in 'mod'.
func trimQuote(text string) string {
	if last := len(text) - 1; text[last] == '\'' {
		return text[:last]
	}
	return text
}
