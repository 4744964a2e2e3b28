package lemmas

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/obligations"
)

// shown is the number of classes that a message lists.
const shown = 12

func list(d *model.Declarations, classes []model.Atom, separator string) string {
	names := make([]string, min(len(classes), shown))
	for i := range names {
		names[i] = d.Name(classes[i])
	}
	if len(classes) > shown {
		names = append(names, "...")
	}
	return strings.Join(names, separator)
}

// set prints the classes whose flag is set.
func set(d *model.Declarations, flags []bool) string {
	var classes []model.Atom
	for c, flag := range flags {
		if flag {
			classes = append(classes, model.Atom(c))
		}
	}
	return "{" + list(d, classes, ", ") + "}"
}

// Annotations is inference run with the @gc annotations and without them.
type Annotations struct {
	*model.Declarations
	Diagnosed     []model.Atom
	With, Without []bool
}

func (a Annotations) annotated() (classes []model.Atom) {
	for c, class := range a.Classes {
		if class.Annotated {
			classes = append(classes, model.Atom(c))
		}
	}
	return classes
}

func (a Annotations) String() string {
	d := a.Declarations
	return fmt.Sprintf("@gc on {%s}, diagnosed {%s}; traced %s with it and %s without",
		list(d, a.annotated(), ", "), list(d, a.Diagnosed, ", "), set(d, a.With), set(d, a.Without))
}

// NoAnnotation says that @gc is retired.
var NoAnnotation = obligations.New(obligations.Spec[Annotations]{
	ID:     "marksweep/no_annotation",
	Source: criterion + "1",
	Gloss:  "Each class that carries @gc gets a diagnostic, and the annotation changes no verdict.",
	Given: []obligations.Clause[Annotations]{
		obligations.Premise("hannotated", "some class carries @gc", func(a Annotations) bool { return len(a.annotated()) > 0 }),
	},
	Then: func(a Annotations) bool {
		return slices.Equal(a.Diagnosed, a.annotated()) && slices.Equal(a.With, a.Without)
	},
})

// Listing is a dump, beside the verdicts on the same classes declared backwards.
type Listing struct {
	*model.Declarations
	// Lines holds the class of each line, and Traced the verdicts by class.
	Lines             []model.Atom
	Traced, Backwards []bool
}

func (l Listing) String() string {
	d := l.Declarations
	return fmt.Sprintf("lines for %s; traced %s, and %s when declared backwards", list(d, l.Lines, ", "), set(d, l.Traced), set(d, l.Backwards))
}

// TotalDump says that the dump misses no class.
var TotalDump = obligations.New(obligations.Spec[Listing]{
	ID:     "marksweep/total_dump",
	Source: criterion + "2",
	Gloss:  "The dump has one line for each class, and no verdict depends on the order of the declarations.",
	Given: []obligations.Clause[Listing]{
		obligations.Definition("declaration_order", "the lines come in the order of the declarations",
			func(l Listing) bool { return slices.IsSorted(l.Lines) }).By("marksweep.Classification.Dump"),
	},
	Then: func(l Listing) bool {
		return len(l.Lines) == len(l.Classes) && len(slices.Compact(slices.Clone(l.Lines))) == len(l.Lines) &&
			slices.Equal(l.Traced, l.Backwards)
	},
})

// Reason is what the dump says of one class, with the model's view of the class graph.
type Reason struct {
	*model.Declarations
	Class  model.Atom
	Traced bool
	Cycle  []model.Atom
	// Gap, if not zero, is the index in Cycle before which classes are left out.
	Gap    int
	Escape *model.Escape
	// Edge tests for an edge, and Component is [model.Graph.Components].
	Edge      func(from, to model.Atom) bool
	Component []model.Atom
}

func (r Reason) isCycle() bool {
	if len(r.Cycle) < 2 || r.Cycle[0] != r.Cycle[len(r.Cycle)-1] || !slices.Contains(r.Cycle, r.Class) {
		return false
	}
	for i := 1; i < len(r.Cycle); i++ {
		from, to := r.Cycle[i-1], r.Cycle[i]
		if !r.Edge(from, to) && (i != r.Gap || r.Component[from] != r.Component[to]) {
			return false
		}
	}
	return true
}

func (r Reason) String() string {
	reason := "none"
	if r.Escape != nil {
		reason = "the escape " + r.Escape.Site + " of a " + r.Name(r.Escape.Class)
	} else if r.Cycle != nil {
		reason = "the cycle " + list(r.Declarations, r.Cycle, " -> ")
	}
	return fmt.Sprintf("%s is traced, and its reason is %s", r.Name(r.Class), reason)
}

