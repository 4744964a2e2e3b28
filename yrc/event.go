package yrc

// ID names a cell in events. Unlike its address, it is never reused. Nil is 0.
type ID uint64

// Kind says what an [Event] reports, and so which of its fields are set.
type Kind uint8

// Events of the memory layer: what was really read or written.
const (
	Allocated  Kind = iota // Cell
	Touched                // Cell: an access that no other kind describes
	Stored                 // Cell, Index (field), Target: a mutator wrote a field
	Loaded                 // Cell, Index (field), Target: a mutator read a field
	Traced                 // Cell, Index (field), Target: a collection read a field
	Cleared                // Cell, Index (field): a commit wrote nil
	Counted                // Cell, Value (references), Flag (inRootsFlag): rc after a write
	ClaimRead              // Cell, Word: a capture read the claim word to decide on the cell
	ClaimWrote             // Cell, Word
	Freed                  // Cell
	BoundRead              // Value: a load of gParSlots that starts a scan
	BoundSet               // Value: gParSlots changed in memory
	TagSet                 // Index (slot), Value: gActiveTags changed in memory
	PhaseSet               // Index (slot), Value: gSlotPhase changed in memory
	Locked                 // Index: 0 for gMergeLock, 1+i for stripe i
	Unlocked               // Index
)

// Facts that the collector states about its own work. None is a verdict.
const (
	SlotReused   Kind = Unlocked + 1 + iota // Index (slot)
	SlotGrown                               // Index (slot)
	SlotsFull                               // the thread will wait for a slot
	Began                                   // Index (slot), Value (tag), Word (stamp of its epoch), Flag (solo)
	Rooted                                  // Cell: an entry of the slice
	Decided                                 // Cell, Target (the edge's source, 0 for a root), Value (Decision)
	Saved                                   // Cell, Value (references), Index (age): the claim's copies
	Linked                                  // Cell, Target: the capture recorded an edge
	Grouped                                 // Cell, Index (SCC)
	Seeded                                  // Cell: found flagged, so its SCC is forced live
	Judged                                  // Index (SCC), Value (sumRefs − internal − deadIn), Flag (dead)
	Peeked                                  // Cell: found in a queue
	Demoted                                 // Index (SCC)
	Condemned                               // Cell: still dead after the recheck
	Validated                               // the dead set is final: the proof's commitT
	Watching                                // Index (slot), Value (tag): an entry of the watch list
	Scanned                                 // the watch list is complete
	Parked                                  // the dead batch waits for its watch list
	Finished                                // the collection is over
	GraceBegan                              // Index (slot), Value (tag) of the parked batch
	GraceEnded                              // Index (slot), Value (tag): the proof's releaseT
	FenceAdded                              // Flag (collector): the thread raised its fence counter
	FenceEntered                            // Flag (collector)
	FenceLeft                               // Flag (collector)
	Slept                                   // the thread found nothing changed, and sleeps until the next wake-up
	Overflowed                              // Flag (toDec): a queue was full
	Exited                                  // Value: candidates left as orphans
)

// Events of the program that uses the collector, which only it can emit.
const (
	Held     Kind = Exited + 1 + iota // Cell: one more local refers to it
	Released                          // Cell: one local fewer
	Settled                           // every live thread ran full collections until two rounds freed nothing
)

// Events that tell what an entry point did. Traces leave them out.
const (
	Gathered      Kind = Settled + 1 + iota // Value: the thread's candidates after a drain
	ThresholdRead                           // Value: a load of rootsThreshold
	ThresholdSet                            // Value: a store to it
)

// OfEntry reports whether k is one of those.
func (k Kind) OfEntry() bool { return k >= Gathered }

// Event is one observation. The collector reuses it: copy it to keep it.
type Event struct {
	Kind         Kind
	Flag         bool
	Thread       int
	Cell, Target ID
	Index, Value int
	Word         ClaimWord
}

func (t *Thread) emit(e Event) {
	if t.h.cfg.Observe != nil {
		t.report(e)
	}
}

func (t *Thread) report(e Event) {
	// Field by field, the values go straight from registers to their places.
	out := &t.event
	out.Kind, out.Flag, out.Thread, out.Cell, out.Target = e.Kind, e.Flag, t.id, e.Cell, e.Target
	out.Index, out.Value, out.Word = e.Index, e.Value, e.Word
	t.h.cfg.Observe(out)
}
