package program

import (
	"hash/crc32"
	"slices"
	"strings"

	model "github.com/oblige/oblige/model/marksweep"
)

const maxScalar = 1<<31 - 1

// reserved words cannot name a variable.
var reserved = slices.Concat(opNames, topicNames, []string{"nil", "new", "is", "class", "escape", "budget", "goal", "stack"})

func (p *parser) body() {
	for total := 0; p.nextLine(); {
		start := p.line
		s := p.statement()
		if total++; s.Op == Repeat {
			if s.Body = p.block(); p.err == nil && !p.accept("}") {
				p.line = start
				p.fail("the repeated block has no closing brace")
			}
			p.endLine()
			total += s.N * min(len(s.Body), maxStatements+1)
		}
		if total > maxStatements {
			p.line = start
			p.fail("the program runs more than the limit of %d statements", maxStatements)
		}
		p.Body = append(p.Body, s)
	}
}

func (p *parser) block() (block []Statement) {
	for p.nextLine() && p.peek(0) != "}" {
		if p.peek(0) == "repeat" {
			p.fail("repeated blocks do not nest")
		}
		block = append(block, p.statement())
	}
	return block
}

// op returns the operation that a word names, or Assign.
func op(word string) Op { return Op(max(slices.Index(opNames, word), 0)) }

func (p *parser) statement() (s Statement) {
	defer p.endLine()
	if s.Op = op(p.peek(0)); s.Op == Assign {
		return p.assignment()
	}
	p.next()
	switch {
	case s.Op < Begin:
		p.call(&s)
	case s.Op.budgeted():
		s.N = p.number(1, maxBudget)
	case s.Op == Repeat:
		s.N = p.number(0, maxStatements)
		p.expect("{")
	case s.Op == Assert:
		p.claim(&s)
	}
	return s
}

func (p *parser) assignment() (s Statement) {
	if p.peek(1) != "=" {
		if next := p.peek(1); next != "." && next != "[" {
			p.expected("a declaration, a statement or an assignment")
		}
		var t model.Type
		s.Place, t = p.place()
		if n := len(s.Place.Path); n > 0 && s.Place.Path[n-1].Via >= KeyAt {
			p.fail("change a map with set(MAP, KEY, VALUE) or remove(MAP, KEY)")
		}
		p.expect("=")
		if op(p.peek(0)).yields() {
			p.fail("the result of %s goes to a variable", p.peek(0))
		}
		s.Value = p.stored(t)
		return s
	}
	name := p.name("the name of a variable")
	p.expect("=")
	if called := op(p.peek(0)); called.yields() {
		p.next()
		s.Op, s.Kept = called, true
		t := p.call(&s)
		if called == Get && p.err == nil && isOwned(t, p.traced) {
			p.failAliased(t)
		}
		s.Result = p.bind(name, t)
		return s
	}
	if _, known := p.variables[name]; known {
		s.Place.Variable = p.variables[name]
		s.Value = p.stored(p.Variables[s.Place.Variable].Type)
		return s
	}
	value, t := p.operand()
	if value.Mode == Nil {
		p.fail("the first assignment to %s gives it its type, so it cannot be nil", name)
	}
	s.Value, s.Place.Variable = p.transferred(value, t), p.bind(name, t)
	return s
}

// bind returns the variable that takes a value of type t, and declares it if it is new.
func (p *parser) bind(name string, t model.Type) int {
	v, known := p.variables[name]
	_, isType := p.atoms[name]
	switch {
	case known:
		p.agree(p.Variables[v].Type, t)
	case isType || slices.Contains(reserved, name):
		p.fail("%s cannot name a variable", name)
	case !t.IsPointer():
		p.fail("a variable holds an object or a container, not a %s", p.typeText(t))
	default:
		v, p.variables[name] = len(p.Variables), len(p.Variables)
		p.Variables = append(p.Variables, Variable{name, t})
	}
	return v
}

