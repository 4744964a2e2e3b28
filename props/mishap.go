package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
)

// The ids of the violations that any execution can commit, whatever its obligations.
const (
	Deadlock       = "execution/deadlock"
	Livelock       = "execution/livelock"
	Panic          = "execution/panic"
	Stuck          = "execution/stuck"
	Nondeterminism = "execution/nondeterminism"
)

// Mishaps describes those violations.
var Mishaps = []*obligations.Info{
	newMishap(Deadlock, "Some thread can always run, until all have ended."),
	newMishap(Livelock, "An execution ends within the limit on steps."),
	newMishap(Panic, "The subject does not panic."),
	newMishap(Stuck, "The subject neither spins nor blocks outside the scheduler."),
	newMishap(Nondeterminism, "The same scenario and schedule give the same execution."),
}

func newMishap(id, gloss string) *obligations.Info {
	return &obligations.Info{ID: id, Gloss: gloss, Ours: true, Hypotheses: []obligations.Label{}}
}

// Mishap describes a mishap, or is nil for any other id.
func Mishap(id string) *obligations.Info {
	if i := slices.IndexFunc(Mishaps, func(m *obligations.Info) bool { return m.ID == id }); i >= 0 {
		return Mishaps[i]
	}
	return nil
}

func mishapViolation(id, values string) obligations.Violation {
	return obligations.Violation{ID: id, Broken: obligations.Conclusion, Meaning: Mishap(id).Gloss, Values: values}
}

// mishapOf returns the violation that the end of an execution is, if it is one.
func mishapOf(r *sched.Result) (obligations.Violation, bool) {
	switch r.Outcome {
	case sched.Deadlock:
		return mishapViolation(Deadlock, r.Message), true
	case sched.Livelock:
		return mishapViolation(Livelock, r.Message), true
	case sched.Panicked:
		return mishapViolation(Panic, fmt.Sprintf("%v%s", r.Panic, panicSite(r.Stack))), true
	}
	return obligations.Violation{}, false
}

const inFunction = ", in "

// panicSite names the code that panicked, given the stack of the function that recovered.
func panicSite(stack string) string {
	if i := strings.LastIndex(stack, "\npanic("); i >= 0 {
		stack = stack[i+1:]
	}
	return topFrame(stack)
}

// stuckViolation names the cause of a hang, given the stack of the goroutine that hangs.
func stuckViolation(stack string) obligations.Violation {
	return mishapViolation(Stuck, "it "+hangOf(stack, "spins without giving the scheduler a turn", "blocks outside the scheduler")+topFrame(stack))
}

// hangOf picks the words for a goroutine that hangs, and adds what it blocks on.
func hangOf(stack, spins, blocks string) string {
	head, _, _ := strings.Cut(stack, "\n")
	_, state, _ := strings.Cut(strings.TrimSuffix(head, "]:"), "[")
	if state, _, _ = strings.Cut(state, ","); state == "running" || state == "runnable" || state == "" {
		return spins
	}
	return blocks + " (" + state + ")"
}
