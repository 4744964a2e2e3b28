package program

import (
	"iter"
	"slices"
	"strings"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/source"
)

// maxSimplified is the size of the largest program for which there are not too many proposals.
const maxSimplified = 200

// Simplify proposes the smaller programs that deleting a line cannot reach.
func (p *Program) Simplify() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		if p.Ops() > maxSimplified {
			return
		}
		for _, text := range slices.Concat(p.withLessDeclared(), p.withClassesMerged(), p.withVariablesMerged(), p.withShortcuts()) {
			// Reading the text again renumbers everything, and refuses what has become ill-typed.
			if q, err := Parse(source.Lines("", text)); err == nil && !yield(q) {
				return
			}
		}
	}
}

// redeclared prints the program with another line for a class.
func (p *Program) redeclared(c int, class model.Class) []string {
	lines := strings.SplitAfter(p.String(), "\n")
	lines[c] = p.classText(class) + "\n"
	return lines
}

// withLessDeclared leaves out an annotation or a field.
func (p *Program) withLessDeclared() (texts []string) {
	for c, class := range p.Classes {
		if plain := class; class.Annotated {
			plain.Annotated = false
			texts = append(texts, strings.Join(p.redeclared(c, plain), ""))
		}
		for f := range class.Fields {
			fewer := class
			fewer.Fields = slices.Delete(slices.Clone(class.Fields), f, f+1)
			texts = append(texts, strings.Join(p.redeclared(c, fewer), ""))
		}
	}
	return texts
}

// withClassesMerged gives one class the uses of another, and its fields or not.
func (p *Program) withClassesMerged() (texts []string) {
	for gone := range p.Classes {
		for kept, class := range p.Classes {
			if kept == gone {
				continue
			}
			q := *p
			q.Classes, q.Escapes = slices.Clone(p.Classes), nil
			q.Classes[gone].Name = class.Name
			merge := func() {
				texts = append(texts, strings.Join(slices.Delete(q.redeclared(kept, class), gone, gone+1), ""))
			}
			merge()
			moved := slices.Clone(p.Classes[gone].Fields)
			for i := range moved {
				for slices.ContainsFunc(class.Fields, func(f model.Field) bool { return f.Name == moved[i].Name }) {
					moved[i].Name += "2"
				}
			}
			q.Classes[gone].Fields, class.Fields = moved, slices.Concat(class.Fields, moved)
			merge()
		}
	}
	return texts
}

func (p *Program) withVariablesMerged() (texts []string) {
	for v, variable := range p.Variables {
		for _, earlier := range p.Variables[:v] {
			if q := *p; earlier.Type == variable.Type {
				q.Variables = slices.Clone(p.Variables)
				q.Variables[v].Name = earlier.Name
				texts = append(texts, q.String())
			}
		}
	}
	return texts
}

// withShortcuts leaves out a statement that fills a slot, and uses its variable wherever that slot was used.
func (p *Program) withShortcuts() (texts []string) {
	suffixes := map[Op][]string{Assign: {""}, Push: {"[0]"}, Set: {".keys[0]", ".values[0]"}}
	for i, s := range p.Body {
		for _, suffix := range suffixes[s.Op] {
			q := *p
			q.Body = slices.Delete(slices.Clone(p.Body), i, i+1)
			if slot, name := p.placeText(s.Place)+suffix, p.Variables[s.Place.Variable].Name; slot != name {
				texts = append(texts, strings.ReplaceAll(q.String(), slot, name))
			}
		}
	}
	return texts
}
