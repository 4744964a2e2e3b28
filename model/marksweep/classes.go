// Package marksweep is the model of writeonce's inferred GC-ness and of
// snapshot-at-beginning marking: class declarations, the graph that they form,
// and an abstract collection cycle.
package marksweep

// Atom is a class, by its place among the declarations, or a scalar if negative.
type Atom int32

// Scalars names the atoms -1, -2 and so on.
var Scalars = []string{"Int", "Float", "Bool", "Text", "Bytes", "Timestamp", "Id"}

// Int is the first of the scalars.
const Int Atom = -1

// IsClass reports whether a is a declared class.
func (a Atom) IsClass() bool { return a >= 0 }

// Form is the way in which a type is built from atoms. Containers do not nest.
type Form uint8

// The forms of a type. The last three are ids: they store no pointer.
const (
	Plain    Form = iota // B
	Multi                // multi B
	Map                  // map<K, B>
	Ref                  // ref B
	Backlink             // backlink B.field
	Actor                // actor B
)

// Type is the type of a field or a variable. Key is zero unless it is a map.
type Type struct {
	Form      Form
	Key, Elem Atom
}

// IsID reports whether t names an object without pointing to it.
func (t Type) IsID() bool { return t.Form >= Ref }

// IsContainer reports whether t is a multi or a map.
func (t Type) IsContainer() bool { return t.Form == Multi || t.Form == Map }

// IsObject reports whether t is a class.
func (t Type) IsObject() bool { return t.Form == Plain && t.Elem.IsClass() }

// IsPointer reports whether a value of type t lives on the heap.
func (t Type) IsPointer() bool { return t.IsObject() || t.IsContainer() }

// Field is a member of a class.
type Field struct {
	Name string
	Type Type
	// Optional is a leading ?, which makes no difference to the class graph.
	Optional bool
	// Inverse is the field that a backlink follows backwards.
	Inverse string
}

// Class is one declaration.
type Class struct {
	Name   string
	Fields []Field
	// Annotated is set if the class carries the retired @gc.
	Annotated bool
}

// Escape is a borrowed place whose value outlives the borrow, such as the
// self.box that a method returns.
type Escape struct {
	// Site names the function or the line.
	Site string
	// Place is the place as written, such as "Holder.box".
	Place string
	// Root is the class at which the place starts, and Class that of its value.
	Root, Class Atom
}

// Declarations is all that inference knows of a program.
type Declarations struct {
	Classes []Class
	Escapes []Escape
}

// Name returns the name of a class or a scalar.
func (d *Declarations) Name(a Atom) string {
	if a.IsClass() {
		return d.Classes[a].Name
	}
	return Scalars[-a-1]
}
