package proof

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
)

type class uint8

const (
	symbol class = iota
	word
	literal
	// fullStop ends a Rocq sentence.
	fullStop
)

type position struct{ line, column int32 }

type token struct {
	text string
	position
	// span is the distance from an opening bracket to its partner.
	span  int32
	class class
	// spaced is set after white space or a comment, and first at the start of a line.
	spaced, first bool
}

// Term is a run of tokens in which every bracket has its partner.
type Term []token

// String prints the term on one line, in Unicode notation.
func (t Term) String() string {
	var b strings.Builder
	for i, tok := range t {
		if i > 0 && tok.spaced {
			b.WriteByte(' ')
		}
		b.WriteString(tok.text)
	}
	return b.String()
}

// at is the text of token i, or empty if there is none.
func (t Term) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].text
}

func (t Term) isWord(i int) bool { return i < len(t) && t[i].class == word }

// next is the index after token i and whatever it brackets.
func (t Term) next(i int) int { return i + int(t[i].span) + 1 }

// inside is what token i brackets.
func (t Term) inside(i int) Term { return t[i+1 : i+int(t[i].span)] }

// after is what follows token i.
func (t Term) after(i int) Term { return t[min(i+1, len(t)):] }

// outer yields the tokens that are inside no bracket.
func (t Term) outer() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(t) && yield(i, t[i].text); {
			i = t.next(i)
		}
	}
}

// index finds the first outer token that is one of texts, or returns len(t).
func (t Term) index(texts ...string) int {
	for i, text := range t.outer() {
		if slices.Contains(texts, text) {
			return i
		}
	}
	return len(t)
}

func (t Term) has(texts ...string) bool { return t.index(texts...) < len(t) }

// mentions reports whether one of texts occurs at any depth.
func (t Term) mentions(texts ...string) bool {
	return slices.ContainsFunc(t, func(tok token) bool { return slices.Contains(texts, tok.text) })
}

// texts lists the tokens.
func (t Term) texts() []string {
	texts := make([]string, len(t))
	for i := range t {
		texts[i] = t[i].text
	}
	return texts
}

// fingerprint is 64 bits of SHA-256, in hexadecimal.
func fingerprint(parts []string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// set makes a set of the words in a text.
func set(words string) map[string]bool {
	s := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

func firstPart(name string) string {
	first, _, _ := strings.Cut(name, ".")
	return first
}

// LastPart is a name without its namespaces and modules.
func LastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
