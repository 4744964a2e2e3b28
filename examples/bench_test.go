package examples_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/proofs"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

// tenfold times a library's entry point on an input of a usual size, and on one of ten times that.
func tenfold(b *testing.B, size int, prepare func(b *testing.B, n int) (run func())) {
	for _, n := range []int{size, 10 * size} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			run := prepare(b, n)
			for b.Loop() {
				run()
			}
		})
	}
}

func ordered(name string) *obligations.Obligation[[3]int] {
	return obligations.New(obligations.Spec[[3]int]{
		ID: "bench/" + name,
		Given: []obligations.Clause[[3]int]{
			obligations.Premise("h1", "", func(x [3]int) bool { return x[0] < x[1] }),
			obligations.Owed("h2", "", func(x [3]int) bool { return x[1] < x[2] }),
		},
		Then: func(x [3]int) bool { return x[0] < x[2] },
	})
}

func BenchmarkJudge(b *testing.B) {
	o := ordered("ordered")
	tenfold(b, 100_000, func(_ *testing.B, instances int) func() {
		return func() {
			judge := obligations.NewJudge(o)
			for i := range instances {
				o.Check(judge, [3]int{i % 7, 3, 4 + i})
			}
		}
	})
}

func BenchmarkProofs(b *testing.B) {
	tenfold(b, 200, func(b *testing.B, theorems int) func() {
		var text strings.Builder
		var suite []obligations.Statement
		for i := range theorems {
			// Each definition uses the one before it.
			fmt.Fprintf(&text, "def p%d (a b : Nat) : Prop := p%d a b\n\n", i+1, i)
			fmt.Fprintf(&text, "theorem t%d (a b c : Nat) (h1 : p%d a b) (h2 : b < c) : a < c := by omega\n\n", i, i+1)
			suite = append(suite, ordered(fmt.Sprint("t", i)))
		}
		b.Chdir(b.TempDir())
		require.NoError(b, os.WriteFile("bench.lean", []byte(text.String()), 0o644))
		b.Setenv("OBLIGE_UPDATE", "1")
		proofs.Test(quiet{b}, suite, "bench.lean")
		b.Setenv("OBLIGE_UPDATE", "")
		return func() { proofs.Test(quiet{b}, suite, "bench.lean") }
	})
}

type quiet struct{ testing.TB }

func (quiet) Logf(string, ...any) {}

// BenchmarkMonitor builds a random graph, drops it, and frees its cells in a random order.
func BenchmarkMonitor(b *testing.B) {
	tenfold(b, 10_000, func(b *testing.B, cells int) func() {
		return func() {
			judge, dice := obligations.NewJudge(heap.Obligations...), rand.New(rand.NewPCG(1, 0))
			m := heap.NewMonitor(judge)
			for c := range heap.Cell(cells) {
				m.Alloc(c + 1)
				m.Hold(c + 1)
				m.Store(c+1, 0, heap.Cell(1+dice.Uint64N(uint64(c+1))))
				m.Store(heap.Cell(1+dice.Uint64N(uint64(c+1))), 1, c+1)
			}
			for c := range heap.Cell(cells) {
				m.Drop(c + 1)
			}
			for _, c := range dice.Perm(cells) {
				m.Free(heap.Cell(c + 1))
			}
			m.Settled()
			require.Empty(b, judge.Violations())
		}
	})
}

// BenchmarkNativeYRC grows a list whose cells also point at random older ones, and then drops and collects it.
func BenchmarkNativeYRC(b *testing.B) {
	tenfold(b, 10_000, func(b *testing.B, cells int) func() {
		return func() {
			h, dice := yrc.New(yrc.Defaults()), rand.New(rand.NewPCG(1, 0))
			sched.Native(func(cpu *sched.Thread) {
				var t yrc.Thread
				t.Attach(h, 0)
				t.On(cpu)
				list := []yrc.Cell{t.New(0)}
				for i := range cells - 1 {
					c := t.New(0)
					t.Assign(list[i], 0, c)
					t.Assign(c, 1, list[dice.IntN(len(list))])
					t.Drop(c)
					list = append(list, c)
				}
				t.Drop(list[0])
				for range 4 {
					t.FullCollect()
				}
			})
			require.Zero(b, h.Live())
		}
	})
}
