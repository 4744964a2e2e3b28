package hazard_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/hazard"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
)

type op struct {
	Thread int
	Does   string
}

var anyOp = rapid.Custom(func(t *rapid.T) op {
	return op{rapid.IntRange(0, hazard.Threads-1).Draw(t, "thread"), rapid.SampledFrom([]string{"read", "replace"}).Draw(t, "does")}
})

var subject = props.Define(props.Spec[[]op]{
	About: props.About{
		Name:        "hazard",
		Obligations: suite,
		Faults:      []props.Fault{{Name: "hazard/no-fence", Origin: props.Planted, Does: "Read does not fence its hazard."}},
	},
	Generate: func(t *rapid.T) []op { return rapid.SliceOfN(anyOp, 2, 12).Draw(t, "ops") },
	Start:    start,
})

func TestHazard(t *testing.T) { props.Test(t, subject) }
func TestFaults(t *testing.T) { props.TestFaults(t, subject) }
func TestCases(t *testing.T)  { props.TestCases(t, "testdata", subject) }

// history says when things happened in one execution.
type history struct {
	clock           int
	linked, made    uint64
	unlinked, freed map[uint64]int
	threads         [hazard.Threads]struct {
		// A thread's nth use belongs to the nth guard that it cleared.
		published int
		guards    []times
		uses      []use
	}
}

type use struct {
	node uint64
	at   int
}

func (h *history) now() int {
	h.clock++
	return h.clock
}

func start(env *props.Env) func([]op) {
	var h history
	box := &hazard.Box{NoFence: env.Fault("hazard/no-fence")}
	// A store counts from when it reaches memory, which is what Watch reports.
	env.Sched.Watch(&box.Current, func(_ *sched.Thread, node uint64) { h.unlinked[h.linked], h.linked = h.now(), node })
	for i := range box.Hazards {
		env.Sched.Watch(&box.Hazards[i], func(_ *sched.Thread, node uint64) {
			if r := &h.threads[i]; node != 0 {
				r.published = h.now()
			} else {
				r.guards = append(r.guards, times{Publish: r.published, Clear: h.now()})
			}
		})
	}
	// step lets other threads run first, and then reads the clock.
	step := func(t *sched.Thread, at string) int { t.Yield(at); return h.now() }
	return func(ops []op) {
		h = history{linked: 1, made: 1, unlinked: map[uint64]int{}, freed: map[uint64]int{}}
		box.Current.Set(1)
		clear(box.Hazards[:])
		thread := func(t *sched.Thread) {
			for _, o := range ops {
				switch r := &h.threads[t.ID()]; o {
				case op{t.ID(), "read"}:
					box.Read(t, func(node uint64) { r.uses = append(r.uses, use{node, step(t, "use")}) })
				case op{t.ID(), "replace"}:
					h.made++
					box.Replace(t, h.made, func(node uint64) { h.freed[node] = step(t, "free") })
				}
			}
		}
		env.Sched.Run(thread, thread, thread)
		for _, r := range h.threads {
			for n, u := range r.uses {
				if free, ok := h.freed[u.node]; ok {
					noUseAfterFree.Check(env.Judge, times{r.guards[n].Publish, u.at, r.guards[n].Clear, h.unlinked[u.node], free})
				}
			}
		}
	}
}
