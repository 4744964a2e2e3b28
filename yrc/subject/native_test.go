package subject

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

var nativeCap = flag.Duration("cap", time.Minute, "how long BenchmarkAgainstNative stresses each fault")

// stress runs the threads of a scenario on real goroutines, as a test without the
// scheduler would. Events have no order there, so it sees only harm: a use of a
// freed cell, a leak, a panic or a hang.
type stress struct {
	*runner
	freed  [256]atomic.Bool
	harmed atomic.Bool
}

func (s *stress) observe(e *yrc.Event) {
	switch e.Kind {
	case yrc.Freed:
		s.harmIf(s.freed[e.Cell].Swap(true))
	// After any other access the thread may have let go of the cell, which may rightly be freed by now.
	case yrc.Touched, yrc.Traced, yrc.Loaded, yrc.Cleared, yrc.ClaimRead, yrc.Held, yrc.Released:
		s.harmIf(s.freed[e.Cell].Load())
	}
}

func (s *stress) harmIf(harm bool) {
	if harm {
		s.harmed.Store(true)
	}
}

// survive takes a panic for harm. It is deferred.
func (s *stress) survive() { s.harmIf(recover() != nil) }

func (s *stress) run(sc *scenario) {
	defer s.survive()
	clear(s.freed[:])
	s.reset(sc)
	s.env.Sched.Alone(s.setUp)
	if s.race(); !s.harmed.Load() {
		s.env.Sched.Alone(func(cpu *sched.Thread) {
			s.windDown(cpu)
			s.harmIf(s.reachable() != s.heap.Live())
		})
	}
}

// race starts the threads together, since a program is over sooner than a core wakes.
func (s *stress) race() {
	var arrived atomic.Int32
	threads := make([]func(*sched.Thread), len(s.mutators))
	for id := range threads {
		threads[id] = func(cpu *sched.Thread) {
			defer s.survive()
			arrived.Add(1)
			for spins := 1; int(arrived.Load()) < len(threads); spins++ {
				if spins%1000 == 0 {
					runtime.Gosched()
				}
			}
			s.programs[id](cpu)
		}
	}
	over := make(chan struct{})
	go func() { sched.Native(threads...); close(over) }()
	select {
	case <-over:
	case <-time.After(2 * time.Second):
		s.harmIf(true)
	}
}

func (s *stress) reachable() int {
	seen := map[yrc.Cell]bool{0: true}
	var visit func(yrc.Cell)
	visit = func(c yrc.Cell) {
		if !seen[c] {
			seen[c] = true
			for field := range s.config.Fields {
				visit(s.mutators[0].Field(c, field))
			}
		}
	}
	for id := range s.mutators {
		for _, c := range s.mutators[id].vars {
			visit(c)
		}
	}
	return len(seen) - 1
}

// untilNativeHarm is the time before the first execution that does harm, or else all the time that o allows.
func untilNativeHarm(tb testing.TB, o props.Options, generate func(*rapid.T) *scenario) (took time.Duration, harmed bool) {
	const repeats = 4
	native, start := spec, time.Now()
	native.Obligations, native.Unrepeatable, native.Generate = nil, true, generate
	native.Start = func(env *props.Env) func(*scenario) {
		s := &stress{runner: newRunner(env)}
		s.listen = s.observe
		return func(sc *scenario) {
			for i := 0; i < repeats && !harmed; i++ {
				took = time.Since(start)
				if s.run(sc); s.harmed.Load() {
					harmed = true
					env.Enough()
				}
			}
		}
	}
	o.Workers = 1
	_, err := props.Check(tb.Context(), o, props.Define(native))
	require.NoError(tb, err)
	return took, harmed
}

func TestStressOnGoroutinesSeesHarm(t *testing.T) {
	_, harmed := untilNativeHarm(t, props.Options{Runs: 500}, generate)
	assert.False(t, harmed)
	for fault, text := range map[string]string{
		"yrc/free-while-tracing": "set polymorphic 1\nA: x = new\nA: y = new\nA: x.0 = y\nA: y.0 = move x\nA: drop y",
		"yrc/forget-orphans":     "A: x = new\nA: exit",
	} {
		s, err := parseText(text)
		require.NoError(t, err)
		_, harmed = untilNativeHarm(t, props.Options{Runs: 1, Faults: []string{fault}}, func(*rapid.T) *scenario { return s })
		assert.True(t, harmed, fault)
	}
}

// untilCaught is the mean time of a hunt on one core. As on goroutines, the clock stops when a violation is known.
func untilCaught(b *testing.B, s *props.Subject, fault string, seeds uint64) (mean time.Duration) {
	for seed := range seeds {
		start, took := time.Now(), *nativeCap
		stop := func(props.Break) bool {
			took = min(took, time.Since(start))
			return true
		}
		_, err := props.Hunt(b.Context(), props.Options{Seed: seed + 1, Workers: 1, Time: *nativeCap, ShrinkTime: time.Nanosecond, By: stop}, s, fault)
		require.NoError(b, err)
		mean += took / time.Duration(seeds)
	}
	return mean
}

// BenchmarkAgainstNative compares the time to a first counterexample for each fault
// that does harm, but only with a preemption. It needs two idle cores.
func BenchmarkAgainstNative(b *testing.B) {
	const seeds = 5
	harm := Subject.Only(func(o *obligations.Info) bool { return o.Suite() == "heap" })
	var compared, capped int
	var logAll, logHarm float64
	for _, f := range faults {
		r, err := props.Hunt(b.Context(), props.Options{Seed: 1}, harm, f.Name)
		require.NoError(b, err)
		if !r.Caught || r.Preemptions == 0 {
			continue
		}
		all, harmOnly := untilCaught(b, Subject, f.Name, seeds), untilCaught(b, harm, f.Name, seeds)
		native, harmed := untilNativeHarm(b, props.Options{Seed: 1, Time: *nativeCap, Faults: []string{f.Name}}, generate)
		fmt.Printf("%-32s oblige %7.4f s, by harm alone %7.4f s, native %7.4f s, found: %t\n", f.Name, all.Seconds(), harmOnly.Seconds(), native.Seconds(), harmed)
		if compared++; !harmed {
			capped++
		}
		logAll += math.Log(float64(native) / float64(all))
		logHarm += math.Log(float64(native) / float64(harmOnly))
	}
	b.ReportMetric(float64(compared), "faults")
	b.ReportMetric(float64(capped), "capped")
	b.ReportMetric(math.Exp(logAll/float64(compared)), "times-sooner")
	b.ReportMetric(math.Exp(logHarm/float64(compared)), "times-sooner-by-harm")
}
