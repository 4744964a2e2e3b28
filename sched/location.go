package sched

// location is what the explorer knows of a word, a mutex or a ghost.
type location struct {
	// last is its latest record on the path.
	last int32
	// content is its part of the state's hash.
	content uint64
	mutex   bool
	sharing
}

// locations numbers addresses densely, in the order in which a search meets them.
type locations struct {
	list  []location
	count int32
	// numbers outlives a search, so that the next need not verify its addresses again.
	numbers map[address]numbering
	search  int32
	// unseen says that a new address was met.
	unseen bool
}

type numbering struct{ search, number int32 }

func (ls *locations) number(on address) int32 {
	n, seen := ls.numbers[on]
	if n.search == ls.search {
		return n.number
	}
	ls.unseen = ls.unseen || !seen
	ls.numbers[on] = numbering{ls.search, ls.count}
	if ls.count++; int(ls.count) > len(ls.list) {
		ls.list = append(ls.list, location{})
	}
	return ls.count - 1
}

// forgetNumbers starts a search.
func (ls *locations) forgetNumbers() {
	const kept = 1 << 16
	if ls.numbers == nil || len(ls.numbers) > kept {
		ls.numbers, ls.search = map[address]numbering{}, 0
	}
	ls.search++
	ls.list, ls.count = ls.list[:0], 0
}

// forgetAddresses makes numbering start again, and keeps what is known of each number.
func (ls *locations) forgetAddresses() {
	clear(ls.numbers)
	ls.count = 0
}

// mode is how a location is used. Two uses conflict if together they make a write.
type mode uint8

const (
	reading mode = 1 << iota
	bumping
	writing = reading | bumping
)

// use is a location's number with a mode.
type use int32

func useOf(location int32, m mode) use { return use(location<<2) | use(m) }

func (u use) location() int32 { return int32(u >> 2) }
func (u use) mode() mode      { return mode(u) & writing }
