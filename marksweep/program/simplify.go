package program

import (
	"iter"
	"slices"
	"strings"

	"github.com/oblige/oblige/source"
)

// Simplify proposes the smaller programs that deleting a line cannot reach:
// one with a field or an annotation fewer, and one with two variables made one.
func (p *Program) Simplify() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		// Reading the text again renumbers everything, and refuses what has become ill-typed.
		offer := func(text string) bool {
			q, err := Parse(source.Lines("", text))
			return err != nil || yield(q)
		}
		lines := strings.SplitAfter(p.String(), "\n")
		for c, class := range p.Classes {
			declare := func(annotated bool, omit int) bool {
				changed, text := class, slices.Clone(lines)
				changed.Annotated = annotated
				changed.Fields = slices.Delete(slices.Clone(class.Fields), omit, min(omit+1, len(class.Fields)))
				text[c] = p.classText(changed) + "\n"
				return offer(strings.Join(text, ""))
			}
			if class.Annotated && !declare(false, len(class.Fields)) {
				return
			}
			for f := range class.Fields {
				if !declare(class.Annotated, f) {
					return
				}
			}
		}
		for v := range p.Variables {
			for _, earlier := range p.Variables[:v] {
				q := *p
				q.Variables = slices.Clone(p.Variables)
				q.Variables[v].Name = earlier.Name
				if earlier.Type == p.Variables[v].Type && !offer(q.String()) {
					return
				}
			}
		}
	}
}
