package sched_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/sched"
)

// instruction is one line of a generated thread, which has one register.
type instruction struct {
	Op          string
	Word, Value int
}

// program is a generated program: the threads of each call of Run.
type program [][][]instruction

var opFamilies = [][]string{
	{"load", "store", "store", "copy", "skip"},
	{"load", "store", "cas", "add", "swap", "fence", "seqcst"},
	{"cas", "cas", "load", "store", "skip"},
	{"load", "store", "lock", "lock", "unlock", "skip"},
	{"await", "await2", "store", "store", "load"},
	{"see", "stamp", "load", "store", "skip", "lock"},
	{"see", "stamp", "guarded", "guarded", "store"},
	{"bump", "bump", "load", "cas", "await"},
	{"retry", "forget", "load", "store"},
	{"check", "load", "store"},
}

func programs(size int) *rapid.Generator[program] {
	return rapid.Custom(func(t *rapid.T) program {
		ops := slices.Concat(rapid.SliceOfN(rapid.SampledFrom(opFamilies), 1, 3).Draw(t, "families")...)
		p := program{make([][]instruction, rapid.IntRange(2, 4).Draw(t, "threads"))}
		for i := range size {
			if i == size-3 && rapid.IntRange(0, 9).Draw(t, "second run") == 7 {
				p = append(p, make([][]instruction, 2))
			}
			threads := p[len(p)-1]
			thread := &threads[(i+rapid.IntRange(0, 1).Draw(t, "thread"))%len(threads)]
			*thread = append(*thread, instruction{
				rapid.SampledFrom(ops).Draw(t, "op"), rapid.IntRange(0, 2).Draw(t, "word"), rapid.IntRange(0, 2).Draw(t, "value"),
			})
		}
		if rapid.Bool().Draw(t, "ghost") {
			// It changes nothing, but makes the search use source sets from the start.
			p[0][0] = slices.Insert(p[0][0], 0, instruction{Op: "see"})
		}
		return p
	})
}

// machine is the state of a generated program.
type machine struct {
	words   [3]sched.Word
	mutexes [2]sched.Mutex
	ghosts  [2]sched.Ghost
	// plain is what the ghosts stand for.
	plain [2]int
	// seen holds each value that a register has had, as decimal digits.
	registers, seen [2][4]uint64
}

type outcome struct {
	Failure         string
	Words           [3]uint64
	Plain           [2]int
	Registers, Seen [2][4]uint64
}

func (m *machine) outcome(r sched.Result) outcome {
	if r.Outcome != sched.Finished {
		return outcome{Failure: r.Message}
	}
	return outcome{"", [...]uint64{m.words[0].Peek(), m.words[1].Peek(), m.words[2].Peek()}, m.plain, m.registers, m.seen}
}

func (m *machine) run(s *sched.Scheduler, p program) {
	*m = machine{}
	for i, code := range p {
		threads := make([]func(*sched.Thread), len(code))
		for id := range threads {
			threads[id] = func(t *sched.Thread) { m.interpret(t, code[id], &m.registers[i][id], &m.seen[i][id]) }
		}
		s.Run(threads...)
		s.Alone(func(t *sched.Thread) { t.Add(&m.words[0], 1, sched.SeqCst, "between") })
	}
}

