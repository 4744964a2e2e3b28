package sched

import (
	"cmp"
	"fmt"
)

// DefaultCacheBytes bounds the state cache when [Search] gives no bound.
const DefaultCacheBytes = 48 << 20

// Search sets up an exhaustive search. The zero value covers every schedule under SC.
type Search struct {
	Memory Memory
	// MaxSteps is as in [Options]. An execution of over half as many cuts the search short.
	MaxSteps int
	// MaxExecutions, if not 0, cuts the search short.
	MaxExecutions int
	// Bounded limits the search to schedules of at most Preemptions preemptions.
	Bounded     bool
	Preemptions int
	// NoReduction tries both orders of independent steps too.
	NoReduction bool
	// NoCache searches on from a state each time it is reached.
	NoCache bool
	// CacheBytes bounds the state cache, roughly. A full cache is emptied.
	CacheBytes int
}

// Coverage says what a search did.
type Coverage struct {
	// Complete says that every schedule, within the preemption bound if there is one,
	// is equivalent to one that was run. Otherwise Why says what cut the search short.
	Complete bool
	Why      string
	// Executions and Steps count all the work done.
	Executions, Steps int
	// Traces counts the distinct executions that ran to their end, and Pruned those
	// abandoned as redundant. The rest of Executions were repeats.
	Traces, Pruned int
	// Moving says that words, mutexes or ghosts changed address between executions,
	// so that the search had to do without its cache and with less reduction.
	Moving bool
}

// Explore runs body, as [Scheduler.Execute] does, until every schedule is covered.
// It calls visit after each execution, and stops if that returns false. A nil visit
// stops at the first failure. visit may repeat the execution with [Scheduler.Last].
//
// body must start from the same state each time. The search is fastest if its words,
// mutexes and ghosts are allocated once and reset by body. Other state that threads
// share must be declared with [Thread.Reads] and [Thread.Writes].
func (s *Scheduler) Explore(search Search, body func(), visit func(Result) bool) Coverage {
	x := &s.explorer
	search.CacheBytes = cmp.Or(search.CacheBytes, DefaultCacheBytes)
	x.s, x.Search, x.body, x.visit, x.coverage = s, search, body, visit, Coverage{}
	x.reducing = !x.NoReduction && !x.Bounded
	x.optimal, x.caching, x.moving, x.moves = x.reducing, !x.NoCache, false, 0
	x.locations.forgetNumbers()
	for x.pass() {
		x.coverage.Traces, x.coverage.Pruned = 0, 0
	}
	x.body, x.visit, x.cache, x.wakeups = nil, nil, cache{}, wakeups{}
	x.coverage.Complete, x.coverage.Moving = x.coverage.Why == "", x.moving
	return x.coverage
}

// explorer is a depth-first search over schedules, which runs the program again
// from its start for each branch.
//
// It has two forms of partial-order reduction. Wakeup trees (wakeup.go) run exactly
// one execution for each trace, but a subtree relies on its ancestors for part of
// its coverage and so cannot be cached. Source sets (reduce.go) may run a few more,
// and cover each subtree in full, which the state cache (cache.go) needs. The search
// starts with the first, and starts again with the second if states recur.
type explorer struct {
	Search
	s        *Scheduler
	body     func()
	visit    func(Result) bool
	coverage Coverage

	reducing, optimal, caching bool
	// moving says that addresses mean nothing from one execution to the next;
	// moves counts the times that one was seen to change.
	moving bool
	moves  int
	// again asks for a new pass, because this one assumed something false.
	again bool

	search
	tracer
	wakeups
	cache cache
	// future summarises what follows the state to which the search has backed up.
	future  summary
	privacy privacy
}

// pass searches from scratch, and reports whether another pass is needed.
func (x *explorer) pass() bool {
	x.again, x.verifying, x.path, x.future = false, false, x.path[:0], x.future[:0]
	x.resetOrder()
	x.wakeups, x.cache, x.privacy = wakeups{}, cache{}, privacy{}
	for more := true; more; more = x.backtrack() {
		x.locations.unseen = false
		goOn := x.execute()
		if goOn && !x.again && x.locations.unseen && !x.moving {
			// Only a second run can tell whether the new addresses are there to stay.
			x.verifying = true
			goOn = x.execute()
			x.verifying = false
		}
		if !goOn || x.again {
			return goOn
		}
	}
	return x.privacy.broken
}

func (x *explorer) execute() (goOn bool) {
	c := &x.coverage
	if x.MaxExecutions > 0 && c.Executions >= x.MaxExecutions {
		c.Why = fmt.Sprintf("the limit of %d executions was reached", x.MaxExecutions)
		return false
	}
	result := x.s.Execute(Options{Strategy: x, Memory: x.Memory, MaxSteps: x.MaxSteps}, x.body)
	overlong := x.s.overlong
	c.Executions++
	c.Steps += result.Steps
	if !x.verifying && result.Outcome == Pruned {
		c.Pruned++
	} else if !x.verifying {
		c.Traces++
	}
	switch {
	case x.visit == nil && result.Outcome.Failed():
		c.Why = fmt.Sprintf("%s: %s", result.Outcome, result.Message)
	case x.visit != nil && !x.visit(result):
		c.Why = "the search was stopped"
	case result.Outcome == Diverged:
		c.Why = result.Message
	case overlong:
		c.Why = fmt.Sprintf("an execution took over %d steps; a thread may spin outside Await", cmp.Or(x.MaxSteps, DefaultMaxSteps)/2)
	}
	return c.Why == ""
}

// useSourceSets gives up wakeup trees, if they are in use.
func (x *explorer) useSourceSets() {
	if x.optimal {
		x.optimal, x.again = false, true
	}
}

// moved deals with an address that differs from the last execution's. At first
// the program may only have grown a buffer.
func (x *explorer) moved() {
	x.again = true
	x.locations.forgetAddresses()
	if x.moves++; x.moves > 2 {
		x.moving, x.optimal, x.caching = true, false, false
	}
}