// ReasonValid says that each promotion is explained.
var ReasonValid = obligations.New(obligations.Spec[Reason]{
	ID:     "marksweep/reason_valid",
	Source: criterion + "2",
	Gloss:  "The reason for a traced class is a cycle of real edges through it, or a named escape of it.",
	Given: []obligations.Clause[Reason]{
		obligations.Premise("htraced", "the class is traced", func(r Reason) bool { return r.Traced }),
	},
	Then: func(r Reason) bool { return r.isCycle() || r.Escape != nil && r.Escape.Class == r.Class },
})

// Verdict is the classification of one class, beside the facts that should decide it.
type Verdict struct {
	Class                    string
	Traced, OnCycle, Escapes bool
}

func (v Verdict) String() string {
	return fmt.Sprintf("%s: traced %t, on a cycle %t, escapes %t", v.Class, v.Traced, v.OnCycle, v.Escapes)
}

// SCCExact says that structure promotes the classes on cycles, and no others.
var SCCExact = obligations.New(obligations.Spec[Verdict]{
	ID:     "marksweep/scc_exact",
	Source: graphTask,
	Gloss:  "A class that does not escape is traced if and only if one or more edges lead from it back to it.",
	Given: []obligations.Clause[Verdict]{
		obligations.Premise("hquiet", "no value of the class escapes", func(v Verdict) bool { return !v.Escapes }),
	},
	Then: func(v Verdict) bool { return v.Traced == v.OnCycle },
	Model: func(t *rapid.T, omit obligations.Omit) Verdict {
		d := drawClasses(t)
		c := drawClass(t, d)
		if omit == "hquiet" {
			d.Escapes = []model.Escape{{Root: c, Class: c}}
		}
		return Verdict{d.Name(c), d.Traced()[c], d.Graph().Reaches(c, c), len(d.Escapes) > 0}
	},
})

// Extension is inference run with some fields and without them.
type Extension struct {
	*model.Declarations
	Added         []model.Field
	With, Without []bool
}

func (e Extension) String() string {
	return fmt.Sprintf("traced %s with %d more fields and %s without", set(e.Declarations, e.With), len(e.Added), set(e.Declarations, e.Without))
}

// IDsInert says that an id is no pointer.
var IDsInert = obligations.New(obligations.Spec[Extension]{
	ID:     "marksweep/ids_inert",
	Source: graphTask,
	Gloss:  "Adding ref, backlink or actor fields changes no verdict.",
	Given: []obligations.Clause[Extension]{
		obligations.Premise("hids", "each added field is an id", func(e Extension) bool {
			return !slices.ContainsFunc(e.Added, func(f model.Field) bool { return !f.Type.IsID() })
		}),
		obligations.Guard("some field is added", func(e Extension) bool { return len(e.Added) > 0 }),
	},
	Then: func(e Extension) bool { return slices.Equal(e.With, e.Without) },
	Model: func(t *rapid.T, omit obligations.Omit) Extension {
		d, from := drawClasses(t), model.Ref
		if omit == "hids" {
			from = model.Plain
		}
		e := Extension{Declarations: d, Added: []model.Field{drawField(t, d, from)}, Without: d.Traced()}
		class := &d.Classes[drawClass(t, d)]
		class.Fields = append(class.Fields, e.Added...)
		e.With = d.Traced()
		return e
	},
})

// Promotion is the course of demand promotion.
type Promotion struct {
	*model.Declarations
	// Rounds holds the traced set at the start of each round, and Traced the result.
	Rounds [][]bool
	Traced []bool
}

func (p Promotion) String() string {
	sets := make([]string, len(p.Rounds))
	for i, round := range p.Rounds {
		sets[i] = set(p.Declarations, round)
	}
	escaping := make([]bool, len(p.Classes))
	for _, e := range p.Escapes {
		escaping[e.Class] = true
	}
	return fmt.Sprintf("rounds start from %s and end with %s; %s escape", strings.Join(sets, ", "), set(p.Declarations, p.Traced), set(p.Declarations, escaping))
}

func (p Promotion) grows() bool {
	for i := 1; i < len(p.Rounds); i++ {
		for c, was := range p.Rounds[i-1] {
			if was && !p.Rounds[i][c] {
				return false
			}
		}
		if slices.Equal(p.Rounds[i-1], p.Rounds[i]) {
			return false
		}
	}
	return len(p.Rounds) > 0 && slices.Equal(p.Rounds[len(p.Rounds)-1], p.Traced)
}

func (p Promotion) leavesNoEscape(traced []bool) bool {
	return !slices.ContainsFunc(p.Escapes, func(e model.Escape) bool { return !traced[e.Class] })
}

