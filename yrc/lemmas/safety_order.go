package lemmas

import (
	"fmt"

	. "github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/obligations"
)

// §7 and §8 of yrc_proof.lean. Both theorems conclude False, so no instance
// meets all their hypotheses. Each is judged in the equivalent form in which
// the other hypotheses imply that the last one is false.

// denied is the last hypothesis of such a theorem. It picks no cases.
func denied[I any](name, meaning string) Clause[I] {
	return Premise(name, meaning+" (the theorem concludes False, so its conclusion is judged as the denial of this)", func(I) bool { return true })
}

// absurdity is part of an instance of such a theorem.
type absurdity struct {
	// bare marks a model instance without the last hypothesis, whose conclusion is False itself.
	bare bool
}

func (a absurdity) denies(last bool) bool { return !a.bare && !last }

// section is one passage through the fence: raising the own counter, the check that passed, and lowering it.
type section struct{ inc, chk, dec Time }

// dekker is a sequence operation, and a collection whose counter was up while it ran.
type dekker struct {
	absurdity
	mut, gc section
}

func (i dekker) String() string {
	return fmt.Sprintf("mutInc = %v, mutChk = %v, and the mutator left at %v; gcInc = %v, gcChk = %v, and the collector left at %v",
		i.mut.inc, i.mut.chk, i.mut.dec, i.gc.inc, i.gc.chk, i.gc.dec)
}

var fenceMutualExclusion = New(Spec[dekker]{
	ID: "yrc/fence_mutual_exclusion", Source: safetyProof,
	Gloss: "A sequence operation and a collection cannot both find the other's counter at 0, so they are never inside the fence together.",
	Given: []Clause[dekker]{
		Owed("h_mut_po", "the mutator raises its counter before it checks the collectors'",
			func(i dekker) bool { return i.mut.inc < i.mut.chk }).By("yrc.Thread.InSequence"),
		Owed("h_gc_po", "the collector raises its counter before it checks the mutators'",
			func(i dekker) bool { return i.gc.inc < i.gc.chk }).By("yrc.Thread.enterFence"),
		Owed("h_mut_read0", "a mutator enters only on a check that comes before the collector raises its counter",
			func(i dekker) bool { return i.mut.chk < i.gc.inc }).By("yrc.Thread.InSequence"),
		denied[dekker]("h_gc_read0", "the collector's check comes before the mutator raises its counter"),
		Definition("gSeqActive", "the collector's check passes only before the mutator has raised its counter, or after it has left",
			func(i dekker) bool { return i.gc.chk < i.mut.inc || i.mut.dec <= i.gc.chk }).By("yrc.Thread.enterFence"),
	},
	Then:  func(i dekker) bool { return i.denies(i.gc.chk < i.mut.inc) },
	Model: genDekker,
})

// lockID is a lock, by its lockLevel: 0 is gMergeLock.
type lockID int

// noLock is held by a thread that holds none, and awaited by one that awaits none.
const noLock lockID = -1

func (l lockID) String() string {
	switch l {
	case noLock:
		return "no lock"
	case 0:
		return "gMergeLock"
	}
	return fmt.Sprintf("the lock of stripe %d", int(l)-1)
}

// nesting is a thread that asks for one lock while it holds another.
type nesting struct{ held, waited lockID }

func (n nesting) ascends() bool { return n.waited == noLock || n.held < n.waited }

type lockCycle struct {
	absurdity
	one, two nesting
}

func (i lockCycle) String() string {
	return fmt.Sprintf("one thread holds %v and asks for %v; another holds %v and asks for %v", i.one.held, i.one.waited, i.two.held, i.two.waited)
}

var noDeadlockFromTotalOrder = New(Spec[lockCycle]{
	ID: "yrc/no_deadlock_from_total_order", Source: safetyProof,
	Gloss: "Two threads that take locks in ascending order cannot each wait for one that the other holds.",
	Given: []Clause[lockCycle]{
		Owed("h1", "a thread asks only for a lock above those that it holds", func(i lockCycle) bool { return i.one.ascends() }).By("yrc.Thread.drain"),
		Owed("h2", "so did each thread that has held that lock", func(i lockCycle) bool { return i.two.ascends() }).By("yrc.Thread.drain"),
		Premise("h_wait1", "the first thread asks for the second's lock", func(i lockCycle) bool { return i.one.waited == i.two.held }),
		denied[lockCycle]("h_wait2", "the second thread asks for the first's lock"),
	},
	Then:  func(i lockCycle) bool { return i.denies(i.two.waited == i.one.held && i.one.held != noLock) },
	Model: genLockCycle,
})