func (m *machine) interpret(t *sched.Thread, code []instruction, r, seen *uint64) {
	var held []*sched.Mutex
	unlock := func() {
		t.Unlock(held[len(held)-1], "unlock")
		held = held[:len(held)-1]
	}
	for pc := 0; pc < len(code); pc++ {
		in := code[pc]
		w, v, g := &m.words[in.Word], uint64(in.Value), in.Word%2
		switch in.Op {
		case "load":
			*r = t.Load(w, sched.Relaxed, in.Op)
		case "store":
			t.Store(w, v, sched.Relaxed, in.Op)
		case "seqcst":
			t.Store(w, v, sched.SeqCst, in.Op)
		case "copy":
			t.Store(&m.words[(*r+v)%3], *r+1, sched.Relaxed, in.Op)
		case "cas":
			*r, _ = t.CAS(w, v%2, (v+1)%3, in.Op)
		case "add":
			*r = t.Add(w, int64(v), sched.Relaxed, in.Op)
		case "bump":
			t.Bump(w, int64(v)-1, sched.Relaxed, in.Op)
		case "swap":
			*r = t.Swap(w, v, sched.Relaxed, in.Op)
		case "fence":
			t.Fence(in.Op)
		case "skip":
			if *r == v%2 {
				pc++
			}
		case "lock":
			if !slices.Contains(held, &m.mutexes[g]) {
				t.Lock(&m.mutexes[g], in.Op)
				held = append(held, &m.mutexes[g])
			}
		case "unlock":
			if len(held) > 0 {
				unlock()
			}
		case "await":
			t.Await(in.Op, func() bool { return t.Load(w, sched.Relaxed, "look") != v })
		case "await2":
			t.Await(in.Op, func() bool {
				return t.Load(w, sched.Relaxed, "look")+t.Load(&m.words[(in.Word+1)%3], sched.Relaxed, "look") != v
			})
		case "see":
			t.Reads(&m.ghosts[g])
			*r = uint64(m.plain[g])
		case "guarded":
			if *r = t.Load(w, sched.Relaxed, in.Op); *r != v {
				break
			}
			fallthrough
		case "stamp":
			t.Writes(&m.ghosts[g])
			m.plain[g] = 2*m.plain[g] + t.ID() + 1
		case "retry":
			for ok := false; !ok; {
				m.forget(t, pc, r, seen, held)
				old := t.Load(w, sched.Relaxed, "retry.load")
				_, ok = t.CAS(w, old, old+1, "retry.cas")
			}
		case "forget":
			m.forget(t, pc, r, seen, held)
		case "check":
			if *r == v+1 {
				panic(pc)
			}
		}
		*seen = *seen*10 + *r
	}
	for len(held) > 0 {
		unlock()
	}
}

func (m *machine) forget(t *sched.Thread, pc int, r, seen *uint64, held []*sched.Mutex) {
	*seen = 0
	t.Forget("", uint64(pc), *r, uint64(len(held)), uint64(slices.Index(held, &m.mutexes[0])))
}

// odometer is brute force, with no code in common with Explore.
type odometer struct {
	// left holds, for each step, the actors not yet finished with; the first is taken.
	left []sched.Set
}

func (o *odometer) Begin(uint64)      {}
func (o *odometer) End(*sched.Choice) {}

func (o *odometer) Next(c *sched.Choice) (sched.Actor, int) {
	if c.Step == len(o.left) {
		o.left = append(o.left, c.Enabled)
	}
	return o.left[c.Step].First(), 1
}

func (o *odometer) advance() bool {
	for ; len(o.left) > 0; o.left = o.left[:len(o.left)-1] {
		last := &o.left[len(o.left)-1]
		if *last &= *last - 1; *last != 0 {
			return true
		}
	}
	return false
}

// outcomes maps each outcome to the fewest preemptions with which it was seen.
type outcomes map[outcome]int

func (o outcomes) add(seen outcome, r sched.Result) {
	if fewest, ok := o[seen]; !ok || r.Preemptions < fewest {
		o[seen] = r.Preemptions
	}
}

func (o outcomes) within(preemptions int) map[outcome]bool {
	kept := map[outcome]bool{}
	for seen, fewest := range o {
		if fewest <= preemptions {
			kept[seen] = true
		}
	}
	return kept
}

const anyNumber = 1 << 20

