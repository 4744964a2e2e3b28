package driver

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/source"
)

// The shape of a driver's heap.
const (
	roots  = 8
	fields = 4
	// null stands for a root that is always empty.
	null = roots
)

// verb is the "op" of a request.
type verb uint8

const (
	opNew verb = iota
	opStore
	opLoad
	opDrop
	opStep
	opCollect
	opReset
)

var verbs = [...]string{"new", "store", "load", "drop", "step", "collect", "reset"}

// op is one line of a program. other is the value of a store, or the target of a load.
type op struct {
	verb               verb
	root, field, other uint8
}

// program is a scenario. A store or load through an empty root is left out
// when it runs, so that any subset of its lines is a program too.
type program []op

func (o op) String() string {
	switch {
	case o.verb == opNew || o.verb == opDrop:
		return fmt.Sprintf("%s r%d", verbs[o.verb], o.root)
	case o.verb == opStore && o.other == null:
		return fmt.Sprintf("store r%d.f%d = null", o.root, o.field)
	case o.verb == opStore:
		return fmt.Sprintf("store r%d.f%d = r%d", o.root, o.field, o.other)
	case o.verb == opLoad:
		return fmt.Sprintf("load r%d = r%d.f%d", o.other, o.root, o.field)
	}
	return verbs[o.verb]
}

func (p program) String() string {
	var text strings.Builder
	for _, o := range p {
		text.WriteString(o.String() + "\n")
	}
	return text.String()
}

// syntax gives, for each verb, an example and the pattern of its operands without spaces.
var syntax = [len(verbs)]struct {
	example  string
	operands *regexp.Regexp
}{
	opNew:     {"new r0", regexp.MustCompile(`^r(?P<root>\d+)$`)},
	opStore:   {"store r0.f1 = r2", regexp.MustCompile(`^r(?P<root>\d+)\.f(?P<field>\d+)=(?:r(?P<other>\d+)|null)$`)},
	opLoad:    {"load r2 = r0.f1", regexp.MustCompile(`^r(?P<other>\d+)=r(?P<root>\d+)\.f(?P<field>\d+)$`)},
	opDrop:    {"drop r0", regexp.MustCompile(`^r(?P<root>\d+)$`)},
	opStep:    {"step", regexp.MustCompile(`^$`)},
	opCollect: {"collect", regexp.MustCompile(`^$`)},
	opReset:   {"reset", regexp.MustCompile(`^$`)},
}

func parse(lines []source.Line) (program, error) {
	p := make(program, len(lines))
	// There are few distinct lines, and shrinking parses long programs many times.
	known := map[string]op{}
	for i, line := range lines {
		o, ok := known[line.Text]
		if !ok {
			var err error
			if o, err = parseOp(line); err != nil {
				return nil, err
			}
			known[line.Text] = o
		}
		p[i] = o
	}
	return p, nil
}

func parseOp(line source.Line) (op, error) {
	text, _, _ := strings.Cut(line.Text, "#")
	words := append(strings.Fields(strings.ToLower(text)), "")
	v := slices.Index(verbs[:], words[0])
	if v < 0 {
		return op{}, line.Errorf("unknown operation %q; a driver has %s", words[0], strings.Join(verbs[:], ", "))
	}
	form := syntax[v]
	match := form.operands.FindStringSubmatch(strings.Join(words[1:], ""))
	if match == nil {
		return op{}, line.Errorf("%s is written like %q", words[0], form.example)
	}
	o := op{verb: verb(v)}
	for i, name := range form.operands.SubexpNames()[1:] {
		target, kind, limit := &o.root, "root", roots
		switch name {
		case "field":
			target, kind, limit = &o.field, "field", fields
		case "other":
			target = &o.other
		}
		n, err := strconv.Atoi(match[i+1])
		switch {
		case match[i+1] == "":
			n = null
		case err != nil || n >= limit:
			return op{}, line.Errorf("there is no %s %s; they go from 0 to %d", kind, match[i+1], limit-1)
		}
		*target = uint8(n)
	}
	return o, nil
}

func (o *op) hasField() bool { return o.verb == opStore || o.verb == opLoad }

// eachRoot calls f on each root that o names.
func (o *op) eachRoot(f func(*uint8)) {
	if o.verb <= opDrop {
		f(&o.root)
	}
	if o.hasField() && o.other != null {
		f(&o.other)
	}
}

// renumbered returns p with its roots numbered in the order of their first use.
func (p program) renumbered() program {
	var used []uint8
	p = slices.Clone(p)
	for i := range p {
		p[i].eachRoot(func(root *uint8) {
			if !slices.Contains(used, *root) {
				used = append(used, *root)
			}
			*root = uint8(slices.Index(used, *root))
		})
	}
	return p
}
