package fugc

import (
	"cmp"
	"iter"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// scan is a grey object, and the offset of its first slot that is still to be scanned.
type scan struct{ base, offset uint64 }

// Safepoint does a bounded amount of the cycle's work, or a whole collection if i waits for one.
func (r *Runtime) Safepoint(i filc.Instruction, roots iter.Seq[filc.Cap]) bool {
	if i == filc.CollectInstruction {
		// A cycle under way keeps what has died since it began, so a new one follows it.
		r.finish(roots)
		r.begin()
		r.finish(roots)
		return true
	}
	r.requested = r.requested || i == filc.RequestInstruction
	if r.phase == idle && (r.requested || r.cells.inUse >= r.threshold) {
		r.begin()
	}
	for work := r.Work; work > 0 && r.phase != idle; work-- {
		r.advance(roots)
	}
	return true
}

// Barrier marks the new target of a slot (Dijkstra's barrier). Without it, the
// program could hide a white object in a black one and drop every other path to it.
func (r *Runtime) Barrier(c filc.Cap) {
	if r.phase == marking && !r.Faults.NoBarrier {
		r.mark(c)
	}
}

func (r *Runtime) begin() {
	r.phase, r.requested, r.scanned = marking, false, false
	if r.Faults.SkipGlobals {
		return
	}
	for _, base := range r.globals {
		// A mapping has a cell to keep; static data has none.
		if b, cell := r.cells.find(base); b != nil {
			b.marked |= cell
		}
		r.grey = append(r.grey, scan{base: base})
	}
}

func (r *Runtime) finish(roots iter.Seq[filc.Cap]) {
	for r.phase != idle {
		r.advance(roots)
	}
}

// advance does one unit of work.
func (r *Runtime) advance(roots iter.Seq[filc.Cap]) {
	switch {
	case len(r.grey) > 0:
		r.scanSlot()
	case r.phase == marking:
		r.scanStack(roots)
	case r.unswept > 0:
		r.sweepBlock()
	default:
		r.phase, r.threshold = idle, max(r.Trigger, r.cells.inUse+r.cells.inUse/2)
	}
}

func (r *Runtime) mark(c filc.Cap) {
	if b, cell := r.cells.find(c.Base); b != nil && b.marked&cell == 0 {
		b.marked |= cell
		r.grey = append(r.grey, scan{base: c.Base})
	}
}

// scanStack ends the marking if it finds nothing new. Registers are never
// rewritten: one that holds a freed object marks it, and so pins its address.
func (r *Runtime) scanStack(roots iter.Seq[filc.Cap]) {
	if !r.scanned || !r.Faults.ScanOnce {
		for c := range roots {
			if !r.Faults.UnpinFreed || !r.space.Freed(c.Base) {
				r.mark(c)
			}
		}
	}
	r.scanned = true
	if len(r.grey) == 0 {
		r.phase, r.unswept = sweeping, len(r.cells.blocks)
	}
}

// scanSlot follows the next capability in the top grey object. It reads the
// bounds afresh, so the scan of an object ends if the object is freed.
func (r *Runtime) scanSlot() {
	top := len(r.grey) - 1
	s := r.grey[top]
	object, _ := r.space.Region(s.base)
	for slot, w := range r.space.Words(s.base+s.offset, object.Size-min(s.offset, object.Size)) {
		if !w.Cap.IsObject() {
			continue
		}
		r.grey[top].offset = slot + memory.WordSize - s.base
		if r.space.Freed(w.Cap.Base) && !r.Faults.NoRewrite || r.Faults.RewriteLive {
			r.rewrite(slot, w)
		} else {
			r.mark(w.Cap)
		}
		return
	}
	r.grey = r.grey[:top]
}

// rewrite points a slot at the singleton. The address word stays.
func (r *Runtime) rewrite(slot uint64, w memory.Word) {
	w.Cap = *cmp.Or(r.Faults.RewriteTo, &Singleton)
	if r.Faults.RewriteAddress {
		w.Bits = singletonBase
	}
	r.space.SetWord(slot, w)
}

func (r *Runtime) sweepBlock() {
	r.unswept--
	b := r.cells.blocks[r.unswept]
	for dead := b.used &^ b.marked; dead != 0; dead &= dead - 1 {
		cell := dead & -dead
		r.space.DropRegion(b.address(cell))
		r.cells.release(b, cell)
	}
	b.marked = 0
}
