package interp

import (
	"cmp"

	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/model/filc"
)

// Value is what a register holds: an integer or a pointer. The zero value is the integer 0.
type Value struct {
	bits uint64
	// base and kind are a pointer's capability, or that of the ptrtoint that an integer comes from.
	base   uint64
	kind   filc.CapKind
	origin origin
}

// origin says where a value comes from. A positive one is a ptrtoint's place in the code.
type origin int32

const (
	noOrigin origin = -iota
	isPointer
	mixedOrigins
)

func integer(n uint64) Value { return Value{bits: n} }

func pointer(p filc.Pointer) Value { return Value{p.Addr, p.Cap.Base, p.Cap.Kind, isPointer} }

// Bits is the integer, or the pointer's address.
func (v Value) Bits() uint64 { return v.bits }

// IsPointer tells a pointer from an integer.
func (v Value) IsPointer() bool { return v.origin == isPointer }

// Pointer is v as an address. An integer has no capability.
func (v Value) Pointer() filc.Pointer {
	if v.origin != isPointer {
		return filc.Pointer{Addr: v.bits}
	}
	return filc.Pointer{Addr: v.bits, Cap: v.root()}
}

// root is the capability that v keeps alive. That of an integer counts, since inttoptr can recover it.
func (v Value) root() filc.Cap { return filc.Cap{Kind: v.kind, Base: v.base} }

// passed is v as another function sees it: an integer forgets its origin.
func (v Value) passed() Value {
	if v.origin != isPointer {
		return integer(v.bits)
	}
	return v
}

// arithmetic applies a binary operation, whose divisor is not 0.
func arithmetic(op ir.Op, a, b Value) Value {
	var n uint64
	x, y := a.bits, b.bits
	switch op {
	case ir.Add:
		n = x + y
	case ir.Sub:
		n = x - y
	case ir.Mul:
		n = x * y
	case ir.Div:
		n = uint64(int64(x) / int64(y))
	case ir.Rem:
		n = uint64(int64(x) % int64(y))
	case ir.And:
		n = x & y
	case ir.Or:
		n = x | y
	case ir.Xor:
		n = x ^ y
	case ir.Shl:
		n = x << y
	case ir.Shr:
		n = x >> y
	default:
		return compare(op, cmp.Compare(int64(x), int64(y)))
	}
	if a.origin == noOrigin && b.origin == noOrigin {
		return integer(n)
	}
	result := inherit(op, a, b)
	result.bits = n
	return result
}

func compare(op ir.Op, order int) Value {
	if op == ir.Eq && order == 0 || op == ir.Ne && order != 0 || op == ir.Lt && order < 0 ||
		op == ir.Le && order <= 0 || op == ir.Gt && order > 0 || op == ir.Ge && order >= 0 {
		return integer(1)
	}
	return integer(0)
}

// inherit picks the operand whose capability and origin the result takes.
func inherit(op ir.Op, a, b Value) Value {
	switch aPointer, bPointer := a.origin == isPointer, b.origin == isPointer; {
	case aPointer && !bPointer && (op == ir.Add || op == ir.Sub):
		return a
	case bPointer && !aPointer && op == ir.Add:
		return b
	case aPointer || bPointer:
		return Value{}
	case b.origin == noOrigin, a.origin == b.origin && a.root() == b.root():
		return a
	case a.origin == noOrigin:
		return b
	}
	return Value{origin: mixedOrigins}
}
