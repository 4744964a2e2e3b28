package runtimeaxioms

import (
	"cmp"
	"slices"

	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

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
	return there && v.wasFreed(c.Old.Cap) && v.wasFreed(now) && v.space.Freed(now.Base)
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

// piece bounds the slots and headers in one instance of a large write or of an
// audit. The statements are pointwise, so nothing is lost by judging them in pieces.
const piece = 1024

// cutWrites cuts what the program has changed, and calls judge on each piece.
func (v *view) cutWrites(judge func()) {
	v.journal.Settle()
	all := v.journal.Words
	for first := 0; first == 0 || first < len(all); first += piece {
		v.journal.Words = all[first:min(first+piece, len(all))]
		v.cut(byProgram, filc.Cap{})
		judge()
	}
	v.journal.Words = all[:0]
}

// whole reads the entire view from the real heap, and calls judge on each piece.
func (v *view) whole(judge func(*filc.Memory)) {
	part, items := &v.after, 0
	part.Reset()
	v.graph.Garbage() // makes each question below take constant time
	v.objects.Scan(func(base uint64, o object) bool {
		r, ok := v.space.Region(base)
		if !ok || !v.named(o) {
			return true
		}
		next := func() {
			if items++; items%piece == 0 {
				judge(part)
				part.Reset()
			}
			part.Regions.Set(base, r)
		}
		next()
		for slot, w := range v.space.Words(base, o.extent) {
			next()
			read(part, slot, w)
		}
		return true
	})
	judge(part)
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
