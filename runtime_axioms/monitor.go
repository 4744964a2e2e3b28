package runtimeaxioms

import (
	"fmt"
	"iter"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Monitor stands between a [Runtime] and its caller, and judges every
// transition in time proportional to what that transition changed.
//
// The caller reports what its stack holds with Hold and Drop, and writes to the
// space as a program does: inside live objects, and to end locals.
type Monitor struct {
	// Observe, if set, is told of each transition before it is judged.
	Observe func(Event)

	judge   *obligations.Judge
	runtime Runtime
	view    view
	// ready is the runtime's last answer, and false from its first no until the next audit.
	ready   bool
	granted uint64
	// next is the state that InterpRuntime would have.
	next filc.Next
	// credit is the work left to do before an audit has been paid for.
	credit int
	// stores counts the capabilities stored in this run.
	stores int
	// patience is the number of polls that a requested collection may still
	// take, or 0 if the program has changed anything since it asked.
	patience int
}

// EventKind says which call an [Event] reports.
type EventKind uint8

// The kinds of event.
const (
	Allocated EventKind = iota
	Freed
	Paused
)

// Event is one call of the runtime, as the real heap shows it.
type Event struct {
	Kind EventKind
	// Pointer is the result of alloc, null if it refused, or the argument of free.
	Pointer filc.Pointer
	Reuse   Reuse
	Result  filc.Result
	// Changed is set if a safepoint changed the view, or had no next state.
	Changed bool
	// Rewrites counts the stored capabilities that it changed.
	Rewrites int
	// Swept lists the headers that it dropped, and is valid until the next call.
	Swept []filc.Region
}

// NewMonitor returns a monitor that reports to judge. It can watch one run after another.
func NewMonitor(judge *obligations.Judge) *Monitor { return &Monitor{judge: judge} }

// Start starts a runtime on a space that holds only static data.
func (m *Monitor) Start(space *memory.Space, start Start) {
	m.runtime, m.granted, m.next, m.stores, m.patience = start(space), 0, filc.Start, 0, 0
	m.view.start(space)
	m.Audit()
}

// Hold says that the stack has one more copy of c.
func (m *Monitor) Hold(c filc.Cap) { m.view.graph.Hold(m.view.cell(c)) }

// Drop says that it has one fewer.
func (m *Monitor) Drop(c filc.Cap) {
	m.view.graph.Drop(m.view.cell(c))
	m.patience = 0
}

// Settle judges what the program has written since the last call of the
// monitor. Every call of the runtime does so first.
func (m *Monitor) Settle() {
	if !m.view.journal.Empty() {
		m.patience = 0
		m.view.cutWrites(func() { readyKept.Check(m.judge, m.transition()) })
	}
	if m.credit < 0 {
		m.Audit()
	}
}

// auditRatio is how many times its own cost passes between one audit and the next.
const auditRatio = 8

// Audit asks whether the runtime is ready in the whole view, which a change of
// its state can spoil far from any footprint. Call it when a run has ended and
// is settled. The monitor also audits by itself, as often as costs little.
func (m *Monitor) Audit() {
	m.ready, m.credit = true, auditRatio*(m.view.objects.Len()+16)
	m.view.whole(func(part *filc.Memory) {
		s := state{part, m.runtime.Ready(part)}
		m.ready, m.credit = m.ready && s.Ready, m.credit+auditRatio*size(part)
		alwaysReady.Check(m.judge, s)
		m.judgeState(s)
	})
}

func size(m *filc.Memory) int { return m.Regions.Len() + m.Bytes.Len() + m.Aux.Len() }

func (m *Monitor) judgeState(s state) {
	addressSpace.Check(m.judge, s)
	freedBounds.Check(m.judge, s)
	emptyMeansFreed.Check(m.judge, s)
}

// transition completes the footprint that the view has just cut, and judges the state that it leads to.
func (m *Monitor) transition() transition {
	t := transition{&m.view.before, &m.view.after, m.ready, m.ready && m.runtime.Ready(m.view.remaining())}
	m.ready, m.credit = t.ReadyAfter, m.credit-1-size(t.After)
	if t.After.Regions.Len() > 0 {
		m.judgeState(state{t.After, t.ReadyAfter})
	}
	return t
}

// quiet judges a call in which the runtime may change only its own state.
func (m *Monitor) quiet() {
	m.view.cut(byRuntime, filc.Cap{})
	actsOnlyAtSafepoints.Check(m.judge, transition{Before: &m.view.before, After: &m.view.after})
}

func (m *Monitor) observe(e Event) {
	if m.Observe != nil {
		m.Observe(e)
	}
}

// Alloc calls the runtime's, and writes the new object's header.
func (m *Monitor) Alloc(q filc.Request) (base uint64, ok bool) {
	m.Settle()
	m.patience = 0
	a := allocation{Request: q, Earlier: m.granted}
	a.Base, a.Granted = m.runtime.Alloc(q)
	m.quiet()
	e := Event{Kind: Allocated}
	if a.Granted {
		a.Reuse = m.view.place(q.At(a.Base))
		e.Pointer, e.Reuse = filc.PointerTo(a.Base), a.Reuse
		m.granted += min(q.Extent, 1<<32)
	}
	m.observe(e)
	a.transition = m.transition()
	check(m.judge, a, freshAllocation, allocGrants, addressNeverReused, freedAddressStaysUnused, anySizeGranted)
	if up, next, ok := m.next.Alloc(q); ok && a.Granted {
		check(m.judge, rounding{uint64(m.next), q.Align, up, a.Base}, alignUpGe, alignUpMod)
		m.next = next
	}
	return a.Base, a.Granted
}

func check[I any](judge *obligations.Judge, instance I, statements ...*obligations.Obligation[I]) {
	for _, s := range statements {
		s.Check(judge, instance)
	}
}

// Free calls the runtime's. The caller holds p.
func (m *Monitor) Free(p filc.Pointer) filc.Result {
	m.Settle()
	m.patience = 0
	result := m.runtime.Free(p)
	m.view.cut(byRuntime, p.Cap)
	m.observe(Event{Kind: Freed, Pointer: p, Result: result})
	f := freeing{m.transition(), p, result}
	check(m.judge, f, freeLifetime, retention, freeKeepsIDs, freeChecked, freeSucceeds, badFreeTraps,
		freeResFrees, freeResLifetime, freeResKeepsIDs, freeResChecked, freeResRetention, freeResSucceeds,
		freeKeepsRegions, freeNeverTraps, freeSucceedsOnAnyObject)
	readyKept.Check(m.judge, f.transition)
	return result
}

// AtSafepoint calls the runtime's.
func (m *Monitor) AtSafepoint(i filc.Instruction) bool {
	at := m.runtime.AtSafepoint(i)
	safepoints.Check(m.judge, placement{i, at})
	return at
}

// Safepoint calls the runtime's.
func (m *Monitor) Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
	m.Settle()
	var p pause
	wantsState := m.judge.Judges(safepointKeepsState)
	if wantsState {
		p.State = m.State()
	}
	p.Stepped = m.runtime.Safepoint(i, roots)
	if wantsState {
		p.StateAfter = m.State()
	}
	m.view.cut(byRuntime, filc.Cap{})
	changed := !p.Stepped || size(&m.view.before)+size(&m.view.after) > 0
	m.observe(Event{Kind: Paused, Changed: changed, Rewrites: m.view.after.Aux.Len(), Swept: m.view.dropped})
	p.transition, p.Swept = m.transition(), len(m.view.unnamed)
	check(m.judge, p, collectorLive, safepointLifetime, nonMoving, auxRoundTrip, rooting, safepointReady,
		safepointTotal, rewriteStaysFreed, auxUnchanged, safepointKeepsState, garbageSurvives)
	m.judgeProgress(i)
	return p.Stepped
}

