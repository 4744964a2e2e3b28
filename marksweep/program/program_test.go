package program

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/source"
)

func parse(text string) (*Program, error) { return Parse(source.Lines("p.case", text)) }

const everything = `@gc class Node { label: Text, next: ?Node, peers: multi Node, index: map<Box, Node> }
class Box { up: ref Node, all: backlink Node.next, post: actor Box, leaf: ?Leaf }
class Leaf { }
escape leaf_of: Node.index.keys[0].leaf
budget 2
goal 64
stack 3
a = new Node
a.label = "a # b"
box = new Box
box.up = 7
set(a.index, box, a)
b = get(a.index, a.index.keys[0])
remove(a.index, nil)
list = new multi Node
repeat 3 {
  push(list, new Node)
  safepoint
}
list[1] = a.index.values[0]
sort(list)
reverse(list)
b = shift(list)
pop(list)
a.peers = list
begin
slice 1
finish 2
collect 3
assert steps is 1
assert freed is 0
assert listed is 4
assert phase is idle
assert Leaf is gc
assert a.label is "a # b"
teardown
`

func TestEveryFormPrintsAsItIsRead(t *testing.T) {
	p, err := parse(everything)
	require.NoError(t, err)
	assert.Equal(t, everything, p.String())
	assert.Equal(t, strings.Count(everything, "\n")-1, p.Ops())
}

func TestLayoutMakesNoDifference(t *testing.T) {
	p, err := parse("a=new Node # first\r\n@gc\r\nclass Node\r\n{ -- note\r\n\tnext : ? Node\r\n\r\n\tn: Int,\r\n}\r\n")
	require.NoError(t, err)
	assert.Equal(t, "@gc class Node { next: ?Node, n: Int }\na = new Node\n", p.String())
}

func TestGeneratedProgramsAreWellTypedAndReadBack(t *testing.T) {
	generator := rapid.Custom(Generate)
	var ops []Op
	for seed := range 1000 {
		p := generator.Example(seed)
		again, err := parse(p.String())
		require.NoError(t, err, p)
		require.Equal(t, p, again)
		for _, s := range p.Body {
			ops = append(ops, s.Op)
		}
	}
	slices.Sort(ops)
	assert.Len(t, slices.Compact(ops), int(Repeat), "every operation is drawn")
}

func TestBadInputIsNamed(t *testing.T) {
	const classes = "class Node { next: ?Node, box: Box, boxes: multi Box, m: map<Box, Box> }\nclass Box { n: Int }\na = new Node\n"
	for text, want := range map[string]string{
		"class Box { }":                          "Box is the name of another class",
		"class C { x: Int":                       "class C has no closing brace",
		"class C { x: Int, x: Int }":             "two fields called x",
		"class C { x: node }":                    "node is neither a declared class nor a scalar",
		"class C { x: multi multi Box }":         "do not nest",
		"class C { x: Int y: Int }":              `expected ",", "}" or a new line, not "y"`,
		"@table class C { }":                     `expected "gc", not "table"`,
		"Class C { }":                            `expected a declaration, a statement or an assignment, not "Class"`,
		"escape f: Node.boxes":                   "WO-E304",
		"escape f: Int":                          "WO-E304",
		"b = a.box":                              "Box is owned, so it cannot be aliased",
		"b = get(a.m, nil)":                      "Box is owned, so it cannot be aliased",
		"b = a.boxes":                            "a container has one owner",
		"b = nil":                                "cannot be nil",
		"b = a.box.n":                            "holds an object or a container",
		"new = a":                                "new cannot name a variable",
		"a = new Box":                            "expected a value of type Node, not Box",
		"a.next = 1":                             "expected a value of type Node, not Int",
		"a.nxet = a":                             "class Node has no field nxet",
		"a.box.n.n = 1":                          "Int has no parts",
		"a.m[0] = nil":                           "a map's entries are",
		"a.m.keys[0] = nil":                      "change a map with",
		"a.box = pop(a.boxes)":                   "goes to a variable",
		"z.next = a":                             "z is not a variable",
		"push(a.m, nil)":                         "push takes a multi",
		"remove(a.m, new Box)":                   "has no owner",
		"a.box.n = \"open":                       "literal not terminated",
		"slice 0":                                "expected a number from 1 to 1000000",
		"slice":                                  "at the end of the line",
		"begin now":                              "expected the end of the line",
		"repeat 2 {\nbegin":                      "no closing brace",
		"repeat 3000000 {\nbegin\nbegin\n}":      "limit of 5000000 statements",
		"assert phase is done":                   "one of idle, mark, sweep",
		"repeat 2 {\nrepeat 2 {":                 ":5: repeated blocks do not nest",
		"goal 1\ngoal 2":                         ":5: goal is set twice",
		"b = new Box\nset(a.m, b, b)":            ":5: b is moved twice",
		"b = new Box\npush(a.boxes, b)\nb = a.m": ":6: expected a value of type Box",
	} {
		_, err := parse(classes + text)
		if assert.ErrorContains(t, err, want, text) && want[0] != ':' {
			assert.ErrorContains(t, err, "p.case:4: ", text)
		}
	}
}

