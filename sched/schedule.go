package sched

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Schedule is an interleaving, written in named points so that it survives edits
// to the program.
type Schedule []Segment

// Segment is one line of a schedule: a run of one thread, or one flush.
type Segment struct {
	Thread int
	// Flush says that the thread's oldest buffered store, made at At, reaches memory.
	Flush bool
	// Otherwise the thread runs until it is about to pass the point At for the
	// Occurrence-th time in the execution; with no At, until it ends or blocks.
	At         string
	Occurrence int
}

// String gives "A until claim.cas 2", "B runs" or "flush A inc.store".
func (g Segment) String() string {
	switch {
	case g.Flush && g.At == "":
		return "flush " + Name(g.Thread)
	case g.Flush:
		return fmt.Sprintf("flush %s %s", Name(g.Thread), quotePoint(g.At))
	case g.At == "":
		return Name(g.Thread) + " runs"
	}
	return fmt.Sprintf("%s until %s %d", Name(g.Thread), quotePoint(g.At), g.Occurrence)
}

// String gives one segment a line.
func (s Schedule) String() string {
	var text strings.Builder
	for _, g := range s {
		fmt.Fprintln(&text, g)
	}
	return text.String()
}

// quotePoint keeps a point's name one word, and free of the comment sign.
func quotePoint(at string) string {
	quoted := strings.NewReplacer(" ", `\x20`, "#", `\x23`).Replace(strconv.Quote(at))
	if quoted == `"`+at+`"` {
		return at
	}
	return quoted
}

// ParseSegment reads what [Segment.String] prints. A missing occurrence is 1.
func ParseSegment(line string) (Segment, error) {
	var g Segment
	var thread string
	var err error
	words := strings.Fields(line)
	is := func(i int, keyword string, least, most int) bool {
		return least <= len(words) && len(words) <= most && strings.EqualFold(words[i], keyword)
	}
	switch {
	case is(0, "flush", 2, 3):
		thread, g.Flush = words[1], true
	case is(1, "runs", 2, 2):
		thread = words[0]
	case is(1, "until", 3, 4):
		thread, g.Occurrence = words[0], 1
	default:
		return Segment{}, errors.New(`want "A until POINT N", "A runs" or "flush A POINT"`)
	}
	if len(words) > 2 {
		if g.At = words[2]; g.At[0] == '"' {
			if g.At, err = strconv.Unquote(g.At); err != nil || g.At == "" {
				return Segment{}, fmt.Errorf("badly quoted point %s", words[2])
			}
		}
	}
	if len(words) > 3 {
		if g.Occurrence, err = strconv.Atoi(words[3]); err != nil || g.Occurrence < 1 {
			return Segment{}, fmt.Errorf("occurrence %q is not a number from 1", words[3])
		}
	}
	for g.Thread = range MaxThreads {
		if strings.EqualFold(thread, Name(g.Thread)) {
			return g, nil
		}
	}
	return Segment{}, fmt.Errorf("unknown thread %q: threads are called A, B, C and so on", thread)
}

// passes counts how often each thread has passed each point.
type passes map[visit]int

type visit struct {
	thread int
	at     string
}

// point is the name of the thread's next step. An unnamed one goes by its kind.
func (t *Thread) point() visit {
	if t.next.At == "" {
		return visit{t.id, t.next.Op.String()}
	}
	return visit{t.id, t.next.At}
}

// recorder writes down the strategy's part of an execution as a schedule.
type recorder struct {
	schedule Schedule
	passes   passes
	// open is the thread of the segment in progress.
	open *Thread
}

func (r *recorder) reset() {
	r.schedule, r.open = nil, nil
	clear(r.passes)
}

func (r *recorder) step(s *Scheduler, t *Thread) {
	if r.passes == nil {
		r.passes = passes{}
	}
	if r.open != t || s.steps >= s.fairFrom {
		r.pause(s)
	}
	if r.open == nil && s.steps < s.fairFrom {
		r.open, r.schedule = t, append(r.schedule, Segment{Thread: t.id})
	}
	r.passes[t.point()]++
}

func (r *recorder) flush(s *Scheduler, t *Thread) {
	r.pause(s)
	if s.options.Record && s.steps < s.fairFrom {
		r.schedule = append(r.schedule, Segment{Thread: t.id, Flush: true, At: t.buffer[0].at})
	}
}

// pause ends the open segment, at the thread's pending step if it could have gone on.
func (r *recorder) pause(s *Scheduler) {
	if t := r.open; t != nil && !s.ending && s.choice.Enabled.Has(Actor(t.id)) {
		last := &r.schedule[len(r.schedule)-1]
		last.At, last.Occurrence = t.point().at, r.passes[t.point()]+1
	}
	r.open = nil
}
