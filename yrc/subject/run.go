package subject

import (
	"slices"
	"sync/atomic"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/trace"
	"github.com/oblige/oblige/yrc"
	"github.com/oblige/oblige/yrc/lemmas"
)

// runner executes scenarios for one worker, on buffers that it keeps.
type runner struct {
	env     *props.Env
	faults  yrc.Fault
	heap    *yrc.Heap
	shadow  *heap.Monitor
	monitor *lemmas.Monitor
	calls   *lemmas.CallMonitor
	order   order
	story   *story
	export  *trace.Writer
	// listen is observe, except in the benchmark of the collector alone.
	listen func(*yrc.Event)

	scenario *scenario
	config   yrc.Config
	all      [maxThreads]mutator
	mutators []mutator
	programs [maxThreads]func(*sched.Thread)
	// alone is the mutator whose turn it is in the set-up and the wind-down, or -1.
	alone int
	// destroyed counts the destructors that have run.
	destroyed atomic.Int64

	// A program may copy what it reads from a field only if no other thread
	// overwrites the field meanwhile. Fields that need it get a lock.
	racy  [maxFields]bool
	locks [maxFields]sched.Mutex
}

func newRunner(env *props.Env) *runner {
	r := &runner{env: env, heap: yrc.New(yrc.Defaults()), shadow: heap.NewMonitor(env.Judge)}
	for _, f := range faults {
		if env.Fault(f.Name) {
			r.faults |= f.bit
		}
	}
	r.listen = r.observe
	r.monitor = lemmas.NewMonitor(env.Judge, r.shadow)
	r.calls = lemmas.NewCallMonitor(env.Judge)
	r.monitor.Reached = func(s lemmas.Situation) { env.Reached(int(s)) }
	r.heap.WatchSlots(env.Sched, maxSlots, func(writer *sched.Thread) int {
		if r.alone >= 0 {
			return r.alone
		}
		return writer.ID()
	})
	for i := range r.all {
		m := &r.all[i]
		m.runner, m.id = r, i
		r.programs[i] = m.runProgram
	}
	env.Picture(func() props.State { return r.story.picture() })
	return r
}

func (r *runner) run(s *scenario) {
	r.reset(s)
	r.env.Sched.Alone(r.setUp)
	r.alone, r.calls.Alone = -1, false
	r.env.Sched.Run(r.programs[:len(r.mutators)]...)
	r.env.Sched.Alone(r.windDown)
}

// reset makes all ready for an execution of s.
func (r *runner) reset(s *scenario) {
	if s != r.scenario {
		r.load(s)
	}
	c := &r.config
	r.heap.Reset(*c)
	r.monitor.Reset(lemmas.Constants{MaxPar: c.MaxPar, PromoteAge: c.PromoteAge, AgeCap: c.AgeCap})
	r.calls.Reset(lemmas.Policy{
		NumStripes: c.NumStripes, EpochLen: c.EpochLen, NoSolo: c.NoSolo,
		Threshold: c.Threshold, MinThreshold: c.MinThreshold, MaxThreshold: c.MaxThreshold,
	}, len(r.mutators))
	if out := r.env.Export(); out != nil {
		r.export = trace.NewYRCWriter(out, r.monitor.Constants)
	}
	r.locks, r.story, r.shadow.Name = [maxFields]sched.Mutex{}, nil, nil
	r.destroyed.Store(0)
	for i := range r.mutators {
		r.mutators[i].reset()
	}
	if r.env.Telling() {
		r.story = newStory(r)
		r.shadow.Name = r.story.name
	}
}

// load works out what is the same in all executions of s.
func (r *runner) load(s *scenario) {
	r.scenario, r.config = s, s.config()
	r.config.Faults |= r.faults
	r.config.Observe = r.listen
	if s.settings[knobDestructors] == 1 {
		r.config.Destructor = r.destroy
	}
	r.mutators = r.all[:r.config.FenceCounters]
	r.racy = [maxFields]bool{}
	for _, program := range s.threads {
		for _, load := range program {
			if load.kind != opLoad {
				continue
			}
			for thread, other := range s.threads {
				r.racy[load.n] = r.racy[load.n] || thread != load.thread &&
					slices.ContainsFunc(other, func(o op) bool { return o.usesField() && o.kind != opLoad && o.n == load.n })
			}
		}
	}
}

// turn lets a mutator act while the others stand still.
func (r *runner) turn(id int, cpu *sched.Thread) *mutator {
	r.alone, r.calls.Alone = id, true
	r.mutators[id].on(cpu)
	return &r.mutators[id]
}

func (r *runner) setUp(cpu *sched.Thread) {
	for _, o := range r.scenario.setup {
		r.turn(o.thread, cpu).do(o)
	}
}

// windDown has every live thread run full collections until two whole rounds
// free nothing, and then reads back what each holds.
func (r *runner) windDown(cpu *sched.Thread) {
	live := false
	for id := range r.mutators {
		live = live || !r.mutators[id].exited
	}
	if !live {
		// A new thread takes the place of the first, and adopts the orphans.
		r.mutators[0].reset()
	}
	if r.story != nil {
		r.story.windDown()
	}
	for idle := 0; idle < 2; idle++ {
		before := r.heap.Live()
		for id := range r.mutators {
			if m := r.turn(id, cpu); !m.exited {
				m.call(op{kind: opCollect})
			}
		}
		if r.heap.Live() != before {
			idle = -1
		}
	}
	for id := range r.mutators {
		r.turn(id, cpu).readBack()
	}
	r.turn(0, cpu).report(yrc.Settled, 0)
	unfreed, _ := r.shadow.Size()
	r.calls.Counted(r.heap.Live(), unfreed)
	if r.config.Destructor != nil {
		r.calls.Destroyed(int(r.destroyed.Load()))
	}
}

// destroy does all that a destructor may do without a reference of its own.
func (r *runner) destroy(t *yrc.Thread, c yrc.Cell) {
	r.read(t, c)
	t.FullCollect()
	t.PartialCollect(0)
	t.InSequence(func() { r.destroyed.Add(1) })
}

// payload is the value of every cell.
const payload = 0xce11

// read has a cell's value and fields compared with what was written.
func (r *runner) read(t *yrc.Thread, c yrc.Cell) {
	r.calls.ValueRead(t.Value(c), payload)
	for field := range r.config.Fields {
		t.Field(c, field)
	}
}

func (r *runner) observe(e *yrc.Event) {
	r.calls.Observe(e)
	if e.Kind.OfEntry() {
		return
	}
	m := &r.mutators[e.Thread]
	if e.Kind == yrc.Stored && m.moving.kind != opNew {
		m.observeMove(*e)
		return
	}
	if m.cpu.Exploring() {
		r.order.note(m.cpu, e)
	}
	m.cpu.Notable(int(e.Kind))
	if r.story != nil {
		r.story.tell(e)
	}
	if r.export != nil {
		r.export.YRC(e)
	}
	if err := r.monitor.Observe(e); err != nil {
		panic(err)
	}
}
