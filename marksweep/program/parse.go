package program

import (
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/source"
)

// Parse reads a program and checks its types. Classes may be declared anywhere and in any order.
func Parse(lines []source.Line) (*Program, error) {
	p, _, err := ParseWithLines(lines)
	return p, err
}

// ParseWithLines is [Parse], and also returns the line on which each class's declaration starts.
func ParseWithLines(lines []source.Line) (*Program, []source.Line, error) {
	p := &parser{
		Program: new(Program),
		atoms:   map[string]model.Atom{}, fields: map[member]int{}, variables: map[string]int{},
	}
	for i, name := range model.Scalars {
		p.atoms[name] = model.Int - model.Atom(i)
	}
	// Each pass reads what the next needs: names, then fields, then escapes, which decide what may be aliased.
	bodies, others := p.outline(lines)
	for class, body := range bodies {
		p.lines = body
		p.members(model.Atom(class))
	}
	var statements []source.Line
	for p.lines = others; p.nextLine(); {
		if !p.escape() && !p.setting() {
			statements = append(statements, p.line)
		}
	}
	if p.err == nil {
		p.traced, p.lines = p.Traced(), statements
		p.body()
	}
	if p.err != nil {
		return nil, nil, p.err
	}
	starts := make([]source.Line, len(bodies))
	for class, body := range bodies {
		starts[class] = body[0]
	}
	return p.Program, starts, nil
}

type parser struct {
	*Program
	tokens
	atoms     map[string]model.Atom
	fields    map[member]int
	variables map[string]int
	traced    []bool
}

type member struct {
	class model.Atom
	name  string
}

// outline names the classes, and parts the lines of each from all others.
func (p *parser) outline(lines []source.Line) (bodies [][]source.Line, others []source.Line) {
	for p.lines = lines; p.nextLine(); {
		if p.peek(0) != "class" && p.peek(0) != "@" {
			others = append(others, p.line)
			continue
		}
		start := len(lines) - len(p.lines) - 1
		class := p.heading()
		if _, taken := p.atoms[class.Name]; taken {
			p.fail("%s is the name of another class or of a scalar type", class.Name)
		}
		for !slices.Contains(p.rest, "}") && p.err == nil {
			if !p.nextLine() {
				p.line = lines[start]
				p.fail("class %s has no closing brace", class.Name)
			}
		}
		p.atoms[class.Name] = model.Atom(len(p.Classes))
		p.Classes, bodies = append(p.Classes, class), append(bodies, lines[start:len(lines)-len(p.lines)])
	}
	return bodies, others
}

// heading reads a class up to its opening brace.
func (p *parser) heading() (class model.Class) {
	if class.Annotated = p.accept("@"); class.Annotated {
		p.expect("gc")
		p.continueLine()
	}
	p.expect("class")
	class.Name = p.name("the name of the class")
	p.continueLine()
	p.expect("{")
	return class
}

// continueLine allows a line break here.
func (p *parser) continueLine() {
	if len(p.rest) == 0 {
		p.nextLine()
	}
}

func (p *parser) members(c model.Atom) {
	p.nextLine()
	p.heading()
	class := &p.Classes[c]
	for p.continueLine(); p.err == nil && !p.accept("}"); p.continueLine() {
		f := model.Field{Name: p.name("the name of a field")}
		if _, taken := p.fields[member{c, f.Name}]; taken {
			p.fail("class %s has two fields called %s", class.Name, f.Name)
		}
		p.expect(":")
		f.Optional = p.accept("?")
		if f.Type = p.typ(); f.Type.Form == model.Backlink {
			p.expect(".")
			f.Inverse = p.name("the name of a field")
		}
		p.fields[member{c, f.Name}] = len(class.Fields)
		class.Fields = append(class.Fields, f)
		if !p.accept(",") && p.peek(0) != "}" && len(p.rest) > 0 {
			p.expected(`",", "}" or a new line`)
		}
	}
	p.endLine()
}

func (p *parser) typ() (t model.Type) {
	if form := slices.Index(formNames, p.peek(0)); form > 0 {
		p.next()
		t.Form = model.Form(form)
	}
	if t.Form != model.Map {
		t.Elem = p.atom()
		return t
	}
	p.expect("<")
	t.Key = p.atom()
	p.expect(",")
	t.Elem = p.atom()
	p.expect(">")
	return t
}

func (p *parser) atom() model.Atom {
	name := p.name("a class or a scalar type")
	if a, known := p.atoms[name]; known {
		return a
	}
	if slices.Contains(formNames, name) {
		p.fail("containers and ids do not nest: put the %s in a class", name)
	}
	p.fail("%s is neither a declared class nor a scalar type", name)
	return model.Int
}

// escape reads the line if it is one.
func (p *parser) escape() bool {
	if !p.accept("escape") {
		return false
	}
	e := model.Escape{Site: p.name("the name of the escape's site")}
	p.expect(":")
	e.Root = p.atom()
	root := model.Type{Elem: e.Root}
	path, t := p.path(root)
	p.endLine()
	if !t.IsObject() {
		p.fail("only an object's escape promotes its class, and this is a %s (WO-E304)", p.typeText(t))
	}
	e.Class, e.Place = t.Elem, p.Name(e.Root)+p.pathText(root, path)
	p.Escapes = append(p.Escapes, e)
	return true
}

// setting reads the line if it is one.
func (p *parser) setting() bool {
	for _, s := range p.settings() {
		if p.accept(s.name) {
			if *s.value != 0 {
				p.fail("%s is set twice", s.name)
			}
			*s.value = p.number(1, s.limit)
			p.endLine()
			return true
		}
	}
	return false
}

// path reads the selectors that follow a value of type t, and returns the type that they lead to.
func (p *parser) path(t model.Type) ([]Selector, model.Type) {
	var path []Selector
	for p.peek(0) == "." || p.peek(0) == "[" {
		s := p.selector(t)
		if p.err != nil {
			break
		}
		path, t = append(path, s), p.inside(t, s)
	}
	return path, t
}

func (p *parser) selector(t model.Type) (s Selector) {
	switch {
	case t.IsObject():
		p.expect(".")
		name := p.name("the name of a field")
		index, known := p.fields[member{t.Elem, name}]
		if !known {
			p.fail("class %s has no field %s", p.Name(t.Elem), name)
		}
		return Selector{Field, index}
	case t.Form == model.Multi:
		s.Via = Element
	case t.Form == model.Map:
		if !p.accept(".") {
			p.fail("a map's entries are .keys[N] and .values[N]; get(MAP, KEY) looks one up")
		}
		s.Via = KeyAt + Via(p.oneOf([]string{"keys", "values"}))
	default:
		p.fail("a value of type %s has no parts", p.typeText(t))
	}
	p.expect("[")
	s.Index = p.number(0, maxStatements)
	p.expect("]")
	return s
}
