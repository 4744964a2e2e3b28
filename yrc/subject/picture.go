package subject

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
)

var phases = [...]string{"idle", "capturing", "committing"}

// picture draws the heap, the variables that hold it, and the slot table.
func (s *story) picture() props.State {
	var state props.State
	if s == nil {
		return state
	}
	for id := range s.runner.mutators {
		for v, c := range s.runner.mutators[id].vars {
			if c != 0 {
				root := sched.Name(id) + "." + s.runner.scenario.names[v]
				state.Nodes = append(state.Nodes, props.Node{ID: root, Look: props.LookRoot})
				state.Edges = append(state.Edges, props.Edge{From: root, To: s.cell(c.ID()).name})
			}
		}
	}
	for _, c := range s.cells[1:] {
		state.Nodes = append(state.Nodes, s.node(c))
		for field, target := range c.fields {
			if target != 0 && !c.freed {
				state.Edges = append(state.Edges, props.Edge{From: c.name, To: s.cell(target).name, Label: strconv.Itoa(field)})
			}
		}
	}
	table := props.Table{Title: "Collector slots", Columns: []string{"slot", "tag", "phase", "watch list"}}
	for k, slot := range s.slots {
		if k < s.inPlay || slot.tag != 0 {
			table.Rows = append(table.Rows, []string{strconv.Itoa(k), strconv.Itoa(slot.tag), phases[slot.phase], strings.Join(slot.watch, ", ")})
		}
	}
	state.Tables = []props.Table{table}
	return state
}

func (s *story) node(c *cellView) props.Node {
	if c.freed {
		return props.Node{ID: c.name, Look: props.LookFreed}
	}
	n := props.Node{ID: c.name, Facts: []string{fmt.Sprintf("count %d", c.refs), spellWord(c.word)}}
	if c.flagged {
		n.Facts[0] += ", flagged"
	}
	switch tag := c.word.Tag(); {
	case c.dead:
		n.Look = props.LookDead
	case tag != 0 && slices.ContainsFunc(s.slots[:], func(slot slotView) bool { return slot.tag == tag }):
		n.Look = props.LookClaimed
	}
	return n
}
