package subject

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/yrc"
)

// story tells one execution in words, and keeps what its pictures show.
type story struct {
	runner *runner
	// cells are indexed by id; the first stands for nil.
	cells   []*cellView
	names   map[string]bool
	slots   [maxSlots]slotView
	inPlay  int
	threads [maxThreads]threadView
}

type cellView struct {
	name                 string
	refs                 int
	flagged, dead, freed bool
	word                 yrc.ClaimWord
	fields               [maxFields]yrc.ID
}

type slotView struct {
	tag, phase int
	watch      []string
}

type threadView struct {
	op         op
	slot       int
	committing bool
	dead       []string
	sccs       [][]string
}

func newStory(r *runner) *story {
	return &story{runner: r, cells: []*cellView{{name: "nil"}}, names: map[string]bool{}, inPlay: 1}
}

func (s *story) name(c heap.Cell) string { return s.cell(yrc.ID(c)).name }

func (s *story) cell(id yrc.ID) *cellView {
	if int(id) >= len(s.cells) {
		return &cellView{name: fmt.Sprintf("#%d", id)}
	}
	return s.cells[id]
}

// allocated names a cell after its first variable: x holds X, then X2.
func (s *story) allocated(variable string) {
	name := strings.ToUpper(variable)
	for n := 2; s.names[name]; n++ {
		name = fmt.Sprint(strings.ToUpper(variable), n)
	}
	s.names[name] = true
	s.cells = append(s.cells, &cellView{name: name, refs: 1})
}

func (s *story) operation(o op) {
	s.threads[o.thread].op = o
	text := s.runner.scenario.spell(o)
	if s.runner.alone >= 0 {
		text += "  (set-up)"
	}
	s.runner.env.TellAt(sched.Name(o.thread), "▸ "+text, "")
}

func (s *story) windDown() {
	s.runner.env.TellAt(sched.Name(0), "▸ the programs are over; each live thread now runs full collections in turn", "")
}

func (s *story) tell(e *yrc.Event) {
	env, thread := s.runner.env, sched.Name(e.Thread)
	s.update(e)
	t := &s.threads[e.Thread]
	switch e.Kind {
	case yrc.Began:
		env.Open(thread, "capture")
	case yrc.GraceBegan:
		env.Open(thread, "grace")
	}
	if text := s.describe(e); e.Kind == yrc.Settled {
		env.TellAt(thread, text, "")
	} else if text != "" {
		env.Tell(thread, text)
	}
	switch {
	case e.Kind == yrc.PhaseSet && e.Value > 1:
		t.committing = true
		env.Close(thread, "capture")
		env.Open(thread, "commit")
	case e.Kind == yrc.Finished:
		t.committing = false
		env.Close(thread, "commit")
	case e.Kind == yrc.GraceEnded:
		env.Close(thread, "grace")
	}
}

// update keeps the views in step with the events.
func (s *story) update(e *yrc.Event) {
	c, t := s.cell(e.Cell), &s.threads[e.Thread]
	switch e.Kind {
	case yrc.Allocated:
		s.allocated(s.runner.scenario.names[t.op.v])
	case yrc.Stored, yrc.Cleared:
		c.fields[e.Index] = e.Target
	case yrc.ClaimWrote:
		c.word = e.Word
	case yrc.Freed:
		c.freed = true
	case yrc.BoundSet:
		s.inPlay = e.Value
	case yrc.TagSet:
		s.slots[e.Index].tag, s.slots[e.Index].watch = e.Value, nil
	case yrc.PhaseSet:
		s.slots[e.Index].phase = e.Value
	case yrc.Began:
		*t = threadView{op: t.op, slot: e.Index}
	case yrc.Grouped:
		if e.Index == len(t.sccs) {
			t.sccs = append(t.sccs, nil)
		}
		t.sccs[e.Index] = append(t.sccs[e.Index], c.name)
	case yrc.Condemned:
		c.dead, t.dead = true, append(t.dead, c.name)
	case yrc.Watching:
		s.slots[t.slot].watch = append(s.slots[t.slot].watch, fmt.Sprintf("tag %d in slot %d", e.Value, e.Index))
	}
}

func set(names []string) string { return "{" + strings.Join(names, ", ") + "}" }

