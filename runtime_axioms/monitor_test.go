package runtimeaxioms_test

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

type watcher struct{ *runtimeaxioms.Monitor }

func (w watcher) Step(interp.Step) bool {
	w.Settle()
	return true
}

// watch runs a program, in which a semicolon also ends a line, and returns what it breaks.
func watch(t testing.TB, program string, start runtimeaxioms.Start) (broken []string, steps uint64) {
	t.Helper()
	p, err := ir.Read("test.ir", strings.NewReader(strings.ReplaceAll(program, ";", "\n")))
	require.NoError(t, err)
	judge := obligations.NewJudge(slices.Concat(runtimeaxioms.Axioms, runtimeaxioms.Gaps)...)
	monitor := runtimeaxioms.NewMonitor(judge)
	m := interp.Machine{Limits: interp.DefaultLimits, Output: io.Discard, Watcher: watcher{monitor}}
	m.Load(p)
	monitor.Start(&m.Space, start)
	require.Nil(t, m.Run(monitor))
	monitor.Audit()
	for _, v := range judge.Violations() {
		broken = append(broken, strings.TrimPrefix(v.ID, "runtime/"))
	}
	return broken, m.Steps()
}

// meddler is bump, but does something to the run's first object when asked to collect.
type meddler struct {
	*bump.Runtime
	meddle func()
}

func (m meddler) Safepoint(i filc.Instruction, _ iter.Seq[filc.Cap]) bool {
	if i == filc.RequestInstruction {
		m.meddle()
	}
	return true
}

func TestTheViewIsWhatTheProgramCanName(t *testing.T) {
	const first = uint64(filc.Start)
	meddlings := map[string]struct {
		meddle func(*memory.Space)
		breaks []string
	}{
		"sweep":    {func(s *memory.Space) { s.DropRegion(first) }, []string{"collector_live", "rooting"}},
		"scribble": {func(s *memory.Space) { s.Store(first+15, 1, 1) }, []string{"non_moving"}},
	}
	for program, named := range map[string]bool{
		"gc":                           true,
		"p = null; gc":                 false,
		"free p; gc":                   true,
		"free p; p = null; gc":         false,
		"p = ptrtoint p; gc":           true,
		"func f(); gc; end; call @f()": true,
		"global g 8; store ptr @g, p; p = null; gc":                              true,
		"global g 8; store ptr @g, p; store i64 @g, 0; p = null; gc":             true,
		"global g 8; store ptr @g, p; memset @g, 0, 1; p = null; gc":             false,
		"global g 8; store i64 @g, p; p = null; gc":                              false,
		"q = malloc 16; store ptr q+8, p; p = null; gc":                          true,
		"q = malloc 16; store ptr q+8, p; p = null; free q; gc":                  false,
		"q = malloc 16; store ptr q, p; store ptr p, q; p = null; q = null; gc":  false,
		"q = mmap 16; store ptr q, p; p = null; q = null; gc":                    true,
		"q = local 16; store ptr q, p; p = null; q = null; gc":                   true,
		"func f(p); q = local 8; store ptr q, p; ret q; end; p = call @f(p); gc": false,
	} {
		for name, m := range meddlings {
			broken, _ := watch(t, "p = malloc 16;"+program, func(s *memory.Space) runtimeaxioms.Runtime {
				return meddler{bump.Start(s), func() { m.meddle(s) }}
			})
			if named {
				assert.Equal(t, m.breaks, broken, "%s in: %s", name, program)
			} else {
				assert.Empty(t, broken, "%s in: %s", name, program)
			}
		}
	}
}

// A runtime whose state goes wrong far from what the step touches.
func TestTheAuditReadsTheWholeView(t *testing.T) {
	broken, _ := watch(t, "p = malloc 16; gc", func(s *memory.Space) runtimeaxioms.Runtime {
		r := bump.Start(s)
		return meddler{r, func() { *r = *bump.Start(s) }}
	})
	assert.Equal(t, []string{"always_ready"}, broken)
}

// picky is not ready once the last byte of a large object has been written.
type picky struct{ *bump.Runtime }

func (picky) Ready(m *filc.Memory) bool { return m.Bytes.At(uint64(filc.Start)+19_999) == 0 }

func TestALargeWriteIsJudgedToItsEnd(t *testing.T) {
	broken, _ := watch(t, "p = malloc 20000; memset p, 1, 20000", func(s *memory.Space) runtimeaxioms.Runtime { return picky{bump.Start(s)} })
	assert.Equal(t, []string{"ready_kept", "always_ready"}, broken)
}

// growing keeps a list that grows with the program. Each node has a stale
// pointer for the collector to rewrite, and each turn leaves a dead cycle.
const growing = `repeat %d
		node = malloc 16; store ptr node, list; list = node
		p = malloc 16; store ptr node+8, p; free p
		p = malloc 16; store ptr p, p; store ptr p+8, list
	end`

func collector(s *memory.Space) runtimeaxioms.Runtime {
	return fugc.Start(s, fugc.Config{Trigger: 256, Work: 4})
}

// measuring adds up the sizes of the memories that it is asked about.
type measuring struct {
	runtimeaxioms.Runtime
	read *int
}

func (m measuring) Ready(part *filc.Memory) bool {
	*m.read += part.Regions.Len() + part.Bytes.Len() + part.Aux.Len()
	return m.Runtime.Ready(part)
}

func TestTenTimesTheProgramReadsTenTimesTheHeap(t *testing.T) {
	read := func(turns int) (total int) {
		broken, _ := watch(t, fmt.Sprintf(growing, turns), func(s *memory.Space) runtimeaxioms.Runtime { return measuring{collector(s), &total} })
		assert.Empty(t, broken)
		return total
	}
	assert.InDelta(t, 10, float64(read(3000))/float64(read(300)), 2)
}

// BenchmarkCheckedStep shows that the cost of a step does not grow with the heap.
func BenchmarkCheckedStep(b *testing.B) {
	for _, turns := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			var total uint64
			for b.Loop() {
				broken, steps := watch(b, fmt.Sprintf(growing, turns), collector)
				require.Empty(b, broken)
				total += steps
			}
			b.ReportMetric(float64(b.Elapsed())/float64(total), "ns/step")
		})
	}
}
