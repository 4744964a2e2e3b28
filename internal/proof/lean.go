package proof

import (
	"slices"
	"strings"
)

type leanReader struct {
	*reader
	// undo ends a "variable … in" or the like, after the command that it applies to.
	undo func()
}

func readLean(path, text string) (*File, error) {
	l, err := lex(path, text, lexLean)
	if err != nil {
		return nil, err
	}
	if err := l.pair(l.tokens, leanClosers); err != nil {
		return nil, err
	}
	r := leanReader{reader: newReader(l, leanMeaning)}
	for command := range leanCommands(l.tokens) {
		r.doc = l.docs[command[0].position]
		if r.read(command); r.err != nil {
			return nil, r.err
		}
	}
	return r.file, nil
}

// read takes one command, with its modifiers.
func (r *leanReader) read(command Term) {
	keyword := skipLeanModifiers(command, 0)
	if keyword == len(command) {
		r.fail(command[0], "%q is followed by no declaration", command[0].text)
		return
	}
	command = command[keyword:]
	if command.at(len(command)-1) == "in" {
		if before := r.variables; r.undo == nil {
			r.undo = func() { r.variables = before }
		}
		if command[0].text != "open" { // for one command it mostly serves the proof
			r.command(command[:max(len(command)-1, 1)])
		}
		return
	}
	if r.undo == nil || command[0].text == "end" {
		r.undo = nil
		r.command(command)
		return
	}
	scopes := len(r.scopes)
	r.command(command)
	if r.undo(); len(r.scopes) > scopes {
		r.scopes[scopes].variables = len(r.variables)
	}
	r.undo = nil
}

func (r *leanReader) command(command Term) {
	switch at, rest := command[0], command[1:]; {
	case at.text == "namespace" || at.text == "section" || at.text == "mutual" || at.text == "end":
		r.scope(at, rest)
	case at.text == "variable":
		r.declareVariables(rest)
	case at.text == "include" || at.text == "omit":
		r.include(at, rest)
	case at.text == "instance":
		r.instance(command)
	case leanDeclarations[at.text]:
		r.declaration(at, rest)
	case leanNotations[at.text]:
		r.notation(command)
	case leanContexts[at.text]:
		r.nameless(Context, command)
	case !leanInert[at.text]:
		r.nameless(Unread, command).Unproved = command.mentions("sorry")
	}
}

func (r *leanReader) scope(at token, rest Term) {
	name := ""
	if rest.isWord(0) {
		name, rest = rest[0].text, rest[1:]
	}
	for part := range strings.SplitSeq(name, ".") {
		switch {
		case r.err != nil:
			return
		case at.text == "end":
			r.close(at)
		default:
			r.open(at, part, at.text != "namespace")
		}
	}
	if len(rest) > 0 {
		r.nameless(Unread, rest)
	}
}

// include declares the named variables again, as assumed or not, so that the
// change ends with the scope.
func (r *leanReader) include(at token, names Term) {
	for _, name := range names.outer() {
		for _, g := range slices.Backward(r.variables) {
			if r.inherited += len(g.names); r.inherited > maxInherited {
				break // the next declaration reports it
			}
			if slices.Contains(g.names, name) {
				again := *g
				again.names, again.assumed = []string{name}, at.text == "include"
				r.variables = append(r.variables, &again)
				break
			}
		}
	}
}

func (r *leanReader) declaration(at token, rest Term) {
	if at.text == "class" && leanDeclarations[rest.at(0)] {
		rest = rest[1:]
	}
	if !rest.isWord(0) {
		r.fail(at, "%q is not followed by a name", at.text)
		return
	}
	name, rest := rest[0].text, rest[1:]
	if rest.at(0) == "." && rest.at(1) == "{" { // universe levels
		rest = rest[rest.next(1):]
	}
	end := leanHeaderEnd(rest)
	binders, typ := signature(rest[:end])
	var d *Declaration
	switch at.text {
	case "theorem", "lemma":
		if len(typ) == 0 || end == len(rest) {
			r.fail(at, "%s %s lacks its statement or its proof", at.text, name)
			return
		}
		d = r.statement(Theorem, at, name, binders, typ)
	case "axiom":
		if r.isData(typ) {
			d = r.defined(at, name, rest, binders, typ, nil, unknown)
		} else {
			d = r.statement(Axiom, at, name, binders, typ)
		}
	case "structure", "class", "inductive", "coinductive":
		d = r.defined(at, name, rest, binders[:binders.index("extends")], typ[:typ.index("extends")], nil, r.inferred(rest.after(end)))
	default:
		d = r.defined(at, name, withoutTermination(rest), binders, typ, rest.after(end), unknown)
	}
	d.Unproved = rest.mentions("sorry", "sorryAx") || d.Kind == Theorem && rest[end:].mentions("admit", "stop")
}

// withoutTermination drops the proofs that a definition ends. Its helpers may follow them.
func withoutTermination(t Term) Term {
	var kept Term
	column := int32(-1)
	for i, text := range t.outer() {
		switch {
		case text == "termination_by" || text == "decreasing_by":
			column = t[i].column
		case text == "where" || t[i].first && t[i].column <= column:
			column = -1
		}
		if column < 0 {
			kept = append(kept, t[i:t.next(i)]...)
		}
	}
	return kept
}

// inferred is the shape of a structure that states no type: Lean puts it in
// Prop if its fields are all proofs.
func (r *leanReader) inferred(fields Term) shape {
	s, start := family, -1
	for i := 0; i <= len(fields); i++ {
		if start >= 0 && (i == len(fields) || fields[i].first && fields[i].column <= fields[0].column) {
			if r.shapeOf(fields[start:i], nil) != proposition {
				return family
			}
			s, start = predicate, -1
		}
		if i < len(fields) {
			if start < 0 && fields[i].text == ":" {
				start = i + 1
			}
			i = fields.next(i) - 1
		}
	}
	return s
}

func (r *leanReader) instance(command Term) {
	rest := command[1:]
	if rest.at(1) == "priority" {
		rest = rest[rest.next(0):]
	}
	_, typ := signature(rest[:leanHeaderEnd(rest)])
	name := rest.at(0)
	if !rest.isWord(0) || len(typ) == 0 {
		name = "instance:" + label(typ)
	}
	d := r.definition(Definition, command[0], name, rest)
	d.instance, d.Unproved = typ, rest.mentions("sorry")
}

func (r *leanReader) notation(command Term) {
	head := command[:command.index("=>")]
	if category := head.at(len(head) - 1); category == "tactic" || category == "conv" || command.at(command.index("=>")-1) == ")" && head.mentions("tactic") {
		return // part of the proof scripts
	}
	if aliases := quotedTokens(head, lexLean); len(aliases) > 0 {
		r.nameless(Definition, command).aliases = aliases
	} else {
		r.nameless(Context, command)
	}
}

// quotedTokens lists the tokens in the strings of a notation.
func quotedTokens(t Term, step func(*lexer) error) []string {
	var texts []string
	for _, tok := range t {
		if len(tok.text) > 2 && tok.text[0] == '"' {
			if l, err := lex("", tok.text[1:len(tok.text)-1], step); err == nil {
				texts = append(texts, l.tokens.texts()...)
			}
		}
	}
	return texts
}
