package props

import "github.com/oblige/oblige/obligations"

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
	mishap(Deadlock, "Some thread can always run, until all have ended."),
	mishap(Livelock, "An execution ends within the limit on steps."),
	mishap(Panic, "The subject does not panic."),
	mishap(Stuck, "The subject neither spins nor blocks outside the scheduler."),
	mishap(Nondeterminism, "The same scenario and schedule give the same execution."),
}

func mishap(id, gloss string) *obligations.Info {
	return &obligations.Info{ID: id, Gloss: gloss, Ours: true, Hypotheses: []obligations.Label{}}
}
