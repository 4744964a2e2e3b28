package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// String prints p in the form that [Parse] reads.
func (p *Program) String() string {
	var b strings.Builder
	for _, d := range p.Data {
		keyword := "global"
		if d.ReadOnly {
			keyword = "const"
		}
		fmt.Fprintf(&b, "%s %s %v\n", keyword, d.Name, d.Init)
	}
	for _, f := range p.Funcs {
		fmt.Fprintf(&b, "func %s(%s)\n", f.Name, strings.Join(f.Params, ", "))
		printBlock(&b, f.Body, "  ")
		b.WriteString("end\n")
	}
	printBlock(&b, p.Main, "")
	return b.String()
}

func printBlock(b *strings.Builder, block []Stmt, indent string) {
	for _, s := range block {
		b.WriteString(indent + s.String() + "\n")
		if !s.Op.Block() {
			continue
		}
		printBlock(b, s.Body, indent+"  ")
		if len(s.Else) > 0 {
			b.WriteString(indent + "else\n")
			printBlock(b, s.Else, indent+"  ")
		}
		b.WriteString(indent + "end\n")
	}
}

// String prints the line of s, without the blocks that it controls.
func (s Stmt) String() string {
	args := make([]string, len(s.Args))
	for i, a := range s.Args {
		args[i] = a.String()
	}
	operands := strings.Join(args, ", ")
	if s.Op == Call {
		operands = args[0] + "(" + strings.Join(args[1:], ", ") + ")"
	}
	var words []string
	if s.Dest != "" {
		words = append(words, s.Dest, "=")
	}
	for _, word := range [...]string{s.Op.String(), typeNames[s.Type], operands} {
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func (o Operand) String() string {
	var text string
	switch o.Kind {
	case Number:
		return strconv.FormatInt(int64(o.Offset), 10)
	case Null:
		text = "null"
	case Register:
		text = o.Name
	case Symbol:
		text = "@" + o.Name
	case String:
		text = strconv.Quote(o.Name)
	}
	if o.Offset == 0 {
		return text
	}
	return fmt.Sprintf("%s%+d", text, int64(o.Offset))
}
