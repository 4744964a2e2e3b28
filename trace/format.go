// Package trace writes and checks recorded runs: JSON lines that an
// instrumented collector emits, as docs/traces.md describes.
package trace

import (
	"math"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/yrc"
)

// Version is the version of the format.
const Version = 1

// The limits on a trace. Its length has none.
const (
	maxLine = 64 << 10
	// maxHeap bounds the unfreed cells plus their written fields. A YRC cell counts as yrcWeight.
	maxHeap   = 4_000_000
	yrcWeight = 4
	// These two apply to YRC only.
	maxThreads = 1024
	maxSlots   = 4096
)

// place is where an event keeps a member. The first five are the fields of a [yrc.Event].
type place uint8

const (
	atCell place = iota
	atTarget
	atIndex
	atValue
	atWord
	atFlag
	atThread
	places
)

// event is one line of a trace.
type event struct {
	*kind
	line int
	// at holds each member, a negative one in two's complement.
	at   [places]uint64
	text string
}

// shape is the JSON type of a member.
type shape uint8

const (
	// number lies between the member's bounds.
	number shape = iota
	// wide is any unsigned 64-bit number, or null for 0.
	wide
	boolean
	// choice is one of the member's words, and is kept as its index.
	choice
	prose
)

// member is one "name": value of an event.
type member struct {
	name     string
	place    place
	shape    shape
	min, max int64
	words    []string
	optional bool
}

func whole(name string, at place, least int64) member {
	return member{name: name, place: at, min: least, max: math.MaxInt32}
}

func flag(name string) member { return member{name: name, place: atFlag, shape: boolean} }

var (
	thread = member{name: "thread", place: atThread, shape: wide, optional: true}
	cell   = member{name: "cell", place: atCell, shape: wide}
	value  = member{name: "value", place: atTarget, shape: wide}
	word   = member{name: "word", place: atWord, shape: wide}
	field  = whole("field", atIndex, 0)
	slot   = whole("slot", atIndex, 0)
	scc    = whole("scc", atIndex, 0)
	lock   = member{name: "lock", place: atIndex, max: maxSlots}
	tag    = whole("tag", atValue, 0)
	bound  = whole("bound", atValue, 0)
	refs   = whole("refs", atValue, math.MinInt32)
	text   = member{name: "text", shape: prose, optional: true}
)

// level says how much of YRC a trace records. Each includes those before it.
type level uint8

const (
	heapLevel level = iota
	slotsLevel
	claimsLevel
	allLevel
)

var levelNames = []string{"heap", "slots", "claims", "all"}

// kind is what an "event" member names.
type kind struct {
	name    string
	members []member
	// level is the first that has the kind.
	level level
	// heap is set for an event of the heap contract. yrc is that of such an event too.
	heap heap.Kind
	yrc  yrc.Kind
	// mishap is the id of the violation with which the event ends a run.
	mishap string
}

func ofHeap(name string, h heap.Kind, y yrc.Kind, members ...member) *kind {
	return &kind{name: name, members: members, heap: h, yrc: y}
}

func (l level) kind(name string, y yrc.Kind, members ...member) *kind {
	return &kind{name: name, members: members, level: l, yrc: y}
}

func ofMishap(name, id string) *kind { return &kind{name: name, members: []member{text}, mishap: id} }

var (
	endKind = &kind{name: "end"}
	yrcKind = &kind{name: "yrc", members: []member{
		{name: "max_par", place: atIndex, min: 1, max: maxSlots},
		whole("promote_age", atValue, 0),
		whole("age_cap", atWord, 0),
		{name: "records", place: atFlag, shape: choice, words: levelNames},
	}}
)

