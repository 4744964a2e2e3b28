package subject

import (
	"slices"
	"strings"

	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/lemmas"
	model "github.com/oblige/oblige/model/marksweep"
)

// classes is what a run needs to know of its program's classes.
type classes struct {
	layout *marksweep.Layout
	// traced is the verdict of inference, and lawful that of the model.
	traced, lawful []bool
}

// infer classifies the program's classes, and holds the result to the model.
func (m *machine) infer() classes {
	d := &m.program.Declarations
	c := marksweep.Infer(d, m.faults)
	graph := d.Graph()
	m.judgeDump(c, graph)
	lemmas.DemandFixpoint.Check(m.judge, lemmas.Promotion{Declarations: d, Rounds: c.Rounds, Traced: c.Traced})
	m.judgeVariants(c)
	layout := c.Layout()
	m.tellSkipped(c.Traced, layout.MayGCRef)
	lemmas.SkipSound.Check(m.judge, lemmas.Skipping{Declarations: d, Edges: graph, Traced: c.Traced, Bit: layout.MayGCRef})
	return classes{layout, c.Traced, d.Traced()}
}

func (m *machine) judgeDump(c *marksweep.Classification, graph model.Graph) {
	d := &m.program.Declarations
	for _, targets := range graph {
		slices.Sort(targets)
	}
	reason := lemmas.Reason{Declarations: d, Component: graph.Components(), Edge: func(from, to model.Atom) bool {
		_, found := slices.BinarySearch(graph[from], to)
		return found
	}}
	reader := newReasonReader(d)
	judgeReason := func(line marksweep.Line, abridged bool) {
		reason.Class, reason.Traced = line.Class, line.Traced
		if reason.Cycle, reason.Gap, reason.Escape = reader.read(line.Reason(d)); !abridged {
			reason.Gap = 0
		}
		lemmas.ReasonValid.Check(m.judge, reason)
	}
	onCycle, escapes := graph.OnCycle(), make([]bool, len(d.Classes))
	for _, e := range d.Escapes {
		escapes[e.Class] = true
	}
	listing := lemmas.Listing{Declarations: d, Traced: make([]bool, len(d.Classes)), Backwards: marksweep.Infer(backwards(d), m.faults).Traced}
	slices.Reverse(listing.Backwards)
	explained := false
	for _, line := range c.Dump() {
		m.tellVerdict(line)
		listing.Lines, listing.Traced[line.Class] = append(listing.Lines, line.Class), line.Traced
		lemmas.SCCExact.Check(m.judge, lemmas.Verdict{Class: d.Name(line.Class), Traced: line.Traced, OnCycle: onCycle[line.Class], Escapes: escapes[line.Class]})
		judgeReason(line, true)
		if line.Escape != nil {
			m.reached(promotedByDemand)
		}
		// One whole cycle will do: all of them would take quadratic time.
		if line.Gap != 0 && !explained {
			m.reached(longCycle)
			explained = true
			judgeReason(c.Explain(line.Class), false)
		}
	}
	lemmas.TotalDump.Check(m.judge, listing)
}

// reasonReader reads a reason back from its text, which is all that a user sees of it.
type reasonReader struct {
	classes map[string]model.Atom
	escapes map[[2]string]*model.Escape
}

func newReasonReader(d *model.Declarations) reasonReader {
	r := reasonReader{make(map[string]model.Atom, len(d.Classes)), make(map[[2]string]*model.Escape, len(d.Escapes))}
	for c, class := range d.Classes {
		r.classes[class.Name] = model.Atom(c)
	}
	for i, e := range d.Escapes {
		r.escapes[[2]string{e.Site, e.Place}] = &d.Escapes[i]
	}
	return r
}

// read returns nothing for a text that names no declared classes or escape.
func (r reasonReader) read(text string) (cycle []model.Atom, gap int, escape *model.Escape) {
	if named, ok := strings.CutPrefix(text, "escape "); ok {
		site, place, _ := strings.Cut(named, ": ")
		return nil, 0, r.escapes[[2]string{site, place}]
	}
	for name := range strings.SplitSeq(strings.TrimPrefix(text, "cycle "), " -> ") {
		if class, known := r.classes[name]; known {
			cycle = append(cycle, class)
		} else if gap = len(cycle); name != "..." || gap == 0 {
			return nil, 0, nil
		}
	}
	return cycle, gap, nil
}

// judgeVariants runs inference again without the things that should make no difference.
func (m *machine) judgeVariants(c *marksweep.Classification) {
	d := &m.program.Declarations
	if slices.ContainsFunc(d.Classes, func(class model.Class) bool { return class.Annotated }) || len(c.Annotated) > 0 {
		plain := edited(d, func(class *model.Class) { class.Annotated = false })
		lemmas.NoAnnotation.Check(m.judge, lemmas.Annotations{
			Declarations: d, Diagnosed: c.Annotated, With: c.Traced, Without: marksweep.Infer(plain, m.faults).Traced,
		})
	}
	var ids []model.Field
	for _, class := range d.Classes {
		for _, f := range class.Fields {
			if f.Type.IsID() {
				ids = append(ids, f)
			}
		}
	}
	if len(ids) > 0 {
		bare := edited(d, func(class *model.Class) {
			class.Fields = slices.DeleteFunc(class.Fields, func(f model.Field) bool { return f.Type.IsID() })
		})
		lemmas.IDsInert.Check(m.judge, lemmas.Extension{Declarations: d, Added: ids, With: c.Traced, Without: marksweep.Infer(bare, m.faults).Traced})
	}
}

// edited returns a copy of d with each class changed.
func edited(d *model.Declarations, change func(*model.Class)) *model.Declarations {
	e := &model.Declarations{Classes: slices.Clone(d.Classes), Escapes: slices.Clone(d.Escapes)}
	for i := range e.Classes {
		e.Classes[i].Fields = slices.Clone(e.Classes[i].Fields)
		change(&e.Classes[i])
	}
	return e
}

// backwards returns the same declarations in the opposite order.
func backwards(d *model.Declarations) *model.Declarations {
	mirror := func(a *model.Atom) {
		if a.IsClass() {
			*a = model.Atom(len(d.Classes)-1) - *a
		}
	}
	b := edited(d, func(class *model.Class) {
		for i := range class.Fields {
			t := &class.Fields[i].Type
			if mirror(&t.Elem); t.Form == model.Map {
				mirror(&t.Key)
			}
		}
	})
	for i := range b.Escapes {
		mirror(&b.Escapes[i].Root)
		mirror(&b.Escapes[i].Class)
	}
	slices.Reverse(b.Classes)
	slices.Reverse(b.Escapes)
	return b
}
