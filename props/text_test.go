package props_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func accesses(thread string, n int) []props.Step {
	return slices.Repeat([]props.Step{{Thread: thread, Text: "load", Detail: true}}, n)
}

func TestBriefKeepsTheAccessBeforeAPreemption(t *testing.T) {
	told := []props.Step{{Thread: "A", Text: "begins"}}
	story := props.Story{Steps: slices.Concat(told, accesses("A", 20), accesses("B", 20), accesses("A", 20))}
	assert.Equal(t, []int{0, 20}, story.Brief())

	assert.Len(t, (&props.Story{Steps: story.Steps[:25]}).Brief(), 25, "a short story is told whole")
	assert.Len(t, (&props.Story{Steps: story.Steps[1:]}).Brief(), 60, "so is one of accesses alone")
}

func TestALimitedStoryEndsWhereItsOwnObligationBreaks(t *testing.T) {
	steps := slices.Repeat([]props.Step{{Thread: "A", Text: "works"}}, 10)
	steps[2].Breaks, steps[6].Breaks = []string{"toy/cause"}, []string{"heap/harm"}
	c := props.Counterexample{Violation: obligations.Violation{ID: "heap/harm", Broken: obligations.Conclusion}, Story: &props.Story{Steps: steps}}
	_, story, _ := strings.Cut(c.Text(props.Style{Steps: 2}), "Story\n")
	assert.Equal(t, `    … 5 earlier steps
     6  A  works
  ✗  7  │  works
           breaks heap/harm
    … 3 later steps
`, story)
}

func TestWhatElseBreaksIsNamedOnceWithHarmFirst(t *testing.T) {
	c := props.Counterexample{Violation: obligations.Violation{ID: "toy/cause", Broken: "h"}}
	for _, also := range []string{"toy/a h1", "toy/b conclusion", "toy/a h2", "toy/c h", "toy/d h", "heap/harm conclusion"} {
		id, broken, _ := strings.Cut(also, " ")
		c.Also = append(c.Also, obligations.Violation{ID: id, Broken: broken})
	}
	assert.Equal(t, `✗ toy/cause: h is false
  also      heap/harm
            toy/a (h1, h2)
            toy/b
            and 2 more
`, c.Text(props.Style{Steps: 40}))
	assert.Contains(t, c.Text(props.Style{}), "toy/d (h)")
}
