package memory

import (
	"cmp"
	"slices"

	"github.com/oblige/oblige/model/filc"
)

// Journal lists what has changed in a [Space], each with its old value.
type Journal struct {
	Regions []RegionChange
	Words   []WordChange
}

// RegionChange is a header that was written or dropped.
type RegionChange struct {
	Base uint64
	Old  filc.Region
	// Had is false if the identity is new.
	Had bool
}

// WordChange is a slot that was written.
type WordChange struct {
	Slot uint64
	Old  Word
}

// Empty reports whether nothing has changed.
func (j *Journal) Empty() bool { return len(j.Regions)+len(j.Words) == 0 }

// Reset forgets the changes.
func (j *Journal) Reset() { j.Regions, j.Words = j.Regions[:0], j.Words[:0] }

// Settle sorts the changes by address, and keeps the oldest value of each.
func (j *Journal) Settle() {
	j.Regions = oldest(j.Regions, func(c RegionChange) uint64 { return c.Base })
	j.Words = oldest(j.Words, func(c WordChange) uint64 { return c.Slot })
}

func oldest[C any](changes []C, at func(C) uint64) []C {
	if len(changes) < 2 {
		return changes
	}
	slices.SortStableFunc(changes, func(a, b C) int { return cmp.Compare(at(a), at(b)) })
	return slices.CompactFunc(changes, func(a, b C) bool { return at(a) == at(b) })
}
