package marksweep

import model "github.com/oblige/oblige/model/marksweep"

// Word is a scalar or a reference; 0 is nil. The low half of a reference is an
// address. The high half numbers the allocation, so that an [Observer] can tell
// a stale reference from one to the next cell at that address.
type Word uint64

// WordSize is the size of a word in bytes.
const WordSize = 8

// Serial returns the number of the allocation that w refers to, from 1.
func (w Word) Serial() int { return int(w >> 32) }

func (w Word) address() int { return int(uint32(w)) }

// Observer is told what happens to a shard's memory, just before it happens,
// and when the collector has entered a phase.
type Observer interface {
	Allocated(cell Word)
	Touched(cell Word)
	Freed(cell Word)
	Entered(model.Phase)
}

type unobserved struct{}

func (unobserved) Allocated(Word)      {}
func (unobserved) Touched(Word)        {}
func (unobserved) Freed(Word)          {}
func (unobserved) Entered(model.Phase) {}

// arena is memory that never moves a cell, and reuses a freed one at once.
type arena struct {
	observer Observer
	words    []Word
	// vacant heads a list of freed cells for each size, linked through their first words.
	vacant  map[int]Word
	serials Word
}

func (a *arena) reset(observer Observer) {
	if a.vacant == nil {
		a.vacant = map[int]Word{}
	}
	clear(a.vacant)
	// Address 0 stays empty, to end the lists.
	a.observer, a.words, a.serials = observer, append(a.words[:0], 0), 0
}

// allocate returns a zeroed cell of the given number of words.
func (a *arena) allocate(size int) Word {
	address := a.vacant[size]
	if address == 0 {
		address = Word(len(a.words))
		a.words = append(a.words, make([]Word, size)...)
	} else {
		a.vacant[size] = a.words[address]
		clear(a.words[address:][:size])
	}
	a.serials++
	cell := a.serials<<32 | address
	a.observer.Allocated(cell)
	return cell
}

func (a *arena) free(cell Word, size int) {
	a.observer.Freed(cell)
	a.words[cell.address()], a.vacant[size] = a.vacant[size], Word(cell.address())
}

// inUse counts the words that are on no list of freed cells.
func (a *arena) inUse() int {
	words := len(a.words) - 1
	for size, address := range a.vacant {
		for ; address != 0; address = a.words[address] {
			words -= size
		}
	}
	return words
}

// at returns the memory from the start of a cell. It is valid until the next allocation.
func (a *arena) at(cell Word) []Word {
	a.observer.Touched(cell)
	return a.words[cell.address():]
}
