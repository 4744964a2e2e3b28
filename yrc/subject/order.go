package subject

import (
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

// order tells the exhaustive search which steps the obligations can tell apart
// by their order, although the steps share no word. Each ghost is as narrow as
// the verdicts allow, since every dependency multiplies the schedules.
type order struct {
	// life orders a cell's death and free against each touch of it.
	life [64]sched.Ghost
	// tags orders a tag's time in the table against decisions on cells that carry it.
	tags [16]sched.Ghost
	// shown is the tag in each slot, and read the one that each thread read last.
	shown [maxSlots]int
	read  [maxThreads]int

	// graph is the shadow graph. table is every change of the slot table, of
	// which windows are the ends of captures and vacated the tags cleared.
	graph, table, windows, vacated changes
	// verdicts are deadness scans and validations, and fence is sequence operations.
	verdicts, fence changes
}

// changes has a ghost for each thread, so that two changes commute, as do two
// judgements, but a change and a judgement do not.
type changes [maxThreads]sched.Ghost

func (c *changes) made(cpu *sched.Thread, e *yrc.Event) { cpu.Writes(&c[e.Thread]) }

func (c *changes) judged(cpu *sched.Thread) {
	for i := range c {
		cpu.Reads(&c[i])
	}
}

func (o *order) cell(id yrc.ID) *sched.Ghost { return &o.life[int(id)%len(o.life)] }

func (o *order) tag(tag int) *sched.Ghost { return &o.tags[tag%len(o.tags)] }

func (o *order) note(cpu *sched.Thread, e *yrc.Event) {
	switch e.Kind {
	case yrc.Touched, yrc.Loaded, yrc.Rooted, yrc.Peeked:
		cpu.Reads(o.cell(e.Cell))
	case yrc.Traced:
		cpu.Reads(o.cell(e.Cell))
		cpu.Reads(o.cell(e.Target))
	case yrc.Counted:
		cpu.Reads(o.cell(e.Cell))
		o.verdicts.judged(cpu)
	case yrc.ClaimRead:
		o.read[e.Thread] = e.Word.Tag()
		fallthrough
	case yrc.ClaimWrote, yrc.Decided:
		cpu.Reads(o.cell(e.Cell))
		if tag := o.read[e.Thread]; tag != 0 {
			cpu.Reads(o.tag(tag))
		}
	case yrc.Stored:
		o.verdicts.judged(cpu)
		fallthrough
	case yrc.Held, yrc.Released:
		cpu.Reads(o.cell(e.Cell))
		o.graph.made(cpu, e)
	case yrc.Cleared:
		cpu.Reads(o.cell(e.Cell))
		o.graph.judged(cpu)
		o.graph.made(cpu, e)
	case yrc.Condemned, yrc.Freed:
		cpu.Writes(o.cell(e.Cell))
		o.graph.judged(cpu)
		o.windows.judged(cpu)
	case yrc.Judged, yrc.Validated:
		o.verdicts.made(cpu, e)
	case yrc.FenceAdded, yrc.FenceEntered, yrc.FenceLeft:
		if e.Flag {
			o.fence.judged(cpu)
		} else {
			o.fence.made(cpu, e)
		}
	default:
		o.noteSlots(cpu, e)
	}
}

func (o *order) noteSlots(cpu *sched.Thread, e *yrc.Event) {
	switch e.Kind {
	case yrc.TagSet:
		if e.Value != 0 {
			o.shown[e.Index] = e.Value
			o.windows.made(cpu, e)
		} else {
			o.vacated.made(cpu, e)
		}
		cpu.Writes(o.tag(o.shown[e.Index]))
		o.table.made(cpu, e)
	case yrc.PhaseSet:
		if e.Value > 1 {
			o.windows.made(cpu, e)
		}
		o.table.made(cpu, e)
	case yrc.Scanned:
		o.windows.judged(cpu)
	case yrc.Locked:
		if e.Index == 0 {
			o.vacated.judged(cpu)
		}
	case yrc.SlotReused:
		o.vacated.judged(cpu)
	case yrc.Began:
		if e.Flag {
			o.windows.judged(cpu)
		}
	case yrc.GraceEnded:
		o.windows.made(cpu, e)
		fallthrough
	case yrc.Parked, yrc.GraceBegan, yrc.Slept:
		o.table.judged(cpu)
	}
}
