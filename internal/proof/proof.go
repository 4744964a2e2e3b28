// Package proof reads the declarations of a Lean 4 or Rocq file, without a prover.
//
// It elaborates nothing. It splits a file into commands, and fingerprints the
// tokens that state something, leaving out comments, layout and proof scripts.
package proof

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/oblige/oblige/source"
)

// These limits keep time in proportion to the file, and memory below 1 GiB.
const (
	maxSize         = 4 << 20
	maxTokens       = 1_500_000
	maxDeclarations = 100_000
	maxNesting      = 1000
	// Each name repeats its namespaces, and each declaration its section's variables.
	maxName      = 500
	maxInherited = 4 << 20
)

// Kind is what a declaration does.
type Kind string

const (
	// Theorem is a statement with a proof, whichever keyword it has.
	Theorem Kind = "theorem"
	// Axiom is a statement without one.
	Axiom Kind = "axiom"
	// Definition gives meaning to a name or a notation.
	Definition Kind = "definition"
	// Context can change the meaning of all that follows it, as an import does.
	Context Kind = "context"
	// Unread is a command that the reader does not know. It may declare anything.
	Unread Kind = "unread"
)

// IsStatement reports whether the kind calls for an obligation.
func (k Kind) IsStatement() bool { return k == Theorem || k == Axiom }

// Binder is a variable or a hypothesis of a statement.
type Binder struct {
	// Name is empty for an anonymous binder.
	Name        string
	Type        Term
	Fingerprint string
}

// Declaration is one command that states or defines something.
type Declaration struct {
	Kind Kind
	// Name includes namespaces and modules, and is unique in its file. A command
	// without a name is called after its first words.
	Name string
	Line int
	Doc  string
	// Fingerprint covers all but the named hypotheses, which have their own.
	Fingerprint string
	// Unproved is set by sorry or Admitted.
	Unproved bool

	// Only a statement has these three.
	Variables  []Binder
	Hypotheses []Binder
	Conclusion Term
	// Value is what a definition without parameters stands for, as Nat in "abbrev Obj := Nat".
	Value Term

	namespace string
	// groups and body are the text in which it can use other declarations.
	groups []*group
	body   Term
	// aliases are further words or symbols that refer to it: constructors, fields, notation.
	aliases []string
	// instance is the type of an instance, which is used without being named.
	instance Term
}

// File is what a proof file declares.
type File struct {
	Path         string
	Declarations []*Declaration
}

// Statements yields the theorems and axioms.
func (f *File) Statements() iter.Seq[*Declaration] {
	return func(yield func(*Declaration) bool) {
		for _, d := range f.Declarations {
			if d.Kind.IsStatement() && !yield(d) {
				return
			}
		}
	}
}

// Open reads the file at path.
func Open(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(path, f)
}

// Read reads a Lean file if path ends in .lean and a Rocq file if it ends in .v.
// Any other is read in the language in which it has statements.
func Read(path string, r io.Reader) (*File, error) {
	text, err := source.Read(path, r, maxSize)
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(text, 0) {
		return nil, &source.Error{File: path, Cause: "not a text file: it holds a zero byte"}
	}
	text = source.LineFeeds(text)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".lean":
		return readLean(path, text)
	case ".v":
		return readRocq(path, text)
	}
	for _, read := range []func(path, text string) (*File, error){readLean, readRocq} {
		if f, err := read(path, text); err == nil {
			for range f.Statements() {
				return f, nil
			}
		}
	}
	return nil, &source.Error{File: path, Cause: "found no Lean or Rocq statement; end the file's name in .lean or .v to say which it is"}
}
