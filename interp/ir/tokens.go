package ir

import (
	"strconv"
	"strings"
	"text/scanner"

	"github.com/oblige/oblige/source"
)

// tokens reads one line. The first error sticks, and ends the line.
type tokens struct {
	scanner scanner.Scanner
	reader  strings.Reader
	line    source.Line
	kind    rune
	text    string
	err     error
}

func (t *tokens) start(line source.Line) {
	t.line = line
	t.reader.Reset(line.Text)
	t.scanner.Init(&t.reader)
	t.scanner.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanStrings
	t.scanner.Whitespace |= 1 << '\f'
	t.scanner.Error = func(_ *scanner.Scanner, message string) { t.fail("%s", message) }
	t.next()
}

func (t *tokens) fail(format string, args ...any) {
	if t.err == nil {
		t.err = t.line.Errorf(format, args...)
	}
	t.kind = scanner.EOF
}

func (t *tokens) next() {
	kind := t.scanner.Scan()
	if t.kind, t.text = kind, t.scanner.TokenText(); kind == '#' || t.err != nil {
		t.kind = scanner.EOF
	}
}

func (t *tokens) done() bool { return t.kind == scanner.EOF }

func (t *tokens) expected(what string) {
	if t.done() {
		t.fail("expected %s, found the end of the line", what)
	} else {
		t.fail("expected %s, found %.40q", what, t.text)
	}
}

func (t *tokens) accept(kind rune) bool {
	if t.kind != kind {
		return false
	}
	t.next()
	return true
}

func (t *tokens) expect(kind rune) {
	if !t.accept(kind) {
		t.expected(strconv.Quote(string(kind)))
	}
}

// word is the next token in lower case, if it could be a keyword.
func (t *tokens) word() string {
	if t.kind != scanner.Ident {
		return ""
	}
	return strings.ToLower(t.text)
}

func (t *tokens) keyword(word string) bool { return t.word() == word && t.accept(scanner.Ident) }

func (t *tokens) name(what string) string {
	name := t.text
	if !t.accept(scanner.Ident) {
		t.expected(what)
	}
	return name
}

// register reads a name that no keyword has.
func (t *tokens) register() string {
	if reserved(t.word()) {
		t.fail("%q is a keyword, and cannot name a register", t.text)
	}
	return t.name("a register")
}

func reserved(word string) bool {
	switch word {
	case "null", "global", "const", "func", "else", "end":
		return true
	}
	_, op := opNamed[word]
	return op
}

// number reads a literal, with its sign if it has one.
func (t *tokens) number() uint64 {
	negative := !t.accept('+') && t.accept('-')
	if t.kind != scanner.Int {
		t.expected("a number")
		return 0
	}
	if len(t.text) > 1 && t.text[0] == '0' && strings.Trim(t.text, "0123456789_") == "" {
		t.fail("%.40s has a leading zero: write a decimal without it, or an octal as 0o17", t.text)
	}
	n, err := strconv.ParseUint(t.text, 0, 64)
	if err != nil || negative && n > 1<<63 {
		t.fail("%.40s does not fit in 64 bits", t.text)
	}
	t.next()
	if negative {
		return -n
	}
	return n
}

func (t *tokens) operand() (o Operand) {
	switch {
	case t.kind == scanner.Int, t.kind == '-':
		o.Offset = t.number()
	case t.keyword("null"):
		o.Kind = Null
	case t.kind == scanner.Ident:
		o = Reg(t.register())
	case t.accept('@'):
		o = Sym(t.name("a name after @"))
	case t.kind == scanner.String:
		text, err := strconv.Unquote(t.text)
		if err != nil {
			t.fail("bad escape in a string")
		}
		o = Operand{Kind: String, Name: text}
		t.next()
	default:
		t.expected("a register, a number, @name, a string or null")
	}
	for t.kind == '+' || t.kind == '-' {
		o.Offset += t.number()
	}
	return o
}

// list reads items with commas between them, up to the token that closes the list.
func list[T any](t *tokens, items []T, closing rune, item func() T) []T {
	for more := t.kind != closing && !t.done(); more; more = t.accept(',') {
		items = append(items, item())
	}
	return items
}
