package runtimeaxioms

import (
	"cmp"
	"slices"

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
			if r, _ := v.space.Region(o.base); r.Life == filc.Freed {
				now = filc.Cap{}
			}
			v.graph.Store(o.cell, field(o, c.Slot), v.cell(now))
		}
	}
	for _, c := range v.journal.Regions {
		if now, _ := v.space.Region(c.Base); now.Life == filc.Freed {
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

// actor says whose changes the journal holds.
type actor bool

const (
	byProgram actor = false
	byRuntime actor = true
)

// cut turns the journal into the footprint of one transition: what changed,
// with the headers of the objects concerned and of the one that also names.
//
// What the runtime does to an object that the program cannot name afterwards is
// left out. The view keeps that object as it was, as the model keeps its region.
func (v *view) cut(by actor, also filc.Cap) {
	v.before.Reset()
	v.after.Reset()
	v.bases, v.unnamed, v.dropped = v.bases[:0], v.unnamed[:0], v.dropped[:0]
	if v.journal.Empty() && !also.IsObject() {
		return
	}
	v.journal.Settle()
	v.link()
	v.mention(also)
	for _, c := range v.journal.Words {
		v.cutWord(by, c)
	}
	for _, c := range v.journal.Regions {
		o, _ := v.objects.Get(c.Base)
		if by == byRuntime && c.Had && !v.named(o) {
			v.unnamed = append(v.unnamed, c.Base)
		} else {
			v.bases = append(v.bases, c.Base)
		}
		if _, ok := v.space.Region(c.Base); c.Had && !ok {
			v.dropped = append(v.dropped, c.Old)
		}
	}
	slices.Sort(v.bases)
	for _, base := range slices.Compact(v.bases) {
		v.cutRegion(base)
	}
	for _, r := range v.dropped {
		v.forget(r)
	}
	v.journal.Reset()
}

func (v *view) mention(c filc.Cap) {
	if c.IsObject() {
		v.bases = append(v.bases, c.Base)
	}
}

func (v *view) cutWord(by actor, c memory.WordChange) {
	now := v.space.Word(c.Slot)
	var last object
	// shows reports whether the change at addr is in the footprint, and then adds its object.
	shows := func(addr uint64, regardless bool) bool {
		o := v.owner(addr)
		if o != last && (regardless || v.named(o)) && o.cell != 0 {
			last, v.bases = o, append(v.bases, o.base)
		}
		return by == byProgram || o == last && o.cell != 0
	}
	for i := range uint64(memory.WordSize) {
		if was, is := byte(c.Old.Bits>>(8*i)), byte(now.Bits>>(8*i)); was != is && shows(c.Slot+i, by == byProgram) {
			v.before.Bytes.Set(c.Slot+i, was)
			v.after.Bytes.Set(c.Slot+i, is)
		}
	}
	if now.Cap != c.Old.Cap && shows(c.Slot, by == byProgram || v.lawful(c, now.Cap)) {
		v.before.Aux.Set(c.Slot, c.Old.Cap)
		v.after.Aux.Set(c.Slot, now.Cap)
		if by == byRuntime {
			v.mention(c.Old.Cap)
			v.mention(now.Cap)
		}
	}
}

// regionBefore is the header at base before the changes in the journal.
func (v *view) regionBefore(base uint64) (filc.Region, bool) {
	i, changed := slices.BinarySearchFunc(v.journal.Regions, base, func(c memory.RegionChange, base uint64) int {
		return cmp.Compare(c.Base, base)
	})
	if changed {
		return v.journal.Regions[i].Old, v.journal.Regions[i].Had
	}
	return v.space.Region(base)
}

func (v *view) wasFreed(c filc.Cap) bool {
	r, _ := v.regionBefore(c.Base)
	return c.IsObject() && r.Life == filc.Freed
}

// lawful reports whether a slot, in an object that is still there, has gone from
// one freed object to another. That is allowed whether or not the object is named,
// which saves a search that would be long if it is.
func (v *view) lawful(c memory.WordChange, now filc.Cap) bool {
	_, there := v.space.Region(v.owner(c.Slot).base)
	target, _ := v.space.Region(now.Base)
	return there && v.wasFreed(c.Old.Cap) && v.wasFreed(now) && target.Life == filc.Freed
}

// remaining is after, without the objects that have just left the view.
func (v *view) remaining() *filc.Memory {
	if len(v.unnamed) == 0 || v.after.Regions.Len() == 0 {
		return &v.after
	}
	rest := &filc.Memory{Bytes: v.after.Bytes, Aux: v.after.Aux}
	for base, r := range v.after.Regions.All() {
		if !v.leaves(base) {
			rest.Regions.Set(base, r)
		}
	}
	return rest
}

func (v *view) leaves(base uint64) bool {
	_, found := slices.BinarySearch(v.unnamed, base)
	return found
}

func (v *view) cutRegion(base uint64) {
	was, had := v.regionBefore(base)
	now, has := v.space.Region(base)
	if v.leaves(base) {
		now, has = was, had
	}
	if had {
		v.before.Regions.Set(base, was)
	}
	if has {
		v.after.Regions.Set(base, now)
	}
}

// place makes a new object. The footprint is what could keep it from being
// fresh: the named objects in its way, and the first things written in its extent.
func (v *view) place(r filc.Region) Reuse {
	v.before.Reset()
	v.after.Reset()
	v.unnamed, v.dropped = v.unnamed[:0], v.dropped[:0]
	v.objects.Ascend(v.below(r.Base).base, func(_ uint64, o object) bool {
		inWay := o.base == r.Base || o.holds(r.Base) || r.Covers(o.base, 1)
		if header, ok := v.space.Region(o.base); inWay && ok && v.named(o) {
			v.before.Regions.Set(o.base, header)
		} else if inWay {
			v.dropped = append(v.dropped, filc.Region{Base: o.base, Life: header.Life})
		}
		return inWay || o.base < r.Base
	})
	for _, old := range v.dropped {
		v.forget(old)
	}
	for slot, w := range v.space.Words(r.Base, r.Size) {
		// The first slot may be written only below the base, so two settle the matter.
		if read(&v.before, slot, w); slot >= r.Base {
			break
		}
	}
	reuse := v.retired[r.Base]
	v.space.SetRegion(r)
	v.journal.Reset()
	v.after.Regions.Set(r.Base, r)
	if cell := v.add(r); r.Kind == filc.GlobalData {
		v.graph.Hold(cell)
	}
	return reuse
}

func read(m *filc.Memory, slot uint64, w memory.Word) {
	for i := range uint64(memory.WordSize) {
		if b := byte(w.Bits >> (8 * i)); b != 0 {
			m.Bytes.Set(slot+i, b)
		}
	}
	if w.Cap.Kind != filc.CNone {
		m.Aux.Set(slot, w.Cap)
	}
}

// whole reads the entire view from the real heap into after.
func (v *view) whole() {
	v.after.Reset()
	v.graph.Garbage() // makes each question below take constant time
	v.objects.Scan(func(base uint64, o object) bool {
		if r, ok := v.space.Region(base); ok && v.named(o) {
			v.after.Regions.Set(base, r)
			for slot, w := range v.space.Words(base, o.extent) {
				read(&v.after, slot, w)
			}
		}
		return true
	})
}

// leftOver counts what a whole collection should have dealt with.
func (v *view) leftOver() collection {
	c := collection{Garbage: v.graph.Garbage()}
	v.objects.Scan(func(base uint64, _ object) bool {
		r, _ := v.space.Region(base)
		for _, w := range v.space.Words(base, r.Size) {
			if v.wasFreed(w.Cap) && v.cell(w.Cap) > v.statics {
				c.StaleSlots++
			}
		}
		return true
	})
	return c
}