func explore(t require.TestingT, s *sched.Scheduler, p program, search sched.Search, moving bool) (outcomes, sched.Coverage) {
	m, found := &machine{}, outcomes{}
	coverage := s.Explore(search, func() {
		if moving {
			m = &machine{}
		}
		m.run(s, p)
	}, func(r sched.Result) bool {
		if r.Outcome != sched.Pruned {
			found.add(m.outcome(r), r)
		}
		return true
	})
	require.NotContains(t, coverage.Why, "deterministic")
	return found, coverage
}

// agree holds every mode of search to the wanted outcomes.
func agree(t *rapid.T, s *sched.Scheduler, p program, memory sched.Memory, want outcomes) {
	check := func(search sched.Search, moving bool, preemptions int) {
		search.Memory, search.MaxExecutions = memory, 3000
		if found, coverage := explore(t, s, p, search, moving); coverage.Complete {
			require.Equal(t, want.within(preemptions), found.within(anyNumber), "%+v, moving: %v", search, moving)
		}
	}
	check(sched.Search{}, false, anyNumber)
	check(sched.Search{NoCache: true}, false, anyNumber)
	check(sched.Search{CacheBytes: 600}, false, anyNumber)
	check(sched.Search{}, true, anyNumber)
	for bound := range 3 {
		check(sched.Search{Bounded: true, Preemptions: bound, NoCache: bound == 1}, false, bound)
	}
	check(sched.Search{NoReduction: true}, false, anyNumber)
}

func TestEverySearchAgreesWithBruteForce(t *testing.T) {
	s := newScheduler(t)
	rapid.Check(t, func(t *rapid.T) {
		p, memory := programs(5).Draw(t, "program"), sched.Memory(rapid.IntRange(0, 1).Draw(t, "memory"))
		m, want, o := &machine{}, outcomes{}, &odometer{}
		for runs, more := 0, true; more; runs, more = runs+1, o.advance() {
			if runs == 3000 {
				t.Skip("too large for brute force")
			}
			r := s.Execute(sched.Options{Strategy: o, Memory: memory}, func() { m.run(s, p) })
			want.add(m.outcome(r), r)
		}
		agree(t, s, p, memory, want)
	})
}

// The cache alone, which the test above vouches for, reaches larger programs.
func TestReductionAgreesWithTheCacheAlone(t *testing.T) {
	s := newScheduler(t)
	rapid.Check(t, func(t *rapid.T) {
		p, memory := programs(rapid.IntRange(7, 14).Draw(t, "size")).Draw(t, "program"), sched.Memory(rapid.IntRange(0, 1).Draw(t, "memory"))
		want, coverage := explore(t, s, p, sched.Search{Memory: memory, NoReduction: true, MaxExecutions: 10000}, false)
		if !coverage.Complete {
			t.Skip("too large for the cache alone")
		}
		for _, search := range []sched.Search{{Memory: memory}, {Memory: memory, NoCache: true}} {
			for _, moving := range []bool{false, true} {
				found, coverage := explore(t, s, p, search, moving)
				require.True(t, coverage.Complete, coverage.Why)
				require.Equal(t, want.within(anyNumber), found.within(anyNumber), "%+v, moving: %v", search, moving)
			}
		}
	})
}

func TestABoundLosesNothingToTheCacheOrToPrivacy(t *testing.T) {
	s := newScheduler(t)
	rapid.Check(t, func(t *rapid.T) {
		p := programs(rapid.IntRange(6, 10).Draw(t, "size")).Draw(t, "program")
		search := sched.Search{
			Memory:  sched.Memory(rapid.IntRange(0, 1).Draw(t, "memory")),
			Bounded: true, Preemptions: rapid.IntRange(0, 2).Draw(t, "bound"),
		}
		found, _ := explore(t, s, p, search, false)
		search.NoCache, search.NoReduction, search.MaxExecutions = true, true, 3000
		if want, coverage := explore(t, s, p, search, false); coverage.Complete {
			require.Equal(t, want.within(anyNumber), found.within(anyNumber))
		}
	})
}
