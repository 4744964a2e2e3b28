package proof

import (
	"regexp"
	"strings"
)

var (
	leanSpellings = spellings(":= => :: == != || && |> <| <|> ||| &&& <<< >>> >>= <$> <*> <;> ++ .. ... //",
		`-> → <-> ↔ <- ← <= ≤ >= ≥ /\ ∧ \/ ∨ forall ∀ λ fun ↦ => fun fun`)
	leanClosers = map[string]string{"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⦃": "⦄"}

	leanCharacter = regexp.MustCompile(`^'(\\x..|\\u....|\\.|[^\\'])'`)
)

func lexLean(l *lexer) error {
	switch c := l.rest[0]; {
	case l.has("--"):
		line, _, _ := strings.Cut(l.rest, "\n")
		l.skip(len(line))
	case l.has("/-"):
		n := leanCommentLength(l.rest)
		if n < 0 {
			return l.errorf(l.here, "this comment is not closed")
		}
		if l.has("/--") {
			l.doc = l.rest[3 : n-2]
		}
		l.skip(n)
	case c == '"' || c == 'r' && strings.HasPrefix(strings.TrimLeft(l.rest[1:], "#"), `"`):
		n := leanStringLength(l.rest, interpolates(l.previous()))
		if n < 0 {
			return l.errorf(l.here, "this string is not closed")
		}
		l.emit(literal, n, nil)
	case c == '\'' && (l.spaced || l.previous() != "]") && leanCharacterLength(l.rest) > 0:
		l.emit(literal, leanCharacterLength(l.rest), nil)
	case l.has("#exit") && l.first:
		l.rest = ""
	case startsNumber(l.rest):
		l.emit(literal, wordLength(l.rest, ""), nil)
	case c == '`' && startsLeanName(l.rest[1:]):
		l.emit(literal, 1+leanNameLength(l.rest[1:]), nil)
	case (c == '.' || c == '#' && (l.spaced || l.first)) && startsLeanName(l.rest[1:]):
		// With its dot, a field called "end" is not the keyword.
		l.emit(word, 1+leanNameLength(l.rest[1:]), nil)
	case startsLeanName(l.rest):
		l.emit(word, leanNameLength(l.rest), leanSpellings)
	default:
		l.emitSymbol(leanSpellings)
	}
	return nil
}

func leanCharacterLength(s string) int {
	return len(leanCharacter.FindString(s[:min(len(s), len(`'\u0000'`))]))
}

func startsLeanName(s string) bool { return startsWord(s) || strings.HasPrefix(s, "«") }

func leanNameLength(s string) int {
	for n := 0; ; n++ {
		if strings.HasPrefix(s[n:], "«") {
			end := strings.IndexAny(s[n:], "»\n")
			if end < 0 {
				return len(s)
			}
			if n += end; s[n] != '\n' {
				n += len("»")
			}
		} else {
			n += wordLength(s[n:], "'!?")
		}
		if !strings.HasPrefix(s[n:], ".") || !startsLeanName(s[n+1:]) {
			return n
		}
	}
}

// leanCommentLength is negative if the comment has no end. Like Lean, it passes
// over the third character, which tells the kinds of comment apart.
func leanCommentLength(s string) int {
	depth := 1
	for i := 3; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/-":
			depth++
			i++
		case "-/":
			i++
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// interpolates reports whether braces hold code in a string that follows this token.
func interpolates(previous string) bool {
	return previous == "s!" || previous == "m!" || previous == "f!" || previous == "throwError"
}

// leanStringLength is negative if the string has no end.
func leanStringLength(s string, interpolated bool) int {
	if s[0] == 'r' {
		open := strings.IndexByte(s, '"')
		end := strings.Index(s[open+1:], `"`+s[1:open])
		if end < 0 {
			return -1
		}
		return 2*open + 1 + end
	}
	// Each open quote or brace, innermost last. A capital S is an interpolated string.
	open := []byte{'s'}
	if interpolated {
		open[0] = 'S'
	}
	for i := 1; i < len(s); i++ {
		inCode := open[len(open)-1] == '{'
		switch c := s[i]; {
		case c == '\\' && !inCode:
			i++
		case c == '\'' && inCode:
			i += max(leanCharacterLength(s[i:])-1, 0)
		case c == '{' && open[len(open)-1] != 's':
			open = append(open, '{')
		case c == '"' && inCode && s[i-1] == '!':
			open = append(open, 'S')
		case c == '"' && inCode:
			open = append(open, 's')
		case c == '"' || c == '}' && inCode:
			if open = open[:len(open)-1]; len(open) == 0 {
				return i + 1
			}
		}
	}
	return -1
}
