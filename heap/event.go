package heap

// Kind names a method of [Monitor] that tells it something.
type Kind uint8

// The kinds of event.
const (
	Alloc Kind = iota + 1
	Hold
	Drop
	Store
	Load
	Touch
	Free
	Settled
)

// Event is one call of such a method, as data. Field and Value belong to [Store] and [Load].
type Event struct {
	Kind        Kind
	Cell, Value Cell
	Field       int
}

// Apply makes the call that e stands for.
func (m *Monitor) Apply(e Event) {
	switch e.Kind {
	case Alloc:
		m.Alloc(e.Cell)
	case Hold:
		m.Hold(e.Cell)
	case Drop:
		m.Drop(e.Cell)
	case Store:
		m.Store(e.Cell, e.Field, e.Value)
	case Load:
		m.Load(e.Cell, e.Field, e.Value)
	case Touch:
		m.Touch(e.Cell)
	case Free:
		m.Free(e.Cell)
	case Settled:
		m.Settled()
	}
}

func (m *Monitor) record(kind Kind, c Cell, field int, value Cell) {
	if m.Record != nil && (c != 0 || kind == Settled) {
		m.Record(Event{kind, c, value, field})
	}
}
