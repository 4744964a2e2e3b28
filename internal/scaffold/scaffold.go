// Package scaffold writes the skeleton of a Go package of obligations for a proof file.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/oblige/oblige/internal/drift"
	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/source"
)

//go:embed *.tmpl
var templates embed.FS

// File is one file of the package.
type File struct {
	Name string
	Text []byte
}

// Options place the package.
type Options struct {
	// Package is its name, and Suite the start of its ids.
	Package, Suite string
	// Proof is the path of the proof file from the package's directory. If it is
	// empty, the package has no lock.
	Proof string
}

type statement struct {
	Name, Variable, Instance string
	Line                     int
	Gloss, Conclusion        string
	Existential              bool
	Fields                   []field
	Hypotheses               []hypothesis
}

// field is a variable of a statement. GoType is empty if the user has to choose one.
type field struct{ Name, GoType, Binder string }

type hypothesis struct{ Name, Text string }

// Package makes the files, with one unfilled obligation for each statement of f.
func Package(f *proof.File, o Options) ([]File, error) {
	data := struct {
		Options
		File       string
		Statements []statement
	}{Options: o, File: filepath.Base(f.Path)}
	taken, types := names{"Obligations": 1, "TestLock": 1, "TestModel": 1}, newTypes(f)
	for d := range f.Statements() {
		data.Statements = append(data.Statements, newStatement(d, taken, types))
	}
	if data.Statements == nil {
		return nil, &source.Error{File: f.Path, Cause: "it has no theorem or axiom"}
	}
	parsed, err := template.New("").Funcs(template.FuncMap{"comment": oneLine}).ParseFS(templates, "*.tmpl")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, name := range []string{"obligations.go", "obligations_test.go"} {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name+".tmpl", data); err != nil {
			return nil, err
		}
		formatted, err := format.Source(text.Bytes())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files = append(files, File{name, formatted})
	}
	if o.Proof != "" {
		files = append(files, File{data.File + drift.Extension, []byte(drift.NewLock(f).String())})
	}
	return files, nil
}

func newStatement(d *proof.Declaration, taken names, types types) statement {
	s := statement{Name: d.Name, Line: d.Line, Conclusion: excerpt(d.Conclusion)}
	s.Variable = taken.claim(d.Name)
	s.Instance = taken.claim(s.Variable + "Instance")
	s.Existential = strings.HasPrefix(s.Conclusion, "∃") && len(d.Variables)+len(d.Hypotheses) == 0
	if s.Gloss = oneLine(d.Doc); s.Gloss == "" {
		s.Gloss = s.Conclusion
	}
	fields := names{}
	for _, v := range d.Variables {
		f := field{Binder: excerpt(v.Type)}
		if v.Name != "" {
			f = field{fields.claim(v.Name), types.of(excerpt(v.Type)), strings.TrimSuffix(v.Name+" : "+f.Binder, " : ")}
		}
		s.Fields = append(s.Fields, f)
	}
	for _, h := range d.Hypotheses {
		s.Hypotheses = append(s.Hypotheses, hypothesis{h.Name, excerpt(h.Type)})
	}
	return s
}

// excerpt prints a term, or the start of a long one.
func excerpt(t proof.Term) string {
	const tokens = 150
	if len(t) > tokens {
		return oneLine(t[:tokens].String()) + " …"
	}
	return oneLine(t.String())
}
