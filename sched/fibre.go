package sched

import "iter"

// A berth is one iter.Pull coroutine. At any time one goroutine is parked in it,
// and next and yield, called in turn, each swap the caller with that goroutine.
// Letting any thread make the call hands the turn straight to the chosen thread:
// one switch, where going through a dispatcher takes two.
type berth struct {
	next    func() (struct{}, bool)
	yield   func(struct{}) bool
	pulling bool
}

// A fibre is a goroutine that runs only when another hands it the turn.
type fibre struct {
	parked *berth
	// goroutine is the runtime's name for it, for [Scheduler.Stuck].
	goroutine string
	ended     bool
}

// start prepares f to run body at its first turn. When body returns, the turn goes
// to whichever fibre is then parked in the berth made here.
func (f *fibre) start(body func()) {
	b := &berth{}
	b.next, _ = iter.Pull(func(yield func(struct{}) bool) {
		defer func() { f.ended = true }()
		b.yield = yield
		body()
	})
	f.parked = b
}

// handTo parks f, which is running, and resumes to.
func (f *fibre) handTo(to *fibre) {
	if b := f.trade(to); b.pulling {
		b.next()
	} else {
		b.yield(struct{}{})
	}
}

// trade books f into the berth that to is about to leave.
func (f *fibre) trade(to *fibre) *berth {
	b := to.parked
	f.parked, b.pulling = b, !b.pulling
	return b
}
