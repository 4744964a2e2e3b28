package marksweep

import (
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
)

const nowhere model.Atom = -1

// cycles knows a cycle through each class that has one. To store them all would
// take quadratic space, so it keeps two trees for each strongly connected
// component: shortest paths to its leader, and from it.
type cycles struct {
	edges  [][]model.Atom
	leader []model.Atom
	// next leads towards the leader, and previous back along the path from it.
	// Both are nowhere for a class on no cycle.
	next, previous []model.Atom
}

func findCycles(edges [][]model.Atom) *cycles {
	c := &cycles{edges: edges, leader: leaders(edges)}
	reversed := make([][]model.Atom, len(edges))
	for from, targets := range edges {
		for _, to := range targets {
			reversed[to] = append(reversed[to], model.Atom(from))
		}
	}
	c.next, c.previous = c.tree(reversed), c.tree(edges)
	return c
}

// leaders finds the components by Tarjan's algorithm, and names each by the member that it met first.
func leaders(edges [][]model.Atom) []model.Atom {
	leader := slices.Repeat([]model.Atom{nowhere}, len(edges))
	// depth is a class's place on the stack, from 1; it stands for Tarjan's index.
	depth := make([]int, len(edges))
	var stack []model.Atom
	var visit func(model.Atom) (low int)
	visit = func(c model.Atom) int {
		stack = append(stack, c)
		depth[c] = len(stack)
		low := depth[c]
		for _, to := range edges[c] {
			if depth[to] == 0 {
				low = min(low, visit(to))
			} else if leader[to] == nowhere {
				low = min(low, depth[to])
			}
		}
		if low == depth[c] {
			for _, member := range stack[low-1:] {
				leader[member] = c
			}
			stack = stack[:low-1]
		}
		return low
	}
	for c := range edges {
		if depth[c] == 0 {
			visit(model.Atom(c))
		}
	}
	return leader
}

// tree searches each component breadth first from its leader, and returns the
// class from which each was reached. A leader is reached only round a cycle.
func (c *cycles) tree(edges [][]model.Atom) []model.Atom {
	parent := slices.Repeat([]model.Atom{nowhere}, len(edges))
	var queue []model.Atom
	for class, leader := range c.leader {
		if leader == model.Atom(class) {
			queue = append(queue, leader)
		}
	}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for _, to := range edges[from] {
			if c.leader[to] == c.leader[from] && parent[to] == nowhere {
				parent[to] = from
				queue = append(queue, to)
			}
		}
	}
	return parent
}

func (c *cycles) through(class model.Atom) bool { return c.next[class] != nowhere }

// path returns a cycle from a class back to it, which repeats no other class.
// If finding one takes more than reach steps each way, the middle is left out
// and gap is the index that follows it.
func (c *cycles) path(class model.Atom, reach int) (path []model.Atom, gap int) {
	if slices.Contains(c.edges[class], class) {
		return []model.Atom{class, class}, 0
	}
	head, tail := c.follow(c.next, class, reach), c.follow(c.previous, class, reach)
	slices.Reverse(tail)
	onTail := make(map[model.Atom]int, len(tail))
	for i, member := range tail {
		onTail[member] = i
	}
	for i, member := range head[1:] {
		if at, met := onTail[member]; met {
			return append(head[:i+1], tail[at:]...), 0
		}
	}
	return append(head, tail...), len(head)
}

// follow lists a class and then up to reach of its ancestors in a tree, as far as the leader.
func (c *cycles) follow(parent []model.Atom, class model.Atom, reach int) []model.Atom {
	path := []model.Atom{class}
	for range reach {
		class = parent[class]
		path = append(path, class)
		if c.leader[class] == class {
			break
		}
	}
	return path
}
