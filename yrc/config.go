package yrc

// Config holds the constants of the algorithm. Start from [Defaults].
type Config struct {
	// Fields is the number of pointer fields of every cell.
	Fields int
	// Polymorphic makes a trace read each target's descriptor out of the target.
	Polymorphic bool
	// DirectIncs is nimYrcDirectIncs: increments are never queued.
	DirectIncs bool
	// NoSolo keeps every collection out of solo mode, as the parked batch of an
	// idle thread would.
	NoSolo bool

	NumStripes    int
	QueueSize     int
	FenceCounters int
	// MaxPar is the capacity of the slot table.
	MaxPar int
	// EpochLen is the number of collections in an epoch.
	EpochLen int
	// PromoteAge is the age from which a stamp of this epoch stops a capture.
	PromoteAge int
	// AgeCap limits the age that a capture saves.
	AgeCap int
	// TagSpace is the modulus of the tag counter, at most 2^30. It must exceed
	// the number of collections ever run: see docs/yrc.md on wrap-around.
	TagSpace int
	// SpinBeforePark is how often a waiter polls before it sleeps.
	SpinBeforePark int

	// Threshold is the number of candidates at which a full queue starts a
	// collection. It adapts between MinThreshold and MaxThreshold.
	Threshold, MinThreshold, MaxThreshold int

	Faults Fault
	// Destructor, if set, runs on each cell just before it is freed.
	Destructor func(*Thread, Cell)
	// Observe, if set, gets every event. Only the deterministic scheduler gives them
	// one at a time and in the order of the accesses.
	Observe func(*Event)
}

// Defaults returns the published constants.
func Defaults() Config {
	return Config{
		Fields: 2, NumStripes: 64, QueueSize: 128, FenceCounters: 64, MaxPar: 256,
		EpochLen: 64, PromoteAge: 3, AgeCap: 1000, TagSpace: stampBase, SpinBeforePark: 4000,
		Threshold: 128, MinThreshold: 16, MaxThreshold: 2048,
	}
}
