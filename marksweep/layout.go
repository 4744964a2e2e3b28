package marksweep

import (
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
)

// kind says what a field, an element or a key holds.
type kind uint8

const (
	scalar kind = iota
	owned       // an owned object or a container
	gcref       // a traced object
)

// Layout is the class table: what a shard needs of a classification.
type Layout struct {
	// MayGCRef is set for each class whose instances can lead to a traced
	// object. The marker does not enter an owned object without it.
	MayGCRef []bool

	traced []bool
	fields [][]kind
}

// Layout builds the class table.
func (c *Classification) Layout() *Layout {
	l := &Layout{traced: c.Traced, fields: make([][]kind, len(c.Traced))}
	for i, class := range c.declarations.Classes {
		l.fields[i] = make([]kind, len(class.Fields))
		for j, f := range class.Fields {
			switch {
			case f.Type.IsContainer():
				l.fields[i][j] = owned
			case !f.Type.IsID():
				l.fields[i][j] = l.kindOf(f.Type.Elem)
			}
		}
	}
	l.MayGCRef = c.mayGCRef()
	return l
}

func (l *Layout) kindOf(a model.Atom) kind {
	switch {
	case !a.IsClass():
		return scalar
	case l.traced[a]:
		return gcref
	}
	return owned
}

// mayGCRef is a least fixpoint: a class has the bit if it holds a traced class, or one that has the bit.
func (c *Classification) mayGCRef() []bool {
	holders := make([][]model.Atom, len(c.Traced))
	var direct []model.Atom
	for i, class := range c.declarations.Classes {
		holds := func(target model.Atom, kindSeen bool) {
			switch {
			case !target.IsClass():
			case c.Traced[target] && kindSeen:
				direct = append(direct, model.Atom(i))
			case !c.faults.has(SkipNotTransitive):
				holders[target] = append(holders[target], model.Atom(i))
			}
		}
		for _, f := range class.Fields {
			isMap := f.Type.Form == model.Map
			// As published, a map whose values are of a class is judged by that class's bit alone.
			if isMap && (!c.faults.has(SkipIgnoresMapKeys) || !f.Type.Elem.IsClass()) {
				holds(f.Type.Key, true)
			}
			if !f.Type.IsID() {
				holds(f.Type.Elem, !isMap || !c.faults.has(SkipIgnoresMapValues))
			}
		}
	}
	may := slices.Repeat([]bool{c.faults.has(SkipNever)}, len(c.Traced))
	for queue := direct; len(queue) > 0; queue = queue[1:] {
		if class := queue[0]; !may[class] {
			may[class] = true
			queue = append(queue, holders[class]...)
		}
	}
	return may
}
