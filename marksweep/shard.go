package marksweep

import (
	"cmp"

	model "github.com/oblige/oblige/model/marksweep"
)

// The defaults of a [Config].
const (
	DefaultBudget = 64
	DefaultGoal   = 256 << 10
)

// Config sets up a shard. Only Layout is required.
type Config struct {
	Layout *Layout
	ID     uint16
	// Registers is the number of roots.
	Registers int
	// Budget is the size of the slice that a safepoint runs, in objects.
	Budget int
	// Goal is how many bytes of traced objects are allocated before a safepoint begins a cycle.
	Goal int
	// GreyLimit, if not zero, is the size past which the grey stack cannot grow.
	GreyLimit int
	Faults    Faults
	Observer  Observer
}

// Shard is one heap with its collector. Shards share nothing, and one goroutine uses each.
type Shard struct {
	config    Config
	memory    arena
	registers []Word
	// items holds the contents of containers; spare lists the entries not in use.
	items [][]Word
	spare []Word

	collector
}

// NewShard returns an empty shard.
func NewShard(config Config) *Shard {
	s := new(Shard)
	s.Reset(config)
	return s
}

// Reset empties the shard and keeps its buffers.
func (s *Shard) Reset(config Config) {
	config.Budget, config.Goal = cmp.Or(config.Budget, DefaultBudget), cmp.Or(config.Goal, DefaultGoal)
	if config.Observer == nil {
		config.Observer = unobserved{}
	}
	s.config = config
	s.memory.reset(config.Observer)
	s.registers = append(s.registers[:0], make([]Word, config.Registers)...)
	s.items, s.spare = s.items[:0], s.spare[:0]
	s.collector = collector{grey: s.grey[:0]}
}

// InUse counts the words and the containers' stores that cannot be reused yet. It takes linear time.
func (s *Shard) InUse() (words, stores int) { return s.memory.inUse(), len(s.items) - len(s.spare) }

func (s *Shard) has(fault Faults) bool { return s.config.Faults.has(fault) }

// New allocates an object with nil fields, or an empty container.
func (s *Shard) New(t model.Type) Word {
	if t.IsContainer() {
		return s.newContainer(t)
	}
	size := headerWords + len(s.config.Layout.fields[t.Elem])
	o := s.allocate(Header(t.Elem), size)
	if s.config.Layout.traced[t.Elem] {
		s.track(o, size)
	}
	return o
}

func (s *Shard) allocate(class Header, size int) Word {
	cell := s.memory.allocate(size)
	s.memory.at(cell)[headerWord] = Word(class | Header(s.config.ID)<<shardShift)
	return cell
}

// Field reads a field of an object.
func (s *Shard) Field(o Word, field int) Word { return s.memory.at(o)[headerWords+field] }

// SetField overwrites a field of an object, and drops its old value.
func (s *Shard) SetField(o Word, field int, v Word) {
	k := s.config.Layout.fields[s.header(o).Class()][field]
	if s.has(CountsAliases) && k == gcref && v != 0 {
		s.memory.at(v)[headerWord] += 1 << padShift
	}
	s.replace(&s.memory.at(o)[headerWords+field], k, v)
}

// Assign overwrites a register, and discards its old value.
func (s *Shard) Assign(register int, v Word) {
	old := s.registers[register]
	s.registers[register] = v
	s.Discard(old)
}

// Vacate clears a register whose value has moved to another owner.
func (s *Shard) Vacate(register int) { s.registers[register] = 0 }

// Discard ends a reference that no cell holds. It needs no barrier: a traced
// object that the snapshot found in a register was shaded then.
func (s *Shard) Discard(v Word) {
	if v != 0 && s.header(v).Colour() == model.Owned {
		s.destroy(v)
	}
}

func (s *Shard) replace(slot *Word, k kind, v Word) {
	old := *slot
	*slot = v
	s.drop(k, old)
}

// drop ends a reference that a cell held. An owned value dies at once. A traced
// object is left to the sweep, and is not even read outside marking: when a dead
// holder is swept, it may be gone already.
func (s *Shard) drop(k kind, v Word) {
	switch {
	case v == 0:
	case k == owned:
		s.destroy(v)
	case k == gcref:
		s.barrier(v)
	}
}

// destroy frees a cell and all that it owns.
func (s *Shard) destroy(cell Word) {
	s.eachPointer(cell, func(k kind, v Word) {
		if k == owned || !s.has(DropWithoutBarrier) {
			s.drop(k, v)
		}
	})
	s.release(cell)
}

// release frees a cell alone.
func (s *Shard) release(cell Word) {
	if header := s.header(cell); header.isContainer() {
		s.spare = append(s.spare, s.memory.at(cell)[itemsWord])
		s.memory.free(cell, containerWords)
	} else {
		s.memory.free(cell, headerWords+len(s.config.Layout.fields[header.Class()]))
	}
}

// eachPointer visits the fields, elements, keys and values of a cell that point to something.
func (s *Shard) eachPointer(cell Word, visit func(kind, Word)) {
	var kinds []kind
	var slots []Word
	if header := s.header(cell); header.isContainer() {
		c := s.container(cell)
		kinds, slots = []kind{c.key, c.value}, *c.items
	} else {
		kinds = s.config.Layout.fields[header.Class()]
		slots = s.memory.at(cell)[headerWords:][:len(kinds)]
	}
	for i, v := range slots {
		if k := kinds[i%len(kinds)]; k != scalar && v != 0 {
			visit(k, v)
		}
	}
}
