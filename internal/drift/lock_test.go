package drift

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/proof"
	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/source"
)

func TestPrintedLocksReadBack(t *testing.T) {
	name, digits := rapid.StringN(1, 8, -1), rapid.StringMatching(`[0-9a-f]{16}`)
	rapid.Check(t, func(t *rapid.T) {
		lock := &Lock{}
		for _, n := range rapid.SliceOfDistinct(name, rapid.ID).Draw(t, "names") {
			e := entry{kind: rapid.SampledFrom(entryKinds).Draw(t, "kind"), item: item{n, digits.Draw(t, "fingerprint")}}
			if e.kind.IsStatement() {
				e.hypotheses = []item{{name.Draw(t, "hypothesis"), digits.Draw(t, "fingerprint")}}
				lock.accepted = append(lock.accepted, gap{Unproved, n, ""}, gap{HypothesisMissing, n, e.hypotheses[0].name})
			}
			lock.entries = append(lock.entries, e)
		}
		for _, text := range []string{lock.String(), "\ufeff" + strings.ReplaceAll(lock.String(), "\n", " \r\n\r\n")} {
			back, err := readLock("a.lock", strings.NewReader(text))
			require.NoError(t, err)
			require.Equal(t, lock, back)
		}
	})
}

func TestBadLocks(t *testing.T) {
	const head, line = "oblige lock 1\n", "theorem a 0123456789abcdef\n"
	for text, want := range map[string]string{
		"":                                     "a.lock: the lock is empty",
		line:                                   `a.lock:1: a lock starts with "oblige lock 1"`,
		"oblige lock 2":                        "a.lock:1: the lock is of version 2, newer",
		head + "<<<<<<< HEAD":                  `a.lock:2: no line of a lock starts with "<<<<<<<"`,
		head + "theorem a 01":                  `a.lock:2: expected "theorem NAME FINGERPRINT"`,
		head + line + line:                     "a.lock:3: a is locked twice",
		head + "hypothesis h 0123456789abcdef": "a.lock:2: this hypothesis follows no theorem",
		head + "accepted changed a":            `a.lock:2: expected "accepted FINDING NAME`,
	} {
		_, err := readLock("a.lock", strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzReadLock(f *testing.F) {
	text, err := os.ReadFile(samples + "pool.lean.lock")
	require.NoError(f, err)
	f.Add(string(text) + "accepted unproved a\n")
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := readLock("a.lock", strings.NewReader(text))
		if err != nil {
			var placed *source.Error
			require.ErrorAs(t, err, &placed)
			return
		}
		back, err := readLock("a.lock", strings.NewReader(lock.String()))
		require.NoError(t, err)
		require.Equal(t, lock, back)
	})
}

// The proof is not part of this repository, so a skeleton made from its lock stands in for it.
func TestTheBuiltinLockAgreesWithTheObligations(t *testing.T) {
	name, lock, err := Builtin(&proof.File{Path: "dir/yrc_opt_proof.lean"})
	require.NoError(t, err)
	require.Empty(t, lock.accepted)
	var skeleton strings.Builder
	for _, e := range lock.entries {
		if e.kind == proof.Theorem {
			fmt.Fprint(&skeleton, "\ntheorem ", e.name)
			for _, h := range e.hypotheses {
				fmt.Fprintf(&skeleton, " (%s : True)", h.name)
			}
			skeleton.WriteString(" : True := trivial")
		}
	}
	file := read(t, "copy.lean", skeleton.String())
	resembled, _, err := Builtin(file)
	require.NoError(t, err)
	assert.Equal(t, name, resembled)

	all := map[string]*obligations.Info{}
	for _, s := range catalog.Subjects() {
		for _, o := range s.Obligations {
			all[o.Info().ID] = o.Info()
		}
	}
	r := Compare(Proof{File: file, Lock: NewLock(file), Obligations: Transcribing(name, slices.Collect(maps.Values(all)))})[0]
	assert.Empty(t, r.Findings)
	assert.Equal(t, 32, r.Obligations)
	assert.Equal(t, Count{32, 32}, r.Theorems)
	assert.Equal(t, Count{81, 81}, r.Hypotheses)
}

func TestLocked(t *testing.T) {
	assert.True(t, Locked("yrc_opt_proof.lean:462"))
	assert.False(t, Locked("yrc_proof.lean:12"))
	assert.False(t, Locked(""))
}
