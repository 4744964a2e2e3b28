package subject

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/source"
)

func parseText(text string) (*scenario, error) { return parse(source.Lines("a.case", text)) }

func assertReadsBack(t *testing.T, s *scenario) {
	text := format(s)
	again, err := parseText(text)
	require.NoError(t, err, text)
	require.Equal(t, text, format(again))
}

func TestPrintThenParse(t *testing.T) {
	generator := rapid.Custom(generate)
	for seed := range 100 {
		s := generator.Example(seed)
		assertReadsBack(t, s)
		for simpler := range simplify(s) {
			assertReadsBack(t, simpler)
			assert.LessOrEqual(t, simpler.size(), s.size())
		}
	}
}

func TestSpacingAndLetterCaseDoNotMatter(t *testing.T) {
	s, err := parseText("SET\tQueue 2\r\nSetup a :größe=NEW  # a comment\r\nb:FENCED größe . 1=move y")
	require.NoError(t, err)
	assert.Equal(t, "set queue 2\nsetup A: größe = new\nB: fenced größe.1 = move y\n", format(s))
}

func TestBadLinesNameTheirCause(t *testing.T) {
	for line, cause := range map[string]string{
		"x = new":             "THREAD: OPERATION",
		"E: collect":          `no thread "E"`,
		"A: frobnicate":       `unknown operation "frobnicate"`,
		"A: nil = new":        "unknown operation",
		"A: x.8 = y":          "no field 8",
		"A: share x":          "belongs in the set-up",
		"A: fenced collect":   "only a write to a field",
		"A: x.0 = move x":     "its own field",
		"A: partial 99999999": "at most 2000 candidates",
		"set queue 0":         "from 1 to 128",
		"set speed 1":         "one of queue",
		"weaken fence":        "one of inc-entry",
	} {
		_, err := parseText("A: collect\n" + line)
		assert.ErrorContains(t, err, "a.case:2: ", line)
		assert.ErrorContains(t, err, cause, line)
	}
	_, err := parseText(strings.Repeat("A: collect\n", maxOps+1))
	assert.ErrorContains(t, err, "limit of 2000 operations")
}

func TestSmallScenariosAreDistinctAndOfTheirSize(t *testing.T) {
	seen := map[string]bool{}
	for s := range small(3) {
		text := format(s)
		require.Equal(t, 3, s.size(), text)
		require.False(t, seen[text], text)
		seen[text] = true
	}
	assert.True(t, seen["set promote 1\nsetup A: x = new\nA: drop x\nB: collect\n"])
	assert.False(t, seen["set promote 1\nsetup B: x = new\nA: collect\nB: drop x\n"], "its mirror image")
}

func FuzzParse(f *testing.F) {
	for seed := range 5 {
		f.Add(format(rapid.Custom(generate).Example(seed)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := parseText(text); err == nil {
			assertReadsBack(t, s)
		}
	})
}