// describe is empty for an event that is told only as its memory access.
func (s *story) describe(e *yrc.Event) string {
	if text := s.describeCell(e); text != "" {
		return text
	}
	t := &s.threads[e.Thread]
	switch e.Kind {
	case yrc.Began:
		if e.Flag {
			return fmt.Sprintf("begins solo collection %d in slot %d", e.Value, e.Index)
		}
		return fmt.Sprintf("begins collection %d in slot %d", e.Value, e.Index)
	case yrc.BoundSet:
		return fmt.Sprintf("sets the slots in play to %d", e.Value)
	case yrc.SlotsFull:
		return "finds no slot, and waits for one"
	case yrc.TagSet:
		if e.Value == 0 {
			return fmt.Sprintf("clears the tag of slot %d", e.Index)
		}
	case yrc.PhaseSet:
		if e.Value > 1 {
			return "ends its capture"
		} else if e.Value == 0 && (s.slots[e.Index].tag == 0 || s.runner.alone < 0) {
			return fmt.Sprintf("clears the phase of slot %d", e.Index)
		}
	case yrc.Judged:
		if e.Flag {
			return fmt.Sprintf("judges %s dead", set(t.sccs[e.Index]))
		}
		return fmt.Sprintf("judges %s live (outside references: %d)", set(t.sccs[e.Index]), e.Value)
	case yrc.Demoted:
		return fmt.Sprintf("demotes %s: it may have changed", set(t.sccs[e.Index]))
	case yrc.Validated:
		if len(t.dead) > 0 {
			return fmt.Sprintf("validates %s as dead", set(t.dead))
		}
	case yrc.Scanned:
		if watch := s.slots[t.slot].watch; len(watch) > 0 {
			return "must outlive " + strings.Join(watch, " and ")
		} else if s.runner.alone < 0 {
			return "finds no capture to wait for"
		}
	case yrc.Parked:
		return fmt.Sprintf("parks %s", set(t.dead))
	case yrc.GraceBegan:
		return fmt.Sprintf("waits out the grace period of collection %d", e.Value)
	case yrc.GraceEnded:
		return fmt.Sprintf("ends the grace period of collection %d", e.Value)
	case yrc.FenceEntered, yrc.FenceLeft:
		if !e.Flag {
			return map[yrc.Kind]string{yrc.FenceEntered: "enters", yrc.FenceLeft: "leaves"}[e.Kind] + " the fence for a sequence operation"
		}
	case yrc.Finished:
		if s.runner.alone < 0 {
			return "finishes its collection"
		}
	case yrc.Overflowed:
		return "finds its queue full"
	case yrc.Settled:
		var left []string
		for id, c := range s.cells {
			if id > 0 && !c.freed && !s.runner.shadow.Reachable(heap.Cell(id)) {
				left = append(left, c.name)
			}
		}
		if len(left) > 0 {
			return "two whole rounds have freed nothing, and " + set(left) + " is still garbage"
		}
		return "two whole rounds have freed nothing"
	}
	return ""
}

func (s *story) describeCell(e *yrc.Event) string {
	c, target := s.cell(e.Cell), s.cell(e.Target)
	if c.freed && e.Kind != yrc.Freed && e.Kind < yrc.SlotReused {
		return fmt.Sprintf("touches %s, which is freed", c.name)
	}
	switch e.Kind {
	case yrc.Touched:
		if t := &s.threads[e.Thread]; t.committing && c.word.Tag() != s.slots[t.slot].tag {
			return fmt.Sprintf("touches %s, which it does not own", c.name)
		}
	case yrc.Stored:
		return fmt.Sprintf("stores %s.%d = %s", c.name, e.Index, target.name)
	case yrc.Traced:
		if e.Target != 0 && !c.dead {
			return fmt.Sprintf("snapshots %s.%d = %s", c.name, e.Index, target.name)
		}
	case yrc.Counted:
		return c.counted(e.Value, e.Flag)
	case yrc.Decided:
		switch yrc.Decision(e.Value) {
		case yrc.Refuse:
			return fmt.Sprintf("is refused %s, which has %s", c.name, spellWord(c.word))
		case yrc.Prune:
			return fmt.Sprintf("prunes the edge %s → %s", target.name, c.name)
		}
	case yrc.Saved:
		return fmt.Sprintf("claims %s, with count %d", c.name, e.Value)
	case yrc.Peeked:
		return fmt.Sprintf("peeks %s out of a queue", c.name)
	case yrc.ClaimWrote:
		if e.Word.IsStamp() {
			return fmt.Sprintf("stamps %s with %s", c.name, spellWord(e.Word))
		}
	case yrc.Freed:
		return "frees " + c.name
	}
	return ""
}

func (c *cellView) counted(refs int, flagged bool) string {
	before := *c
	c.refs, c.flagged = refs, flagged
	switch {
	case refs > before.refs:
		return fmt.Sprintf("raises %s's count to %d", c.name, refs)
	case refs < before.refs && before.flagged:
		return fmt.Sprintf("lowers %s's count to %d; it is flagged already", c.name, refs)
	case refs < before.refs && flagged:
		return fmt.Sprintf("lowers %s's count to %d and registers it", c.name, refs)
	case refs < before.refs:
		return fmt.Sprintf("lowers %s's count to %d", c.name, refs)
	case flagged:
		return "registers " + c.name
	}
	return "unflags " + c.name
}

func spellWord(w yrc.ClaimWord) string {
	switch {
	case w.IsStamp():
		return fmt.Sprintf("epoch %d, age %d", w.Epoch(), w.Age())
	case w.Tag() != 0:
		return fmt.Sprintf("tag %d", w.Tag())
	}
	return "no claim"
}