func TestStatementsMeanWhatTheySay(t *testing.T) {
	p, err := parse(`class C { n: multi Int, m: map<Int, Int>, next: ?C }
		a = new C
		push(a.n, 2)
		push(a.n, 3)
		push(a.n, 1)
		push(a.n, 4)
		sort(a.n)
		shift(a.n)
		reverse(a.n)
		pop(a.n)
		a.n[2] = 9
		a.next.next = new C
		set(a.m, 1, 5)
		set(a.m, 2, 6)
		set(a.m, 2, 7)
		remove(a.m, 1)`)
	require.NoError(t, err)
	var s State
	s.Reset(p)
	var skipped []int
	for i := range p.Body {
		if _, done := s.Run(&p.Body[i]); !done {
			skipped = append(skipped, i)
		}
	}
	assert.Equal(t, [][]model.Value{{2, 3, 0}, {-4, -3}, {-2, -7}}, s.Slots[1:])
	assert.Equal(t, []int{9, 10}, skipped)
}

func TestSimplify(t *testing.T) {
	p, err := parse("class C { f: ?C, g: Int }\nclass D { f: Int }\na = new C\na.f = new C\nb = a.f.f\nd = new D\n")
	require.NoError(t, err)
	var got []string
	for q := range p.Simplify() {
		got = append(got, q.String())
	}
	assert.Subset(t, got, []string{
		"class C { f: ?C }\nclass D { f: Int }\na = new C\na.f = new C\nb = a.f.f\nd = new D\n",
		"class C { f: ?C, g: Int, f2: Int }\na = new C\na.f = new C\nb = a.f.f\nd = new C\n",
		"class C { f: ?C, g: Int }\nclass D { f: Int }\na = new C\na.f = new C\na = a.f.f\nd = new D\n",
		"class C { f: ?C, g: Int }\nclass D { f: Int }\na = new C\nb = a.f\nd = new D\n",
	})
}

func TestSmallProgramsAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for p := range Small(2) {
		again, err := parse(p.String())
		require.NoError(t, err)
		require.Equal(t, p, again)
		seen[p.String()] = true
	}
	assert.Len(t, seen, 14*14)
}

func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parse(text)
		if err != nil {
			var placed *source.Error
			require.ErrorAs(t, err, &placed)
			require.Positive(t, placed.Line)
			return
		}
		again, err := parse(p.String())
		require.NoError(t, err)
		require.Equal(t, p, again)
		var s State
		s.Reset(p)
		for i := range p.Body {
			if p.Body[i].Op < Begin {
				s.Run(&p.Body[i])
			}
		}
	})
}

func TestElementsCountTowardsTheLimitOnFields(t *testing.T) {
	p, err := Parse(source.Lines("", "m = new multi Int\npush(m, 1)"))
	require.NoError(t, err)
	var s State
	s.Reset(p)
	effects, _ := s.Run(&p.Body[0])
	for range 3_000_000 {
		effects, _ = s.Run(&p.Body[1])
	}
	require.NoError(t, s.Excess(&effects[0]))
	s.Run(&p.Body[1])
	assert.ErrorContains(t, s.Excess(&effects[0]), "limit of 3000000 fields and elements")
}
