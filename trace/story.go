package trace

import (
	"fmt"
	"slices"

	"github.com/oblige/oblige/props"
)

const (
	// remembered is how many events a story can draw on, and told how many it shows.
	remembered = 4096
	told       = 16
)

// recent holds the latest events.
type recent struct {
	events [remembered]event
	count  int
}

// next returns the place for one more.
func (r *recent) next() *event {
	r.count++
	return &r.events[(r.count-1)%remembered]
}

// story tells what led up to the latest event, which breaks the obligation with
// this id. If that event is about a cell, so are the others.
func (r *recent) story(file, id string) *props.Story {
	about := r.events[(r.count-1)%remembered].at[atCell]
	story := &props.Story{}
	for i := r.count - 1; i >= max(r.count-remembered, 0) && len(story.Steps) < told; i-- {
		if e := &r.events[i%remembered]; about == 0 || e.at[atCell] == about || e.at[atTarget] == about {
			step := props.Step{Thread: fmt.Sprint("thread ", e.at[atThread]), Text: e.String(), At: fmt.Sprintf("%s:%d", file, e.line)}
			story.Steps, story.Threads = append(story.Steps, step), append(story.Threads, step.Thread)
		}
	}
	story.Steps[0].Breaks = []string{id}
	slices.Reverse(story.Steps)
	slices.Sort(story.Threads)
	story.Threads = slices.Compact(story.Threads)
	return story
}
