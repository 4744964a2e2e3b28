package lemmas

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/yrc"
)

func TestCompanionProofsAreWhole(t *testing.T) {
	assert.Equal(t, []int{16, 9}, []int{len(safetyTheorems), len(tarjanTheorems)})
}

// recording feeds a monitor by hand.
type recording struct {
	*Monitor
	t testing.TB
	e yrc.Event
}

func record(t testing.TB, statements ...obligations.Statement) *recording {
	judge := obligations.NewJudge(statements...)
	r := &recording{Monitor: NewMonitor(judge, heap.NewMonitor(judge)), t: t}
	r.restart()
	return r
}

func (r *recording) restart() { r.Reset(Constants{MaxPar: 2, PromoteAge: 3, AgeCap: 1000}) }

func (r *recording) emit(events ...yrc.Event) {
	for _, r.e = range events {
		if err := r.Observe(&r.e); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *recording) broken() (clauses []string) {
	for _, v := range r.judge.Violations() {
		clauses = append(clauses, v.ID+" "+v.Broken)
	}
	return clauses
}

// captureRing has thread 0 capture a ring of the cells 1 to n, and judge it dead.
func (r *recording) captureRing(n yrc.ID) {
	for c := range n {
		r.emit(yrc.Event{Kind: yrc.Allocated, Cell: c + 1})
	}
	for c := range n {
		r.emit(yrc.Event{Kind: yrc.Stored, Cell: c + 1, Target: (c+1)%n + 1})
	}
	r.emit(yrc.Event{Kind: yrc.Began, Value: 1, Word: yrc.StampWord(0, 0)})
	for c := range n {
		r.emit(
			yrc.Event{Kind: yrc.ClaimWrote, Cell: c + 1, Word: yrc.TagWord(1, int(c))},
			yrc.Event{Kind: yrc.Saved, Cell: c + 1, Value: 1},
			yrc.Event{Kind: yrc.Traced, Cell: c + 1, Target: (c+1)%n + 1},
			yrc.Event{Kind: yrc.Linked, Cell: c + 1, Target: (c+1)%n + 1},
			yrc.Event{Kind: yrc.Grouped, Cell: c + 1},
			yrc.Event{Kind: yrc.Condemned, Cell: c + 1},
		)
	}
	r.emit(yrc.Event{Kind: yrc.Judged, Flag: true})
}

func (r *recording) collectRing(n yrc.ID) {
	r.restart()
	r.captureRing(n)
	r.emit(yrc.Event{Kind: yrc.Validated}, yrc.Event{Kind: yrc.Scanned})
	for c := range n {
		r.emit(yrc.Event{Kind: yrc.Cleared, Cell: c + 1})
	}
	for c := range n {
		r.emit(yrc.Event{Kind: yrc.Freed, Cell: c + 1})
	}
	r.emit(yrc.Event{Kind: yrc.Finished})
}

var companionStatements = slices.Concat(safetyTheorems, tarjanTheorems, progress)

func TestALongRingIsJudgedAndThenForgotten(t *testing.T) {
	const n = 50_000
	r := record(t, companionStatements...)
	r.collectRing(n)
	assert.Empty(t, r.broken())
	assert.EqualValues(t, 1, r.judge.Instances(tarjanComplete))
	assert.EqualValues(t, n, r.judge.Instances(commitFreeSafe))
	assert.Empty(t, r.sparse)
}

func TestAWarmMonitorAllocatesNothing(t *testing.T) {
	r := record(t, companionStatements...)
	assert.Zero(t, testing.AllocsPerRun(10, func() { r.collectRing(20) }))
}

func BenchmarkRing(b *testing.B) {
	for _, n := range []yrc.ID{1e3, 1e4, 1e5, 1e6} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r := record(b, companionStatements...)
			for b.Loop() {
				r.collectRing(n)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/cell")
		})
	}
}

func TestAStolenDeadCellBreaksHDsub(t *testing.T) {
	r := record(t, crossTargetLive)
	r.captureRing(2)
	r.emit(
		yrc.Event{Kind: yrc.Began, Thread: 1, Index: 1, Value: 2, Word: yrc.StampWord(0, 0)},
		yrc.Event{Kind: yrc.ClaimWrote, Thread: 1, Cell: 1, Word: yrc.TagWord(2, 0)},
		yrc.Event{Kind: yrc.Validated},
	)
	assert.Contains(t, r.broken(), "yrc/cross_target_live hDsub")
}

func TestAForgedReferenceIsNoMutStep(t *testing.T) {
	r := record(t, stepPreservesDeadInv, garbageStability)
	r.captureRing(2)
	r.emit(yrc.Event{Kind: yrc.Validated}, yrc.Event{Kind: yrc.Held, Thread: 1, Cell: 1}, yrc.Event{Kind: yrc.Freed, Cell: 2})
	assert.Equal(t, []string{"yrc/step_preserves_deadInv hstep", "yrc/garbage_stability hsteps"}, r.broken())
}

func TestEventsInAnyOrderNeverCrashTheMonitor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	r := record(t, slices.Concat(All, Refuted)...)
	cells := []yrc.ID{0, 1, 2, 3, 1000, 1001}
	for range 1000 {
		r.restart()
		r.judge.Forget()
		r.captureRing(3)
		for range 60 {
			e := yrc.Event{
				Kind: yrc.Kind(random.IntN(int(yrc.Settled) + 1)), Flag: random.IntN(2) == 0, Thread: random.IntN(2),
				Cell: cells[random.IntN(len(cells))], Target: cells[random.IntN(len(cells))],
				Index: random.IntN(5) - 1, Value: random.IntN(4), Word: yrc.TagWord(1+random.IntN(2), 0),
			}
			// The heap contract takes the drop of what nobody holds for a bug in the workload.
			if e.Kind != yrc.Released || r.heap.Roots(shadow(e.Cell)) > 0 {
				require.NotPanics(t, func() { _ = r.Observe(&e) }, "%+v", e)
			}
		}
	}
}
