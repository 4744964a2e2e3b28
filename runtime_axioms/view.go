package runtimeaxioms

import (
	"github.com/tidwall/btree"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model"
	"github.com/oblige/oblige/model/filc"
)

// view is the part of the real heap that the program can name: the globals,
// what the stack holds, and what the slots of live objects among those lead to.
// A freed object is in it with the bytes that it had, but leads nowhere.
//
// It stores no header and no byte, only who points to whom. Whether an object
// is named is asked only when the runtime does to it what the axioms forbid. A
// correct runtime does that only to garbage, of which the graph's answer is cheap.
type view struct {
	space   *memory.Space
	journal memory.Journal
	graph   model.Graph
	objects btree.Map[uint64, object]
	// recent is the last object that owner found.
	recent object
	made   model.Cell
	// statics counts the objects that were there at the start.
	statics model.Cell
	// retired holds the bases of forgotten objects.
	retired map[uint64]Reuse

	// before and after are the footprint of the last transition.
	before, after filc.Memory
	bases         []uint64
	unnamed       []uint64
	// dropped lists the headers that the last transition took from the real heap.
	dropped []filc.Region
}

// object is one life of an address. Its extent outlasts a free.
type object struct {
	cell         model.Cell
	base, extent uint64
}

func (o object) holds(addr uint64) bool { return addr >= o.base && addr-o.base < o.extent }

// Reuse says what an address served before.
type Reuse uint8

// The pasts of an address.
const (
	FirstUse Reuse = iota
	// AfterGarbage follows an object that became unreachable.
	AfterGarbage
	// AfterFree follows one that was freed.
	AfterFree
)

func (v *view) start(space *memory.Space) {
	v.space, v.made, v.recent = space, 0, object{}
	v.graph.Reset()
	v.objects.Clear()
	if clear(v.retired); v.retired == nil {
		v.retired = map[uint64]Reuse{}
	}
	for _, r := range space.Regions() {
		v.graph.Hold(v.add(r))
	}
	v.statics = v.made
	v.journal.Reset()
	space.Journal = &v.journal
}

func (v *view) add(r filc.Region) model.Cell {
	v.made++
	v.recent = object{v.made, r.Base, r.Size}
	v.objects.Set(r.Base, v.recent)
	v.graph.Add(v.made)
	return v.made
}

func (v *view) forget(r filc.Region) {
	if o, ok := v.objects.Delete(r.Base); ok {
		v.graph.Remove(o.cell)
		v.recent, v.retired[r.Base] = object{}, AfterGarbage
		if r.Life == filc.Freed {
			v.retired[r.Base] = AfterFree
		}
	}
}

// cell is the object that c names, or 0.
func (v *view) cell(c filc.Cap) model.Cell {
	if !c.IsObject() {
		return 0
	}
	o, _ := v.objects.Get(c.Base)
	return o.cell
}

// below is the object with the greatest base that is at most addr.
func (v *view) below(addr uint64) (found object) {
	v.objects.Descend(addr, func(_ uint64, o object) bool {
		found = o
		return false
	})
	return found
}

// owner is the object whose extent holds addr, or the zero object.
func (v *view) owner(addr uint64) object {
	if !v.recent.holds(addr) {
		o := v.below(addr)
		if !o.holds(addr) {
			return object{}
		}
		v.recent = o
	}
	return v.recent
}

func (v *view) named(o object) bool { return v.graph.Reachable(o.cell) }

// link brings the graph up to date with the journal.
func (v *view) link() {
	for _, c := range v.journal.Words {
		if now := v.space.Word(c.Slot).Cap; now != c.Old.Cap {
			o := v.owner(c.Slot)
			if v.space.Freed(o.base) {
				now = filc.Cap{}
			}
			v.graph.Store(o.cell, field(o, c.Slot), v.cell(now))
		}
	}
	for _, c := range v.journal.Regions {
		if v.space.Freed(c.Base) {
			o, _ := v.objects.Get(c.Base)
			for slot, w := range v.space.Words(c.Base, c.Old.Size) {
				if w.Cap.IsObject() {
					v.graph.Store(o.cell, field(o, slot), 0)
				}
			}
		}
	}
}

func field(o object, slot uint64) int { return int((slot - o.base) / memory.WordSize) }