var kinds = []*kind{
	ofHeap("alloc", heap.Alloc, yrc.Allocated, cell),
	ofHeap("hold", heap.Hold, yrc.Held, cell),
	ofHeap("drop", heap.Drop, yrc.Released, cell),
	ofHeap("store", heap.Store, yrc.Stored, cell, field, value),
	ofHeap("load", heap.Load, yrc.Loaded, cell, field, value),
	ofHeap("touch", heap.Touch, yrc.Touched, cell),
	ofHeap("free", heap.Free, yrc.Freed, cell),
	ofHeap("settled", heap.Settled, yrc.Settled),

	ofMishap("deadlock", props.Deadlock),
	ofMishap("livelock", props.Livelock),
	ofMishap("panic", props.Panic),
	endKind,
	yrcKind,

	slotsLevel.kind("locked", yrc.Locked, lock),
	slotsLevel.kind("unlocked", yrc.Unlocked, lock),
	slotsLevel.kind("slot_reused", yrc.SlotReused, slot),
	slotsLevel.kind("slot_grown", yrc.SlotGrown, slot),
	slotsLevel.kind("slots_full", yrc.SlotsFull),
	slotsLevel.kind("began", yrc.Began, slot, tag, word, flag("solo")),
	slotsLevel.kind("bound_set", yrc.BoundSet, bound),
	slotsLevel.kind("tag_set", yrc.TagSet, slot, tag),
	slotsLevel.kind("phase_set", yrc.PhaseSet, slot, member{name: "phase", place: atValue, max: 2}),
	slotsLevel.kind("parked", yrc.Parked),
	slotsLevel.kind("finished", yrc.Finished),

	claimsLevel.kind("bound_read", yrc.BoundRead, bound),
	claimsLevel.kind("claim_read", yrc.ClaimRead, cell, word),
	claimsLevel.kind("claim_wrote", yrc.ClaimWrote, cell, word),
	claimsLevel.kind("decided", yrc.Decided, cell, member{name: "from", place: atTarget, shape: wide},
		member{name: "decision", place: atValue, shape: choice, words: []string{"mine", "refuse", "prune", "claim"}}),
	claimsLevel.kind("saved", yrc.Saved, cell, refs, whole("age", atIndex, 0)),
	claimsLevel.kind("grouped", yrc.Grouped, cell, scc),
	claimsLevel.kind("validated", yrc.Validated),

	allLevel.kind("counted", yrc.Counted, cell, refs, flag("flagged")),
	allLevel.kind("rooted", yrc.Rooted, cell),
	allLevel.kind("traced", yrc.Traced, cell, field, value),
	allLevel.kind("linked", yrc.Linked, cell, value),
	allLevel.kind("seeded", yrc.Seeded, cell),
	allLevel.kind("judged", yrc.Judged, scc, refs, flag("dead")),
	allLevel.kind("peeked", yrc.Peeked, cell),
	allLevel.kind("demoted", yrc.Demoted, scc),
	allLevel.kind("condemned", yrc.Condemned, cell),
	allLevel.kind("watching", yrc.Watching, slot, tag),
	allLevel.kind("scanned", yrc.Scanned),
	allLevel.kind("cleared", yrc.Cleared, cell, field),
	allLevel.kind("grace_began", yrc.GraceBegan, slot, tag),
	allLevel.kind("grace_ended", yrc.GraceEnded, slot, tag),
	allLevel.kind("fence_added", yrc.FenceAdded, flag("collector")),
	allLevel.kind("fence_entered", yrc.FenceEntered, flag("collector")),
	allLevel.kind("fence_left", yrc.FenceLeft, flag("collector")),
	allLevel.kind("slept", yrc.Slept),
	allLevel.kind("overflowed", yrc.Overflowed, flag("to_dec")),
	allLevel.kind("exited", yrc.Exited, whole("orphans", atValue, 0)),
}

var kindNamed, kindOfHeap, kindOfYRC = indexKinds()

func indexKinds() (named map[string]*kind, ofHeap, ofYRC [math.MaxUint8 + 1]*kind) {
	named = map[string]*kind{}
	for _, k := range kinds {
		named[k.name] = k
		if k.heap != 0 {
			ofHeap[k.heap] = k
		}
		if k.heap != 0 || k.level != heapLevel {
			ofYRC[k.yrc] = k
		}
	}
	return named, ofHeap, ofYRC
}

func (e *event) cell() heap.Cell { return heap.Cell(e.at[atCell]) }

// hasCell reports whether the event is about a cell.
func (k *kind) hasCell() bool { return len(k.members) > 0 && k.members[0].name == cell.name }

func (e *event) asHeap() heap.Event {
	return heap.Event{Kind: e.heap, Cell: e.cell(), Value: heap.Cell(e.at[atTarget]), Field: int(e.at[atIndex])}
}

func fromHeap(e heap.Event) event {
	return event{kind: kindOfHeap[e.Kind], at: [places]uint64{atCell: uint64(e.Cell), atTarget: uint64(e.Value), atIndex: uint64(e.Field)}}
}

func (e *event) asYRC(thread int) yrc.Event {
	return yrc.Event{
		Kind: e.yrc, Thread: thread, Cell: yrc.ID(e.at[atCell]), Target: yrc.ID(e.at[atTarget]),
		Index: int(e.at[atIndex]), Value: int(e.at[atValue]), Word: yrc.ClaimWord(e.at[atWord]), Flag: e.at[atFlag] != 0,
	}
}

func fromYRC(e *yrc.Event) event {
	to := event{kind: kindOfYRC[e.Kind], at: [places]uint64{
		atThread: uint64(e.Thread), atCell: uint64(e.Cell), atTarget: uint64(e.Target),
		atIndex: uint64(e.Index), atValue: uint64(e.Value), atWord: uint64(e.Word),
	}}
	if e.Flag {
		to.at[atFlag] = 1
	}
	return to
}
