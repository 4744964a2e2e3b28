package proof

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oblige/oblige/source"
)

// lexer holds what the two languages' lexers share.
type lexer struct {
	path   string
	rest   string
	here   position
	tokens Term
	// docs holds each documentation comment under the token that follows it.
	docs          map[position]string
	doc           string
	spaced, first bool
}

// lex calls step at each character that is not white space; step consumes it.
func lex(path, text string, step func(*lexer) error) (*lexer, error) {
	l := &lexer{path: path, rest: text, here: position{line: 1}, first: true, docs: map[position]string{}}
	l.tokens = make(Term, 0, len(text)/6)
	for l.rest != "" {
		if r, size := utf8.DecodeRuneInString(l.rest); unicode.IsSpace(r) {
			l.skip(size)
		} else if err := step(l); err != nil {
			return nil, err
		}
		if len(l.tokens) > maxTokens {
			return nil, l.errorf(l.here, "the file passes the limit of %d tokens", maxTokens)
		}
	}
	return l, nil
}

func (l *lexer) advance(n int) {
	for _, r := range l.rest[:n] {
		l.here.column++
		if r == '\n' {
			l.here, l.first = position{line: l.here.line + 1}, true
		}
	}
	l.rest = l.rest[n:]
}

func (l *lexer) skip(n int) {
	l.advance(n)
	l.spaced = true
}

// emit makes a token of n bytes, under its canonical spelling.
func (l *lexer) emit(c class, n int, canonical map[string]string) {
	text := l.rest[:n]
	if spelling, ok := canonical[text]; ok {
		text, c = spelling, symbol
	}
	if l.doc != "" {
		l.docs[l.here], l.doc = l.doc, ""
	}
	l.tokens = append(l.tokens, token{text: text, position: l.here, class: c, spaced: l.spaced, first: l.first})
	l.advance(n)
	l.spaced, l.first = false, false
}

// emitSymbol takes the longest operator in canonical, or else one character,
// so that the spaces around an operator make no difference.
func (l *lexer) emitSymbol(canonical map[string]string) {
	_, size := utf8.DecodeRuneInString(l.rest)
	for n := min(3, len(l.rest)); n > size; n-- {
		if _, ok := canonical[l.rest[:n]]; ok {
			size = n
			break
		}
	}
	l.emit(symbol, size, canonical)
}

// spellings maps each operator to itself, and the first of each pair to the second.
func spellings(operators, pairs string) map[string]string {
	canonical := map[string]string{}
	for op := range set(operators) {
		canonical[op] = op
	}
	for f := strings.Fields(pairs); len(f) > 0; f = f[2:] {
		canonical[f[0]] = f[1]
	}
	return canonical
}

func (l *lexer) has(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

func (l *lexer) previous() string { return l.tokens.at(len(l.tokens) - 1) }

func (l *lexer) errorf(at position, format string, args ...any) error {
	return source.Line{File: l.path, Number: int(at.line)}.Errorf(format, args...)
}

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r == '_' || unicode.IsLetter(r) && r != 'λ' && r != 'Π' && r != 'Σ'
}

// wordLength measures one part of a dotted name, which may hold the extra characters.
func wordLength(s, extra string) int {
	for i, r := range s {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(extra, r) {
			return i
		}
	}
	return len(s)
}

func startsNumber(s string) bool { return '0' <= s[0] && s[0] <= '9' }

// pair links each bracket of t to its partner. closers maps opening brackets to closing ones.
func (l *lexer) pair(t Term, closers map[string]string) error {
	var open []int
	for i := range t {
		text := t[i].text
		if _, ok := closers[text]; ok {
			if open = append(open, i); len(open) > maxNesting {
				return l.errorf(t[i].position, "brackets nest deeper than the limit of %d", maxNesting)
			}
			continue
		}
		if len(open) > 0 {
			if last := open[len(open)-1]; closers[t[last].text] == text {
				t[last].span = int32(i - last)
				open = open[:len(open)-1]
				continue
			}
		}
		if text == ")" || text == "]" || text == "}" || text == "⟩" {
			if len(open) == 0 {
				return l.errorf(t[i].position, "%q closes nothing", text)
			}
			break
		}
	}
	if len(open) > 0 {
		last := t[open[len(open)-1]]
		return l.errorf(last.position, "%q is not closed", last.text)
	}
	return nil
}
