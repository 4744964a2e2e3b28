package props

import (
	"slices"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
)

// counts has a number for each obligation and each situation of a subject.
type counts struct{ instances, reached []int64 }

func newCounts(s *Subject) counts {
	return counts{make([]int64, len(s.Obligations)), make([]int64, len(s.Situations))}
}

// tally is what some executions of one setup came to.
type tally struct {
	counts
	scenarios, executions, steps int64
	sc, tso                      int64
	// findings holds the first of each broken clause, in the order found.
	findings []*finding
	// cut is set if the work was left unfinished; why says why, unless a limit was reached.
	cut bool
	why string
	// covered is the size up to which a sweep left out no scenario.
	covered int
	// enough is set if the subject has called [Env.Enough].
	enough bool
}

func newTally(s *Subject) *tally { return &tally{counts: newCounts(s)} }

// add appends a later tally.
func (t *tally) add(u *tally) {
	t.scenarios += u.scenarios
	t.executions += u.executions
	t.steps += u.steps
	t.sc += u.sc
	t.tso += u.tso
	if !t.cut {
		t.cut, t.why, t.covered = u.cut, u.why, u.covered
	}
	t.enough = t.enough || u.enough
	for i, n := range u.instances {
		t.instances[i] += n
	}
	for i, n := range u.reached {
		t.reached[i] += n
	}
	for _, f := range u.findings {
		t.keep(f)
	}
}

func (t *tally) keep(f *finding) {
	if !slices.ContainsFunc(t.findings, func(g *finding) bool { return breakOf(g.violation) == breakOf(f.violation) }) {
		t.findings = append(t.findings, f)
	}
}

// note counts the runner's latest execution.
func (t *tally) note(r *runner) {
	t.executions++
	t.steps += r.steps()
	switch {
	case r.result.Threads == 0:
	case r.options.Memory == sched.TSO:
		t.tso++
	default:
		t.sc++
	}
}

// count adds the latest execution and its findings to t. Its place in the campaign is found.
func (r *runner) count(t *tally, found int64) {
	t.note(r)
	if !slices.ContainsFunc(r.broke, r.isNew) {
		return
	}
	// Which executions are recorded depends on the number of workers, so recording must not count.
	r.collect(t)
	for _, v := range slices.Clone(r.broke) {
		if !r.isNew(v) {
			continue
		}
		if f, _ := r.record(v); r.needsFault(f) {
			r.recorded[breakOf(v)], f.found = true, found
			t.keep(f)
		}
	}
	r.collect(nil)
}

func (r *runner) isNew(v obligations.Violation) bool { return !r.recorded[breakOf(v)] }

// collect moves the instances and situations seen since the last call into t, or
// drops them if t is nil. It returns a hash of which of them there were.
func (r *runner) collect(t *tally) (set uint64) {
	for i, now := range r.env.Judge.Counts {
		if n := now - r.counted.instances[i]; n > 0 {
			set, r.counted.instances[i] = set^dice.Mix(0, uint64(i)), now
			if t != nil {
				t.instances[i] += n
			}
		}
	}
	for i, now := range r.env.reached {
		if n := now - r.counted.reached[i]; n > 0 {
			set, r.counted.reached[i] = set^dice.Mix(1, uint64(i)), now
			if t != nil {
				t.reached[i] += n
			}
		}
	}
	return set
}

// evidence describes the tally of a setup.
func (t *tally) evidence(s *setup, method Method) Evidence {
	e := Evidence{
		Subject: s.subject.Name, Suite: s.subject.Suite, Summary: s.subject.Summary, Notes: s.subject.Notes,
		Faults: s.faults, Method: method, Scenarios: t.scenarios, Executions: t.executions, Steps: t.steps,
	}
	e.countMemory(SC, t.sc)
	e.countMemory(TSO, t.tso)
	for i, name := range s.subject.Situations {
		e.Situations = append(e.Situations, Situation{name, t.reached[i]})
	}
	return e
}

func (e *Evidence) countMemory(m Memory, executions int64) {
	if executions == 0 {
		return
	}
	if e.Memory == nil {
		e.Memory = map[Memory]int64{}
	}
	e.Memory[m] += executions
}
