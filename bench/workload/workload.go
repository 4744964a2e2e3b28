// Package workload holds the standard programs on which concurrency explorers are
// compared. Readers, LastZero, Indexer and Filesystem are those of Abdulla, Aronis,
// Jonsson and Sagonas, "Optimal Dynamic Partial Order Reduction", POPL 2014.
package workload

import (
	"fmt"
	"slices"

	"github.com/oblige/oblige/sched"
)

// Program is a workload with its memory. It panics if one of its assertions fails.
type Program struct {
	Name    string
	reset   func()
	threads []func(*sched.Thread)
	check   func()
}

// Body is one execution of the program on s.
func (p Program) Body(s *sched.Scheduler) func() {
	return func() {
		p.reset()
		s.Run(p.threads...)
		if p.check != nil {
			p.check()
		}
	}
}

func copies(n int, thread func(*sched.Thread)) []func(*sched.Thread) {
	return slices.Repeat([]func(*sched.Thread){thread}, n)
}

func assert(ok bool, what string) {
	if !ok {
		panic(what)
	}
}

// Readers has one writer of x, and n threads that read a word of their own and then x.
func Readers(n int) Program {
	own := make([]sched.Word, n+1)
	x := &own[0]
	threads := copies(n+1, func(t *sched.Thread) {
		t.Load(&own[t.ID()], sched.SeqCst, "own")
		t.Load(x, sched.SeqCst, "read")
	})
	threads[0] = func(t *sched.Thread) { t.Store(x, 42, sched.Release, "write") }
	return Program{Name: fmt.Sprintf("readers(%d)", n), reset: func() { clear(own) }, threads: threads}
}

// LastZero has one thread that searches an array downwards for a 0, while each of n
// others writes one more than its left neighbour.
func LastZero(n int) Program {
	a := make([]sched.Word, n+1)
	threads := copies(n+1, func(t *sched.Thread) {
		left := t.Load(&a[t.ID()-1], sched.SeqCst, "left")
		t.Store(&a[t.ID()], left+1, sched.Release, "own")
	})
	threads[0] = func(t *sched.Thread) {
		for i := n; t.Load(&a[i], sched.SeqCst, "search") != 0; {
			i--
		}
	}
	return Program{Name: fmt.Sprintf("lastzero(%d)", n), reset: func() { clear(a) }, threads: threads}
}

// Indexer has n threads that each insert four values into an open-addressed table.
func Indexer(n int) Program {
	table := make([]sched.Word, 128)
	threads := copies(n, func(t *sched.Thread) {
		for m := 1; m <= 4; m++ {
			w := 11*m + t.ID()
			for h := 7 * w; ; h++ {
				if _, ok := t.CAS(&table[h%len(table)], 0, uint64(w), "insert"); ok {
					break
				}
			}
		}
	})
	return Program{Name: fmt.Sprintf("indexer(%d)", n), reset: func() { clear(table) }, threads: threads}
}

// Filesystem has n threads that each find a free block for an inode, under locks.
func Filesystem(n int) Program {
	type locked struct {
		sched.Mutex
		sched.Word
	}
	inodes, blocks := make([]locked, 32), make([]locked, 26)
	threads := copies(n, func(t *sched.Thread) {
		inode := &inodes[t.ID()]
		t.Lock(&inode.Mutex, "inode.lock")
		found := t.Load(&inode.Word, sched.Plain, "inode.read") != 0
		for b := 2 * t.ID() % len(blocks); !found; b = (b + 1) % len(blocks) {
			block := &blocks[b]
			t.Lock(&block.Mutex, "block.lock")
			if found = t.Load(&block.Word, sched.Plain, "block.read") == 0; found {
				t.Store(&block.Word, 1, sched.Plain, "block.take")
				t.Store(&inode.Word, uint64(b+1), sched.Plain, "inode.write")
			}
			t.Unlock(&block.Mutex, "block.unlock")
		}
		t.Unlock(&inode.Mutex, "inode.unlock")
	})
	return Program{Name: fmt.Sprintf("filesystem(%d)", n), reset: func() { clear(inodes); clear(blocks) }, threads: threads}
}

// Counter has three threads that each add 1 to a word k times, in a CAS loop.
func Counter(k int) Program {
	x := new(sched.Word)
	threads := copies(3, func(t *sched.Thread) {
		for done := 0; done < k; {
			v := t.Load(x, sched.SeqCst, "load")
			if _, ok := t.CAS(x, v, v+1, "cas"); ok {
				done++
			}
			t.Forget("retry", uint64(done))
		}
	})
	return Program{
		Name: fmt.Sprintf("counter(%d)", k), reset: func() { x.Set(0) }, threads: threads,
		check: func() { assert(x.Peek() == uint64(3*k), "an increment was lost") },
	}
}

// Mix is 300 steps of loads, stores and additions by three threads, for throughput.
func Mix() Program {
	words := make([]sched.Word, 4)
	sum := &words[3]
	threads := copies(3, func(t *sched.Thread) {
		own, right := &words[t.ID()], &words[(t.ID()+1)%3]
		for range 25 {
			t.Store(own, t.Load(right, sched.SeqCst, "right")+1, sched.SeqCst, "own")
			t.Add(sum, 1, sched.SeqCst, "add")
			t.Load(sum, sched.SeqCst, "sum")
		}
	})
	return Program{
		Name: "mix", reset: func() { clear(words) }, threads: threads,
		check: func() { assert(sum.Peek() == 75, "an addition was lost") },
	}
}
