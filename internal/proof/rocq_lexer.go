package proof

import "strings"

var (
	rocqSpellings = spellings(":= => :: :> <: <+ ++ || && == =? <? >? <=? >=? .. ...",
		`-> → <-> ↔ <= ≤ >= ≥ <> ≠ /\ ∧ \/ ∨ ~ ¬ forall ∀ exists ∃ λ fun fun fun fix fix cofix cofix`)
	rocqClosers = map[string]string{"(": ")", "[": "]", "{": "}", "match": "end"}
)

func lexRocq(l *lexer) error {
	switch {
	case l.has("(*"):
		n := rocqCommentLength(l.rest)
		if n < 0 {
			return l.errorf(l.here, "this comment, or a string in it, is not closed")
		}
		if l.has("(** ") {
			l.doc = l.rest[3 : n-2]
		}
		l.skip(n)
	case l.has(`"`):
		// A doubled quote reads as two strings side by side, which serves as well.
		n := strings.IndexByte(l.rest[1:], '"')
		if n < 0 {
			return l.errorf(l.here, "this string is not closed")
		}
		l.emit(literal, n+2, nil)
	case l.has("...") && endsSentence(l.rest[3:]):
		l.emit(fullStop, 3, nil)
	case l.has(".") && endsSentence(l.rest[1:]):
		l.emit(fullStop, 1, nil)
	case startsNumber(l.rest):
		l.emit(literal, wordLength(l.rest, ""), nil)
	case startsWord(l.rest):
		n := wordLength(l.rest, "'")
		for strings.HasPrefix(l.rest[n:], ".") && startsWord(l.rest[n+1:]) {
			n += 1 + wordLength(l.rest[n+1:], "'")
		}
		l.emit(word, n, rocqSpellings)
	default:
		l.emitSymbol(rocqSpellings)
	}
	return nil
}

func endsSentence(rest string) bool {
	return rest == "" || strings.IndexByte(" \t\n", rest[0]) >= 0 || strings.HasPrefix(rest, "(*")
}

// rocqCommentLength is negative if the comment has no end. A string in it hides "*)".
func rocqCommentLength(s string) int {
	depth, quoted := 0, false
	for i := 0; i+1 < len(s); i++ {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case quoted:
		case s[i:i+2] == "(*":
			depth++
			i++
		case s[i:i+2] == "*)":
			i++
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}
