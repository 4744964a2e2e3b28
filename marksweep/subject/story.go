package subject

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/program"
	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/props"
)

// The lanes of a story. They take turns on one thread.
const (
	inferenceLane = "inference"
	programLane   = "program"
	collectorLane = "collector"
)

// The limits of a story, which keep that of a large program short.
const (
	maxSteps   = 400
	maxRounds  = 2
	maxNames   = 8
	maxPicture = 40
)

// narration is the state of the story.
type narration struct {
	// pending is the statement in progress. It is told after its effects, or
	// before the first of them that has a step of its own.
	pending string
	told    int
	// observing is set while the shard is calling, so that a step has a place in its code.
	observing bool
	// muted is set in the later rounds of a repeated block.
	muted bool
}

func (m *machine) telling() bool {
	return m.env != nil && m.env.Telling() && !m.muted && m.told <= maxSteps
}

func (m *machine) tell(lane, format string, args ...any) {
	if m.telling() {
		m.tellAlways(lane, format, args...)
	}
}

// tellAlways tells of harm, even where the story is leaving steps out.
func (m *machine) tellAlways(lane, format string, args ...any) {
	if m.env == nil || !m.env.Telling() || m.told > 2*maxSteps {
		return
	}
	m.flush()
	m.emit(lane, fmt.Sprintf(format, args...))
}

func (m *machine) emit(lane, text string) {
	if m.observing {
		m.env.Tell(lane, text)
	} else {
		m.env.TellAt(lane, text, "")
	}
	m.count(lane)
}

func (m *machine) count(lane string) {
	if m.told++; m.told == maxSteps+1 {
		m.env.TellAt(lane, "goes on; the rest is left out", "")
	}
}

func (m *machine) announce(s *program.Statement) {
	if m.telling() {
		m.pending = m.program.StatementText(s)
	}
}

// announceCell adds a new cell's name to the statement, unless it is the empty container of a new object.
func (m *machine) announceCell(v model.Value) {
	if m.pending != "" && (m.state.Types[v].IsObject() || !strings.Contains(m.pending, " makes ")) {
		m.pending += " makes " + m.name(v)
	}
}

func (m *machine) flush() {
	if text := m.pending; text != "" {
		m.pending = ""
		m.env.TellAt(programLane, text, "")
		m.count(programLane)
	}
}

func (m *machine) muteFrom(round, rounds int) {
	if round == maxRounds {
		m.tell(programLane, "runs %d more rounds, which are left out", rounds-round)
		m.muted = true
	}
}

func (m *machine) lane() string {
	if m.collecting {
		return collectorLane
	}
	return programLane
}

func (m *machine) setPhase(phase model.Phase) {
	if m.telling() {
		if m.phase != model.Idle {
			m.env.Close(collectorLane, m.phase.String())
		}
		if phase != model.Idle {
			m.env.Open(collectorLane, phase.String())
		}
	}
	m.phase = phase
}

func (m *machine) tellVerdict(line marksweep.Line) {
	switch d := &m.program.Declarations; {
	case !m.telling():
	case line.Traced:
		m.tell(inferenceLane, "%s is gc: %s", d.Name(line.Class), line.Reason(d))
	default:
		m.tell(inferenceLane, "%s is owned", d.Name(line.Class))
	}
}

func (m *machine) tellSkipped(traced, bit []bool) {
	for c := range traced {
		if !traced[c] && !bit[c] && m.telling() {
			m.tell(inferenceLane, "the marker will skip %s", m.program.Classes[c].Name)
		}
	}
}

func (m *machine) tellBegin() {
	if m.telling() {
		var shaded []model.Value
		for _, o := range m.objects {
			if colour := m.colour(o); colour == model.Grey || colour == model.Black {
				shaded = append(shaded, o)
			}
		}
		m.tell(collectorLane, "begins cycle %d, with %s marked", m.number, m.names(shaded))
	}
}

func (m *machine) tellPart(phase model.Phase, objects []model.Value) {
	switch {
	case len(objects) == 0 || !m.telling():
	case phase != model.Mark:
		m.tell(collectorLane, "keeps %s", m.names(objects))
	case m.shard.Overflowed():
		m.tell(collectorLane, "has no room on the grey stack, and blackens %s", m.names(objects))
	default:
		m.tell(collectorLane, "scans %s", m.names(objects))
	}
}

func (m *machine) tellTwin(dangling model.Value) {
	if dangling != 0 && m.telling() {
		m.tell(collectorLane, "in a second run, with no barrier, frees %s while it is reachable", m.name(dangling))
	}
}

func (m *machine) name(v model.Value) string {
	if !v.IsCell() || int(v) >= len(m.state.Types) {
		return v.String()
	}
	switch t := m.state.Types[v]; t.Form {
	case model.Multi:
		return "multi" + v.String()
	case model.Map:
		return "map" + v.String()
	default:
		return m.program.Name(t.Elem) + v.String()
	}
}

func (m *machine) names(cells []model.Value) string {
	if len(cells) == 0 {
		return "nothing"
	}
	if len(cells) > maxNames {
		return strconv.Itoa(len(cells)) + " objects"
	}
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = m.name(c)
	}
	return strings.Join(names, ", ")
}

var looks = map[model.Colour]props.Look{model.White: props.LookWhite, model.Grey: props.LookGrey, model.Black: props.LookBlack}

// picture draws the variables and the oldest cells.
func (m *machine) picture() (s props.State) {
	shown := min(len(m.cells), maxPicture+1)
	point := func(from string, to model.Value, label string) {
		if to.IsCell() && int(to) < shown {
			s.Edges = append(s.Edges, props.Edge{From: from, To: m.name(to), Label: label})
		}
	}
	for v, held := range m.state.Roots[:min(len(m.state.Roots), maxPicture)] {
		if name := m.program.Variables[v].Name; held != 0 {
			s.Nodes = append(s.Nodes, props.Node{ID: name, Look: props.LookRoot})
			point(name, held, "")
		}
	}
	for v := model.Value(1); int(v) < shown; v++ {
		if m.cells[v].frees > 0 {
			s.Nodes = append(s.Nodes, props.Node{ID: m.name(v), Look: props.LookFreed})
			continue
		}
		colour, t, slots := m.colour(v), m.state.Types[v], m.state.Slots[v]
		s.Nodes = append(s.Nodes, props.Node{ID: m.name(v), Look: looks[colour], Facts: []string{colour.String()}})
		for slot, to := range slots[:min(len(slots), maxPicture)] {
			point(m.name(v), to, strings.TrimPrefix(m.program.SelectorText(t, program.SelectorOf(t, slot)), "."))
		}
	}
	s.Tables = []props.Table{{Title: "Collector", Columns: []string{"state", "value"}, Rows: [][]string{
		{"phase", m.phase.String()},
		{"traced objects", strconv.Itoa(m.listed)},
		{"bytes allocated", strconv.Itoa(m.allocated)},
	}}}
	return s
}