func (m *Monitor) judgeProgress(i filc.Instruction) {
	var due *obligations.Obligation[collection]
	switch {
	case i == filc.CollectInstruction:
		due = collectReclaims
	case i == filc.RequestInstruction:
		m.patience = 8*(int(m.view.made)+m.stores) + 16
	case i == filc.PollInstruction && m.patience > 0:
		if m.patience--; m.patience == 0 {
			due = requestReclaims
		}
	}
	if due != nil && m.judge.Judges(due) {
		due.Check(m.judge, m.view.leftOver())
	}
}

// Barrier calls the runtime's.
func (m *Monitor) Barrier(c filc.Cap) {
	m.Settle()
	m.stores, m.patience = m.stores+1, 0
	m.runtime.Barrier(c)
	m.quiet()
}

// Stray asks whether the runtime would be ready had the machine allowed a write at addr.
func (m *Monitor) Stray(addr uint64) {
	if m.judge.Judges(readyAfterAnyWrite) {
		var before, after filc.Memory
		after.Bytes.Set(addr, 1)
		readyAfterAnyWrite.Check(m.judge, transition{&before, &after, m.ready, m.runtime.Ready(&after)})
	}
}

// State is the runtime's own account of its state, or "" if it gives none.
func (m *Monitor) State() string {
	if s, ok := m.runtime.(fmt.Stringer); ok {
		return s.String()
	}
	return ""
}

// Object is an object of the real heap, for pictures.
type Object struct {
	filc.Region
	// Serial numbers the objects of a run from 1, and is never reused.
	Serial uint64
	// Root is set if the stack holds the object, or it is global.
	Root  bool
	Named bool
}

// Objects yields the objects that have headers, by ascending address.
func (m *Monitor) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		v := &m.view
		v.objects.Scan(func(base uint64, o object) bool {
			r, ok := v.space.Region(base)
			return !ok || yield(Object{r, uint64(o.cell), v.graph.Roots(o.cell) > 0, v.named(o)})
		})
	}
}
