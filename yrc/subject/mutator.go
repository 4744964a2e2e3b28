package subject

import (
	"slices"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
	"github.com/oblige/oblige/yrc/lemmas"
)

// mutator is one thread of a scenario. It tells the shadow graph of each
// reference that its variables gain or lose.
type mutator struct {
	yrc.Thread
	runner *runner
	id     int
	cpu    *sched.Thread
	vars   []yrc.Cell
	exited bool
	// moving is the move whose exchange comes next. Its kind is opNew if there is none.
	moving op
	event  yrc.Event
}

func (m *mutator) reset() {
	m.Attach(m.runner.heap, m.id)
	n := len(m.runner.scenario.names)
	m.vars = slices.Grow(m.vars[:0], n)[:n]
	clear(m.vars)
	m.exited, m.moving = false, op{}
}

func (m *mutator) on(cpu *sched.Thread) {
	m.cpu = cpu
	m.On(cpu)
}

func (m *mutator) runProgram(cpu *sched.Thread) {
	m.on(cpu)
	for _, o := range m.runner.scenario.threads[m.id] {
		locked := o.usesField() && m.runner.racy[o.n]
		if locked {
			cpu.Lock(&m.runner.locks[o.n], "program.lock")
		}
		m.do(o)
		if locked {
			cpu.Unlock(&m.runner.locks[o.n], "program.unlock")
		}
	}
}

func (m *mutator) do(o op) {
	if m.exited {
		return
	}
	if story := m.runner.story; story != nil {
		story.operation(o)
	}
	if o.kind == opExit {
		for v := range m.vars {
			m.call(op{kind: opDrop, v: v})
		}
	}
	m.call(o)
}

// entries are the ways in that the operations take. The rest only mutate.
var entries = [len(spellings)]lemmas.Entry{
	opCollect: lemmas.FullCollect, opPartial: lemmas.PartialCollect, opPrepare: lemmas.Prepare,
	opExit: lemmas.Exit, opEnable: lemmas.Enable, opDisable: lemmas.Disable,
}

func (m *mutator) call(o op) {
	calls, entry, result := m.runner.calls, entries[o.kind], 0
	if o.fenced {
		entry = lemmas.InSequence
	}
	calls.Enter(m.id, entry, o.n)
	switch o.kind {
	case opNew:
		c := m.New(payload)
		m.emit(yrc.Held, c.ID())
		m.set(o.v, c)
	case opCopy:
		m.copy(o.v, m.vars[o.w])
	case opShare:
		m.copy(o.v, m.runner.shared(o))
	case opDrop:
		m.set(o.v, 0)
	case opAssign, opClear, opMoveIn:
		if o.fenced {
			m.InSequence(func() { calls.Changed(m.id); m.write(o) })
		} else {
			m.write(o)
		}
	case opLoad:
		if holder := m.vars[o.w]; holder != 0 {
			m.copy(o.v, m.Field(holder, o.n))
		}
	case opMoveOut:
		if holder := m.vars[o.w]; holder != 0 {
			m.moving = o
			m.set(o.v, m.MoveOut(holder, o.n))
		}
	case opCollect:
		m.FullCollect()
	case opPartial:
		m.PartialCollect(o.n)
	case opPrepare:
		result = m.Prepare()
	case opEnable:
		m.Enable()
	case opDisable:
		m.Disable()
	case opExit:
		m.Exit()
		m.exited = true
	}
	calls.Leave(m.id, result)
}

// shared is the cell that the first other thread holds in the variable.
func (r *runner) shared(o op) yrc.Cell {
	for id := range r.mutators {
		if c := r.mutators[id].vars[o.v]; id != o.thread && c != 0 {
			return c
		}
	}
	return 0
}

func (m *mutator) copy(v int, c yrc.Cell) {
	m.emit(yrc.Held, c.ID())
	m.Copy(c)
	m.set(v, c)
}

// set gives the variable a reference that the thread owns, and drops the one that it had.
func (m *mutator) set(v int, c yrc.Cell) {
	old := m.vars[v]
	m.vars[v] = c
	m.emit(yrc.Released, old.ID())
	m.Drop(old)
}

func (m *mutator) write(o op) {
	switch holder := m.vars[o.v]; {
	case holder == 0:
	case o.kind == opAssign:
		m.Assign(holder, o.n, m.vars[o.w])
	case o.kind == opClear:
		m.Assign(holder, o.n, 0)
	default:
		moved := m.vars[o.w]
		m.vars[o.w], m.moving = 0, o
		m.MoveIn(holder, o.n, moved)
	}
}

// observeMove passes a reference between a variable and a field at the very
// step of the exchange, since another thread may overwrite the field next.
func (m *mutator) observeMove(stored yrc.Event) {
	kind := m.moving.kind
	m.moving = op{}
	if kind == opMoveOut {
		m.emit(yrc.Held, yrc.ID(m.runner.shadow.Field(heap.Cell(stored.Cell), stored.Index)))
	}
	m.event = stored
	m.runner.listen(&m.event)
	if kind == opMoveIn {
		m.emit(yrc.Released, stored.Target)
	}
}

func (m *mutator) readBack() {
	for _, c := range m.vars {
		if c != 0 {
			m.runner.read(&m.Thread, c)
		}
	}
}

func (m *mutator) emit(kind yrc.Kind, c yrc.ID) {
	if c != 0 {
		m.report(kind, c)
	}
}

func (m *mutator) report(kind yrc.Kind, c yrc.ID) {
	m.event = yrc.Event{Kind: kind, Thread: m.id, Cell: c}
	m.runner.listen(&m.event)
}
