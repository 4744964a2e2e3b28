// Package program is the language of the marksweep subject's scenarios: class
// declarations, and a typed straight-line program with the collector's steps
// placed in it. It reads, prints, generates and evaluates them, and knows no collector.
//
// A program is typed against the model's classification, not against that of
// the inference under test. So it aliases whatever ought to be traced, and a
// class wrongly left owned really does dangle.
package program

import model "github.com/oblige/oblige/model/marksweep"

// The limits of a program.
const (
	// maxBudget is the largest slice.
	maxBudget = 1_000_000
	// maxStatements is the most statements that may run, with repeats counted in full.
	maxStatements = 5_000_000
	// maxCells is the most objects and containers that a run may allocate, and maxSlots the
	// most fields and elements that they may be given in all. A run at both fits in 1 GiB.
	maxCells = 1_040_000
	maxSlots = 3_000_000
	// maxEntries is the most entries in one map.
	maxEntries = 1000
)

// Program is one scenario.
type Program struct {
	model.Declarations
	// Budget, Goal and Stack configure the collector. Zero means its default.
	Budget, Goal, Stack int
	// Variables are the roots. Each has the type of its first assignment.
	Variables []Variable
	Body      []Statement
}

// Variable is a named root.
type Variable struct {
	Name string
	Type model.Type
}

// Op is a kind of statement.
type Op uint8

// The program's own operations, and from Begin on, the collector's.
const (
	Assign    Op = iota // Place = Value
	Push                // push(Place, Value)
	Pop                 // Result = pop(Place)
	Shift               // Result = shift(Place)
	Sort                // sort(Place)
	Reverse             // reverse(Place)
	Get                 // Result = get(Place, Key)
	Set                 // set(Place, Key, Value)
	Remove              // remove(Place, Key)
	Begin               // take the snapshot
	Slice               // one slice of budget N
	Safepoint           // whatever the heap goal calls for
	Finish              // slices of budget N until idle
	Collect             // Finish, Begin, Finish
	Teardown            // drop the variables and free everything
	Repeat              // Body, N times
	Assert              // a claim of the case's author
)

var opNames = []string{
	"", "push", "pop", "shift", "sort", "reverse", "get", "set", "remove",
	"begin", "slice", "safepoint", "finish", "collect", "teardown", "repeat", "assert",
}

func (op Op) String() string { return opNames[op] }

func (op Op) onMap() bool { return op == Get || op == Set || op == Remove }

func (op Op) stores() bool { return op == Assign || op == Push || op == Set }

func (op Op) yields() bool { return op == Pop || op == Shift || op == Get }

func (op Op) budgeted() bool { return op == Slice || op == Finish || op == Collect }

// Statement is one line, or a repeated block. Fields that its Op does not use are zero.
type Statement struct {
	Op         Op
	Place      Place
	Key, Value Operand
	// Result is the variable that takes the result, if Kept.
	Result int
	Kept   bool
	N      int
	Body   []Statement
	Claim  Claim
}

// Place is a variable, or a slot reached from it.
type Place struct {
	Variable int
	Path     []Selector
}

// Via is a way into a cell.
type Via uint8

// The ways into a cell. A map's entries are numbered in order of insertion.
const (
	Field   Via = iota // .name
	Element            // [i]
	KeyAt              // .keys[i]
	ValueAt            // .values[i]
)

// Selector is one step of a place.
type Selector struct {
	Via   Via
	Index int
}

func (s Selector) slot() int {
	switch s.Via {
	case KeyAt:
		return 2 * s.Index
	case ValueAt:
		return 2*s.Index + 1
	}
	return s.Index
}

// Mode says how an operand gets its value.
type Mode uint8

// The modes of an operand.
const (
	Nil     Mode = iota
	Literal      // a number or a text
	New          // an object with empty containers in its container fields, or a container
	Copy         // the value at Place, which stays there
	Move         // the owned value of a variable, which is left nil
)

// Operand is a value that a statement uses.
type Operand struct {
	Mode  Mode
	Place Place
	// Type is what New allocates.
	Type model.Type
	// Text is a literal as written, and Scalar its value.
	Text   string
	Scalar model.Value
}

// Topic is what an assertion speaks of.
type Topic uint8

// The topics. Steps and Freed speak of the latest of the collector's statements.
const (
	Steps   Topic = iota // the slices that it ran
	Freed                // the traced objects that it freed
	Listed               // the traced objects not yet freed
	Phase                // a model.Phase
	Verdict              // 1 if Class is traced, 0 if it is owned
	Content              // the statement's Place holds its Value
)

var topicNames = []string{"steps", "freed", "listed", "phase"}

// Claim is the content of an assertion.
type Claim struct {
	Topic Topic
	Class model.Atom
	Is    int
}

// Ops counts the declarations, settings and statements. A repeated block counts once.
func (p *Program) Ops() int {
	ops := len(p.Classes) + len(p.Escapes) + len(p.Body)
	for _, s := range p.Body {
		ops += len(s.Body)
	}
	for _, s := range p.settings() {
		ops += min(*s.value, 1)
	}
	return ops
}

type setting struct {
	name  string
	value *int
	limit int
}

func (p *Program) settings() [3]setting {
	return [...]setting{{"budget", &p.Budget, maxBudget}, {"goal", &p.Goal, 1<<31 - 1}, {"stack", &p.Stack, maxCells}}
}

// inside returns the type of what a selector picks from a value of type t.
func (p *Program) inside(t model.Type, s Selector) model.Type {
	switch s.Via {
	case Field:
		return p.Classes[t.Elem].Fields[s.Index].Type
	case KeyAt:
		return model.Type{Elem: t.Key}
	}
	return model.Type{Elem: t.Elem}
}

// SelectorOf returns the selector for a slot of a cell of type t.
func SelectorOf(t model.Type, slot int) Selector {
	switch t.Form {
	case model.Multi:
		return Selector{Element, slot}
	case model.Map:
		return Selector{KeyAt + Via(slot%2), slot / 2}
	}
	return Selector{Field, slot}
}

// isOwned reports whether a value of type t must have a single owner.
func isOwned(t model.Type, traced []bool) bool {
	return t.IsContainer() || t.IsObject() && !traced[t.Elem]
}
