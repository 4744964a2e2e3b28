package ir

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"text/scanner"

	"github.com/oblige/oblige/source"
)

// The limits of a program's text.
const (
	// Version is the newest language that a line "oblige ir N" may ask for.
	Version = 1
	// maxText is the size of the largest file, in bytes.
	maxText = 4 << 20
	// maxNesting is the depth of the deepest block.
	maxNesting = 100
)

// Read parses the program in a file.
func Read(file string, r io.Reader) (*Program, error) {
	text, err := source.Read(file, r, maxText)
	if err != nil {
		return nil, err
	}
	return Parse(source.Lines(file, text))
}

// Parse reads a program, and checks that it defines every name that it uses.
func Parse(lines []source.Line) (*Program, error) {
	p := parser{rest: lines}
	if p.program.Main, _ = p.block(0); p.err != nil {
		return nil, p.err
	}
	if err := p.program.Check(); err != nil {
		err.File = lines[0].File
		return nil, err
	}
	return &p.program, nil
}

type parser struct {
	tokens
	rest    []source.Line
	program Program
}

// block reads statements up to the line that closes them, and returns its
// keyword: "end", "else", or "" at the end of the text.
func (p *parser) block(depth int) (block []Stmt, closer string) {
	for p.err == nil && len(p.rest) > 0 {
		p.start(p.rest[0])
		p.rest = p.rest[1:]
		switch word := p.word(); word {
		case "end", "else":
			if depth == 0 {
				p.fail("%s has no block to close", word)
			}
			p.next()
			p.endLine()
			return block, word
		case "global", "const", "func":
			if depth > 0 {
				p.fail("%s cannot stand inside a block: is an end missing?", word)
			}
			p.next()
			p.declaration(word)
		default:
			if !p.version() {
				block = append(block, p.statement(depth))
			}
		}
	}
	return block, ""
}

func (p *parser) endLine() {
	if !p.done() {
		p.expected("the end of the line")
	}
}

// version reads the line "oblige ir N".
func (p *parser) version() bool {
	if p.word() != "oblige" || strings.Contains(strings.SplitN(p.line.Text, "#", 2)[0], "=") {
		return false
	}
	if p.next(); p.word() == "case" {
		p.fail("this is a case, not a program: use oblige replay")
	} else if !p.keyword("ir") {
		p.expected(`"ir"`)
	}
	if n := p.number(); n > Version {
		p.fail("%s", source.Newer("program", int(n), Version))
	}
	p.endLine()
	return true
}

func (p *parser) declaration(keyword string) {
	p.accept('@')
	line, name := p.line.Number, p.name("a name")
	if keyword == "func" {
		f := Func{Line: line, Name: name}
		p.expect('(')
		if f.Params = list(&p.tokens, nil, ')', p.register); len(f.Params) > maxOperands {
			p.fail("more than %d parameters", maxOperands)
		}
		p.expect(')')
		f.Body, _ = p.body(1, false)
		p.program.Funcs = append(p.program.Funcs, f)
		return
	}
	d := Data{Line: line, Name: name, ReadOnly: keyword == "const"}
	if p.kind != scanner.Int && p.kind != scanner.String {
		p.expected("a size or a string")
	}
	if d.Init = p.operand(); d.Init.Kind == String && d.Init.Offset != 0 {
		p.fail("the string of a %s takes no offset", keyword)
	}
	p.endLine()
	p.program.Data = append(p.program.Data, d)
}

// body reads what the current line controls, up to its end.
func (p *parser) body(depth int, mayElse bool) (body, otherwise []Stmt) {
	p.endLine()
	if depth > maxNesting {
		p.fail("blocks nest deeper than the limit of %d", maxNesting)
	}
	opener := p.line
	body, closer := p.block(depth)
	if closer == "else" && mayElse {
		otherwise, closer = p.block(depth)
	}
	switch closer {
	case "else":
		p.fail("else has no if of its own")
	case "":
		p.line = opener
		p.fail("this block has no end")
	}
	return body, otherwise
}

func (p *parser) statement(depth int) Stmt {
	s := Stmt{Line: p.line.Number}
	if _, op := opNamed[p.word()]; !op {
		if s.Dest = p.name("an instruction"); !p.accept('=') {
			p.fail("unknown instruction %.40q", s.Dest)
		} else if reserved(strings.ToLower(s.Dest)) {
			p.fail("%q is a keyword, and cannot name a register", s.Dest)
		}
	}
	if s.Op = opNamed[p.word()]; s.Op != Copy {
		if p.next(); p.kind == '=' {
			p.fail("%q is a keyword, and cannot name a register", s.Op)
		}
	}
	if s.Op == Load || s.Op == Store {
		if s.Type = Type(max(0, slices.Index(typeNames[:], p.word()))); s.Type == Untyped {
			p.expected("a type (i8, i16, i32, i64 or ptr)")
		}
		p.next()
	}
	if s.Op == Call {
		s.Args = []Operand{p.operand()}
		p.expect('(')
		s.Args = list(&p.tokens, s.Args, ')', p.operand)
		p.expect(')')
	} else {
		s.Args = list(&p.tokens, nil, scanner.EOF, p.operand)
	}
	if s.Op == Copy && !p.done() && s.Args[0].Kind == Register {
		p.fail("unknown instruction %.40q", s.Args[0].Name)
	} else if !p.done() {
		p.expected("a comma or the end of the line")
	}
	p.checkForm(s)
	if s.Op.Block() {
		s.Body, s.Else = p.body(depth+1, s.Op == If)
	}
	return s
}

func (p *parser) checkForm(s Stmt) {
	f := forms[s.Op]
	name := cmp.Or(f.name, "a copy")
	switch {
	case len(s.Args) > f.max && f.max >= maxOperands:
		p.fail("more than %d operands", maxOperands)
	case len(s.Args) < f.min || len(s.Args) > f.max:
		p.fail("%s takes %s", name, cmp.Or(f.usage, "no operand"))
	case s.Dest == "" && f.result == neededResult:
		p.fail("%s needs a register for its result, as in x = %s %s", name, f.name, f.usage)
	case s.Dest != "" && f.result == noResult:
		p.fail("%s has no result", name)
	}
}
