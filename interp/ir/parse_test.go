package ir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/source"
)

func read(text string) (*ir.Program, error) { return ir.Read("a.ir", strings.NewReader(text)) }

// version1.ir is frozen: it uses every construct of version 1, in the printer's own form.
func frozen(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/version1.ir")
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestVersion1PrintsAsItReads(t *testing.T) {
	text := frozen(t)
	p, err := read(text)
	require.NoError(t, err)
	assert.Equal(t, text, "oblige ir 1\n"+p.String())
	assert.Equal(t, 49, p.Instructions())
}

func TestUntidyText(t *testing.T) {
	p, err := read("\ufeff# a comment\r\n\r\nGLOBAL @g\t0x10 # more\r\n\tP = MALLOC 1_000\r\nMemCpy P + 8 - 1,\"#\" , 1\r\nSTORE Ptr @g,NULL")
	require.NoError(t, err)
	assert.Equal(t, "global g 16\nP = malloc 1000\nmemmove P+7, \"#\", 1\nstore ptr @g, null\n", p.String())
	assert.Equal(t, 4, p.Main[0].Line)
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"p = malloc 1\nfre p":                `2: unknown instruction "fre"`,
		"p = maloc 1":                        `1: unknown instruction "maloc"`,
		"free q":                             "1: register q is never assigned in the main body",
		"global g 8\nload i8 g":              "2: g is not a register: write @g",
		"call @f()":                          "1: no global, const or func is named f",
		"global f 8\nfunc f()\nend":          "2: f is defined twice",
		"func f(a, a)\nend":                  "1: a is defined twice",
		"load null":                          "1: expected a type",
		"store i8 null":                      "1: store takes TYPE POINTER, VALUE",
		"store i8 null 1":                    `1: expected a comma or the end of the line, found "1"`,
		"gc 1":                               "1: gc takes no operand",
		"x =":                                "1: a copy takes VALUE",
		"add 1, 2":                           "1: add needs a register for its result",
		"x = free null":                      "1: free has no result",
		"free = 1":                           `1: "free" is a keyword`,
		"null = 1":                           `1: "null" is a keyword`,
		"func f(end)\nend":                   `1: "end" is a keyword`,
		"print 1,":                           "1: expected a register, a number",
		"call null(1":                        `1: expected ")"`,
		"print 18446744073709551616":         "1: 18446744073709551616 does not fit in 64 bits",
		"print -9223372036854775809":         "1: 9223372036854775809 does not fit in 64 bits",
		"print 010":                          "1: 010 has a leading zero",
		`puts "a`:                            "1: literal not terminated",
		"puts \"\xff\"":                      "1: invalid UTF-8",
		"print 1\nif 1\nprint 2":             "2: this block has no end",
		"end":                                "1: end has no block to close",
		"while 1\nelse\nend":                 "2: else has no if",
		"if 1\nfunc f()\nend":                "2: func cannot stand inside a block",
		"global g -1":                        "1: expected a size or a string",
		"global g 0x80000001":                "1: the globals take more than the limit",
		"oblige ir 2":                        "1: the program is of version 2, newer",
		"oblige case 1":                      "1: this is a case, not a program",
		strings.Repeat("if 1\n", 101):        "101: blocks nest deeper than the limit of 100",
		strings.Repeat("\n", 4<<20+1):        " larger than the limit",
		"print 1" + strings.Repeat(",1", 64): "1: more than 64 operands",
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, "a.ir:"+want)
	}
}

// Whatever parses prints as a text that parses to the same program.
func FuzzParse(f *testing.F) {
	f.Add(frozen(f))
	examples, err := filepath.Glob("../../examples/programs/*.ir")
	require.NoError(f, err)
	for _, name := range examples {
		text, err := os.ReadFile(name)
		require.NoError(f, err)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := read(text)
		if err != nil {
			var placed *source.Error
			require.ErrorAs(t, err, &placed)
			return
		}
		again, err := read(p.String())
		require.NoError(t, err)
		require.Equal(t, p.String(), again.String())
	})
}
