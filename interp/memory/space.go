// Package memory is the real heap that the machine and a runtime share: a
// sparse address space of bytes, stored capabilities and object headers.
//
// Every change goes through a method of [Space], which can keep a [Journal].
// A checker thus learns what a step changed from the memory itself, and not
// from the runtime under test.
package memory

import (
	"cmp"
	"iter"
	"slices"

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
	regionCost = 32
	// recentPages is the size of the cache that saves most look-ups of a page.
	recentPages = 64
)

// Word is one 8-aligned slot: its bytes, little-endian, and its capability.
type Word struct {
	Bits uint64
	Cap  filc.Cap
}

type page struct {
	number uint64
	// headers are those of the objects that start here, so that a check and its access share a look-up.
	headers []filc.Region
	bits    [pageWords]uint64
	// aux is made by the first pointer store, as in Fil-C.
	aux *[pageWords]filc.Cap
}

func (p *page) word(i uint64) Word {
	if p.aux == nil {
		return Word{Bits: p.bits[i]}
	}
	return Word{p.bits[i], p.aux[i]}
}

// header returns the index of the header at base, or -1. The page may be nil.
func (p *page) header(base uint64) int {
	if p != nil {
		for i := range p.headers {
			if p.headers[i].Base == base {
				return i
			}
		}
	}
	return -1
}

// Space is an address space that starts all zero. Only the pages that have
// been written take the host's memory. The zero value is ready for use.
type Space struct {
	// Journal, if set, records every change.
	Journal *Journal

	pages             map[uint64]*page
	ordered           btree.Map[uint64, *page]
	recent            [recentPages]*page
	spare             []*page
	auxPages, regions uint64
}

// Reset empties the space and keeps its buffers.
func (s *Space) Reset() {
	s.ordered.Scan(func(_ uint64, p *page) bool {
		*p = page{headers: p.headers[:0]}
		s.spare = append(s.spare, p)
		return true
	})
	clear(s.pages)
	clear(s.recent[:])
	s.ordered.Clear()
	s.auxPages, s.regions, s.Journal = 0, 0, nil
}

// Resident estimates the bytes of the host's memory that the space takes.
func (s *Space) Resident() uint64 {
	return uint64(len(s.pages))*pageCost + s.auxPages*2*pageSize + s.regions*regionCost
}

// Region returns the header of the object at base.
func (s *Space) Region(base uint64) (filc.Region, bool) {
	p := s.page(base)
	if i := p.header(base); i >= 0 {
		return p.headers[i], true
	}
	return filc.Region{}, false
}

// Freed reports whether the header at base is that of a freed object.
func (s *Space) Freed(base uint64) bool {
	r, _ := s.Region(base)
	return r.Life == filc.Freed
}

// Regions lists every header, by ascending address.
func (s *Space) Regions() []filc.Region {
	all := make([]filc.Region, 0, s.regions)
	s.ordered.Scan(func(_ uint64, p *page) bool {
		all = append(all, p.headers...)
		return true
	})
	slices.SortFunc(all, func(a, b filc.Region) int { return cmp.Compare(a.Base, b.Base) })
	return all
}

// SetRegion writes the header of the object at r's base.
func (s *Space) SetRegion(r filc.Region) {
	p := s.writable(r.Base)
	switch i := p.header(r.Base); {
	case i < 0:
		s.record(RegionChange{Base: r.Base})
		p.headers = append(p.headers, r)
		s.regions++
	case p.headers[i] != r:
		s.record(RegionChange{r.Base, p.headers[i], true})
		p.headers[i] = r
	}
}

// DropRegion takes away the header at base, and leaves the object's contents.
func (s *Space) DropRegion(base uint64) {
	p := s.page(base)
	if i := p.header(base); i >= 0 {
		s.record(RegionChange{base, p.headers[i], true})
		p.headers = slices.Delete(p.headers, i, i+1)
		s.regions--
	}
}

func (s *Space) record(c RegionChange) {
	if s.Journal != nil {
		s.Journal.Regions = append(s.Journal.Regions, c)
	}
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
	switch r, ok := s.Region(p.Cap.Base); {
	case !ok:
		return filc.Stuck
	case r.Kind != filc.Heap, p.Addr != r.Base:
		return filc.InvalidFree
	case r.Life == filc.Freed:
		return filc.DoubleFree
	}
	return filc.Ok
}

// page returns the page that holds addr, or nil if it has never been written.
func (s *Space) page(addr uint64) *page {
	number := addr / pageSize
	// Heaps start at round addresses, so the high bits take part in choosing the entry.
	entry := &s.recent[(number+number>>17+number>>29)%recentPages]
	if p := *entry; p == nil || p.number != number {
		*entry = s.pages[number]
	}
	return *entry
}

func (s *Space) writable(addr uint64) *page {
	p := s.page(addr)
	if p != nil {
		return p
	}
	if n := len(s.spare); n > 0 {
		p, s.spare = s.spare[n-1], s.spare[:n-1]
	} else {
		p = new(page)
	}
	if s.pages == nil {
		s.pages = map[uint64]*page{}
	}
	p.number = addr / pageSize
	s.pages[p.number] = p
	s.ordered.Load(p.number, p)
	return p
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
	p, i := s.writable(addr), addr/WordSize%pageWords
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
