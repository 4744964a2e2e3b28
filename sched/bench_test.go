package sched_test

import (
	"testing"

	"github.com/oblige/oblige/bench/workload"
	"github.com/oblige/oblige/sched"
)

func BenchmarkMix(b *testing.B) {
	for name, strategy := range map[string]sched.Strategy{
		"portfolio": sched.NewPortfolio(), "uniform": sched.NewWalk(1), "pct": sched.NewPCT(3), "pos": sched.NewPOS(),
	} {
		b.Run(name, func(b *testing.B) {
			s := newScheduler(b)
			body := workload.Mix().Body(s)
			for seed := uint64(0); b.Loop(); seed++ {
				s.Execute(sched.Options{Strategy: strategy, Seed: seed}, body)
			}
		})
	}
}

func BenchmarkExplore(b *testing.B) {
	for _, p := range []workload.Program{workload.Readers(13), workload.LastZero(10), workload.Counter(3), workload.Treiber(workload.Nothing)} {
		b.Run(p.Name, func(b *testing.B) {
			benchmarkExplore(b, p, sched.Search{})
		})
	}
}

func BenchmarkReductionAlone(b *testing.B) {
	for _, p := range []workload.Program{workload.Counter(2), workload.Treiber(workload.Nothing)} {
		b.Run(p.Name, func(b *testing.B) { benchmarkExplore(b, p, sched.Search{NoCache: true}) })
	}
}

func benchmarkExplore(b *testing.B, p workload.Program, search sched.Search) {
	s := newScheduler(b)
	for b.Loop() {
		s.Explore(search, p.Body(s), nil)
	}
}

func BenchmarkLoadAndStore(b *testing.B) {
	var w sched.Word
	pairs := func(n int) func(*sched.Thread) {
		return func(t *sched.Thread) {
			for range n {
				t.Store(&w, t.Load(&w, sched.Plain, "load")+1, sched.Plain, "store")
			}
		}
	}
	b.Run("native", func(b *testing.B) { sched.Native(pairs(b.N)) })
	b.Run("alone", func(b *testing.B) {
		s := newScheduler(b)
		s.Execute(sched.Options{MaxSteps: 2 * b.N}, func() { s.Alone(pairs(b.N)) })
	})
}
