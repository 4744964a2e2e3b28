package props

import (
	"cmp"
	"slices"

	"github.com/oblige/oblige/internal/dice"
	"github.com/oblige/oblige/sched"
)

// maxCalmingSteps is the budget of removePreemptions, apart from that of the scenario.
const maxCalmingSteps = maxShrinkSteps / 4

// removePreemptions edits the best schedule, and then searches afresh for one that starts out calmer.
func (s *shrinker) removePreemptions() {
	if !s.best.threaded {
		return
	}
	s.lastExecution, s.lastStep, s.bytes = s.r.executions+maxShrinkExecutions/4, s.r.work+maxCalmingSteps, 0
	best := s.calm(s.best)
	const samples, restarts = 1000, 6
	for i, left := uint64(0), restarts; i < samples && left > 0 && best.preemptions > 0 && !s.spent(); i++ {
		if s.r.sample(dice.Mix(0, i), best.memory); !s.r.shows(best.violation) {
			continue
		}
		if f, recurs := s.r.record(best.violation); recurs {
			best = slices.MinFunc([]*finding{best, s.calm(f)}, calmer)
			left--
		}
	}
	s.accept(best)
}

func calmer(a, b *finding) int {
	return cmp.Or(a.preemptions-b.preemptions, len(a.schedule)-len(b.schedule))
}

// calm edits a finding's schedule until no edit makes it calmer.
func (s *shrinker) calm(f *finding) *finding {
	s.r.take(f.scenario)
	try := func(parts ...sched.Schedule) bool {
		if s.spent() {
			return false
		}
		s.r.execute(sched.Options{Strategy: sched.Follow(slices.Concat(parts...), nil), Memory: f.memory, Record: true})
		if !s.r.shows(f.violation) {
			return false
		}
		g, _ := s.r.record(f.violation)
		if calmer(g, f) >= 0 {
			return false
		}
		f = g
		return true
	}
	for before := (*finding)(nil); before != f; {
		before = f
		for n := len(f.schedule); n > 0; n /= 2 {
			for end := len(f.schedule); end >= n; end = min(end-max(1, n/2), len(f.schedule)) {
				try(f.schedule[:end-n], f.schedule[end:])
			}
		}
		for i := 0; i < len(f.schedule); i++ {
			old := f.schedule
			if old[i].Flush {
				continue
			}
			// Without its preemption, a thread runs on: to the end of its next turn, or for as long as it can.
			next := i + 1 + slices.IndexFunc(old[i+1:], func(g sched.Segment) bool { return !g.Flush && g.Thread == old[i].Thread })
			if next > i && try(old[:i], old[next:next+1], old[i+1:next], old[next+1:]) || try(old[:i], sched.Schedule{{Thread: old[i].Thread}}, old[i+1:]) {
				i--
			}
		}
	}
	return f
}
