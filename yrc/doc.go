// Package yrc is a port of YRC, Nim's concurrent cycle collector, written once
// for goroutines and for the deterministic scheduler.
//
// Cells are reference counted, but counts change lazily: a copy or a drop only
// joins a queue, and a cell is freed only by a collection. There is no
// collector thread. Any mutator may collect, several at once, in five phases:
//
//  1. Start (collection.go, slots.go). Drain the queues, which turns each drop into a
//     candidate. Take a slot and a fresh tag, and enter the fence.
//  2. Capture (capture.go, claim.go). Search for SCCs from the candidates,
//     claiming each cell with the tag and saving its count.
//  3. Deadness (deadness.go). An SCC is dead if its saved counts are all
//     explained by edges inside it and from other dead SCCs.
//  4. Validation (validate.go). Mutators ran all the while, so demote any dead
//     SCC that one of them may have touched.
//  5. Commit (commit.go, grace.go). Cut the dead cells loose and stamp the
//     survivors. Another capture may still hold a stale pointer to a dead cell,
//     so the batch is parked until those captures end.
//
// Why validation suffices: only a cell's owner clears its flag, and does so
// before saving the count; every decrement by others sets the flag in the same
// atomic step. So an unflagged cell with its saved count has had no count
// change since its claim. A change that was queued when the peek began is
// therefore still queued, and the peek sees it. Each edge was in the heap after
// its target's count was saved, and no edge leaves the heap without a
// decrement. Hence, when the peek began, the edges among the dead cells were
// all their references.
//
// With every upstream [Fault] on, this is the algorithm as published.
package yrc
