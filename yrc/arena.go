package yrc

import (
	"sync"
	"sync/atomic"

	"github.com/oblige/oblige/sched"
)

// Cell is a reference to a cell: its address, and above that its [ID], which
// the algorithm never looks at. The zero value is nil.
type Cell uint64

// ID is the cell's name in events.
func (c Cell) ID() ID { return ID(c >> 32) }

func (c Cell) address() uint32 { return uint32(c) }

// The words of a cell, before its fields.
const (
	rcWord = iota
	claimWord
	descriptorWord
	valueWord
	headerWords
)

const (
	chunkBits = 12
	// MaxCells is the capacity of a heap.
	MaxCells = 1 << 26
)

// arena hands out cells, most recently freed first, so that a stale pointer
// soon meets a new cell. Chunks never move: threads index them without a lock.
type arena struct {
	chunks [MaxCells >> chunkBits]atomic.Pointer[[]sched.Word]
	stride int

	// live stands in for the allocator's lock under the scheduler: updating it
	// is a choice point and drains the store buffer.
	live  sched.Word
	ghost sched.Ghost

	mu     sync.Mutex
	free   []uint32
	top    uint32
	serial uint32
}

func (a *arena) reset(fields int) {
	if stride := headerWords + fields; stride > a.stride {
		a.stride = stride
		for i := 0; i < len(a.chunks) && a.chunks[i].Load() != nil; i++ {
			a.chunks[i].Store(nil)
		}
	}
	a.free, a.top, a.serial = a.free[:0], 0, 0
	a.live.Set(0)
}

func (a *arena) word(c Cell, i int) *sched.Word {
	at := c.address()
	if at == 0 {
		panic("yrc: nil dereference")
	}
	return &(*a.chunks[at>>chunkBits].Load())[int(at%(1<<chunkBits))*a.stride+i]
}

func (a *arena) allocate() Cell {
	a.mu.Lock()
	var at uint32
	if n := len(a.free); n > 0 {
		at, a.free = a.free[n-1], a.free[:n-1]
	} else {
		at = a.extend()
	}
	a.serial++
	c := Cell(a.serial)<<32 | Cell(at)
	a.mu.Unlock()
	for i := range a.stride {
		a.word(c, i).Set(0)
	}
	return c
}

// extend returns an address never used before. Address 0 is nil.
func (a *arena) extend() uint32 {
	if a.top++; a.top == MaxCells {
		panic("yrc: out of memory")
	}
	if chunk := &a.chunks[a.top>>chunkBits]; chunk.Load() == nil {
		words := make([]sched.Word, a.stride<<chunkBits)
		chunk.Store(&words)
	}
	return a.top
}

func (a *arena) dispose(c Cell) {
	a.mu.Lock()
	a.free = append(a.free, c.address())
	a.mu.Unlock()
}
