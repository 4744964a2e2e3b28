package props

import (
	"iter"
	"time"

	"github.com/oblige/oblige/sched"
)

// sized is a scenario with its number of operations.
type sized struct {
	scenario scenario
	ops      int
}

// upTo yields the small scenarios, smallest first.
func (s *Subject) upTo(ops int) iter.Seq[sized] {
	return func(yield func(sized) bool) {
		for n := 1; n <= ops && s.small != nil; n++ {
			for sc := range s.small(n) {
				if !yield(sized{sc, n}) {
					return
				}
			}
		}
	}
}

// lister draws one shard's share of the scenarios of a sweep. It is called with
// the campaign locked, so it has a watchdog of its own.
type lister struct {
	shard    Shard
	patience time.Duration
	pull     func() (sized, bool)
	stop     func()
	// goroutine is the coroutine that lists.
	goroutine string
	listed    int64
	err       error
}

func newLister(o *Options, scenarios iter.Seq[sized]) *lister {
	l := &lister{shard: o.shard(), patience: o.Patience}
	l.pull, l.stop = iter.Pull(func(yield func(sized) bool) { l.list(scenarios, yield) })
	l.pull()
	return l
}

// list first yields nothing, so that its goroutine is known before the subject is called.
func (l *lister) list(scenarios iter.Seq[sized], yield func(sized) bool) {
	// A panic loses its stack when it leaves the coroutine.
	defer func() {
		if err := halted(recover()); err != nil {
			panic(halt{err})
		}
	}()
	if l.goroutine = sched.Goroutine(); yield(sized{}) {
		scenarios(yield)
	}
}

// next returns the scenarios of one job, or nil after the last.
func (l *lister) next() []sized {
	return l.resume(func(w *worker) (mine []sized) {
		for len(mine) < scenariosPerJob {
			next, ok := l.pull()
			if !ok {
				break
			}
			w.moves.Add(1)
			if l.listed++; (l.listed-1)/scenariosPerJob%int64(l.shard.Count) == int64(l.shard.Index) {
				mine = append(mine, next)
			}
		}
		return mine
	})
}

// close ends the coroutine, and returns what went wrong in it.
func (l *lister) close() error {
	l.resume(func(*worker) []sized {
		l.stop()
		return nil
	})
	return l.err
}

// resume calls f, which switches to the coroutine, unless that has failed: one that hangs cannot be entered again.
func (l *lister) resume(f func(*worker) []sized) (mine []sized) {
	if l.err == nil {
		mine, l.err = watched(l.patience, func(w *worker) ([]sized, error) {
			w.goroutine.Store(&l.goroutine)
			return f(w), nil
		})
	}
	return mine
}
