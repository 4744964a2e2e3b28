package proof

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// group is binders that share a type, such as (a b : Nat).
type group struct {
	names []string
	typ   Term
	shape shape
	// print is the fingerprint of typ.
	print string
	// unread is set for a pattern, or other syntax that binds no plain names.
	unread bool
	// assumed marks a section hypothesis that statements take without naming it.
	assumed bool
}

type scope struct {
	opener    token
	section   bool
	namespace string
	// variables is how many section variables were in force when it opened.
	variables int
}

// reader holds what the two languages' readers share.
type reader struct {
	*lexer
	file      *File
	scopes    []scope
	namespace string
	variables []*group
	// shapes holds the shape of each definition's and section variable's type.
	shapes map[string]shape
	// names counts the declarations of each name.
	names     map[string]int
	inherited int
	// meaning lists the tokens of a term that decide what it says.
	meaning func(Term) []string
	// doc is the documentation comment of the command in hand.
	doc string
	err error
}

func newReader(l *lexer, meaning func(Term) []string) *reader {
	return &reader{lexer: l, file: &File{Path: l.path}, shapes: map[string]shape{}, names: map[string]int{}, meaning: meaning}
}

func (r *reader) fail(at token, format string, args ...any) {
	if r.err == nil {
		r.err = r.errorf(at.position, format, args...)
	}
}

// open enters a scope, which adds name to the namespace unless it is a section.
func (r *reader) open(at token, name string, section bool) {
	r.scopes = append(r.scopes, scope{opener: at, section: section, namespace: r.namespace, variables: len(r.variables)})
	if !section && r.fits(at, r.namespace+name) {
		r.namespace += name + "."
	}
}

func (r *reader) fits(at token, name string) bool {
	if len(name) > maxName {
		r.fail(at, "this name, with those that enclose it, passes the limit of %d bytes", maxName)
	}
	return len(name) <= maxName
}

func (r *reader) close(at token) {
	if len(r.scopes) == 0 {
		r.fail(at, "%q closes nothing", at.text)
		return
	}
	s := r.scopes[len(r.scopes)-1]
	r.scopes, r.namespace, r.variables = r.scopes[:len(r.scopes)-1], s.namespace, r.variables[:s.variables]
}

func (r *reader) add(kind Kind, at token, name string) *Declaration {
	full, rooted := strings.CutPrefix(name, "_root_.")
	if !rooted {
		full = r.namespace + name
	}
	r.fits(at, full)
	d := &Declaration{Kind: kind, Name: full, Line: int(at.line), Doc: r.doc, namespace: full[:len(full)-len(LastPart(full))]}
	if r.names[full]++; r.names[full] > 1 {
		d.Name += "#" + strconv.Itoa(r.names[full])
	}
	if r.file.Declarations = append(r.file.Declarations, d); len(r.file.Declarations) > maxDeclarations {
		r.fail(at, "the file passes the limit of %d declarations", maxDeclarations)
	}
	return d
}

// statement records "name binders : typ".
func (r *reader) statement(kind Kind, at token, name string, binders, typ Term) *Declaration {
	d := r.add(kind, at, name)
	locals := map[string]shape{}
	groups := r.groups(binders, locals)
	for {
		leading, rest := quantified(typ)
		bound := r.groups(leading, locals)
		if len(bound) == 0 || slices.ContainsFunc(bound, func(g *group) bool { return g.unread }) {
			break
		}
		groups, typ = append(groups, bound...), rest
	}
	d.groups, d.body, d.Conclusion = groups, typ, typ
	r.inherit(d, at)
	var parts []string
	for _, g := range d.groups {
		for _, name := range g.names {
			b := Binder{Name: name, Type: g.typ, Fingerprint: g.print}
			if name != "" && name != "_" && g.shape == proposition {
				d.Hypotheses = append(d.Hypotheses, b)
			} else {
				d.Variables = append(d.Variables, b)
				parts = append(parts, name, g.print)
			}
		}
	}
	d.Fingerprint = fingerprint(append(parts, r.meaning(typ)...))
	return d
}