// DemandFixpoint says that demand promotion ends, and ends with its job done.
var DemandFixpoint = obligations.New(obligations.Spec[Promotion]{
	ID:     "marksweep/demand_fixpoint",
	Source: plan + ", task 2.1",
	Gloss:  "With n classes, demand promotion takes at most n+1 rounds and leaves no owned class that escapes.",
	Given: []obligations.Clause[Promotion]{
		obligations.Owed("hgrows", "no round takes a class out of the traced set, and each but the last adds one",
			Promotion.grows).By("marksweep.Classification.promote"),
		obligations.Owed("hfinds", "a round that starts while an owned class escapes is not the last", func(p Promotion) bool {
			return len(p.Rounds) > 0 && p.leavesNoEscape(p.Rounds[len(p.Rounds)-1])
		}).By("marksweep.Classification.promote"),
		obligations.Guard("some value escapes", func(p Promotion) bool { return len(p.Escapes) > 0 }),
	},
	Then: func(p Promotion) bool { return len(p.Rounds) <= len(p.Classes)+1 && p.leavesNoEscape(p.Traced) },
	Model: func(t *rapid.T, omit obligations.Omit) Promotion {
		d := drawClasses(t)
		p := Promotion{Declarations: d, Traced: d.Traced()}
		p.Rounds = [][]bool{slices.Clone(p.Traced)}
		for range 1 + upTo(t, 3) {
			c := drawClass(t, d)
			d.Escapes = append(d.Escapes, model.Escape{Root: c, Class: c})
			if (!p.Traced[c] || omit == "hgrows") && (omit != "hfinds" || coin(t)) {
				p.Traced[c] = true
				p.Rounds = append(p.Rounds, slices.Clone(p.Traced))
			}
		}
		return p
	},
})

// Skipping is the class table's may-gcref bits.
type Skipping struct {
	*model.Declarations
	Edges       model.Graph
	Traced, Bit []bool
}

func (s Skipping) String() string {
	return fmt.Sprintf("traced %s; the bit is set for %s", set(s.Declarations, s.Traced), set(s.Declarations, s.Bit))
}

// covers reports whether each owned class with an edge to a marked class has the bit.
func (s Skipping) covers(marked func(model.Atom) bool) bool {
	for c, targets := range s.Edges {
		if !s.Traced[c] && !s.Bit[c] && slices.ContainsFunc(targets, marked) {
			return false
		}
	}
	return true
}

// compare reports whether the bit and the truth agree for each owned class whose bit is as given.
func (s Skipping) compare(bit bool) bool {
	for c, leads := range s.Edges.LeadsTo(s.Traced) {
		if !s.Traced[c] && s.Bit[c] == bit && leads != bit {
			return false
		}
	}
	return true
}

// SkipSound says that the marker may skip an owned object whose class lacks the bit.
var SkipSound = obligations.New(obligations.Spec[Skipping]{
	ID:     "marksweep/skip_sound",
	Source: markTask,
	Gloss:  "No instance of an owned class whose may-gcref bit is clear leads to a traced object.",
	Given: []obligations.Clause[Skipping]{
		obligations.Owed("hdirect", "an owned class that holds a traced class, as a field, an element, a key or a value, has the bit",
			func(s Skipping) bool { return s.covers(func(t model.Atom) bool { return s.Traced[t] }) }).By("marksweep.Classification.mayGCRef"),
		obligations.Owed("hclosed", "an owned class that holds an owned class with the bit has it too",
			func(s Skipping) bool { return s.covers(func(t model.Atom) bool { return !s.Traced[t] && s.Bit[t] }) }).By("marksweep.Classification.mayGCRef"),
		obligations.Definition("least", "an owned class has the bit only if it can lead to a traced object",
			func(s Skipping) bool { return s.compare(true) }).By("marksweep.Classification.mayGCRef"),
		obligations.Guard("some class is owned", func(s Skipping) bool { return slices.Contains(s.Traced, false) }),
	},
	Then: func(s Skipping) bool { return s.compare(false) },
	Model: func(t *rapid.T, omit obligations.Omit) Skipping {
		// A chain of owned classes, and the last may be traced.
		d := drawClasses(t)
		for c := range d.Classes {
			d.Classes[c].Fields = nil
			if next := model.Atom(c + 1); int(next) < len(d.Classes) {
				d.Classes[c].Fields = []model.Field{{Type: model.Type{Elem: next}}}
			}
		}
		s := Skipping{Declarations: d, Edges: d.Graph(), Traced: d.Traced()}
		s.Traced[len(s.Traced)-1] = len(s.Traced) > 1 && coin(t)
		if s.Bit = s.Edges.LeadsTo(s.Traced); omit != "" {
			clear(s.Bit[:1+drawClass(t, d)])
		}
		return s
	},
})
