package yrc

// ClaimWord is a cell's rootIdx: 0 when fresh, (tag, dense index) when claimed,
// or (stampBase + epoch, age) once stamped. Old tags are never wiped.
type ClaimWord uint64

// stampBase keeps stamps apart from tags, which are all below it.
const stampBase = 1 << 30

// TagWord is the word of a cell that a collection has claimed.
func TagWord(tag, index int) ClaimWord { return ClaimWord(tag)<<32 | ClaimWord(index) }

// StampWord is the word of a cell that survived a collection.
func StampWord(epoch, age int) ClaimWord { return TagWord(stampBase+epoch%stampBase, age) }

// IsStamp reports whether w is a stamp.
func (w ClaimWord) IsStamp() bool { return w>>32 >= stampBase }

// Tag is the tag of a claimed word, and 0 for any other.
func (w ClaimWord) Tag() int {
	if w.IsStamp() {
		return 0
	}
	return int(w >> 32)
}

// Epoch is the epoch of a stamp.
func (w ClaimWord) Epoch() int { return int(w>>32) - stampBase }

// Age is the age of a stamp, and 0 for any other word.
func (w ClaimWord) Age() int {
	if !w.IsStamp() {
		return 0
	}
	return w.Index()
}

// Index is the dense index of a claimed word.
func (w ClaimWord) Index() int { return int(uint32(w)) }
