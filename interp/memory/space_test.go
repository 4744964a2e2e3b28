package memory_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

// flat is memory as two plain arrays, with memmove and memset written from their rules.
type flat struct {
	bytes [size]byte
	aux   [size / 8]filc.Cap
}

const size = 1024

func (f *flat) word(slot uint64) memory.Word {
	return memory.Word{Bits: binary.LittleEndian.Uint64(f.bytes[slot:]), Cap: f.aux[slot/8]}
}

func (f *flat) write(dst uint64, data []byte) {
	for i, b := range data {
		f.bytes[dst+uint64(i)], f.aux[(dst+uint64(i))/8] = b, filc.Cap{}
	}
}

func (f *flat) move(dst, src, n uint64) (moved []filc.Cap) {
	old := *f
	f.write(dst, old.bytes[src:src+n])
	for slot := (src + 7) &^ 7; dst%8 == src%8 && slot+8 <= src+n; slot += 8 {
		if c := old.aux[slot/8]; c.IsObject() {
			f.aux[(slot-src+dst)/8], moved = c, append(moved, c)
		}
	}
	return moved
}

func TestSpaceAgreesWithFlatMemory(t *testing.T) {
	var space memory.Space
	rapid.Check(t, func(t *rapid.T) {
		var want, before flat
		var journal memory.Journal
		space.Reset()
		space.Journal = &journal
		// Most addresses lie near the end of a page.
		addr := rapid.Map(rapid.Uint64Range(0, 500), func(a uint64) uint64 { return (a + 240) % 512 })
		count := rapid.Uint64Range(0, 500)
		t.Repeat(map[string]func(*rapid.T){
			"store": func(t *rapid.T) {
				a, n, v := addr.Draw(t, "addr"), rapid.Uint64Range(1, 8).Draw(t, "n"), rapid.Uint64().Draw(t, "v")
				space.Store(a, n, v)
				copy(want.bytes[a:a+n], binary.LittleEndian.AppendUint64(nil, v))
				require.Equal(t, v&(1<<(8*n)-1), space.Load(a, n))
			},
			"pointer": func(t *rapid.T) {
				a, p := addr.Draw(t, "addr")&^7, filc.PointerTo(rapid.Uint64().Draw(t, "p"))
				space.SetWord(a, memory.Word{Bits: p.Addr, Cap: p.Cap})
				binary.LittleEndian.PutUint64(want.bytes[a:], p.Addr)
				want.aux[a/8] = p.Cap
			},
			"fill": func(t *rapid.T) {
				a, n, b := addr.Draw(t, "addr"), count.Draw(t, "n"), rapid.Byte().Draw(t, "b")
				space.Fill(a, b, n)
				want.write(a, bytes.Repeat([]byte{b}, int(n)))
			},
			"move": func(t *rapid.T) {
				dst, src, n := addr.Draw(t, "dst"), addr.Draw(t, "src"), count.Draw(t, "n")
				if rapid.Bool().Draw(t, "in phase") {
					dst = dst&^7 | src&7
				}
				var shown []filc.Cap
				space.Move(dst, src, n, func(c filc.Cap) { shown = append(shown, c) })
				require.Equal(t, want.move(dst, src, n), shown)
			},
			"": func(t *rapid.T) {
				journal.Settle()
				var written, listed []uint64
				for slot := uint64(0); slot < size; slot += 8 {
					w, old := want.word(slot), space.Word(slot)
					if w != old {
						t.Fatalf("slot %d holds %v, not %v", slot, old, w)
					}
					if i := slices.IndexFunc(journal.Words, func(c memory.WordChange) bool { return c.Slot == slot }); i >= 0 {
						old = journal.Words[i].Old
					}
					if old != before.word(slot) {
						t.Fatalf("the journal does not undo slot %d", slot)
					}
					if w != (memory.Word{}) {
						written = append(written, slot)
					}
				}
				for slot := range space.Words(0, 1<<64-1) {
					listed = append(listed, slot)
				}
				require.Equal(t, written, listed)
				journal.Reset()
				before = want
			},
		})
	})
}
