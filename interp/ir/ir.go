// Package ir is the text form of the programs that the machine runs: its
// syntax tree, parser and printer. docs/ir.md defines the language.
package ir

import "iter"

// Program is a whole program. The statements outside any function are its main body.
type Program struct {
	Data  []Data
	Funcs []Func
	Main  []Stmt
}

// Data is a global or, if read-only, a constant.
type Data struct {
	Line     int
	Name     string
	ReadOnly bool
	// Init is a [Number] of zero bytes, or a [String] that a zero byte follows.
	Init Operand
}

// Func is a function.
type Func struct {
	Line   int
	Name   string
	Params []string
	Body   []Stmt
}

// Stmt is one instruction, with the blocks that it controls.
type Stmt struct {
	Line int
	// Dest is the register that takes the result, if any.
	Dest string
	Op   Op
	// Type is that of a load or a store.
	Type Type
	// Args are the operands. Those of a call start with the callee.
	Args       []Operand
	Body, Else []Stmt
}

// OperandKind says what an operand names.
type OperandKind uint8

// The kinds of operand.
const (
	Number   OperandKind = iota // 42
	Null                        // null
	Register                    // p
	Symbol                      // @name, the address of data or of a function
	String                      // "text", the address of a read-only copy
)

// Operand is a value with a constant added to it, as in p+8. A [Number] is all offset.
type Operand struct {
	Kind   OperandKind
	Name   string
	Offset uint64
}

// Int is the operand n.
func Int(n uint64) Operand { return Operand{Offset: n} }

// Reg is the operand that reads a register.
func Reg(name string) Operand { return Operand{Kind: Register, Name: name} }

// Sym is the operand @name.
func Sym(name string) Operand { return Operand{Kind: Symbol, Name: name} }

// Plus is o with n added.
func (o Operand) Plus(n uint64) Operand {
	o.Offset += n
	return o
}

// Type is what a load or a store moves.
type Type uint8

// The types.
const (
	Untyped Type = iota
	I8
	I16
	I32
	I64
	Ptr
)

var typeNames = [...]string{I8: "i8", I16: "i16", I32: "i32", I64: "i64", Ptr: "ptr"}

// Size is the number of bytes that t takes.
func (t Type) Size() uint64 { return 1 << (min(t, I64) - I8) }

// Walk yields the statements of a block, and those inside them, in the order of the text.
func Walk(block []Stmt) iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { walk(block, yield) }
}

func walk(block []Stmt, yield func(*Stmt) bool) bool {
	for i := range block {
		if s := &block[i]; !yield(s) || !walk(s.Body, yield) || !walk(s.Else, yield) {
			return false
		}
	}
	return true
}

// Instructions counts the statements of p, in main and in every function.
func (p *Program) Instructions() int {
	n := 0
	count := func(*Stmt) bool { n++; return true }
	walk(p.Main, count)
	for _, f := range p.Funcs {
		walk(f.Body, count)
	}
	return n
}
