package scaffold

import (
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/oblige/oblige/internal/proof"
)

// PackageName makes the name of a Go package from that of a file or a directory.
func PackageName(path string) string {
	base := filepath.Base(path)
	name := strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.TrimSuffix(base, filepath.Ext(base)))
	if !token.IsIdentifier(name) || name == "main" || name == "init" || name == "documentation" {
		return "proof" + name
	}
	return name
}

// names hands out exported Go identifiers, each once.
type names map[string]int

func (n names) claim(name string) string {
	var b strings.Builder
	upper := true
	for _, r := range strings.ReplaceAll(name, "'", "_prime_") {
		if '₀' <= r && r <= '₉' {
			r += '0' - '₀'
		}
		if upper {
			r = unicode.ToUpper(r)
		}
		if upper = !unicode.IsLetter(r) && !unicode.IsDigit(r); !upper {
			b.WriteRune(r)
		}
	}
	id := b.String()
	if !token.IsExported(id) {
		id = "X" + id
	}
	// No identifier made above has an underscore, so a numbered one is new.
	if n[id]++; n[id] > 1 {
		return id + "_" + strconv.Itoa(n[id])
	}
	return id
}

// types maps the proof's names for numbers, truth values and strings to Go's.
type types map[string]string

func newTypes(f *proof.File) types {
	t := types{
		"Nat": "int", "Int": "int", "ℕ": "int", "ℤ": "int", "nat": "int", "Z": "int", "N": "int",
		"Bool": "bool", "bool": "bool", "Prop": "bool", "String": "string", "string": "string",
	}
	for _, d := range f.Declarations {
		if goType := t.of(excerpt(d.Value)); goType != "" && len(goType) < 20 {
			t[proof.LastPart(d.Name)] = goType
		}
	}
	return t
}

// of is empty for a type that has no evident form in Go.
func (t types) of(typ string) string {
	head, element, _ := strings.Cut(typ, " ")
	if (head == "List" || head == "Array" || head == "list") && t[element] != "" {
		return "[]" + t[element]
	}
	return t[typ]
}

// oneLine makes text safe for a line comment.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
