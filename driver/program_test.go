package driver

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/source"
)

func TestAProgramParsesAsItPrints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := append(generate(t), op{verb: opReset})
		again, err := parse(source.Lines("", p.String()))
		require.NoError(t, err)
		require.Equal(t, p, again)
	})
}

func TestRenumberingKeepsWhatAProgramDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := generate(t)
		var before, after machine
		before.plan(nil, p, 1)
		after.plan(nil, p.renumbered(), 1)
		require.True(t, slices.Equal(before.objects, after.objects))
	})
}

func TestLinesMayBeTypedLoosely(t *testing.T) {
	p, err := parse(source.Lines("", "NEW\tR1\r\nstore r1.f3=NULL # clear it\nload r2 =r1.f0"))
	require.NoError(t, err)
	assert.Equal(t, "new r1\nstore r1.f3 = null\nload r2 = r1.f0\n", p.String())
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"free r0":                    `unknown operation "free"`,
		"new r8":                     "there is no root 8; they go from 0 to 7",
		"drop r99999999999999999999": "there is no root 9999",
		"store r0.f4 = r1":           "there is no field 4",
		"load r0.f1 = r2":            `load is written like "load r2 = r0.f1"`,
		"step 2":                     `step is written like "step"`,
	} {
		_, err := parse(source.Lines("a.case", "step\n"+line))
		assert.ErrorContains(t, err, "a.case:2: "+want)
	}
}

func TestRequestsAreAsDocumented(t *testing.T) {
	p, err := parse(source.Lines("", "store r0.f0 = r0\nnew r3\nstore r3.f1 = r4\nstore r3.f2 = null\nload r5 = r3.f1\nstep"))
	require.NoError(t, err)
	var requests []byte
	for _, e := range new(machine).plan(nil, p, 0) {
		requests = appendRequest(requests, e)
	}
	assert.Equal(t, `{"op":"new","root":3,"id":1}
{"op":"store","root":3,"field":1,"value":4}
{"op":"store","root":3,"field":2,"value":null}
{"op":"load","root":3,"field":1,"into":5}
{"op":"step"}
{"op":"collect"}
{"op":"drop","root":3}
{"op":"collect"}
{"op":"reset"}
`, string(requests))
}

func FuzzProgram(f *testing.F) {
	f.Add("new r0\nstore r0.f1 = r2\nload r2 = r0.f1\ndrop r7\nreset\n")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parse(source.Lines("", text)); err == nil {
			new(machine).plan(nil, p, 1)
			again, err := parse(source.Lines("", p.String()))
			require.NoError(t, err)
			require.Equal(t, p, again)
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add([]byte(`{"id":3,"freed":[1,2]}`))
	f.Add([]byte(`{"protocol":1,"name":"x","collects":2}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		var r reply
		if r.parse(line, opLoad) == nil {
			require.NotEqual(t, absent, r.ID)
		}
		if g, err := parseGreeting(line); err == nil {
			require.LessOrEqual(t, *g.Collects, maxCollects)
		}
	})
}
