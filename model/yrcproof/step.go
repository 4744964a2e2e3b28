package yrcproof

import "fmt"

// Action is a constructor of MutStep.
type Action uint8

// The actions of mutators, the allocator and other collections.
const (
	Write Action = iota
	WriteNil
	RootCopy
	RootDrop
	Alloc
	ForeignFree
)

// Step is an action on X. A write replaces Old by Src in a field of X.
type Step struct {
	Action      Action
	X, Old, Src Obj
}

func (st Step) String() string {
	if st.Action == Write {
		return fmt.Sprintf("write %d→%d", st.X, st.Src)
	}
	return fmt.Sprintf("%s %d", [...]string{"", "writeNil", "rootCopy", "rootDrop", "alloc", "foreignFree"}[st.Action], st.X)
}

// WriteBarrier is the state after a field of a went from old to src.
func WriteBarrier(s State, a, old, src Obj) State {
	s.Edges[a] = s.Edges[a]&^(1<<old) | 1<<src
	return s
}

// MutStep reports whether the step may be taken in s, where no other
// collection may free the protected cells.
func MutStep(protected Set, s State, st Step) bool {
	switch reachable := Reachable(s); st.Action {
	case Write:
		return reachable.Has(st.X) && reachable.Has(st.Src)
	case WriteNil, RootCopy:
		return reachable.Has(st.X)
	case Alloc:
		return !s.Allocated.Has(st.X)
	case ForeignFree:
		return !(reachable | protected).Has(st.X)
	}
	return true
}

// After is the state to which the step leads, whether or not it may be taken.
func (s State) After(st Step) State {
	switch x := Set(1) << st.X; st.Action {
	case Write:
		s = WriteBarrier(s, st.X, st.Old, st.Src)
	case WriteNil:
		s.Edges[st.X] &^= 1 << st.Old
	case RootCopy:
		s.Roots |= x
	case RootDrop:
		s.Roots &^= x
	case Alloc:
		s.Roots, s.Allocated = s.Roots|x, s.Allocated|x
	case ForeignFree:
		s.Edges[st.X], s.Allocated = 0, s.Allocated&^x
		for u := range s.Edges {
			s.Edges[u] &^= x
		}
	}
	return s
}
