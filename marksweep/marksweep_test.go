package marksweep

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	model "github.com/oblige/oblige/model/marksweep"
)

// declare makes classes C0, C1 and so on, each with a field for each of its targets.
func declare(targets ...[]model.Atom) *model.Declarations {
	d := &model.Declarations{Classes: make([]model.Class, len(targets))}
	for c := range targets {
		d.Classes[c].Name = "C" + strconv.Itoa(c)
		for _, target := range targets[c] {
			d.Classes[c].Fields = append(d.Classes[c].Fields, model.Field{Type: model.Type{Elem: target}})
		}
	}
	return d
}

func ring(n int) *model.Declarations {
	targets := make([][]model.Atom, n)
	for c := range targets {
		targets[c] = []model.Atom{model.Atom((c + 1) % n)}
	}
	return declare(targets...)
}

func TestReasons(t *testing.T) {
	d := declare([]model.Atom{2}, []model.Atom{0, 1}, []model.Atom{1, 3}, nil, nil)
	d.Escapes = []model.Escape{{Site: "get", Place: "C2.f", Root: 2, Class: 3}}
	var reasons []string
	for _, line := range Infer(d, 0).Dump() {
		reasons = append(reasons, line.Reason(d))
	}
	assert.Equal(t, []string{"cycle C0 -> C2 -> C1 -> C0", "cycle C1 -> C1", "cycle C2 -> C1 -> C0 -> C2", "escape get: C2.f", ""}, reasons)
}

func TestALongCycleIsAbridgedUnlessAskedFor(t *testing.T) {
	d := ring(30)
	c := Infer(d, 0)
	assert.Equal(t, "cycle C28 -> C29 -> C0 -> ... -> C22 -> C23 -> C24 -> C25 -> C26 -> C27 -> C28", c.Dump()[28].Reason(d))
	assert.Len(t, c.Explain(28).Cycle, 31)
}

func TestACycleRepeatsNoClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		targets := make([][]model.Atom, rapid.IntRange(1, 10).Draw(t, "classes"))
		for c := range targets {
			for range 2 {
				targets[c] = append(targets[c], model.Atom((c+1+rapid.IntRange(0, 10).Draw(t, "edge"))%len(targets)))
			}
		}
		c := Infer(declare(targets...), 0)
		for class := range model.Atom(len(targets)) {
			if cycle := c.Explain(class).Cycle; cycle != nil {
				require.Len(t, slices.Compact(slices.Sorted(slices.Values(cycle))), len(cycle)-1)
			}
		}
	})
}

var node = model.Type{Elem: 0}

func TestAHeaderTakesSixteenBytesAndMemoryIsReused(t *testing.T) {
	s := NewShard(Config{Layout: Infer(ring(1), 0).Layout(), ID: 7})
	first, second := s.New(node), s.New(node)
	assert.Equal(t, 16+8, (second.address()-first.address())*WordSize)
	s.Begin()
	third := s.New(node)
	header, link := s.Peek(third)
	assert.Equal(t, Header(0x00_11_0007_00000000), header, "traced and black, of shard 7 and class 0")
	assert.Equal(t, second, link)

	assert.Equal(t, "gc: step 1 budget=9 freed=2 remaining=1", s.Slice(9).String())
	again := s.New(node)
	assert.Equal(t, first.address(), again.address())
	assert.NotEqual(t, first, again)
}

type touches struct {
	unobserved
	cells []Word
}

func (o *touches) Touched(cell Word) { o.cells = append(o.cells, cell) }

func TestTheMarkerSkipsWhatLeadsToNothingTraced(t *testing.T) {
	for faults, entered := range map[Faults]bool{0: false, SkipNever: true} {
		seen := new(touches)
		s := NewShard(Config{Layout: Infer(declare([]model.Atom{1}, nil), faults).Layout(), Registers: 1, Observer: seen})
		outer, inner := s.New(node), s.New(model.Type{Elem: 1})
		s.SetField(outer, 0, inner)
		s.Assign(0, outer)
		seen.cells = nil
		s.Begin()
		assert.Equal(t, entered, slices.Contains(seen.cells, inner))
	}
}

// collectChain builds a chain, and then collects it with its root and without.
func collectChain(t testing.TB, s *Shard, objects int) {
	var head Word
	for range objects {
		o := s.New(node)
		s.SetField(o, 0, head)
		head = o
		s.Assign(0, head)
	}
	for _, want := range []int{objects, 0} {
		if want == 0 {
			s.Assign(0, 0)
		}
		var last Step
		for s.Begin(); s.Phase() != model.Idle; {
			last = s.Slice(DefaultBudget)
		}
		require.Equal(t, want, last.Remaining)
	}
}

func TestAMillionObjectsAndAHundredThousandClasses(t *testing.T) {
	s := NewShard(Config{Layout: Infer(ring(1), 0).Layout(), Registers: 1})
	collectChain(t, s, 1_000_000)
	// Each object is scanned once and swept twice. One slice both ends marking and starts the sweep.
	assert.Equal(t, 3*1_000_000/DefaultBudget-1, s.steps)

	lines := Infer(ring(100_000), 0).Dump()
	assert.False(t, slices.ContainsFunc(lines, func(l Line) bool { return !l.Traced || len(l.Cycle) > 2*dumpReach+2 }))
}

func BenchmarkChain(b *testing.B) {
	for n := 10_000; n <= 1_000_000; n *= 10 {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				collectChain(b, NewShard(Config{Layout: Infer(ring(1), 0).Layout(), Registers: 1}), n)
			}
		})
	}
}
