package sched

import (
	"fmt"
	"strings"
)

// Outcome is how an execution ended.
type Outcome uint8

const (
	// Finished means that the body returned.
	Finished Outcome = iota
	// Stopped means that the program called [Scheduler.Stop].
	Stopped
	// Pruned means that exhaustive search had already covered whatever could follow.
	Pruned
	// Deadlock means that threads remain and none can move.
	Deadlock
	// Livelock means that the step limit was reached, under a fair schedule.
	Livelock
	// Panicked means that the program panicked.
	Panicked
	// Diverged means that the execution could not repeat the one it was to repeat.
	Diverged
)

func (o Outcome) String() string {
	return [...]string{"finished", "stopped", "pruned", "deadlock", "livelock", "panic", "diverged"}[o]
}

// Failed reports whether the outcome is a deadlock, a livelock, a panic or a divergence.
func (o Outcome) Failed() bool { return o >= Deadlock }

// Result describes one execution.
type Result struct {
	Outcome Outcome
	// Message explains a failure: who waits where, or what diverged.
	Message string
	// Panic and Stack are the value and the stack of a panic.
	Panic any
	Stack string
	// Steps counts accesses, thread starts, wake-ups and flushes, in Run and Alone.
	Steps int
	// Preemptions counts the switches away from a thread that could have gone on.
	Preemptions int
	// Threads is the most threads that a Run had.
	Threads int
	// Branched says that there was a choice: another schedule exists.
	Branched bool
	// Schedule is filled in under Options.Record.
	Schedule Schedule
}

// describe says something of each live thread.
func (s *Scheduler) describe(say func(*Thread) string) string {
	var parts []string
	for a := range s.live.All {
		parts = append(parts, say(s.threads[a]))
	}
	return strings.Join(parts, "; ")
}

func (t *Thread) waits() string {
	text := fmt.Sprintf("%s waits at %s", Name(t.index()), t.next.At)
	if t.next.Op == OpLock {
		return fmt.Sprintf("%s for a mutex that %s holds", text, Name(t.next.mutex().holder.index()))
	}
	return text
}

func (t *Thread) stands() string { return fmt.Sprintf("%s is at %s", Name(t.index()), t.next.At) }

func (s *Scheduler) overrun(where string) string {
	return fmt.Sprintf("no end after %d steps: %s", s.options.MaxSteps, where)
}
