package sched_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/sched"
)

// litmus is a program over the words x and y. "x=1" stores, "x:1" exchanges, "a=x"
// loads into a register, and "/" separates threads.
type litmus struct {
	code  string
	words [2]sched.Word
	// final holds each register and word by its letter.
	final [128]byte
}

func (l *litmus) run(s *sched.Scheduler) {
	clear(l.words[:])
	var threads []func(*sched.Thread)
	for code := range strings.SplitSeq(l.code, "/") {
		threads = append(threads, func(t *sched.Thread) {
			for op := range strings.FieldsSeq(code) {
				switch {
				case op == "mfence":
					t.Fence(op)
				case op[1] == ':':
					t.Swap(&l.words[op[0]-'x'], uint64(op[2]-'0'), sched.Relaxed, op)
				case op[0] >= 'x':
					t.Store(&l.words[op[0]-'x'], uint64(op[2]-'0'), sched.Release, op)
				default:
					l.final[op[0]] = byte(t.Load(&l.words[op[2]-'x'], sched.Acquire, op))
				}
			}
		})
	}
	s.Run(threads...)
	l.final['x'], l.final['y'] = byte(l.words[0].Peek()), byte(l.words[1].Peek())
}

// like gives the final values of the variables that the outcome names, in its form.
func (l *litmus) like(outcome string) string {
	got := []byte(outcome)
	for i := 0; i < len(got); i += len("a=0 ") {
		got[i+2] = '0' + l.final[got[i]]
	}
	return string(got)
}

// The expected figures are those of herd7's sc and x86tso models.
func TestLitmus(t *testing.T) {
	s := newScheduler(t)
	for _, test := range []struct {
		name, code, outcome string
		underSC             int
		allowedUnderTSO     bool
	}{
		{"SB", "x=1 a=y / y=1 b=x", "a=0 b=0", 3, true},
		{"MP", "x=1 y=1 / a=y b=x", "a=1 b=0", 3, false},
		{"LB", "a=x y=1 / b=y x=1", "a=1 b=1", 3, false},
		{"IRIW", "x=1 / y=1 / a=x b=y / c=y d=x", "a=1 b=0 c=1 d=0", 15, false},
		{"2+2W", "x=2 y=1 / y=2 x=1", "x=2 y=2", 3, false},
		{"R", "x=1 y=1 / y=2 a=x", "y=2 a=0", 3, true},
		{"S", "x=2 y=1 / a=y x=1", "x=2 a=1", 3, false},
		{"SB+mfences", "x=1 mfence a=y / y=1 mfence b=x", "a=0 b=0", 3, false},
		{"SB+xchg", "x:1 a=y / y:1 b=x", "a=0 b=0", 3, false},
		{"SB+rfi", "x=1 a=x b=y / y=1 c=y d=x", "a=1 b=0 c=1 d=0", 3, true},
	} {
		for _, memory := range []sched.Memory{sched.SC, sched.TSO} {
			t.Run(test.name+"/"+memory.String(), func(t *testing.T) {
				l, seen := &litmus{code: test.code}, map[string]bool{}
				body := func() {
					l.run(s)
					seen[l.like(test.outcome)] = true
				}
				assert.True(t, s.Explore(sched.Search{Memory: memory}, body, nil).Complete)
				allowed, want := memory == sched.TSO && test.allowedUnderTSO, test.underSC
				if allowed {
					want++
				}
				assert.Equal(t, allowed, seen[test.outcome])
				assert.Len(t, seen, want)

				explored, portfolio := slices.Sorted(maps.Keys(seen)), sched.NewPortfolio()
				clear(seen)
				for seed := range uint64(3000) {
					s.Execute(sched.Options{Strategy: portfolio, Seed: seed, Memory: memory}, body)
				}
				assert.Equal(t, explored, slices.Sorted(maps.Keys(seen)), "sampled")
			})
		}
	}
}
