package marksweep

import model "github.com/oblige/oblige/model/marksweep"

// A cell starts with two words, 16 bytes: its [Header], and the link to the next
// traced object. An object's fields follow, or a container's kinds and the index of its items.
const (
	headerWord = iota
	linkWord
	headerWords

	kindsWord      = headerWords
	itemsWord      = headerWords + 1
	containerWords = headerWords + 2
)

// Header is the first word of a cell. From the low end: 32 bits of class, 16 of
// shard, 8 of flags and 8 of padding.
type Header Word

const (
	shardShift         = 32
	tracedFlag  Header = 0x01 << 48
	colourShift        = 48 + 3
	colourMask  Header = 3 << colourShift
	padShift           = 56
)

// The class ids of containers lie above those of declared classes.
const (
	multiClass = 1<<32 - 2
	mapClass   = 1<<32 - 1
)

// Class returns the cell's class id.
func (h Header) Class() uint32 { return uint32(h) }

// Shard returns the id of the shard that allocated the cell.
func (h Header) Shard() uint16 { return uint16(h >> shardShift) }

// Colour returns the mark of a traced object, or model.Owned.
func (h Header) Colour() model.Colour {
	if h&tracedFlag == 0 {
		return model.Owned
	}
	return model.Colour(h & colourMask >> colourShift)
}

// Painted returns h with another colour.
func (h Header) Painted(c model.Colour) Header { return h&^colourMask | Header(c)<<colourShift }

func (h Header) isContainer() bool { return h.Class() >= multiClass }

func (s *Shard) header(cell Word) Header { return Header(s.memory.at(cell)[headerWord]) }

func (s *Shard) paint(o Word, c model.Colour) {
	header := &s.memory.at(o)[headerWord]
	*header = Word(Header(*header).Painted(c))
}

// Peek returns a cell's header and link without telling the observer.
func (s *Shard) Peek(cell Word) (header Header, link Word) {
	words := s.memory.words[cell.address():]
	return Header(words[headerWord]), words[linkWord]
}
