package programs

import (
	"fmt"
	"slices"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
)

// Refuted are the stronger statements that a program can refute: those of
// [runtimeaxioms.Refuted], and those that span instructions.
var Refuted = slices.Concat(runtimeaxioms.Refuted, spanning, []obligations.Statement{sameTrapKind})

var spanning = []obligations.Statement{
	checkOutlastsFree, noFreeDuringAccess, checkOutlastsPoll, freesOnlyAtSafepoints, nothingFreesAtPoll, loadYieldsStoredCap,
}

// A span is one instruction, with any handler or other thread that runs during it.
type span struct {
	stmt  *ir.Stmt
	class filc.Instruction
	// checked is the pointer of the latest access whose check passed, and lost
	// is set if that check would have passed before the span and fails after it.
	checked filc.Pointer
	lost    bool
	// frees counts the objects freed.
	frees int
}

func (s span) String() string {
	if s.lost {
		return fmt.Sprintf("the check on %v passes before %q and fails after it", s.checked, s.stmt)
	}
	return fmt.Sprintf("objects freed during %q: %d", s.stmt, s.frees)
}

// A reload is a pointer load from a slot, beside the program's last store to it.
type reload struct{ Stored, Loaded filc.Cap }

var (
	checkOutlastsFree = runtimeaxioms.Stronger("check_outlasts_free", "free_lifetime",
		"a check that has passed stays good across a free through another register",
		func(s span) bool { return s.stmt.Op != ir.Free || !s.lost })
	noFreeDuringAccess = runtimeaxioms.Stronger("no_free_during_access", "retention",
		"no free falls between a check and its access",
		func(s span) bool { return s.stmt.Op != ir.Load && s.stmt.Op != ir.Store || !s.lost })
	checkOutlastsPoll = runtimeaxioms.Stronger("check_outlasts_poll", "safepoints",
		"a check that has passed stays good across a poll",
		func(s span) bool { return s.class != filc.PollInstruction || !s.lost })
	freesOnlyAtSafepoints = runtimeaxioms.Stronger("frees_only_at_safepoints", "safepoints",
		"another thread's free shows only at a safepoint",
		func(s span) bool { return !filc.EvidencePreserving(s.class) || s.frees == 0 })
	nothingFreesAtPoll = runtimeaxioms.Stronger("nothing_frees_at_poll", "collector_live",
		"nothing is freed at a poll, not even by a signal handler",
		func(s span) bool { return s.class != filc.PollInstruction || s.frees == 0 })
	loadYieldsStoredCap = runtimeaxioms.Stronger("load_yields_stored_cap", "aux_round_trip",
		"a pointer load yields the very capability that was stored",
		func(r reload) bool { return r.Stored == r.Loaded })
	sameTrapKind = runtimeaxioms.Stronger("same_trap_kind", "same_behaviour",
		"a second free traps in the same way on every runtime",
		func(c comparison) bool { return c.end[0] == c.end[1] })
)

// spans finds the instances of those statements, in a run that judges any.
type spans struct {
	judge *obligations.Judge
	space *memory.Space
	on    bool

	open   span
	access filc.Access
	passed bool
	stored map[uint64]filc.Cap
}

func (s *spans) reset(judge *obligations.Judge, space *memory.Space) {
	*s = spans{judge: judge, space: space, on: slices.ContainsFunc(spanning, judge.Judges)}
}

func (s *spans) passes(c filc.Cap, a filc.Access) bool { return interp.Check(s.space, c, a) == "" }

func (s *spans) event(e runtimeaxioms.Event) {
	if e.Kind == runtimeaxioms.Freed && e.Result == filc.Ok && e.Pointer.Addr != 0 {
		s.open.frees++
	}
}

func (s *spans) end() {
	if s.open.stmt == nil {
		return
	}
	if s.open.lost = s.passed && !s.passes(s.open.checked.Cap, s.access); s.open.lost {
		s.passed = false
	}
	for _, o := range [...]*obligations.Obligation[span]{
		checkOutlastsFree, noFreeDuringAccess, checkOutlastsPoll, freesOnlyAtSafepoints, nothingFreesAtPoll,
	} {
		o.Check(s.judge, s.open)
	}
}

func (s *spans) step(step interp.Step) {
	if !s.on {
		return
	}
	op := step.Stmt.Op
	if op == ir.Memmove || op == ir.Memset || step.Class == filc.AllocInstruction {
		s.stored = nil // these change slots too
	}
	if !step.InHandler {
		s.end()
		s.open = span{stmt: step.Stmt, class: step.Class, checked: s.open.checked}
	}
	if op != ir.Load && op != ir.Store {
		return
	}
	p := step.Args[0].Pointer()
	access := interp.AccessOf(step.Stmt.Type, p.Addr, op == ir.Store)
	if !s.passes(p.Cap, access) {
		return
	}
	if !step.InHandler {
		s.open.checked, s.access, s.passed = p, access, true
	}
	if c, ok := s.stored[p.Addr]; ok && op == ir.Load && step.Stmt.Type == ir.Ptr {
		loadYieldsStoredCap.Check(s.judge, reload{c, s.space.Word(p.Addr).Cap})
	} else if step.Class == filc.PointerStoreInstruction {
		if s.stored == nil {
			s.stored = map[uint64]filc.Cap{}
		}
		s.stored[p.Addr] = step.Args[1].Pointer().Cap
	}
}
