package sched

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"
)

// A state is known by a 64-bit hash of memory, the store buffers and what each
// thread has seen. A deterministic thread that has seen the same is in the same state.
//
// Stopping at a known state would lose the races between the steps that led there
// this time and the steps that can follow. So each entry keeps a summary of what
// follows, and the path is raced against that (Yi, Wang and Yang, 2006).

// cache holds the states whose future has been searched.
type cache struct {
	states    map[uint64]searched
	summaries []summary
	interned  map[string]int32
	bytes     int
}

// searched says how fully a state's future was searched.
type searched struct {
	sleep       Set
	summary     int32
	preemptions int32
}

// summary is a set of uses, each by an actor.
type summary []uint64

func (s *summary) reach(words int) {
	if words > len(*s) {
		*s = append(*s, make([]uint64, words-len(*s))...)
	}
}

func (s *summary) join(other summary) {
	s.reach(len(other))
	for i, w := range other {
		(*s)[i] |= w
	}
}

// foresee adds a's use to the summary of what follows.
func (x *explorer) foresee(a Actor, u use) {
	if x.caching && x.reducing {
		bit := int(u)*x.width + x.slot(a)
		x.future.reach(bit/64 + 1)
		x.future[bit/64] |= 1 << (bit % 64)
	}
}

func mix(h, v uint64) uint64 { return scramble(bits.RotateLeft64(h, 23)*golden + v + 1) }

var pointSeed = maphash.MakeSeed()

func (x *explorer) forget(at string, keep []uint64) {
	h := maphash.String(pointSeed, at)
	for _, v := range keep {
		h = mix(h, v)
	}
	x.touch(nil, forgets, h)
}

// historyAfter is a's history once it has taken the given step.
func (x *explorer) historyAfter(step int, a Actor) uint64 {
	if step < x.floor {
		return mix(x.salt, uint64(a))
	}
	return x.path[step].history
}

// hashTouch brings the hashes of n's actor and of l up to date.
func (x *explorer) hashTouch(n *node, t touch, l *location) {
	var content uint64
	switch t.kind {
	case readsWord:
		return
	case learns:
		n.history = mix(n.history, t.value)
		return
	case forgets:
		n.history = mix(x.historyAfter(-1, n.actor), t.value)
		return
	case readsGhost, writesGhost:
		// A ghost's content is unknown, but follows from what its last writer had seen.
		if n.history = mix(n.history, l.content); n.actor.IsBuffer() {
			n.history = mix(n.history, x.locations.list[n.uses[0].location()].content)
		}
		if t.kind == readsGhost {
			return
		}
		content = scramble(n.history)
	case writesWord, bumpsWord, locks:
		content = mix(mix(x.salt, uint64(uintptr(t.on))), t.value)
	}
	x.state += content - l.content
	l.content = content
}

func (x *explorer) key(n *node) uint64 {
	s := x.s
	key := mix(mix(x.state, uint64(s.woken<<MaxThreads|s.live)), x.salt)
	for a := range s.filled.All {
		key = mix(key, uint64(a))
		for _, b := range s.threads[a.Thread()].buffer {
			key = mix(mix(key, uint64(uintptr(address(b.word)))), b.value)
		}
	}
	if x.Bounded {
		key = mix(key, uint64(n.current))
	}
	return key
}

// cached reports whether n's future has been searched, with no more actors asleep
// and no fewer preemptions to spend.
func (x *explorer) cached(n *node) bool {
	n.key = x.key(n)
	known, ok := x.cache.states[n.key]
	if !ok || x.Bounded && int(known.preemptions) > n.preemptions {
		return false
	}
	if known.sleep&^n.sleep != 0 {
		// Search again, with only those asleep that were so both times: then the
		// entry only ever grows stronger.
		n.sleep &= known.sleep
		n.sleepers = slices.DeleteFunc(n.sleepers, func(f footprint) bool { return !n.sleep.Has(f.actor) })
		return false
	}
	if len(x.path) > n.floor {
		x.future.join(x.cache.summaries[known.summary])
	}
	for i, word := range x.future {
		for ; word != 0; word &= word - 1 {
			bit := 64*i + bits.TrailingZeros64(word)
			x.raceFuture(x.actorIn(bit%x.width), use(bit/x.width))
		}
	}
	return true
}

// remember enters n, whose future has now been searched.
func (x *explorer) remember(n *node) {
	const stateBytes, summaryBytes = 56, 96 // with the maps' overhead
	c := &x.cache
	x.future.join(n.future)
	if n.tried.Len() < 2 {
		// Stopping here rather than at the next fork would save steps, but no execution.
		return
	}
	if c.states == nil || c.bytes > x.CacheBytes {
		*c = cache{states: map[uint64]searched{}, interned: map[string]int32{}}
	}
	number, ok := c.interned[x.future.bytes()]
	if !ok {
		kept := slices.Clone(x.future)
		number = int32(len(c.summaries))
		c.summaries, c.interned[kept.bytes()] = append(c.summaries, kept), number
		c.bytes += summaryBytes + 8*len(kept)
	}
	c.states[n.key] = searched{n.sleep, number, int32(n.preemptions)}
	c.bytes += stateBytes
}

// bytes views the summary as a map key, which is good for as long as it does not change.
func (s summary) bytes() string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), 8*len(s))
}
