package marksweep

import (
	"slices"

	model "github.com/oblige/oblige/model/marksweep"
)

// container is a multi or a map: an owned cell whose items lie outside the
// arena. A map's items are its keys and values in turn, and it is searched from
// the front. A multi's two kinds are the same.
type container struct {
	key, value kind
	items      *[]Word
}

const kindBits = 4

func (s *Shard) newContainer(t model.Type) Word {
	class, key := Header(multiClass), t.Elem
	if t.Form == model.Map {
		class, key = mapClass, t.Key
	}
	cell := s.allocate(class, containerWords)
	words := s.memory.at(cell)
	words[kindsWord] = Word(s.config.Layout.kindOf(key) | s.config.Layout.kindOf(t.Elem)<<kindBits)
	if last := len(s.spare) - 1; last >= 0 {
		words[itemsWord], s.spare = s.spare[last], s.spare[:last]
	} else {
		words[itemsWord], s.items = Word(len(s.items)), slices.Grow(s.items, 1)[:len(s.items)+1]
	}
	items := &s.items[words[itemsWord]]
	*items = (*items)[:0]
	return cell
}

func (s *Shard) container(cell Word) container {
	words := s.memory.at(cell)
	kinds := kind(words[kindsWord])
	return container{kinds & (1<<kindBits - 1), kinds >> kindBits, &s.items[words[itemsWord]]}
}

// Items returns the elements of a multi, or the keys and values of a map in
// turn. The caller only reads them.
func (s *Shard) Items(cell Word) []Word { return *s.container(cell).items }

// SetElement overwrites an element of a multi, and drops the old one.
func (s *Shard) SetElement(multi Word, index int, v Word) {
	c := s.container(multi)
	s.replace(&(*c.items)[index], c.value, v)
}

// Push appends to a multi. It deletes no reference, so it needs no barrier.
func (s *Shard) Push(multi, v Word) {
	c := s.container(multi)
	*c.items = append(*c.items, v)
}

// Pop takes the last element out of a multi that is not empty.
func (s *Shard) Pop(multi Word) Word {
	c := s.container(multi)
	last := len(*c.items) - 1
	v := (*c.items)[last]
	*c.items = (*c.items)[:last]
	return s.handOver(c.value, v)
}

// Shift takes the first element out of a multi that is not empty.
func (s *Shard) Shift(multi Word) Word {
	c := s.container(multi)
	v := (*c.items)[0]
	*c.items = (*c.items)[1:]
	return s.handOver(c.value, v)
}

// handOver passes an element to a register. Nothing is dropped, but a reference
// leaves the heap for a place that the marker will not look at again.
func (s *Shard) handOver(k kind, v Word) Word {
	if k != scalar && v != 0 && !s.has(PopWithoutBarrier) {
		s.barrier(v)
	}
	return v
}

// Sort orders a multi by its words. Like [Shard.Reverse] it needs no barrier,
// because the marker walks a whole container in one step.
func (s *Shard) Sort(multi Word) { slices.Sort(s.Items(multi)) }

// Reverse reverses a multi.
func (s *Shard) Reverse(multi Word) { slices.Reverse(s.Items(multi)) }

// Get returns the value of a key, or nil. Objects are the same key only if they are the same object.
func (s *Shard) Get(m, key Word) Word {
	c := s.container(m)
	if at, found := c.find(key); found {
		return (*c.items)[at+1]
	}
	return 0
}

// Set adds an entry to a map, or drops and replaces the value of one that is there.
func (s *Shard) Set(m, key, v Word) {
	c := s.container(m)
	if at, found := c.find(key); found {
		s.replace(&(*c.items)[at+1], c.value, v)
	} else {
		*c.items = append(*c.items, key, v)
	}
}

// Remove drops a key and its value, if the map has them.
func (s *Shard) Remove(m, key Word) {
	c := s.container(m)
	at, found := c.find(key)
	if !found {
		return
	}
	v := (*c.items)[at+1]
	*c.items = slices.Delete(*c.items, at, at+2)
	if !s.has(RemoveForgetsKey) {
		s.drop(c.key, key)
	}
	s.drop(c.value, v)
}

func (c container) find(key Word) (at int, found bool) {
	for at := 0; at < len(*c.items); at += 2 {
		if (*c.items)[at] == key {
			return at, true
		}
	}
	return 0, false
}
