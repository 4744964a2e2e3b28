package props_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

// The toy is a shared counter with a fault for each way in which a subject can go wrong.

type op struct {
	thread int
	kind   string
	n      int
}

type sum struct{ Got, Want uint64 }

var (
	sumIsRight = obligations.New(obligations.Spec[sum]{
		ID: "toy/sum", Gloss: "The counter is the sum of what was added.",
		Given: []obligations.Clause[sum]{obligations.Owed("hkept", "no update is lost", func(s sum) bool { return s.Got >= s.Want })},
		Then:  func(s sum) bool { return s.Got == s.Want },
		Model: func(t *rapid.T, _ obligations.Omit) sum {
			n := rapid.Uint64Range(0, 9).Draw(t, "n")
			return sum{n, n}
		},
	})
	oneSeesTheOther = obligations.New(obligations.Spec[[2]uint64]{
		ID: "toy/flags", Gloss: "Of two threads that raise a flag and then look, one sees the other's.",
		Then: func(seen [2]uint64) bool { return seen[0]+seen[1] > 0 },
	})
	sumIsSmall = obligations.New(obligations.Spec[sum]{
		ID: "toy/small", Gloss: "The counter stays below 5.", Then: func(s sum) bool { return s.Got < 5 },
	})
)

var toy = props.Define(toySpec())

func toySpec() props.Spec[[]op] {
	var faults []props.Fault
	for _, name := range []string{"no-lock", "no-fence", "lock-order", "overflow", "off-by-one", "livelock", "leak", "harmless"} {
		faults = append(faults, props.Fault{Name: "toy/" + name, Origin: props.Planted})
	}
	faults = append(faults, props.Fault{Name: "toy/shadowed", Origin: props.Planted, Requires: []string{"toy/no-lock"}})
	return props.Spec[[]op]{
		About: props.About{
			Name: "toy", Runs: 2000, Faults: faults, Situations: []string{"three threads"}, Sweep: 2,
			Obligations: []obligations.Statement{sumIsRight, oneSeesTheOther},
			Refuted:     []obligations.Statement{sumIsSmall},
		},
		Generate: func(t *rapid.T) []op { return rapid.SliceOfN(drawOp, 0, 12).Draw(t, "ops") },
		Format:   formatOps, Parse: parseOps, Small: smallOps, Start: startToy,
	}
}

var drawOp = rapid.Custom(func(t *rapid.T) op {
	o := op{thread: rapid.IntRange(0, 2).Draw(t, "thread"), kind: rapid.SampledFrom([]string{"add", "look", "swap"}).Draw(t, "kind")}
	if o.kind == "add" {
		o.n = rapid.IntRange(1, 99).Draw(t, "n")
	}
	return o
})

func formatOps(ops []op) string {
	var b strings.Builder
	for _, o := range slices.SortedStableFunc(slices.Values(ops), func(a, b op) int { return a.thread - b.thread }) {
		fmt.Fprintf(&b, "t%d %s %d\n", o.thread, o.kind, o.n)
	}
	return b.String()
}

func parseOps(lines []source.Line) ([]op, error) {
	ops := make([]op, len(lines))
	for i, line := range lines {
		o := &ops[i]
		if _, err := fmt.Sscanf(line.Text, "t%d %s %d", &o.thread, &o.kind, &o.n); err != nil || o.thread < 0 || o.thread > 2 || o.n < 0 {
			return nil, line.Errorf("not an operation")
		}
	}
	return ops, nil
}

func smallOps(n int) iter.Seq[[]op] {
	return func(yield func([]op) bool) {
		if n == 0 {
			yield(nil)
			return
		}
		for ops := range smallOps(n - 1) {
			for _, o := range []op{{0, "add", 1}, {1, "add", 1}, {0, "look", 0}, {1, "look", 0}} {
				if (n == 1 || ops[n-2].thread <= o.thread) && !yield(append(slices.Clip(ops), o)) {
					return
				}
			}
		}
	}
}

type counter struct {
	*props.Env
	value sched.Word
	flags [2]sched.Word
	locks [2]sched.Mutex
	seen  [2]uint64
}

func startToy(e *props.Env) func([]op) {
	c := &counter{Env: e}
	e.Picture(func() props.State {
		return props.State{Nodes: []props.Node{{ID: "counter", Facts: []string{fmt.Sprint(c.value.Peek())}}}}
	})
	leaked := 0
	return func(ops []op) {
		*c = counter{Env: e, seen: [2]uint64{1, 1}}
		if e.Fault("toy/leak") {
			leaked++
			e.Steps(leaked)
		}
		var want uint64
		var threads []func(*sched.Thread)
		for _, o := range ops {
			for len(threads) <= o.thread {
				threads = append(threads, func(t *sched.Thread) { c.run(t, ops) })
			}
			if o.kind == "add" {
				want += uint64(o.n)
			}
		}
		if len(threads) == 3 {
			e.Reached(0)
		}
		if len(threads) > 0 {
			e.Sched.Run(threads...)
		}
		if w := e.Export(); w != nil {
			fmt.Fprintln(w, "total", c.value.Peek())
		}
		e.Tell("main", "reads the counter")
		sumIsRight.Check(e.Judge, sum{c.value.Peek(), want})
		sumIsSmall.Check(e.Judge, sum{c.value.Peek(), want})
		oneSeesTheOther.Check(e.Judge, c.seen)
	}
}

func (c *counter) run(t *sched.Thread, ops []op) {
	for _, o := range ops {
		switch me := t.ID(); {
		case o.thread != me:
		case o.kind == "add":
			c.add(t, uint64(o.n))
		case o.kind == "look" && me < 2:
			t.Store(&c.flags[me], 1, sched.Release, "flag.raise")
			if !c.Fault("toy/no-fence") {
				t.Fence("flag.fence")
			}
			c.seen[me] = t.Load(&c.flags[1-me], sched.Acquire, "flag.look")
		case o.kind == "swap":
			c.swap(t)
		}
	}
}

func (c *counter) add(t *sched.Thread, n uint64) {
	c.Open(sched.Name(t.ID()), "add")
	if !c.Fault("toy/no-lock") {
		t.Lock(&c.locks[0], "add.lock")
	}
	v := t.Load(&c.value, sched.Plain, "add.load") + n
	switch {
	case v > 40 && c.Fault("toy/overflow"):
		panic("overflow")
	case n > 60 && c.Fault("toy/off-by-one"):
		v++
	}
	for n > 90 && c.Fault("toy/livelock") {
		t.Yield("add.retry")
	}
	t.Store(&c.value, v, sched.SeqCst, "add.store")
	if c.Telling() {
		c.Tell(sched.Name(t.ID()), fmt.Sprint("adds ", n))
	}
	if !c.Fault("toy/no-lock") {
		t.Unlock(&c.locks[0], "add.unlock")
	}
	c.Close(sched.Name(t.ID()), "add")
}

func (c *counter) swap(t *sched.Thread) {
	first := 0
	if c.Fault("toy/lock-order") {
		first = t.ID() % 2
	}
	t.Lock(&c.locks[first], "swap.first")
	t.Lock(&c.locks[1-first], "swap.second")
	t.Unlock(&c.locks[1-first], "swap.unlock")
	t.Unlock(&c.locks[first], "swap.unlock")
}
