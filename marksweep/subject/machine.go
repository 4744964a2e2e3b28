package subject

import (
	"cmp"
	"slices"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	"github.com/oblige/oblige/marksweep/program"
	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/trace"
)

// shardID has both of its end bits set, so that a header which misplaces it shows.
const shardID = 0x8001

// machine runs a program on a shard and on the shadow state, and compares them.
// Each check is constant, or linear in work that the shard does too.
type machine struct {
	// env is nil for a machine that only finds out whether an object dangles.
	env     *props.Env
	judge   *obligations.Judge
	faults  marksweep.Faults
	monitor *heap.Monitor
	shard   marksweep.Shard
	state   program.State

	// cells is indexed as the shadow's cells are.
	cells []cell
	// objects lists the traced cells by age. Freed ones leave it at each audit.
	objects []model.Value
	// doomed, touched and linked are scratch space.
	doomed, touched, linked []model.Value

	execution
}

// execution is the part of a machine that starts from zero.
type execution struct {
	program *program.Program
	classes
	cycle
	narration

	// statement numbers the statements, and surveyed is the one in which cell.reachableIn was last set.
	statement, surveyed int
	// touches counts the accesses of the shard's current step, and size the cells and slots made so far.
	touches, size int
	// listed counts the unfreed traced objects, and unaudited the statements since the list was checked.
	listed, unaudited int
	// allocated counts the bytes of traced objects since the last cycle ended.
	allocated int
	// tornDown is the last cell made before the latest teardown.
	tornDown int
	// slices counts all slices. latest is the account of the collector's latest statement.
	slices int
	latest struct{ steps, freed int }
	// hidden is the first white object to lose a reference, and dangling the first reachable one to be freed.
	hidden, dangling model.Value
	halted           bool
}

// cell is what the checker knows of an allocation.
type cell struct {
	word   marksweep.Word
	traced bool
	frees  uint8
	// before is its colour when it was first touched in the part of a slice that touchedIn numbers.
	before    model.Colour
	touchedIn int32
	// snapshot is the latest cycle at whose start it was reachable.
	snapshot int32
	// reachableIn and doomedIn are the latest statements in which it was found reachable, and due to die.
	reachableIn, doomedIn int32
	// shifted is how far the monitor's field numbers run ahead of its slots.
	shifted int32
}

func newMachine(env *props.Env, judge *obligations.Judge, faults marksweep.Faults) *machine {
	m := &machine{env: env, judge: judge, faults: faults, monitor: heap.NewMonitor(judge)}
	m.monitor.Name = func(c heap.Cell) string { return m.name(model.Value(c)) }
	if env != nil && env.Export() != nil {
		m.monitor.Record = trace.NewWriter(env.Export()).Heap
	}
	return m
}

func (m *machine) reset(p *program.Program) {
	m.execution = execution{program: p}
	m.state.Reset(p)
	m.monitor.Reset()
	m.cells, m.objects = append(m.cells[:0], cell{}), m.objects[:0]
}

func (m *machine) run(c classes) {
	defer func() {
		if m.halted {
			_ = recover()
		}
	}()
	p := m.program
	m.classes = c
	m.shard.Reset(marksweep.Config{
		Layout: c.layout, ID: shardID, Registers: len(p.Variables),
		Budget: p.Budget, Goal: p.Goal, GreyLimit: p.Stack, Faults: m.faults, Observer: (*observer)(m),
	})
	for i := range p.Body {
		m.execute(&p.Body[i])
	}
	m.windDown()
}

// halt ends an execution whose memory can no longer be trusted. The cause has been judged.
func (m *machine) halt() {
	m.halted = true
	panic("halted")
}

func (m *machine) execute(s *program.Statement) {
	m.statement++
	m.touches = 0
	if m.env != nil {
		m.env.Steps(1)
	}
	switch {
	case s.Op < program.Begin:
		m.mutate(s)
	case s.Op == program.Repeat:
		m.repeat(s)
	case s.Op == program.Assert:
		m.assert(s)
	default:
		m.collect(s)
	}
	if m.unaudited++; m.unaudited > m.listed {
		m.auditList()
	}
}

