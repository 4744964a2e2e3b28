package sched

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Native runs each function on a goroutine of its own, with sync/atomic for every
// access, and returns when all have ended.
func Native(threads ...func(*Thread)) {
	var all sync.WaitGroup
	for id, body := range threads {
		all.Go(func() { body(&Thread{id: id, credit: math.MaxInt64, direct: true}) })
	}
	all.Wait()
}

func (w *Word) nativeCAS(old, v uint64) (seen uint64, ok bool) {
	for !atomic.CompareAndSwapUint64(&w.v, old, v) {
		if seen = atomic.LoadUint64(&w.v); seen != old {
			return seen, false
		}
	}
	return old, true
}

func spin(ready func() bool) {
	const spins, yields = 32, 4096
	for tries := 0; !ready(); tries++ {
		if tries >= yields {
			time.Sleep(50 * time.Microsecond)
		} else if tries >= spins {
			runtime.Gosched()
		}
	}
}
