package sched_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/sched"
)

func parseSchedule(t *testing.T, text string) (schedule sched.Schedule) {
	for line := range strings.SplitSeq(text, ";") {
		g, err := sched.ParseSegment(line)
		require.NoError(t, err)
		schedule = append(schedule, g)
	}
	return schedule
}

func TestSegmentsAsPeopleWriteThem(t *testing.T) {
	assert.Equal(t, "A until p 1\nB runs\nflush AF\n", parseSchedule(t, "a\tUNTIL  p;B Runs\r;Flush af").String())
	for line, cause := range map[string]string{
		"": "want", "A until": "want", "A runs far": "want", "AG runs": "unknown thread",
		"A until p 0": "not a number from 1", "A until p x": "not a number from 1", `A until "p 1`: "badly quoted",
	} {
		_, err := sched.ParseSegment(line)
		assert.ErrorContains(t, err, cause, line)
	}
}

func TestASegmentParsesAsItPrints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := sched.Segment{
			Thread: rapid.IntRange(0, sched.MaxThreads-1).Draw(t, "thread"),
			Flush:  rapid.Bool().Draw(t, "flush"),
			At:     rapid.String().Draw(t, "at"),
		}
		if !g.Flush && g.At != "" {
			g.Occurrence = rapid.IntMin(1).Draw(t, "occurrence")
		}
		parsed, err := sched.ParseSegment(g.String())
		require.NoError(t, err)
		require.Equal(t, g, parsed)
		require.NotContains(t, g.String(), "#")
	})
}

func FuzzParseSegment(f *testing.F) {
	for _, line := range []string{"A until claim.cas 2", "B runs", `flush C "a\x20b"`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if g, err := sched.ParseSegment(line); err == nil {
			again, err := sched.ParseSegment(g.String())
			require.NoError(t, err)
			require.Equal(t, g, again)
		}
	})
}

const needleSchedule = "A until look 1; B until lower 1; A runs; B runs"

func TestAScheduleSurvivesEditsElsewhere(t *testing.T) {
	s, replay := newScheduler(t), sched.Replay(parseSchedule(t, needleSchedule))
	for padding := range 5 {
		r := s.Execute(sched.Options{Strategy: replay, Record: true}, needle{padding}.body(s))
		assert.Equal(t, "found", r.Panic)
		assert.Equal(t, parseSchedule(t, needleSchedule), r.Schedule)
		assert.Equal(t, 2, r.Preemptions)
	}
}

func TestReplayIsStrictWhereFollowIsNot(t *testing.T) {
	s := newScheduler(t)
	for text, problem := range map[string]string{
		"A until nowhere 1":              "A has ended",
		"C runs":                         "does not exist",
		"A until pad 3; A until pad 2":   "past that occurrence",
		"flush A":                        "the buffer is empty",
		"A runs; B runs; A until look 1": `segment 3 of the schedule, "A until look 1": the execution has ended`,
	} {
		schedule, body := parseSchedule(t, text), needle{3}.body(s)
		r := s.Execute(sched.Options{Strategy: sched.Replay(schedule)}, body)
		assert.Equal(t, sched.Diverged, r.Outcome, text)
		assert.Contains(t, r.Message, problem)
		assert.Equal(t, sched.Finished, s.Execute(sched.Options{Strategy: sched.Follow(schedule, nil)}, body).Outcome, text)
	}
}

func TestFollowHandsOverToAnotherStrategy(t *testing.T) {
	s, prefix := newScheduler(t), parseSchedule(t, "A until look 1; B until look 1")
	assert.Zero(t, hits(s, sched.Follow(prefix, nil), needle{50}.body(s)))
	assert.Greater(t, hits(s, sched.Follow(prefix, sched.NewWalk(1)), needle{50}.body(s)), 300)
}

func TestNearFindsTheFailureWithFewerPreemptions(t *testing.T) {
	s := newScheduler(t)
	body := needle{5}.body(s)
	near := sched.Near(parseSchedule(t, "B until pad 2; A until pad 4; B until pad 3; "+needleSchedule))
	fewest := s.Execute(sched.Options{Strategy: near}, body).Preemptions
	assert.Equal(t, 5, fewest)
	for seed := range uint64(200) {
		if r := s.Execute(sched.Options{Strategy: near, Seed: seed}, body); r.Outcome.Failed() {
			fewest = min(fewest, r.Preemptions)
		}
	}
	assert.Equal(t, 2, fewest)
}

func TestALivelockReplays(t *testing.T) {
	s := newScheduler(t)
	endless := func(t *sched.Thread) { pad(t, 1000) }
	body := func() { s.Run(endless, endless) }
	first := s.Execute(sched.Options{Strategy: sched.NewWalk(4), MaxSteps: 100, Record: true}, body)
	assert.Equal(t, sched.Livelock, first.Outcome)
	assert.Equal(t, first, s.Execute(sched.Options{Strategy: sched.Replay(first.Schedule), MaxSteps: 100, Record: true}, body))
}
