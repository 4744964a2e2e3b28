package programs

import (
	"fmt"
	"strings"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/props"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
	"github.com/oblige/oblige/source"
)

// The lanes of a story.
const (
	programLane = "program"
	handlerLane = "handler"
	threadLane  = "thread"
	runtimeLane = "runtime"
)

// A story tells this many steps, and then only the end. A picture shows this many objects.
const (
	toldSteps    = 2000
	shownObjects = 48
)

// story tells a run. Objects are called o1, o2 and so on, as addresses may be reused.
type story struct {
	env     *props.Env
	monitor *runtimeaxioms.Monitor
	space   *memory.Space

	listing []string
	line    int
	// pending is the instruction in progress, until it has been told.
	pending *interp.Step
	state   string
	names   map[uint64]string
	told    int
}

// begin returns p with the line numbers of its listing.
func (s *story) begin(p *ir.Program) *ir.Program {
	text := p.String()
	s.listing, s.names = strings.Split(strings.TrimSuffix(text, "\n"), "\n"), map[uint64]string{}
	s.line, s.pending, s.state, s.told = 0, nil, "", 0
	s.tell(runtimeLane, "starts")
	if listed, err := ir.Parse(source.Lines("", text)); err == nil {
		return listed
	}
	return p
}

func (s *story) tell(lane, text string) {
	if s.told++; s.told == toldSteps {
		text = "goes on; later steps are not told"
	}
	if s.told <= toldSteps {
		s.env.TellAt(lane, text, "") // the step is a line of the case, and not of any Go file
	}
}

// flush tells the instruction in progress, with its outcome.
func (s *story) flush(outcome string) {
	step := s.pending
	if s.pending = nil; step == nil || step.Stmt.Line == 0 {
		return
	}
	lane := programLane
	if step.InHandler {
		lane = handlerLane
	}
	if op := step.Stmt.Op; op == ir.While || op == ir.Repeat {
		outcome = ": polls at the end of a turn"
	}
	s.tell(lane, step.Stmt.String()+outcome)
}

func (s *story) step(step interp.Step) {
	if s.told > toldSteps {
		s.pending = nil
		return
	}
	s.flush("")
	s.state = s.monitor.State()
	// A loop is told at its back edge, where it polls, and not at each test.
	if op := step.Stmt.Op; !op.Block() || op == ir.If && len(step.Args) > 0 || step.Class == filc.PollInstruction {
		s.pending = &step
	}
	if step.Stmt.Line > 0 {
		s.line = step.Stmt.Line
	}
}

func (s *story) end(trap *interp.Trap) {
	s.told = min(s.told, toldSteps-3)
	if s.flush(""); trap != nil {
		s.tell(programLane, fmt.Sprintf("traps %s: %s", trap.Kind, trap.Message))
	}
}

func (s *story) name(base uint64) string {
	if name, ok := s.names[base]; ok {
		return name
	}
	return fmt.Sprintf("%#x", base)
}

func (s *story) event(e runtimeaxioms.Event) {
	if s.told > toldSteps {
		return
	}
	switch e.Kind {
	case runtimeaxioms.Allocated:
		outcome := ": refused"
		if base := e.Pointer.Addr; e.Pointer != (filc.Pointer{}) {
			old, reused := s.names[base]
			s.rename()
			if outcome = fmt.Sprintf(": %s at %#x", s.name(base), base); reused {
				outcome += ", where " + old + " was"
			}
		}
		s.flush(outcome)
	case runtimeaxioms.Freed:
		outcome := fmt.Sprintf("free answers %v", e.Result)
		if e.Pointer.Cap.IsObject() {
			outcome += " for " + s.name(e.Pointer.Cap.Base)
		}
		switch {
		case s.pending == nil: // realloc, told at its allocation
			s.tell(runtimeLane, outcome)
		case s.pending.Stmt.Op == ir.Free:
			s.flush(": " + outcome)
		default:
			s.tell(threadLane, outcome)
		}
	case runtimeaxioms.Paused:
		s.pause(e)
	}
}

func (s *story) pause(e runtimeaxioms.Event) {
	if s.pending != nil && s.pending.Class >= filc.PollInstruction {
		s.flush("") // the safepoint is all that the instruction does
	}
	var did []string
	if e.Rewrites > 0 {
		did = append(did, fmt.Sprintf("slots rewritten: %d", e.Rewrites))
	}
	for _, r := range e.Swept[:min(len(e.Swept), shownObjects)] {
		did = append(did, "sweeps "+s.name(r.Base))
	}
	if state := s.monitor.State(); state != s.state {
		did, s.state = append(did, "now "+state), state
	}
	if len(did) > 0 {
		s.tell(runtimeLane, "safepoint: "+strings.Join(did, ", "))
	} else if e.Changed {
		s.tell(runtimeLane, "safepoint")
	}
}

func (s *story) rename() {
	for o := range s.monitor.Objects() {
		s.names[o.Base] = fmt.Sprintf("o%d", o.Serial)
	}
}

func (s *story) picture() props.State {
	picture := props.State{Program: s.listing, Line: s.line}
	if s.told == 1 {
		return picture // the runtime has yet to start
	}
	s.rename()
	regions := props.Table{Title: "regions", Columns: []string{"object", "base", "size", "kind", "life"}}
	shown := map[uint64]bool{}
	for o := range s.monitor.Objects() {
		if len(shown) == shownObjects {
			break
		}
		shown[o.Base] = true
		node := props.Node{ID: s.name(o.Base), Facts: []string{fmt.Sprintf("%v, %d bytes", o.Kind, o.Size)}}
		switch {
		case o.Life == filc.Freed:
			node.Look = props.LookFreed
		case o.Root:
			node.Look = props.LookRoot
		case !o.Named:
			node.Look = props.LookDead
		}
		picture.Nodes = append(picture.Nodes, node)
		regions.Rows = append(regions.Rows, []string{node.ID, fmt.Sprintf("%#x", o.Base), fmt.Sprint(o.Size), o.Kind.String(), o.Life.String()})
	}
	for o := range s.monitor.Objects() {
		if !shown[o.Base] {
			break
		}
		for slot, w := range s.space.Words(o.Base, min(o.Size, shownObjects*memory.WordSize)) {
			if w.Cap.IsObject() && shown[w.Cap.Base] && o.Named {
				picture.Edges = append(picture.Edges, props.Edge{From: s.name(o.Base), To: s.name(w.Cap.Base), Label: fmt.Sprintf("+%d", slot-o.Base)})
			}
		}
	}
	picture.Tables = []props.Table{regions}
	return picture
}
