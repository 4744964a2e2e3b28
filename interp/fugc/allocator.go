package fugc

import (
	"math/bits"

	"github.com/oblige/oblige/model/filc"
)

const (
	minCell   = 16
	blockSize = 64 * minCell
)

// block is up to 64 cells of one size, a power of two. A larger cell than
// blockSize has a block to itself. A cell is named by its bit in the masks.
type block struct {
	base, cellSize    uint64
	all, used, marked uint64
	index             int
}

func (b *block) address(cell uint64) uint64 {
	return b.base + uint64(bits.TrailingZeros64(cell))*b.cellSize
}

// allocator hands out cells by size class.
type allocator struct {
	blocks []*block
	byBase map[uint64]*block
	// open holds the blocks that have a spare cell, by the logarithm of its size.
	open [49][]*block
	// reserved is how much of the address space, from heapStart, blocks have taken.
	reserved uint64
	inUse    uint64
	again    []uint64 // only under the fault ReuseAtFree
}

// find returns the cell that starts at base, or a nil block.
func (a *allocator) find(base uint64) (*block, uint64) {
	b := a.byBase[base&^(blockSize-1)]
	if b == nil {
		return nil, 0
	}
	return b, 1 << ((base - b.base) / b.cellSize)
}

// take returns a cell for q, or a nil block. Cells are aligned to their size,
// which serves any alignment that is a power of two.
func (a *allocator) take(q filc.Request) (*block, uint64) {
	class := bits.Len64(max(q.Extent, q.Align, minCell) - 1)
	if class >= len(a.open) || bits.OnesCount64(q.Align) != 1 {
		return nil, 0
	}
	if n := len(a.again); n > 0 {
		if b, cell := a.find(a.again[n-1]); b.cellSize == 1<<class {
			a.again = a.again[:n-1]
			return b, cell
		}
	}
	if len(a.open[class]) == 0 && !a.grow(class) {
		return nil, 0
	}
	last := len(a.open[class]) - 1
	b := a.open[class][last]
	spare := b.all &^ b.used
	cell := spare & -spare
	if spare == cell {
		a.open[class] = a.open[class][:last]
	}
	b.used |= cell
	a.inUse += b.cellSize
	return b, cell
}

func (a *allocator) grow(class int) bool {
	cellSize := uint64(1) << class
	size := max(cellSize, blockSize)
	base, _ := filc.AlignUp(heapStart+a.reserved, size)
	if !filc.EndsBy(base, size, filc.AddressEnd) {
		return false
	}
	b := &block{base: base, cellSize: cellSize, all: 1<<(size/cellSize) - 1, index: len(a.blocks)}
	if a.byBase == nil {
		a.byBase = map[uint64]*block{}
	}
	a.byBase[base], a.reserved = b, base+size-heapStart
	a.blocks, a.open[class] = append(a.blocks, b), append(a.open[class], b)
	return true
}

func (a *allocator) release(b *block, cell uint64) {
	if b.used == b.all {
		class := bits.TrailingZeros64(b.cellSize)
		a.open[class] = append(a.open[class], b)
	}
	b.used &^= cell
	a.inUse -= b.cellSize
}

// offerAgain makes take return the cell at base, which is still in use.
func (a *allocator) offerAgain(base uint64) { a.again = append(a.again, base) }
