package memory

import "github.com/oblige/oblige/model/filc"

// Load reads an unsigned little-endian integer of 1 to 8 bytes, at any alignment.
func (s *Space) Load(addr, size uint64) uint64 {
	offset := addr % WordSize
	v := s.Word(addr).Bits >> (8 * offset)
	if offset+size > WordSize {
		v |= s.Word(addr+WordSize).Bits << (64 - 8*offset)
	}
	return v & lowBytes(size)
}

// Store writes an integer of 1 to 8 bytes. As in Fil-C, the slots keep their capabilities.
func (s *Space) Store(addr, size, v uint64) {
	shift, mask := 8*(addr%WordSize), lowBytes(size)
	s.merge(addr, v<<shift, mask<<shift)
	if shift+8*size > 64 {
		s.merge(addr+WordSize, v>>(64-shift), mask>>(64-shift))
	}
}

func (s *Space) merge(addr, bits, mask uint64) {
	w := s.Word(addr)
	w.Bits = w.Bits&^mask | bits&mask
	s.SetWord(addr, w)
}

func lowBytes(n uint64) uint64 { return 1<<(8*n) - 1 }

// within masks the bytes of a slot that lie among the size bytes at addr.
func within(slot, addr, size uint64) uint64 {
	return lowBytes(min(addr+size-slot, WordSize)) &^ lowBytes(max(addr, slot)-slot)
}

// Clear zeroes size bytes and takes the capability from each slot touched. Its
// cost follows what was written there, not size.
func (s *Space) Clear(addr, size uint64) {
	for slot, w := range s.Words(addr, size) {
		s.SetWord(slot, Word{Bits: w.Bits &^ within(slot, addr, size)})
	}
}

// Fill is memset. Each slot touched loses its capability.
func (s *Space) Fill(addr uint64, b byte, size uint64) {
	s.Clear(addr, size)
	if b == 0 || size == 0 {
		return
	}
	for slot := addr &^ (WordSize - 1); slot < addr+size; slot += WordSize {
		s.merge(slot, uint64(b)*0x0101010101010101, within(slot, addr, size))
	}
}

// Move is memmove. A slot that is copied whole and in phase keeps its
// capability, which is shown to barrier first; any other slot touched has none.
func (s *Space) Move(dst, src, size uint64, barrier func(filc.Cap)) {
	from := s
	if max(dst, src)-min(dst, src) < size {
		from = new(Space)
		for slot, w := range s.Words(src, size) {
			from.SetWord(slot, w)
		}
	}
	s.Clear(dst, size)
	for slot, w := range from.Words(src, size) {
		first, end := max(slot, src), min(slot+WordSize, src+size)
		target := dst + (first - src)
		if end-first < WordSize || target%WordSize != 0 {
			s.Store(target, end-first, w.Bits>>(8*(first-slot)))
			continue
		}
		if w.Cap.Kind != filc.CNone {
			barrier(w.Cap)
		}
		s.SetWord(target, w)
	}
}
