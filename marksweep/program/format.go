package program

import (
	"fmt"
	"strings"

	model "github.com/oblige/oblige/model/marksweep"
)

// String prints the program as [Parse] reads it, one declaration or statement a line.
func (p *Program) String() string {
	var b strings.Builder
	for _, class := range p.Classes {
		b.WriteString(p.classText(class) + "\n")
	}
	for _, e := range p.Escapes {
		fmt.Fprintf(&b, "escape %s: %s\n", e.Site, e.Place)
	}
	for _, s := range p.settings() {
		if *s.value != 0 {
			fmt.Fprintf(&b, "%s %d\n", s.name, *s.value)
		}
	}
	for i := range p.Body {
		s := &p.Body[i]
		b.WriteString(p.StatementText(s) + "\n")
		if s.Op == Repeat {
			for j := range s.Body {
				b.WriteString("  " + p.StatementText(&s.Body[j]) + "\n")
			}
			b.WriteString("}\n")
		}
	}
	return b.String()
}

func (p *Program) classText(class model.Class) string {
	fields := make([]string, len(class.Fields))
	for i, f := range class.Fields {
		fields[i] = " " + f.Name + ": "
		if f.Optional {
			fields[i] += "?"
		}
		fields[i] += p.typeText(f.Type)
		if f.Type.Form == model.Backlink {
			fields[i] += "." + f.Inverse
		}
	}
	text := "class " + class.Name + " {" + strings.Join(fields, ",") + " }"
	if class.Annotated {
		return "@gc " + text
	}
	return text
}

var formNames = []string{"", "multi", "map", "ref", "backlink", "actor"}

// typeText prints a type.
func (p *Program) typeText(t model.Type) string {
	switch t.Form {
	case model.Plain:
		return p.Name(t.Elem)
	case model.Map:
		return "map<" + p.Name(t.Key) + ", " + p.Name(t.Elem) + ">"
	}
	return formNames[t.Form] + " " + p.Name(t.Elem)
}

// StatementText prints a statement, or the first line of a repeated block.
func (p *Program) StatementText(s *Statement) string {
	switch {
	case s.Op == Assign:
		return p.placeText(s.Place) + " = " + p.operandText(s.Value)
	case s.Op < Begin:
		return p.callText(s)
	case s.Op.budgeted():
		return fmt.Sprint(s.Op, " ", s.N)
	case s.Op == Repeat:
		return fmt.Sprint(s.Op, " ", s.N, " {")
	case s.Op == Assert:
		return "assert " + p.claimText(s)
	}
	return s.Op.String()
}

func (p *Program) callText(s *Statement) string {
	text := s.Op.String() + "(" + p.placeText(s.Place)
	if s.Op.onMap() {
		text += ", " + p.operandText(s.Key)
	}
	if s.Op.stores() {
		text += ", " + p.operandText(s.Value)
	}
	if s.Kept {
		text = p.Variables[s.Result].Name + " = " + text
	}
	return text + ")"
}

var (
	verdictNames = []string{"owned", "gc"}
	phaseNames   = []string{model.Idle.String(), model.Mark.String(), model.Sweep.String()}
)

func (p *Program) claimText(s *Statement) string {
	switch c := s.Claim; c.Topic {
	case Content:
		return p.placeText(s.Place) + " is " + p.operandText(s.Value)
	case Verdict:
		return p.Name(c.Class) + " is " + verdictNames[c.Is]
	case Phase:
		return "phase is " + phaseNames[c.Is]
	default:
		return fmt.Sprint(topicNames[c.Topic], " is ", c.Is)
	}
}

func (p *Program) operandText(o Operand) string {
	switch o.Mode {
	case Nil:
		return "nil"
	case Literal:
		return o.Text
	case New:
		return "new " + p.typeText(o.Type)
	}
	return p.placeText(o.Place)
}

func (p *Program) placeText(place Place) string {
	v := p.Variables[place.Variable]
	return v.Name + p.pathText(v.Type, place.Path)
}

func (p *Program) pathText(t model.Type, path []Selector) string {
	var b strings.Builder
	for _, s := range path {
		b.WriteString(p.SelectorText(t, s))
		t = p.inside(t, s)
	}
	return b.String()
}

// SelectorText prints one step into a value of type t.
func (p *Program) SelectorText(t model.Type, s Selector) string {
	switch s.Via {
	case Field:
		return "." + p.Classes[t.Elem].Fields[s.Index].Name
	case KeyAt:
		return fmt.Sprintf(".keys[%d]", s.Index)
	case ValueAt:
		return fmt.Sprintf(".values[%d]", s.Index)
	}
	return fmt.Sprintf("[%d]", s.Index)
}
