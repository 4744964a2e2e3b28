package marksweep

import (
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
)

// Classification says which classes are traced, and why.
type Classification struct {
	// Traced is indexed by class.
	Traced []bool
	// Rounds holds the traced set at the start of each round of demand promotion.
	Rounds [][]bool
	// Annotated lists the classes that carry @gc. Each deserves [AnnotationDiagnostic].
	Annotated []model.Atom

	declarations *model.Declarations
	faults       Faults
	cycles       *cycles
	// demand is the escape that promoted each class.
	demand []*model.Escape
}

// AnnotationDiagnostic is what a class that carries @gc is told.
const AnnotationDiagnostic = "@gc has no effect, because GC-ness is inferred: remove it (WO-E104)"

// Infer classifies the classes, in time linear in the size of their declarations.
func Infer(d *model.Declarations, faults Faults) *Classification {
	c := &Classification{
		Traced:       make([]bool, len(d.Classes)),
		declarations: d,
		faults:       faults,
		demand:       make([]*model.Escape, len(d.Classes)),
	}
	c.cycles = findCycles(c.edges())
	for i, class := range d.Classes {
		c.Traced[i] = c.cycles.through(model.Atom(i))
		switch {
		case !class.Annotated:
		case faults.has(AnnotationHonoured):
			c.Traced[i] = true
		default:
			c.Annotated = append(c.Annotated, model.Atom(i))
		}
	}
	for c.promote() {
		// The set only grows, so this ends.
	}
	return c
}

// edges builds the class graph. An owned value is a tree, so a class needs
// tracing if its instances can point back to themselves.
func (c *Classification) edges() [][]model.Atom {
	edges := make([][]model.Atom, len(c.Traced))
	for from, class := range c.declarations.Classes {
		add := func(to model.Atom) {
			if to.IsClass() && (to != model.Atom(from) || !c.faults.has(SelfEdgeIgnored)) {
				edges[from] = append(edges[from], to)
			}
		}
		for _, f := range class.Fields {
			if f.Type.Form == model.Map && !c.faults.has(MapKeyNoEdge) {
				add(f.Type.Key)
			}
			if !f.Type.IsID() || c.faults.has(RefMakesEdge) {
				add(f.Type.Elem)
			}
		}
	}
	return edges
}

// promote is one round: it looks at every escape under the current set, adds
// the owned classes that escape, and reports whether there were any.
func (c *Classification) promote() (grew bool) {
	current := slices.Clone(c.Traced)
	c.Rounds = append(c.Rounds, current)
	if c.faults.has(DemandForgetsCycles) && len(c.Rounds) == 1 && len(c.declarations.Escapes) > 0 {
		clear(c.Traced)
	}
	for i := range c.declarations.Escapes {
		e := &c.declarations.Escapes[i]
		// A traced holder still owns its owned fields: one that leaves it has two owners.
		if current[e.Root] && c.faults.has(TracedHolderHidesEscape) {
			continue
		}
		class := e.Class
		if c.faults.has(PromotesHolder) {
			class = e.Root
		}
		if !c.Traced[class] {
			c.Traced[class], c.demand[class], grew = true, e, true
		}
	}
	return grew
}
