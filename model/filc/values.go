// Package filc holds the types and definitions of nanofil's Runtime.v and
// Memory.v, the Rocq model of the Fil-C runtime, under the proof's own names.
//
// Rocq's integers are unbounded. Here a region keeps its size and not its end,
// and every sum of an address and a size goes through [EndsBy], so nothing
// wraps. A base below 0 would read as one above 2^63, which [ObjectsFit] rejects.
package filc

import (
	"fmt"
	"math/bits"
)

// AddressEnd is address_end: the size of native Fil-C's address space.
const AddressEnd = 1 << 48

// EndsBy reports whether base + size ≤ limit in unbounded integers.
func EndsBy(base, size, limit uint64) bool {
	end, carry := bits.Add64(base, size, 0)
	return carry == 0 && end <= limit
}

// Kind says where an object came from.
type Kind uint8

// The kinds of object.
const (
	Heap Kind = iota
	Stack
	GlobalData
)

func (k Kind) String() string { return [...]string{"Heap", "Stack", "GlobalData"}[k] }

// Life says whether an object has ended.
type Life uint8

// The two lives.
const (
	Live Life = iota
	Freed
)

func (l Life) String() string { return [...]string{"Live", "Freed"}[l] }

// Region is an object's header. Its base is the object's identity.
type Region struct {
	Base, Size uint64
	Kind       Kind
	Life       Life
}

// Dead is r once it has ended: freed, with empty bounds.
func (r Region) Dead() Region { return Region{Base: r.Base, Kind: r.Kind, Life: Freed} }

// LiveHeap reports whether r is an object that free may end.
func (r Region) LiveHeap() bool { return r.Kind == Heap && r.Life == Live }

// Covers reports whether the size bytes at a lie within r's bounds.
func (r Region) Covers(a, size uint64) bool { return a >= r.Base && EndsBy(a-r.Base, size, r.Size) }

func (r Region) String() string {
	return fmt.Sprintf("%#x+%d %v %v", r.Base, r.Size, r.Kind, r.Life)
}

// CapKind is a capability's constructor.
type CapKind uint8

// The constructors of a capability.
const (
	CNone CapKind = iota
	Obj
	Ro
	Fn
	External
)

// Cap is a capability. The zero value is CNone.
type Cap struct {
	Kind CapKind
	// Base is the identity of the object or the function.
	Base uint64
}

// IsObject reports whether c is Obj b or Ro b.
func (c Cap) IsObject() bool { return c.Kind == Obj || c.Kind == Ro }

func (c Cap) String() string {
	if c.Kind == CNone {
		return "CNone"
	}
	return fmt.Sprintf("%s %#x", [...]string{Obj: "Obj", Ro: "Ro", Fn: "Fn", External: "External"}[c.Kind], c.Base)
}

// Pointer is an address with a capability. A plain integer has CNone.
type Pointer struct {
	Addr uint64
	Cap  Cap
}

// PointerTo is the pointer that an allocation at base returns.
func PointerTo(base uint64) Pointer { return Pointer{base, Cap{Obj, base}} }

func (p Pointer) String() string { return fmt.Sprintf("(%#x, %v)", p.Addr, p.Cap) }

// Request is alloc_req: what an allocation asks for.
type Request struct {
	Align, Extent uint64
	Kind          Kind
}

// At is the region of the object that q gets at base.
func (q Request) At(base uint64) Region { return Region{Base: base, Size: q.Extent, Kind: q.Kind} }

// Result is the answer of a check or of free.
type Result uint8

// The results. Stuck stands for no answer; those after it are traps.
const (
	Ok Result = iota
	Unchecked
	Stuck
	NullCapability
	OutOfBounds
	Readonly
	Misaligned
	InvalidFree
	DoubleFree
)

// Traps reports whether r is a trap.
func (r Result) Traps() bool { return r > Stuck }

func (r Result) String() string {
	return [...]string{"ok", "unchecked", "stuck", "NullCapability", "OutOfBounds", "Readonly",
		"Misaligned", "InvalidFree", "DoubleFree"}[r]
}

// Instruction is a class of instructions, as far as a runtime tells them apart.
type Instruction uint8

// The classes of instruction. Those up to CopyInstruction preserve evidence.
const (
	// ArithmeticInstruction also stands for comparisons, ptrtoint and forward branches.
	ArithmeticInstruction Instruction = iota
	LoadInstruction
	IntegerStoreInstruction
	CopyInstruction
	PointerStoreInstruction
	AllocInstruction
	// CallInstruction also stands for returns and for free, memmove and other library calls.
	CallInstruction
	PollInstruction
	// RequestInstruction asks for a collection and does not wait for it.
	RequestInstruction
	// CollectInstruction asks for a whole collection and waits for its end.
	CollectInstruction
	// Instructions is the number of classes.
	Instructions
)

// EvidencePreserving reports whether the compiler keeps what it knows of a check across i.
func EvidencePreserving(i Instruction) bool { return i <= CopyInstruction }

func (i Instruction) String() string {
	return [...]string{"arithmetic", "load", "integer store", "copy", "pointer store", "alloc",
		"call", "poll", "gc", "collect"}[i]
}