func (m *machine) repeat(s *program.Statement) {
	for round := range s.N * min(len(s.Body), 1) {
		m.muteFrom(round, s.N)
		for i := range s.Body {
			m.execute(&s.Body[i])
		}
	}
	m.muted = false
}

func (m *machine) assert(s *program.Statement) {
	stated, found := s.Claim.Is, 0
	m.announce(s)
	switch s.Claim.Topic {
	case program.Steps:
		found = m.latest.steps
	case program.Freed:
		found = m.latest.freed
	case program.Listed:
		found = m.listed
	case program.Phase:
		found = int(m.shard.Phase())
	case program.Verdict:
		if m.traced[s.Claim.Class] {
			found = 1
		}
	case program.Content:
		if !m.evaluate(s) {
			m.figure("the asserted place exists", 1, 0)
			return
		}
		holds, claimed := m.state.Compare(s)
		stated, found = int(claimed), int(holds)
	}
	m.flush()
	m.figure("the assertion", stated, found)
}

func (m *machine) figure(what string, stated, found int) {
	if stated != found {
		m.flush()
	}
	lemmas.FiguresAgree.Check(m.judge, lemmas.Figure{What: what, Stated: stated, Found: found})
}

// windDown ends every program: a whole cycle with its roots, a look at all that
// they reach, and then cycles without them.
func (m *machine) windDown() {
	budget := cmp.Or(m.program.Budget, marksweep.DefaultBudget)
	m.tell(programLane, "ends")
	m.execute(&program.Statement{Op: program.Collect, N: budget})
	if !m.overflowed() {
		m.monitor.Settled()
	}
	m.state.Walk(m.state.Roots, func(c model.Value) bool {
		m.touches = 0
		m.readSlots(c, 0)
		return true
	})
	for v, held := range m.state.Roots {
		if held != 0 {
			m.execute(&program.Statement{Place: program.Place{Variable: v}})
		}
	}
	for before := -1; m.listed > 0 && m.listed != before; {
		before = m.listed
		m.execute(&program.Statement{Op: program.Collect, N: budget})
	}
	m.auditFrees()
	// A cell that was never freed has been judged. This is for memory that is lost as it is freed.
	if !slices.ContainsFunc(m.cells[1:], func(c cell) bool { return c.frees != 1 }) {
		words, stores := m.shard.InUse()
		m.figure("the words in use at the end", words, 0)
		m.figure("the containers' stores in use at the end", stores, 0)
	}
}

// auditFrees holds every cell to have been freed.
func (m *machine) auditFrees() {
	for c := m.tornDown + 1; c < len(m.cells); c++ {
		lemmas.NoLeak.Check(m.judge, lemmas.Remains{Cell: model.Value(c), Frees: int(m.cells[c].frees)})
	}
}

func (m *machine) reached(s situation) {
	if m.env != nil {
		m.env.Reached(int(s))
	}
}

// word returns a shadow value as the shard holds it.
func (m *machine) word(v model.Value) marksweep.Word {
	if v.IsCell() {
		return m.cells[v].word
	}
	return marksweep.Word(-v)
}

func (m *machine) colour(v model.Value) model.Colour {
	c := &m.cells[v]
	switch {
	case !c.traced:
		return model.Owned
	case c.frees > 0:
		return model.Freed
	}
	header, _ := m.shard.Peek(c.word)
	return header.Colour()
}

// reachable asks the shadow. Whatever a correct shard frees is known to be dead without a search.
func (m *machine) reachable(v model.Value) bool {
	if m.garbage(v) || m.cells[v].doomedIn == int32(m.statement) {
		return false
	}
	if m.surveyed != m.statement {
		m.surveyed = m.statement
		m.state.Walk(m.state.Roots, func(c model.Value) bool {
			// The shadow may be a statement ahead, with cells that the shard has yet to make.
			if int(c) < len(m.cells) {
				m.cells[c].reachableIn = int32(m.statement)
			}
			return true
		})
	}
	return m.cells[v].reachableIn == int32(m.statement)
}
