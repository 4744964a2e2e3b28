package programs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/obligations"
)

// agree runs p on both runtimes, and reports whether all of it was compared.
func agree(t require.TestingT, p *ir.Program) (whole bool) {
	var subject, reference recording
	for _, r := range []*recording{&subject, &reference} {
		r.machine = interp.Machine{Limits: interp.Limits{Steps: 5000, Depth: 20, Memory: 1 << 18}, Output: &r.output, Watcher: r}
	}
	subject.load(p)
	subject.trap = subject.machine.Run(fugc.Start(&subject.machine.Space, fugc.Config{Work: 1}))
	reference.runOnBump(p)
	c, judge := compare(&subject, &reference), obligations.NewJudge(sameBehaviour)
	sameBehaviour.Check(judge, c)
	require.Empty(t, judge.Violations(), p)
	return c.whole
}

func TestComparisonEndsAtAddressBits(t *testing.T) {
	for text, whole := range map[string]bool{
		"print p":                 false,
		"i = ptrtoint p; print i": false,
		"i = sub q, p; print i":   false,
		"i = load i64 p; print i": false,
		"write p, 8":              false,
		"store i32 p, 42; q = load ptr p; load i8 q":                                     false,
		"memmove p+9, p, 7; i = load i64 p+8; print i":                                   false,
		"memset p, 0, 1; i = load i64 p; print i":                                        false,
		"free q; q = null; collect; r = malloc 16; q = load ptr p; i = eq q, r; print i": false,
		"i = load i64 p+8; print i":                                                      true,
		"q = add p, 8; i = eq p, q; j = ne p, null; print i, j":                          true,
		"memmove p+8, p, 8; memset p, 1, 8; write p, 8":                                  true,
		"free q; collect; q = load ptr p; realloc q, -1":                                 true,
	} {
		p, err := read(strings.ReplaceAll("p = malloc 16; q = malloc 16; store ptr p, q;"+text, ";", "\n"))
		require.NoError(t, err)
		assert.Equal(t, whole, agree(t, p), text)
	}
}

// A comparison must raise no false alarm on programs that the generator would never write.
func TestWildProgramsAgree(t *testing.T) {
	operand := rapid.SampledFrom([]string{"p", "q", "r", "p", "q", "r", "p+8", "p+4", "q+1", "0", "1", "8", "12", "null", `"text"`, "@f"})
	shape := rapid.SampledFrom([]string{
		"R = load ptr _", "store ptr _, _", "print _", "R = load i64 _", "R = load i8 _", "store i64 _, _", "store i8 _, _", "R = _",
		"R = add _, _", "R = sub _, _", "R = eq _, _", "R = lt _, _", "R = xor _, _", "R = ptrtoint _", "R = inttoptr _", "R = malloc 16",
		"R = realloc _, _", "free _", "racefree _", "memmove _, _, 12", "memmove _, _, 8", "memset _, _, 4", "puts _", "write _, 12", "collect", "R = call @f(_)",
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			text := "func f(x)\nx = local 8\nret x\nend\np = malloc 32\nq = malloc 16\nr = q\nstore ptr p, q\n"
			for _, line := range rapid.SliceOfN(shape, 1, 6).Draw(t, "lines") {
				line = strings.Replace(line, "R", rapid.SampledFrom([]string{"r", "q"}).Draw(t, "dest"), 1)
				for strings.Contains(line, "_") {
					line = strings.Replace(line, "_", operand.Draw(t, "operand"), 1)
				}
				text += line + "\n"
			}
			p, err := read(text + "print r\n")
			require.NoError(t, err)
			agree(t, p)
		}
	})
}
