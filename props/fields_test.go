package props_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
)

type record struct {
	Name string
	N    int
}

type manyShapes struct {
	// Memory is also a word of the header.
	Memory  uint8
	Config  record
	Setup   []record
	Threads [][]record
	Grid    [2][][]int
	Nested  []struct{ Ops []string }
	Pair    [2]bool
}

var fields = props.Define(props.Spec[manyShapes]{
	About:    props.About{Name: "fields"},
	Generate: func(t *rapid.T) manyShapes { return rapid.Make[manyShapes]().Draw(t, "shapes") },
	Start:    func(*props.Env) func(manyShapes) { return func(manyShapes) {} },
})

func roundTrips[S any](t *testing.T) {
	format, parse := props.FieldLines[S]()
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Make[S]().Draw(t, "value")
		parsed, err := parse(source.Lines("x", format(value)))
		require.NoError(t, err)
		// Printing tells a nil slice from an empty one no more than a subject can.
		require.Equal(t, fmt.Sprintf("%+v", value), fmt.Sprintf("%+v", parsed))
	})
}

func TestFieldsPrintAndParseBack(t *testing.T) {
	roundTrips[manyShapes](t)
	roundTrips[[]record](t)
	roundTrips[[][]int](t)
	roundTrips[record](t)
	roundTrips[struct{}](t)
	roundTrips[string](t)
}

func TestBadFieldLines(t *testing.T) {
	for text, message := range map[string]string{
		"Colour 3":          `x:1: props_test.manyShapes has no field "Colour"`,
		"Threads.x {}":      `"x" is not an index`,
		"Threads.999999 {}": `"999999" is not an index`,
		"Grid.2.0 1":        `"2" is not an index`,
		"Memory 300":        "cannot unmarshal number 300",
		"Memory.1 3":        `has no part "1"`,
		`Setup {"Nam":"x"}`: `unknown field "Nam"`,
	} {
		_, parse := props.FieldLines[manyShapes]()
		_, err := parse(source.Lines("x", text))
		assert.ErrorContains(t, err, message)
	}
}

func TestAScenarioThatFieldsWouldLoseIsRefused(t *testing.T) {
	assert.PanicsWithValue(t, "props: the Spec needs Format and Parse, because its scenario has the unexported field thread", func() {
		variant(func(s *props.Spec[[]op]) { s.Format, s.Parse = nil, nil })
	})
}
