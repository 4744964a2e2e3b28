package lemmas

// Situation is a rare state that a campaign should reach.
type Situation int

// The situations that a [Monitor] reports.
const (
	CapturesOverlap Situation = iota
	SlotGrownUnderReader
	TableFull
	BatchParked
	CellRefused
	DeadCellRefused
	EdgePruned
	QueueOverflowed
	SccDemoted
	CandidatesOrphaned
)

// Situations names them, in order.
var Situations = []string{
	"captures overlapping",
	"slot grown under a reader",
	"slot table full",
	"batch parked",
	"refusal",
	"refusal of a dead cell",
	"prune",
	"overflow",
	"demotion",
	"candidates orphaned",
}

func (m *Monitor) reach(s Situation) {
	if m.Reached != nil {
		m.Reached(s)
	}
}
