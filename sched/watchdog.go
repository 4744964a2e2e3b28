package sched

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// watchdog is the part of a scheduler that other goroutines may look at. The step
// limit bounds every execution, except one in which a thread loops without a step
// or blocks outside the scheduler. Only an outside clock can notice that.
type watchdog struct {
	beat       atomic.Uint64
	mu         sync.Mutex
	goroutines []string
}

func (w *watchdog) begin(caller *fibre) {
	if w.beat.Load()%2 == 1 {
		panic("sched: Execute inside an execution")
	}
	w.beat.Add(1)
	if caller.goroutine == "" {
		w.enrol(caller)
	}
}

func (w *watchdog) end() { w.beat.Add(1) }

// enrol notes that the calling goroutine is f.
func (w *watchdog) enrol(f *fibre) {
	f.goroutine = Goroutine()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.goroutines = append(w.goroutines, f.goroutine)
}

// Beat is odd during an execution and changes with each. If one odd value lasts
// for seconds, the execution is stuck. Any goroutine may call it.
func (s *Scheduler) Beat() uint64 { return s.watchdog.beat.Load() }

// Stuck returns the stack of the thread that has the turn; outside Run, that of the
// goroutine which first called Execute. Any goroutine may call it. A stuck
// scheduler cannot be closed or used again.
func (s *Scheduler) Stuck() string {
	stacks := Stacks()
	s.watchdog.mu.Lock()
	defer s.watchdog.mu.Unlock()
	for _, name := range s.watchdog.goroutines {
		if stack, ok := stacks[name]; ok && !strings.HasPrefix(stack, name+" [coroutine") {
			return strings.Clone(stack)
		}
	}
	return ""
}

// Goroutine is the runtime's name for the calling goroutine, for a watchdog to look up in [Stacks].
func Goroutine() string {
	var head [64]byte
	name, _, _ := strings.Cut(string(head[:runtime.Stack(head[:], false)]), " [")
	return name
}

// Stacks prints the stack of each goroutine, under its name. It stops the world.
func Stacks() map[string]string {
	dump := make([]byte, 16<<20)
	stacks := map[string]string{}
	for stack := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		name, _, _ := strings.Cut(stack, " [")
		stacks[name] = stack
	}
	return stacks
}
