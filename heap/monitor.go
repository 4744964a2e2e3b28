// Package heap is the contract of any collector: it frees nothing that is
// reachable and everything that is not, once, and leaves the rest alone.
//
// A workload tells a [Monitor] what its program does, and the memory layer
// tells it what is touched and freed. The monitor keeps its own graph, so the
// collector's idea of reachability plays no part.
package heap

import (
	"fmt"
	"iter"

	"github.com/oblige/oblige/model"
	"github.com/oblige/oblige/obligations"
)

// Cell is an identity; 0 is nil. Any id works, and small ones are fastest.
type Cell = model.Cell

// Monitor holds a stream of events to the heap contract. It remembers unfreed
// cells only: any other id counts as freed. One goroutine uses it at a time.
type Monitor struct {
	// Name, if set, names cells in messages.
	Name func(Cell) string
	// Record, if set, is given each event before it is judged.
	Record func(Event)

	judge *obligations.Judge
	graph model.Graph
	// harmed is set once a reachable cell has been freed.
	harmed bool
}

// NewMonitor returns a monitor of an empty heap that reports to judge.
func NewMonitor(judge *obligations.Judge) *Monitor { return &Monitor{judge: judge} }

// Reset empties the heap, and keeps the buffers for the next execution.
func (m *Monitor) Reset() {
	m.graph.Reset()
	m.harmed = false
}

// Alloc notes a new cell, which no root holds yet and whose fields are nil.
// To hand out the id of an unfreed cell again is to free that cell.
func (m *Monitor) Alloc(c Cell) {
	if m.graph.Has(c) {
		m.Free(c)
	}
	m.record(Alloc, c, 0, 0)
	m.graph.Add(c)
}

// Hold notes one more root reference to c. Nil is ignored.
func (m *Monitor) Hold(c Cell) {
	m.record(Hold, c, 0, 0)
	m.use(c)
	m.graph.Hold(c)
}

// Drop notes one root reference fewer. Nil is ignored. It panics if no root
// holds c, because the workload has then lost track of its own roots.
func (m *Monitor) Drop(c Cell) {
	m.record(Drop, c, 0, 0)
	if !m.graph.Drop(c) && m.graph.Has(c) && !m.harmed {
		panic(fmt.Sprintf("heap: Drop of %s, which no root holds", m.name(c)))
	}
}

// Store notes that the program wrote v to a field of c.
func (m *Monitor) Store(c Cell, field int, v Cell) {
	m.record(Store, c, field, v)
	m.use(c)
	m.use(v)
	m.graph.Store(c, field, v)
}

// Load judges what the implementation read from a field of c.
func (m *Monitor) Load(c Cell, field int, got Cell) {
	m.record(Load, c, field, got)
	m.use(c)
	if m.graph.Has(c) {
		fieldsReadBack.Check(m.judge, read{m: m, cell: c, field: field, got: got, written: m.graph.Field(c, field)})
	}
}

// Touch judges an access to the memory of c, by the program or the collector. Nil is ignored.
func (m *Monitor) Touch(c Cell) {
	m.record(Touch, c, 0, 0)
	m.use(c)
}

func (m *Monitor) use(c Cell) {
	if c != 0 {
		noUseAfterFree.Check(m.judge, use{m, c, m.graph.Has(c)})
	}
}

// Free judges the release of c. Nil is ignored.
func (m *Monitor) Free(c Cell) {
	if c == 0 {
		return
	}
	m.record(Free, c, 0, 0)
	allocated := m.graph.Has(c)
	noDoubleFree.Check(m.judge, release{m, c, allocated})
	// A search that succeeds is not amortised, and a second one would add nothing to the verdict.
	if allocated && !m.harmed {
		m.harmed = m.graph.Reachable(c)
		reachableNotFreed.Check(m.judge, reclaim{m, c, m.harmed})
	}
	m.graph.Remove(c)
}

// Settled says that full collections are done: all garbage must be gone. It
// takes time linear in the heap, as a full collection does.
func (m *Monitor) Settled() {
	m.record(Settled, 0, 0, 0)
	if m.judge.Judges(garbageCollected) {
		garbageCollected.Check(m.judge, census{m, m.graph.Garbage()})
	}
}

// Field is the value last stored in a field of c; nil if c is freed.
func (m *Monitor) Field(c Cell, field int) Cell { return m.graph.Field(c, field) }

// Reachable reports whether a path of unfreed cells leads from a root to c.
func (m *Monitor) Reachable(c Cell) bool { return m.graph.Reachable(c) }

// Freed reports whether c is neither nil nor an unfreed cell.
func (m *Monitor) Freed(c Cell) bool { return c != 0 && !m.graph.Has(c) }

// Roots counts the root references to c.
func (m *Monitor) Roots(c Cell) int { return m.graph.Roots(c) }

// Refs counts the root references to c, and the fields of unfreed cells that point to it.
func (m *Monitor) Refs(c Cell) int { return m.graph.Refs(c) }

// Cells yields the unfreed cells.
func (m *Monitor) Cells() iter.Seq[Cell] { return m.graph.Cells() }

// Size counts the unfreed cells, and those of their fields that have been written.
func (m *Monitor) Size() (cells, fields int) { return m.graph.Len(), m.graph.Fields() }

func (m *Monitor) name(c Cell) string {
	switch {
	case c == 0:
		return "nil"
	case m.Name != nil:
		return m.Name(c)
	}
	return fmt.Sprintf("cell %d", c)
}
