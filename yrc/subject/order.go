package subject

import (
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

// order tells the exhaustive search which steps the obligations can tell apart
// by their order, although the steps share no word.
//
// A thread writes only its own ghost of the shadow graph and of the slot table,
// and an event that is judged against either reads all of them. So two changes
// commute, as do two judgements, but a change and a judgement do not.
type order struct {
	// life orders a cell's death and free against each touch of it.
	life         [64]sched.Ghost
	graph, table [maxThreads]sched.Ghost
	// verdicts order the deadness scan and the validation against what mutators do meanwhile.
	verdicts [maxThreads]sched.Ghost
	// fence orders sequence operations against collectors, which do not read every counter at once.
	fence [maxThreads]sched.Ghost
}

func (o *order) note(cpu *sched.Thread, e *yrc.Event) {
	life := &o.life[int(e.Cell)%len(o.life)]
	switch e.Kind {
	case yrc.Touched, yrc.Loaded, yrc.Rooted, yrc.Peeked:
		cpu.Reads(life)
	case yrc.Counted:
		cpu.Reads(life)
		readAll(cpu, &o.verdicts)
	case yrc.Judged, yrc.Validated:
		cpu.Writes(&o.verdicts[e.Thread])
	case yrc.FenceAdded, yrc.FenceEntered, yrc.FenceLeft:
		if e.Flag {
			readAll(cpu, &o.fence)
		} else {
			cpu.Writes(&o.fence[e.Thread])
		}
	case yrc.Began:
		if e.Flag {
			readAll(cpu, &o.table)
		}
	case yrc.Traced:
		cpu.Reads(life)
		cpu.Reads(&o.life[int(e.Target)%len(o.life)])
	case yrc.ClaimRead, yrc.ClaimWrote, yrc.Decided:
		cpu.Reads(life)
		if e.Word.Tag() != 0 || e.Value == int(yrc.Refuse) {
			readAll(cpu, &o.table)
		}
	case yrc.Stored:
		readAll(cpu, &o.verdicts)
		fallthrough
	case yrc.Held, yrc.Released:
		cpu.Reads(life)
		cpu.Writes(&o.graph[e.Thread])
	case yrc.Cleared:
		cpu.Reads(life)
		readAll(cpu, &o.graph)
		cpu.Writes(&o.graph[e.Thread])
	case yrc.Condemned, yrc.Freed:
		cpu.Writes(life)
		readAll(cpu, &o.graph)
		readAll(cpu, &o.table)
	case yrc.BoundSet, yrc.TagSet, yrc.PhaseSet:
		cpu.Writes(&o.table[e.Thread])
	case yrc.GraceEnded:
		readAll(cpu, &o.table)
		cpu.Writes(&o.table[e.Thread])
	case yrc.Scanned, yrc.BoundRead, yrc.SlotReused, yrc.SlotGrown, yrc.SlotsFull, yrc.Parked, yrc.GraceBegan, yrc.Slept:
		readAll(cpu, &o.table)
	}
}

func readAll(cpu *sched.Thread, ghosts *[maxThreads]sched.Ghost) {
	for i := range ghosts {
		cpu.Reads(&ghosts[i])
	}
}