// definition records a command whose whole text counts.
func (r *reader) definition(kind Kind, at token, name string, text Term) *Declaration {
	d := r.add(kind, at, name)
	d.body = text
	if kind == Definition {
		r.inherit(d, at)
	}
	parts := []string{at.text}
	for _, g := range d.groups {
		parts = append(parts, g.print)
	}
	d.Fingerprint = fingerprint(append(parts, r.meaning(text)...))
	return d
}

// defined records "name binders : typ := body", of which text is all after the name.
// Without a type, the name is taken to have the given shape, or else that of its body.
func (r *reader) defined(at token, name string, text, binders, typ, body Term, otherwise shape) *Declaration {
	d := r.definition(Definition, at, name, text)
	if len(binders) == 0 {
		d.Value = body
	}
	locals := map[string]shape{}
	d.groups = append(d.groups, r.groups(binders, locals)...)
	switch {
	case len(typ) > 0:
		otherwise = r.shapeOf(typ, locals)
	case otherwise == unknown:
		otherwise = r.shapeOf(body, locals).lifted()
	}
	r.shapes[LastPart(name)] = otherwise
	return d
}

// nameless records a command that has no name, under its first words.
func (r *reader) nameless(kind Kind, command Term) *Declaration {
	return r.definition(kind, command[0], label(command), command[1:])
}

var unpunctuated = strings.NewReplacer(`"`, "", ".", "/")

func label(t Term) string {
	const words, letters = 4, 24
	var parts []string
	for _, tok := range t {
		if tok.class != symbol && len(parts) < words {
			text := []rune(strings.Join(strings.Fields(unpunctuated.Replace(tok.text)), ""))
			parts = append(parts, string(text[:min(len(text), letters)]))
		}
	}
	return cmp.Or(strings.Join(parts, ":"), "command")
}

// inherit puts before d's own binders the section variables that it takes: those
// it mentions, those that are assumed, and those that their types mention in turn.
func (r *reader) inherit(d *Declaration, at token) {
	if len(r.variables) == 0 {
		return
	}
	free := map[string]bool{}
	note := func(t Term) {
		for _, tok := range t {
			if tok.class == word {
				free[firstPart(tok.text)] = true
			}
		}
	}
	isFree := func(name string) bool { return free[name] }
	note(d.body)
	for _, g := range slices.Backward(d.groups) {
		for _, name := range g.names {
			delete(free, name)
		}
		note(g.typ)
	}
	var taken []*group
	// seen holds the names that a later variable hides.
	seen := map[string]bool{}
	for _, g := range slices.Backward(r.variables) {
		r.inherited += len(g.names) + len(g.typ)
		hidden := seen[g.names[0]]
		seen[g.names[0]] = true
		switch {
		case g.assumed && !hidden && d.Kind.IsStatement():
			taken = append(taken, g)
		case g.names[0] == "" && slices.ContainsFunc(g.typ[min(1, len(g.typ)):], func(t token) bool { return free[t.text] }):
			taken = append(taken, g) // an instance goes with the variables that it is about
		case slices.ContainsFunc(g.names, isFree):
			used := *g
			used.names = slices.DeleteFunc(slices.Clone(g.names), func(name string) bool { return !free[name] })
			taken = append(taken, &used)
		default:
			continue
		}
		for _, name := range g.names {
			delete(free, name)
		}
		note(g.typ)
	}
	if r.inherited > maxInherited {
		r.fail(at, "section variables times declarations pass the limit of %d tokens; split the section", maxInherited)
	}
	slices.Reverse(taken)
	d.groups = append(taken, d.groups...)
}

// declareVariables adds section variables, and returns them.
func (r *reader) declareVariables(binders Term) []*group {
	// A binder without a type only changes the brackets of an earlier one.
	groups := slices.DeleteFunc(r.groups(binders, r.shapes), func(g *group) bool { return len(g.typ) == 0 })
	r.variables = append(r.variables, groups...)
	return groups
}
