// Package memory is the real heap that the machine and a runtime share: a
// sparse address space of bytes, stored capabilities and object headers.
//
// Every change goes through a method of [Space], which can keep a [Journal].
// A checker thus learns what a step changed from the memory itself, and not
// from the runtime under test.
package memory

import (
	"iter"
	"maps"

	"github.com/tidwall/btree"

	"github.com/oblige/oblige/model/filc"
)

// WordSize is the size of a slot: the bytes that one stored capability goes with.
const WordSize = 8

const (
	pageWords = 32
	pageSize  = pageWords * WordSize
	// What the host spends on a page and on a region, with their indexes.
	pageCost   = 384
	regionCost = 96
)

// Word is one 8-aligned slot: its bytes, little-endian, and its capability.
type Word struct {
	Bits uint64
	Cap  filc.Cap
}

type page struct {
	bits [pageWords]uint64
	// aux is made by the first pointer store, as in Fil-C.
	aux *[pageWords]filc.Cap
}

func (p *page) word(i uint64) Word {
	if p.aux == nil {
		return Word{Bits: p.bits[i]}
	}
	return Word{p.bits[i], p.aux[i]}
}

// Space is an address space that starts all zero. Only the pages that have
// been written take the host's memory. The zero value is ready for use.
type Space struct {
	// Journal, if set, records every change.
	Journal *Journal

	regions  map[uint64]filc.Region
	pages    map[uint64]*page
	ordered  btree.Map[uint64, *page]
	auxPages uint64
	spare    []*page
	// last is the page numbered lastNumber, which saves most look-ups.
	last       *page
	lastNumber uint64
}

// Reset empties the space and keeps its buffers.
func (s *Space) Reset() {
	for _, p := range s.pages {
		*p = page{}
		s.spare = append(s.spare, p)
	}
	clear(s.regions)
	clear(s.pages)
	s.ordered.Clear()
	s.auxPages, s.last, s.Journal = 0, nil, nil
}

// Resident estimates the bytes of the host's memory that the space takes.
func (s *Space) Resident() uint64 {
	return uint64(len(s.pages))*pageCost + s.auxPages*2*pageSize + uint64(len(s.regions))*regionCost
}

// Region returns the header of the object at base.
func (s *Space) Region(base uint64) (filc.Region, bool) {
	r, ok := s.regions[base]
	return r, ok
}

// Regions yields every header, in no fixed order.
func (s *Space) Regions() iter.Seq[filc.Region] { return maps.Values(s.regions) }

// SetRegion writes the header of the object at r's base.
func (s *Space) SetRegion(r filc.Region) {
	if s.Journal != nil {
		old, had := s.regions[r.Base]
		if had && old == r {
			return
		}
		s.Journal.Regions = append(s.Journal.Regions, RegionChange{r.Base, old, had})
	}
	if s.regions == nil {
		s.regions = map[uint64]filc.Region{}
	}
	s.regions[r.Base] = r
}

// DropRegion takes away the header at base, and leaves the object's contents.
func (s *Space) DropRegion(base uint64) {
	if s.Journal != nil {
		if old, had := s.regions[base]; had {
			s.Journal.Regions = append(s.Journal.Regions, RegionChange{base, old, true})
		}
	}
	delete(s.regions, base)
}

// Free is Fil-C's free, for runtimes to share. It empties the bounds of the live
// heap object that p is the base of, for every alias at once, and does nothing else.
func (s *Space) Free(p filc.Pointer) filc.Result {
	result := s.Freeable(p)
	if result == filc.Ok && p.Addr != 0 {
		s.SetRegion(filc.Region{Base: p.Addr, Kind: filc.Heap, Life: filc.Freed})
	}
	return result
}

// Freeable is what [Space.Free] would answer.
func (s *Space) Freeable(p filc.Pointer) filc.Result {
	if p.Cap.Kind == filc.External {
		return filc.Stuck
	}
	if p.Addr == 0 {
		return filc.Ok
	}
	if !p.Cap.IsObject() {
		return filc.InvalidFree
	}
	switch r, ok := s.regions[p.Cap.Base]; {
	case !ok:
		return filc.Stuck
	case r.Kind != filc.Heap, p.Addr != r.Base:
		return filc.InvalidFree
	case r.Life == filc.Freed:
		return filc.DoubleFree
	}
	return filc.Ok
}

func (s *Space) page(addr uint64) *page {
	if number := addr / pageSize; s.last == nil || s.lastNumber != number {
		s.last, s.lastNumber = s.pages[number], number
	}
	return s.last
}

func (s *Space) newPage(addr uint64) *page {
	if n := len(s.spare); n > 0 {
		s.last, s.spare = s.spare[n-1], s.spare[:n-1]
	} else {
		s.last = new(page)
	}
	if s.pages == nil {
		s.pages = map[uint64]*page{}
	}
	s.lastNumber = addr / pageSize
	s.pages[s.lastNumber] = s.last
	s.ordered.Set(s.lastNumber, s.last)
	return s.last
}

// Word reads the slot that holds addr.
func (s *Space) Word(addr uint64) Word {
	if p := s.page(addr); p != nil {
		return p.word(addr / WordSize % pageWords)
	}
	return Word{}
}

// SetWord writes the slot that holds addr.
func (s *Space) SetWord(addr uint64, w Word) {
	old := s.Word(addr)
	if old == w {
		return
	}
	if s.Journal != nil {
		s.Journal.Words = append(s.Journal.Words, WordChange{addr &^ (WordSize - 1), old})
	}
	p, i := s.last, addr/WordSize%pageWords
	if p == nil {
		p = s.newPage(addr)
	}
	p.bits[i] = w.Bits
	if old.Cap != w.Cap {
		if p.aux == nil {
			p.aux = new([pageWords]filc.Cap)
			s.auxPages++
		}
		p.aux[i] = w.Cap
	}
}

// Words yields, by ascending address, the slots that are not zero among those
// that the size bytes at addr touch. It skips pages that were never written.
// The caller may write to the space meanwhile.
func (s *Space) Words(addr, size uint64) iter.Seq2[uint64, Word] {
	return func(yield func(uint64, Word) bool) {
		if size == 0 {
			return
		}
		last := addr + min(size-1, ^addr)
		for number := addr / pageSize; ; number++ {
			var p *page
			if number, p = s.nextPage(number, last/pageSize); p == nil {
				return
			}
			first := number * pageSize
			for i := (max(addr, first) - first) / WordSize; i <= min(last-first, pageSize-1)/WordSize; i++ {
				if w := p.word(i); w != (Word{}) && !yield(first+i*WordSize, w) {
					return
				}
			}
		}
	}
}

// nextPage finds the first written page numbered from first to last.
func (s *Space) nextPage(first, last uint64) (number uint64, found *page) {
	if first > last {
		return 0, nil
	}
	if p := s.page(first * pageSize); p != nil || first == last {
		return first, p
	}
	s.ordered.Ascend(first, func(n uint64, p *page) bool {
		if n <= last {
			number, found = n, p
		}
		return false
	})
	return number, found
}
