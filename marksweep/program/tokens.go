package program

import (
	"slices"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"

	"github.com/oblige/oblige/source"
)

// tokens reads lines a token at a time. Its first error ends the input, so
// that callers need only look at err once they are done.
type tokens struct {
	lines   []source.Line
	line    source.Line
	scanner scanner.Scanner
	// rest holds what is left of the current line.
	rest []string
	err  error
}

// nextLine moves to the next line that has tokens, and reports whether there is one.
func (t *tokens) nextLine() bool {
	for t.rest = nil; len(t.rest) == 0; {
		if len(t.lines) == 0 || t.err != nil {
			return false
		}
		t.line, t.lines = t.lines[0], t.lines[1:]
		t.split()
	}
	return true
}

func (t *tokens) split() {
	s := t.scanner.Init(strings.NewReader(t.line.Text))
	s.Mode, s.IsIdentRune = scanner.ScanIdents|scanner.ScanStrings, isWordRune
	s.Error = func(_ *scanner.Scanner, cause string) { t.fail("%s", cause) }
	for token := s.Scan(); token != scanner.EOF && t.err == nil; token = s.Scan() {
		if token == '#' || token == '-' && s.Peek() == '-' {
			return
		}
		if !unicode.IsSpace(token) {
			t.rest = append(t.rest, s.TokenText())
		}
	}
}

// isWordRune makes one token of a name or of a number.
func isWordRune(r rune, at int) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' && at > 0
}

func (t *tokens) fail(format string, args ...any) {
	if t.err == nil {
		t.err = t.line.Errorf(format, args...)
	}
	t.rest = nil
}

// expected fails on the next token.
func (t *tokens) expected(what string) {
	if len(t.rest) == 0 {
		t.fail("expected %s at the end of the line", what)
	} else {
		t.fail("expected %s, not %.40q", what, t.rest[0])
	}
}

// peek returns the token so many places ahead in the line, or "".
func (t *tokens) peek(ahead int) string {
	if ahead < len(t.rest) {
		return t.rest[ahead]
	}
	return ""
}

func (t *tokens) next() string {
	token := t.rest[0]
	t.rest = t.rest[1:]
	return token
}

func (t *tokens) accept(token string) bool {
	if t.peek(0) != token {
		return false
	}
	t.next()
	return true
}

func (t *tokens) expect(token string) {
	if !t.accept(token) {
		t.expected(strconv.Quote(token))
	}
}

func (t *tokens) endLine() {
	if len(t.rest) > 0 {
		t.expected("the end of the line")
	}
}

func isName(token string) bool {
	for _, first := range token {
		return first == '_' || unicode.IsLetter(first)
	}
	return false
}

func (t *tokens) name(what string) string {
	if !isName(t.peek(0)) {
		t.expected(what)
		return ""
	}
	return t.next()
}

func (t *tokens) number(low, high int) int {
	n, err := strconv.Atoi(t.peek(0))
	if err != nil || n < low || n > high {
		t.expected("a number from " + strconv.Itoa(low) + " to " + strconv.Itoa(high))
		return low
	}
	t.next()
	return n
}

// oneOf reads one of the words, and returns its index.
func (t *tokens) oneOf(words []string) int {
	i := slices.Index(words, t.peek(0))
	if i < 0 {
		t.expected("one of " + strings.Join(words, ", "))
		return 0
	}
	t.next()
	return i
}
