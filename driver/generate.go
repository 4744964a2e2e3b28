package driver

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/internal/dice"
)

// generate draws a program. It all comes from a seed, because a draw from rapid
// for each operand would cost as much as a fast driver's reply; shrinking works on its lines.
func generate(t *rapid.T) program {
	random := rand.New(rand.NewPCG(dice.Dice{T: t}.Seed(), 0))
	return compose(random, 1+random.IntN(maxLength))
}

const maxLength = 400

// composer writes a program while it runs it, so that each operation has something to act on.
type composer struct {
	*rand.Rand
	machine
	program       program
	roots, fields int
}

// moves are what a mutator does. Those of several operations leave no room for
// a step in between, and no root to give away what they hide.
var moves = [...]func(*composer){
	func(c *composer) { c.do(op{verb: opNew, root: c.root()}) },
	func(c *composer) { c.do(op{verb: opDrop, root: c.held()}) },
	func(c *composer) { c.do(op{opStore, c.held(), c.field(), c.held()}) },
	func(c *composer) { root, field := c.reference(); c.do(op{opStore, root, field, null}) },
	func(c *composer) { root, field := c.reference(); c.do(op{opLoad, root, field, c.root()}) },
	func(c *composer) { c.do(op{opLoad, c.held(), c.field(), c.root()}) },
	(*composer).attach,
	(*composer).push,
	func(c *composer) { c.take() },
	(*composer).move,
	func(c *composer) { c.do(op{verb: opStep}) },
	(*composer).steps,
	func(c *composer) { c.do(op{verb: opStep}); c.move() },
}

// compose gives each program its own mix of moves, with some left out: a bug
// that one kind of operation hides then shows in the programs without it.
func compose(random *rand.Rand, length int) program {
	c := composer{Rand: random, program: make(program, 0, length+16)}
	c.roots, c.fields = 2+c.IntN(roots-1), 1+c.IntN(fields)
	mix := make([]func(*composer), 0, 4*len(moves))
	for len(mix) == 0 {
		for _, move := range moves {
			for range [...]int{0, 1, 1, 4}[c.IntN(4)] {
				mix = append(mix, move)
			}
		}
	}
	// A full collection ends the cycle in progress and costs the driver most, so it is rare.
	collectEvery := 8 << c.IntN(6)
	// A barrier matters only where there is a heap to hide things in.
	for range c.IntN(2) * c.IntN(2*c.roots) {
		[...]func(){c.attach, c.push}[c.IntN(2)]()
	}
	for len(c.program) < length {
		if c.IntN(collectEvery) == 0 {
			c.do(op{verb: opCollect})
		}
		mix[c.IntN(len(mix))](&c)
	}
	return c.program[:length].rotated(uint8(c.IntN(roots)), uint8(c.IntN(fields)))
}

// rotated shifts the numbers of roots and fields, so that the last are used as much as the first.
func (p program) rotated(byRoots, byFields uint8) program {
	for i := range p {
		p[i].eachRoot(func(root *uint8) { *root = (*root + byRoots) % roots })
		if p[i].hasField() {
			p[i].field = (p[i].field + byFields) % fields
		}
	}
	return p
}

func (c *composer) do(o op) {
	c.apply(o)
	c.program = append(c.program, o)
}

func (c *composer) root() uint8  { return uint8(c.IntN(c.roots)) }
func (c *composer) field() uint8 { return uint8(c.IntN(c.fields)) }

// held picks a root that is not empty, and fills one if it must.
func (c *composer) held() uint8 {
	root := c.root()
	for range c.roots {
		if c.machine.roots[root] != 0 {
			return root
		}
		root = (root + 1) % uint8(c.roots)
	}
	c.do(op{verb: opNew, root: root})
	return root
}

// spare picks a root other than keep.
func (c *composer) spare(keep uint8) uint8 {
	return (keep + 1 + uint8(c.IntN(c.roots-1))) % uint8(c.roots)
}

// reference picks a field of a held object, and tries for one that is not null.
func (c *composer) reference() (root, field uint8) {
	for tries, value := 0, heap.Cell(0); value == 0 && tries < 6; tries++ {
		root, field = c.held(), c.field()
		value = c.objects[c.machine.roots[root]-1][field]
	}
	return root, field
}

// attach leaves a new object in a field and nowhere else.
func (c *composer) attach() {
	parent := c.held()
	child := c.spare(parent)
	c.do(op{verb: opNew, root: child})
	c.do(op{opStore, parent, c.field(), child})
	c.do(op{verb: opDrop, root: child})
}

// push puts a new object in front of a held one, so that chains grow long.
func (c *composer) push() {
	tail := c.held()
	head := c.spare(tail)
	c.do(op{verb: opNew, root: head})
	c.do(op{opStore, head, c.field(), tail})
	c.do(op{verb: opDrop, root: tail})
}

// take moves a reference from a field to a root.
func (c *composer) take() (into uint8) {
	root, field := c.reference()
	into = c.spare(root)
	c.do(op{opLoad, root, field, into})
	c.do(op{opStore, root, field, null})
	return into
}

// move moves a reference from one field to another.
func (c *composer) move() {
	value := c.take()
	c.do(op{opStore, c.held(), c.field(), value})
	c.do(op{verb: opDrop, root: value})
}

func (c *composer) steps() {
	for range 2 + c.IntN(7) {
		c.do(op{verb: opStep})
	}
}
