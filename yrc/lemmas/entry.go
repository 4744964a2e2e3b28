package lemmas

import (
	"fmt"
	"math"

	. "github.com/oblige/oblige/obligations"
)

// What the entry points promise. No proof speaks of it, and a collector that
// never collects keeps every theorem.

// Entries lists these promises. A [CallMonitor] finds their instances.
var Entries = []Statement{
	collectsWhenDue, drainsItsStripes, prepareCountsCandidates, fullCollectReleases, thresholdAdapts, thresholdReadsBack,
	epochAdvances, soloWhenAlone, sequenceRunsInsideFence, destructorRunsOnce, valuesReadBack, liveCellsCounted,
}

// demand is a request to collect, with what came of it.
type demand struct{ minRoots, keepBelow, candidates, slice int }

func (i demand) String() string {
	return fmt.Sprintf("minRoots is %d and keepBelow %d; of %d candidates, the slice took %d", i.minRoots, i.keepBelow, i.candidates, i.slice)
}

var collectsWhenDue = New(Spec[demand]{
	ID: "yrc/collects_when_due", Ours: true,
	Gloss: "A call, or a full queue outside the fence, collects exactly when it has gathered enough candidates, and takes all but those that it must keep.",
	Then: func(i demand) bool {
		return i.slice == either(i.candidates >= i.minRoots, max(0, i.candidates-i.keepBelow), 0)
	},
})

// adaptation is the threshold around a collection that a full queue started.
type adaptation struct {
	Policy
	before, after         int
	dead, captured, roots int
}

func (i adaptation) String() string {
	return fmt.Sprintf("%d of %d cells captured from %d roots died, and the threshold went from %d to %d", i.dead, i.captured, i.roots, i.before, i.after)
}

var thresholdAdapts = New(Spec[adaptation]{
	ID: "yrc/threshold_adapts", Ours: true,
	Gloss: "After an automatic collection the threshold stays if all died, and loses a third if half did. Otherwise it gains a half, twice if the capture was deep, up to twice the roots.",
	Then: func(i adaptation) bool {
		grown := either(i.before > 0, i.before, i.Threshold) * 3 / 2
		switch {
		case i.captured > 0 && i.dead == i.captured:
			return i.after == i.before
		case i.dead >= i.captured-i.dead:
			return i.after == max(i.before/3*2, i.MinThreshold)
		case i.before >= math.MaxInt/4:
			return i.after == i.before
		case i.captured > 4*i.roots:
			grown = grown * 3 / 2
		}
		return i.after == min(grown, 2*i.roots, i.MaxThreshold)
	},
})

// compared is a number beside the one that a statement demands, with the sentence that tells of them.
type compared struct {
	format    string
	got, want int
}

func (i compared) String() string { return fmt.Sprintf(i.format, i.got, i.want) }

// equality is a statement that gives some number its value.
type equality struct {
	*Obligation[compared]
	format string
}

func newEquality(name, gloss, format string) equality {
	return equality{New(Spec[compared]{ID: "yrc/" + name, Ours: true, Gloss: gloss, Then: func(i compared) bool { return i.got == i.want }}), format}
}

func (e equality) check(j *Judge, got, want int) { e.Check(j, compared{e.format, got, want}) }

var (
	drainsItsStripes = newEquality("drains_its_stripes",
		"A full collection and prepare drain every stripe. A partial collection, a full queue and an exit drain the thread's own.",
		"the stripes drained are %04b of %04b")
	prepareCountsCandidates = newEquality("prepare_counts_candidates",
		"Prepare returns the number of candidates that the thread has gathered.",
		"it returned %d, and had gathered %d")
	fullCollectReleases = newEquality("full_collect_releases",
		"When a full collection returns, its thread has no batch parked.",
		"%d batch is parked, not %d")
	thresholdReadsBack = newEquality("threshold_reads_back",
		"Enable sets the threshold to 0, and disable puts it out of reach. While one thread runs, it reads as it was configured or last set.",
		"the threshold is %d, not %d")
	epochAdvances = newEquality("epoch_advances",
		"While one thread runs, the epoch counts the full collections asked for, and one more for each EpochLen collections that have finished.",
		"a collection began in epoch %d, not %d")
	soloWhenAlone = newEquality("solo_when_alone",
		"While one thread runs and no batch is parked, a collection is solo, unless that is turned off.",
		"solo is %d, not %d")
	sequenceRunsInsideFence = newEquality("sequence_runs_inside_fence",
		"A sequence operation makes its change once, inside the fence.",
		"the change ran %d times inside the fence, not %d")
	destructorRunsOnce = newEquality("destructor_runs_once",
		"Each freed cell has had its destructor run once, which may use a sequence, and ask in vain for a collection.",
		"%d destructors ran, and %d cells were freed")
	valuesReadBack = newEquality("values_read_back",
		"A cell keeps the value that it was allocated with, until its destructor has run.",
		"the value reads as %#x, not %#x")
	liveCellsCounted = newEquality("live_cells_counted",
		"The heap's count of live cells is that of the cells allocated and not freed.",
		"the heap counts %d cells, and has %d")
)
