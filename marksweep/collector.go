package marksweep

import (
	"fmt"

	model "github.com/oblige/oblige/model/marksweep"
)

// collector is the state of a shard's collection.
type collector struct {
	phase model.Phase
	// head starts the list of all traced objects, and listed is its length.
	head   Word
	listed int
	// swept is the last object that the sweep has kept: the sweep goes on at
	// its link, or at head while it is nil.
	swept Word
	// grey holds traced objects only. Nothing frees those during marking, so none can dangle.
	grey       []Word
	overflowed bool
	// allocated counts the bytes of traced objects since the last cycle ended.
	allocated int
	steps     int
}

// Step is the account of one slice. Its zero value means that none ran.
type Step struct {
	// Number counts slices from 1, across cycles.
	Number int
	Budget int
	// Freed counts the traced objects that the slice freed, and Remaining those still listed.
	Freed, Remaining int
}

// String returns the slice's line of the trace.
func (s Step) String() string {
	return fmt.Sprintf("gc: step %d budget=%d freed=%d remaining=%d", s.Number, s.Budget, s.Freed, s.Remaining)
}

// Phase returns the collector's phase.
func (s *Shard) Phase() model.Phase { return s.phase }

// List returns the first of the traced objects. [Shard.Peek] gives the link to the next.
func (s *Shard) List() Word { return s.head }

// Overflowed reports whether the grey stack ran out of room in the latest cycle.
func (s *Shard) Overflowed() bool { return s.overflowed }

// track lists a newborn traced object.
func (s *Shard) track(o Word, size int) {
	words := s.memory.at(o)
	words[headerWord] |= Word(tracedFlag)
	words[linkWord], s.head = s.head, o
	s.listed++
	s.allocated += size * WordSize
	switch s.phase {
	case model.Mark:
		if !s.has(BornWhiteInMark) {
			s.paint(o, model.Black)
		}
	case model.Sweep:
		// The object must end up behind the cursor, and white. Were it black
		// there, nothing would whiten it, and the next cycle would never scan it.
		if s.has(BornBlackBehindSweep) {
			s.paint(o, model.Black)
		} else if s.swept == 0 {
			s.swept = o
		}
	}
}

// Safepoint begins a cycle if the goal is met, and runs one slice if a cycle is open.
func (s *Shard) Safepoint() Step {
	if s.allocated >= s.config.Goal {
		s.Begin()
	}
	return s.Slice(s.config.Budget)
}

// Begin takes the snapshot, unless a cycle is open already.
func (s *Shard) Begin() {
	if s.phase != model.Idle {
		return
	}
	s.overflowed = false
	for _, root := range s.registers {
		if root != 0 && (!s.has(RootsSkipOwned) || s.header(root).Colour() != model.Owned) {
			s.walk(root)
		}
	}
	s.emitPhase(model.Mark)
}

// Slice scans up to budget objects. Once marking is done, in the same slice or
// a later one, it sweeps up to budget objects. It does nothing while idle.
func (s *Shard) Slice(budget int) Step {
	if s.phase == model.Idle {
		return Step{}
	}
	s.steps++
	step := Step{Number: s.steps, Budget: budget}
	if s.has(SliceOneShort) {
		budget--
	}
	if s.phase == model.Mark {
		s.mark(budget)
	}
	if s.phase == model.Sweep {
		step.Freed = s.sweep(budget)
	}
	step.Remaining = s.listed
	return step
}

// Teardown discards the registers and frees every traced object, in whatever phase.
func (s *Shard) Teardown() {
	// With the barrier still on, a dying object would shade one that is gone.
	if !s.has(TeardownKeepsBarrier) {
		s.phase = model.Idle
	}
	for register := range s.registers {
		s.Assign(register, 0)
	}
	for s.head != 0 {
		o := s.head
		s.head = *s.link(o)
		s.destroy(o)
	}
	s.collector = collector{grey: s.grey[:0], steps: s.steps}
}

// emitPhase enters a phase and says so. A story places the step at its caller.
func (s *Shard) emitPhase(phase model.Phase) {
	s.phase = phase
	s.config.Observer.Entered(phase)
}

// barrier is Yuasa's. The program may have copied v to a register or a black
// object, so the reference that goes may be the marker's only way to it.
func (s *Shard) barrier(v Word) {
	if s.phase == model.Mark && !s.has(NoBarrier) {
		s.walk(v)
	}
}

// walk shades v if it is traced, and otherwise the traced objects inside it.
// An owned value may die before the next slice, so it is never queued: it is a
// tree, and is walked at once, at no cost to the budget.
func (s *Shard) walk(v Word) {
	header := s.header(v)
	switch colour := header.Colour(); {
	case colour == model.Owned:
		if header.isContainer() || s.config.Layout.MayGCRef[header.Class()] {
			s.eachPointer(v, func(_ kind, inner Word) { s.walk(inner) })
		}
	case colour == model.White || s.has(ShadeIgnoresColour):
		s.shade(v)
	}
}

func (s *Shard) shade(o Word) {
	if s.config.GreyLimit != 0 && len(s.grey) == s.config.GreyLimit {
		s.paint(o, model.Black)
		s.overflowed = true
		return
	}
	s.paint(o, model.Grey)
	s.grey = append(s.grey, o)
}

func (s *Shard) mark(budget int) {
	overflowedEarlier := s.overflowed
	for ; budget > 0 && len(s.grey) > 0; budget-- {
		last := len(s.grey) - 1
		o := s.grey[last]
		s.grey = s.grey[:last]
		s.eachPointer(o, func(k kind, v Word) {
			if k == gcref || !s.has(ScanSkipsOwned) {
				s.walk(v)
			}
		})
		s.paint(o, model.Black)
	}
	// An object that did not fit was never scanned, so nothing is known to be dead.
	if overflowedEarlier || s.overflowed && !s.has(OverflowMissedInSlice) {
		s.grey = s.grey[:0]
		for o := s.head; o != 0; o = *s.link(o) {
			s.paint(o, model.Black)
		}
	}
	if len(s.grey) == 0 || s.has(MarkEndsWithBudget) {
		s.grey, s.swept = s.grey[:0], 0
		s.emitPhase(model.Sweep)
	}
}

func (s *Shard) sweep(budget int) (freed int) {
	if s.has(SweepRestarts) {
		s.swept = 0
	}
	for ; (budget > 0 || s.has(SweepIgnoresBudget)) && *s.link(s.swept) != 0; budget-- {
		if o := *s.link(s.swept); s.header(o).Colour() == model.White {
			s.reclaim(o)
			freed++
		} else {
			if !s.has(SweepKeepsBlack) {
				s.paint(o, model.White)
			}
			s.swept = o
		}
	}
	if *s.link(s.swept) == 0 {
		if !s.has(GoalNeverReset) {
			s.allocated = 0
		}
		s.emitPhase(model.Idle)
	}
	return freed
}

// reclaim unlinks the dead object at the cursor, and frees it with all that it owns.
func (s *Shard) reclaim(o Word) {
	*s.link(s.swept) = *s.link(o)
	if s.has(SweepUnlinksAtHead) {
		s.head = *s.link(o)
	}
	if !s.has(SweepKeepsCount) {
		s.listed--
	}
	if s.has(SweepLeaksOwned) {
		s.release(o)
	} else {
		s.destroy(o)
	}
}

// link returns the link that follows an object, or the head of the list for nil.
func (s *Shard) link(after Word) *Word {
	if after == 0 {
		return &s.head
	}
	return &s.memory.at(after)[linkWord]
}
