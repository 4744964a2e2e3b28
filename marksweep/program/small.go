package program

import (
	"iter"
	"slices"

	"github.com/oblige/oblige/source"
)

// smallPrelude is the heap that every small program starts from: an object that
// holds one other in a field and a third in a container.
const smallPrelude = `class Node { next: ?Node, peers: multi Node }
a = new Node
a.next = new Node
push(a.peers, new Node)
b = a
`

// smallStatements is the alphabet of the small programs.
const smallStatements = `a = nil
a = new Node
b = nil
b = new Node
b = a.next
a.next = nil
a.next = b
b.next = a
push(a.peers, b)
a.peers[0] = b
b = pop(a.peers)
a.peers = nil
begin
slice 1
`

// Small yields every program that is one fixed heap of three objects, followed
// by n statements from a fixed alphabet.
func Small(n int) iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		all, err := Parse(source.Lines("", smallPrelude+smallStatements))
		if err != nil {
			panic(err)
		}
		start := len(all.Body) - len(source.Lines("", smallStatements))
		var extend func(body []Statement) bool
		extend = func(body []Statement) bool {
			if len(body) == start+n {
				p := *all
				p.Body = slices.Clone(body)
				return yield(&p)
			}
			return !slices.ContainsFunc(all.Body[start:], func(s Statement) bool { return !extend(append(body, s)) })
		}
		extend(slices.Clone(all.Body[:start]))
	}
}