// call reads the arguments of a container's operation, and returns the type of its elements.
func (p *parser) call(s *Statement) model.Type {
	form := model.Multi
	if s.Op.onMap() {
		form = model.Map
	}
	p.expect("(")
	var t model.Type
	if s.Place, t = p.place(); t.Form != form {
		p.fail("%s takes a %s, not a %s", s.Op, formNames[form], p.typeText(t))
	}
	key, element := model.Type{Elem: t.Key}, model.Type{Elem: t.Elem}
	if s.Op.onMap() {
		p.expect(",")
		if s.Op == Set {
			s.Key = p.stored(key)
		} else {
			s.Key = p.borrowed(key)
		}
	}
	if s.Op.stores() {
		p.expect(",")
		s.Value = p.stored(element)
	}
	if s.Key.Mode == Move && s.Value.Mode == Move && s.Key.Place.Variable == s.Value.Place.Variable {
		p.fail("%s is moved twice (WO-E301)", p.placeText(s.Key.Place))
	}
	p.expect(")")
	return element
}

func (p *parser) claim(s *Statement) {
	c := &s.Claim
	class, isType := p.atoms[p.peek(0)]
	if topic := slices.Index(topicNames, p.peek(0)); topic >= 0 {
		c.Topic = Topic(topic)
	} else if isType && class.IsClass() {
		c.Topic, c.Class = Verdict, class
	} else {
		var t model.Type
		s.Place, t = p.place()
		p.expect("is")
		c.Topic, s.Value = Content, p.borrowed(t)
		return
	}
	p.next()
	p.expect("is")
	switch c.Topic {
	case Verdict:
		c.Is = p.oneOf(verdictNames)
	case Phase:
		c.Is = p.oneOf(phaseNames)
	default:
		c.Is = p.number(0, maxScalar)
	}
}

func (p *parser) place() (Place, model.Type) {
	name := p.name("a variable")
	v, known := p.variables[name]
	if !known {
		p.fail("%s is not a variable: nothing has been assigned to it", name)
		return Place{}, model.Type{Elem: model.Int}
	}
	path, t := p.path(p.Variables[v].Type)
	return Place{v, path}, t
}

// operand reads a value. Nil and literals have the type Int.
func (p *parser) operand() (o Operand, t model.Type) {
	t.Elem = model.Int
	switch token := p.peek(0); {
	case p.accept("nil"):
	case p.accept("new"):
		if t = p.typ(); !t.IsPointer() {
			p.fail("new takes a class or a container, not %s", p.typeText(t))
		}
		o = Operand{Mode: New, Type: t}
	case strings.HasPrefix(token, `"`):
		o = Operand{Mode: Literal, Text: p.next(), Scalar: -model.Value(crc32.ChecksumIEEE([]byte(token)) & maxScalar)}
	case isName(token):
		o.Mode = Copy
		o.Place, t = p.place()
	case token != "" && token[0] >= '0' && token[0] <= '9':
		o = Operand{Mode: Literal, Text: token, Scalar: -model.Value(p.number(0, maxScalar))}
	default:
		p.expected("a value")
	}
	return o, t
}

func (p *parser) typed(want model.Type) Operand {
	o, t := p.operand()
	if o.Mode != Nil {
		p.agree(want, t)
	}
	return o
}

// agree takes all scalars and ids for one type: each is a word that points nowhere.
func (p *parser) agree(want, got model.Type) {
	if want != got && (want.IsPointer() || got.IsPointer()) {
		p.fail("expected a value of type %s, not %s", p.typeText(want), p.typeText(got))
	}
}

// borrowed reads a value that is only compared.
func (p *parser) borrowed(want model.Type) Operand {
	o := p.typed(want)
	if o.Mode == New {
		p.fail("a new value has no owner here")
	}
	return o
}

// stored reads a value that is put somewhere.
func (p *parser) stored(want model.Type) Operand { return p.transferred(p.typed(want), want) }

// transferred applies the rule of ownership: an owned value moves, and only out of a variable.
func (p *parser) transferred(o Operand, t model.Type) Operand {
	if p.err == nil && o.Mode == Copy && isOwned(t, p.traced) {
		if len(o.Place.Path) > 0 {
			p.failAliased(t)
		}
		o.Mode = Move
	}
	return o
}

func (p *parser) failAliased(t model.Type) {
	if t.IsContainer() {
		p.fail("a container has one owner, and cannot be taken out of it (WO-E304)")
	}
	p.fail("%[1]s is owned, so it cannot be aliased; declare the escape, as in \"escape site: %[1]s\" (WO-E304)", p.typeText(t))
}
