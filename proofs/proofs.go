// Package proofs keeps a suite's obligations true to its Lean 4 or Rocq files, from go test.
// No prover is needed.
package proofs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/moby/sys/atomicwriter"

	"github.com/oblige/oblige/internal/drift"
	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/obligations"
)

// Test fails if the proof files have drifted from their locks or from the
// obligations, and names the obligations to revisit.
//
// An obligation belongs to the file that its Source names, or to the first file
// if it has no Source. Those marked Ours are left out. The lock of dir/hazard.lean
// is hazard.lean.lock in the test's own directory; commit it. With OBLIGE_UPDATE=1
// in the environment, Test accepts the drift and writes the locks.
func Test(t testing.TB, suite []obligations.Statement, files ...string) {
	t.Helper()
	proofs, err := load(suite, files)
	if err != nil {
		t.Fatal(err)
		return
	}
	for _, r := range drift.Compare(proofs...) {
		switch {
		case os.Getenv("OBLIGE_UPDATE") == "1":
			if err := atomicwriter.WriteFile(r.Lock, []byte(r.Accept().String()), 0o644); err != nil {
				t.Error(err)
			}
			t.Logf("\n%swrote %s", r, r.Lock)
		case r.Drifted:
			t.Errorf("\n%sOnce the obligations say what the proof says, accept it with OBLIGE_UPDATE=1 go test", r)
		default:
			t.Logf("\n%s", r)
		}
	}
}

func load(suite []obligations.Statement, files []string) ([]drift.Proof, error) {
	if len(files) == 0 {
		return nil, errors.New("proofs.Test was given no proof file")
	}
	var proofs []drift.Proof
	var names []string
	for _, path := range files {
		name := filepath.Base(path)
		if slices.Contains(names, name) {
			return nil, errors.New("two proof files are called " + name + ", and would share a lock")
		}
		f, err := proof.Open(path)
		if err != nil {
			return nil, err
		}
		lock, err := drift.OpenLock(name + drift.Extension)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		names = append(names, name)
		proofs = append(proofs, drift.Proof{File: f, Lock: lock, LockName: name + drift.Extension, Obligations: []*obligations.Info{}})
	}
	for _, s := range suite {
		if o := s.Info(); !o.Ours {
			// One whose Source is none of the files is looked for in the first, and reported there.
			p := &proofs[max(slices.Index(names, drift.SourceFile(o.Source)), 0)]
			p.Obligations = append(p.Obligations, o)
		}
	}
	return proofs, nil
}
