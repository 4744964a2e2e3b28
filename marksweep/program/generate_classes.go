package program

import (
	"strconv"

	"github.com/oblige/oblige/internal/dice"
	model "github.com/oblige/oblige/model/marksweep"
)

var (
	// The names are out of alphabetical order, as people's are.
	classNames = []string{"Node", "Box", "Pair", "Leaf", "Dir", "Tag", "Cache", "Item", "Edge"}
	fieldNames = []string{"f", "g", "h"}
	siteNames  = []string{"fetch", "share"}
	forms      = []model.Form{
		model.Plain, model.Multi, model.Map, model.Plain, model.Map, model.Multi, model.Plain,
		model.Ref, model.Map, model.Plain, model.Multi, model.Plain, model.Backlink, model.Actor,
	}
)

// declare draws n classes and some escapes.
func (g *generator) declare(n int) {
	g.Classes = make([]model.Class, n)
	// Edges that all lead to later classes make no cycle: such graphs have deep owned trees.
	forwards := g.OneIn(2)
	for c := range g.Classes {
		class := model.Class{Name: className(c), Annotated: g.OneIn(24)}
		first := 0
		if forwards && !g.OneIn(4) {
			first = c + 1
		}
		for _, name := range fieldNames[:(1+g.Below(len(fieldNames)+1))%(len(fieldNames)+1)] {
			class.Fields = append(class.Fields, g.field(name, first))
		}
		g.Classes[c] = class
	}
	for _, site := range siteNames[:g.Below(len(siteNames)+1)] {
		g.escape(site)
	}
}

// declareRing draws a cycle too long for a dump to print whole, with a few chords.
func (g *generator) declareRing() {
	n := 8 + g.Below(12)
	g.Classes = make([]model.Class, n)
	for c := range g.Classes {
		next := model.Field{Name: "next", Type: model.Type{Elem: model.Atom((c + 1) % n)}, Optional: true}
		g.Classes[c] = model.Class{Name: className(c), Fields: []model.Field{next}}
		if g.OneIn(8) {
			g.Classes[c].Fields = append(g.Classes[c].Fields, g.field("f", 0))
		}
	}
}

func className(c int) string {
	if c < len(classNames) {
		return classNames[c]
	}
	return "C" + strconv.Itoa(c)
}

// field draws a field that mentions no class before the first.
func (g *generator) field(name string, first int) model.Field {
	f := model.Field{Name: name, Type: model.Type{Form: dice.Pick(g.Dice, forms...), Elem: g.atom(first)}}
	switch f.Type.Form {
	case model.Plain:
		f.Optional = f.Type.IsObject()
	case model.Map:
		f.Type.Key = g.atom(first)
	case model.Backlink:
		f.Inverse = fieldNames[0]
	}
	if f.Type.IsID() {
		f.Type.Elem = g.class()
	}
	return f
}

func (g *generator) class() model.Atom { return model.Atom(g.Below(len(g.Classes))) }

func (g *generator) atom(first int) model.Atom {
	if first == len(g.Classes) || g.OneIn(6) {
		return model.Int
	}
	return model.Atom(first + g.Below(len(g.Classes)-first))
}

// escape draws a borrowed object, or a place some way into one.
func (g *generator) escape(site string) {
	root := model.Type{Elem: g.class()}
	e := model.Escape{Site: site, Root: root.Elem, Class: root.Elem, Place: g.Name(root.Elem)}
	var path []Selector
	for t := root; len(path) < 4 && t.IsPointer(); {
		// Any slot of a container stands for all of its kind.
		slots := 2
		if t.IsObject() {
			if e.Class, e.Place = t.Elem, g.Name(root.Elem)+g.pathText(root, path); g.OneIn(3) {
				break
			}
			slots = len(g.Classes[t.Elem].Fields)
		}
		if slots == 0 {
			break
		}
		s := SelectorOf(t, g.Below(slots))
		path, t = append(path, s), g.inside(t, s)
	}
	g.Escapes = append(g.Escapes, e)
}
