package runtimeaxioms

import (
	"math"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Model instances are steps of InterpRuntime, of which the proof shows every
// axiom, on whole memories. A transcription that is too strong fails on them.

// world is a reachable state of InterpRuntime.
type world struct {
	t       *rapid.T
	next    filc.Next
	memory  *filc.Memory
	bases   []uint64
	granted uint64
}

var (
	aligns = rapid.SampledFrom([]uint64{16, 1, 8, 24, 4096, 1 << 40, 1 << 63, math.MaxUint64})
	// The large extents meet the end of the address space, and of 64 bits.
	extents = rapid.SampledFrom([]uint64{16, 0, 32, 1, 8, 40, 1 << 47, filc.AddressEnd - 1<<32 - 16, math.MaxUint64 - 7})
	small   = rapid.Uint64Range(0, 63)
)

func drawWorld(t *rapid.T) *world {
	w := &world{t: t, next: filc.Start, memory: new(filc.Memory)}
	for range 1 + w.draw(4) {
		q := w.request()
		if base, next, ok := w.next.Alloc(q); ok {
			filc.Allocate(w.memory, q, base)
			w.next, w.bases, w.granted = next, append(w.bases, base), w.granted+q.Extent
		}
	}
	for range w.draw(4) {
		w.programStep(w.memory)
	}
	return w
}

func (w *world) draw(n int) uint64 { return small.Draw(w.t, "") % uint64(n) }

func (w *world) request() filc.Request {
	return filc.Request{Align: aligns.Draw(w.t, "align"), Extent: extents.Draw(w.t, "extent"), Kind: filc.Kind(w.draw(5) / 2)}
}

// base is mostly that of an object, and otherwise of none.
func (w *world) base() uint64 {
	if len(w.bases) == 0 || w.draw(8) == 7 {
		return 8 * w.draw(4)
	}
	return w.bases[w.draw(len(w.bases))]
}

// capability names an object only if there is one, as a program's does.
func (w *world) capability() filc.Cap {
	kinds := [...]filc.CapKind{filc.Obj, filc.Obj, filc.Obj, filc.Ro, filc.Fn, filc.External, filc.CNone}
	c := filc.Cap{Kind: kinds[w.draw(len(kinds))], Base: w.base()}
	if _, known := w.memory.Regions.Find(c.Base); !known || c.Kind == filc.CNone {
		return filc.Cap{}
	}
	return c
}

// programStep ends an object, or writes inside one.
func (w *world) programStep(m *filc.Memory) {
	switch r, ok := m.Regions.Find(w.base()); {
	case ok && w.draw(3) == 0:
		m.Regions.Set(r.Base, r.Dead())
	case r.Size > 0:
		m.Bytes.Set(r.Base+r.Size-1, byte(1+w.draw(63)))
		if r.Base%8 == 0 && r.Size >= 8 {
			m.Aux.Set(r.Base, w.capability())
		}
	}
}

func (w *world) stepTo(next filc.Next, after *filc.Memory) transition {
	return transition{w.memory, after, w.next.Ready(w.memory), next.Ready(after)}
}

func modelState(t *rapid.T, _ obligations.Omit) state {
	w := drawWorld(t)
	return state{w.memory, w.next.Ready(w.memory)}
}

func modelAllocation(t *rapid.T, _ obligations.Omit) allocation {
	w := drawWorld(t)
	q, after := w.request(), w.memory.Clone()
	base, next, ok := w.next.Alloc(q)
	if ok {
		filc.Allocate(after, q, base)
	}
	return allocation{transition: w.stepTo(next, after), Request: q, Base: base, Granted: ok, Earlier: w.granted}
}

func modelProgramStep(t *rapid.T, _ obligations.Omit) transition {
	w := drawWorld(t)
	after := w.memory.Clone()
	w.programStep(after)
	return w.stepTo(w.next, after)
}

func modelFreeing(t *rapid.T, _ obligations.Omit) freeing {
	w := drawWorld(t)
	x := filc.Pointer{Cap: w.capability()}
	x.Addr = [...]uint64{x.Cap.Base, x.Cap.Base, x.Cap.Base + 1, 0}[w.draw(4)]
	result, after := filc.FreeRes(x, w.memory)
	return freeing{w.stepTo(w.next, after), x, result}
}

// modelPause goes beyond InterpRuntime, whose safepoint does nothing, by the one
// change that the proof means to allow: a stored capability to a freed object
// may become that of another, the singleton.
func modelPause(t *rapid.T, _ obligations.Omit) pause {
	w := drawWorld(t)
	singleton := filc.Region{Base: 4096, Kind: filc.GlobalData, Life: filc.Freed}
	w.memory.Regions.Set(singleton.Base, singleton)
	after := w.memory.Clone()
	for slot, c := range w.memory.Aux.All() {
		if filc.FreedIn(&w.memory.Regions, c) && w.draw(4) < 3 {
			after.Aux.Set(slot, filc.Cap{Kind: filc.Ro, Base: singleton.Base})
		}
	}
	return pause{transition: w.stepTo(w.next, after), Stepped: true}
}

func modelPlacement(t *rapid.T, _ obligations.Omit) placement {
	i := filc.Instruction(small.Draw(t, "class")) % filc.Instructions
	return placement{i, !filc.EvidencePreserving(i)}
}

func modelEdit(t *rapid.T) edit {
	w := drawWorld(t)
	return edit{Before: &w.memory.Regions, After: &w.memory.Clone().Regions, Base: w.base(), B: w.base()}
}

func modelRemoval(t *rapid.T, _ obligations.Omit) edit {
	e := modelEdit(t)
	e.After.Remove(e.Base)
	return e
}

func modelReplacement(t *rapid.T, _ obligations.Omit) edit {
	e := modelEdit(t)
	e.Region = filc.Region{Base: e.Base, Size: extents.Draw(t, "size")}
	e.Replaced = filc.ReplaceRegion(e.After, e.Region)
	return e
}

func modelRounding(t *rapid.T, _ obligations.Omit) rounding {
	k := rapid.Uint64Min(1).Draw(t, "align")
	// Up to the last multiple of k, the result has 64 bits.
	a := rapid.Uint64Max(math.MaxUint64/k*k).Draw(t, "a")
	up, _ := filc.AlignUp(a, k)
	return rounding{a, k, up, up}
}
