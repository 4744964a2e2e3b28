// Package sched runs concurrent code in two ways: natively, on goroutines and
// sync/atomic, or under a deterministic scheduler that decides every interleaving.
//
// The code is written once, against a [Thread]'s accesses to words and mutexes.
// Under a [Scheduler] each access is a step. A thread gives up its turn just
// before a step, so the plain Go code that follows an access, up to the next one,
// is atomic with it. Each access names its point in the code, such as
// "claim.cas"; a [Schedule] is written in those names and so survives edits.
//
// [Scheduler.Execute] runs one execution, with a [Strategy] making every choice.
// [Scheduler.Explore] covers every schedule.
//
// Threads must be deterministic, and may wait only in [Thread.Lock] and
// [Thread.Await]: no channels, clocks, map iteration or goroutines of their own.
package sched
