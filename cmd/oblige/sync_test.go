package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const smallProof = "def small (n : Nat) : Prop := n < 3\ntheorem bounded (n : Nat) (h : small n) : n < 4 := by\n  unfold small at h; omega\n"

// onProof runs a command line with smallProof on standard input.
func onProof(t *testing.T, wantStatus int, line string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status := execute(t.Context(), strings.Fields(line), strings.NewReader(smallProof), &out, &errs)
	require.Equal(t, wantStatus, status, "%s\n%s%s", line, &out, &errs)
	return out.String(), errs.String()
}

func putProof(t *testing.T, name, text string) {
	require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
}

func TestSyncFindsAndAcceptsDrift(t *testing.T) {
	t.Chdir(t.TempDir())
	putProof(t, "a.lean", smallProof)
	out, _ := onProof(t, 1, "sync a.lean")
	assert.Equal(t, "a.lean: there is no lock a.lean.lock\n", out)
	onProof(t, 0, "sync --update a.lean")
	out, _ = onProof(t, 0, "sync a.lean")
	assert.Equal(t, "a.lean: 1 of 1 theorems and 1 of 1 hypotheses match a.lean.lock\n", out)
	onProof(t, 0, "sync --lock a.lean.lock -")

	putProof(t, "a.lean", strings.Replace(smallProof, "3", "2", 1))
	out, _ = onProof(t, 1, "sync a.lean")
	assert.Contains(t, out, "a.lean:1: definition small has changed\n    revisit bounded\n")
	out, _ = onProof(t, 1, "sync --json a.lean")
	assert.Contains(t, out, `"drifted": true`)
	onProof(t, 0, "sync --update a.lean")
	onProof(t, 0, "sync a.lean")
}

func TestSyncKnowsTheBuiltinProof(t *testing.T) {
	t.Chdir(t.TempDir())
	putProof(t, "yrc_opt_proof.lean", "theorem grown_slot_not_in_play (inPlay k : Nat) (hlt : k < inPlay) : inPlay ≠ k := by omega")
	out, _ := onProof(t, 1, "sync yrc_opt_proof.lean")
	assert.Contains(t, out, "has renamed hypothesis hk to hlt\n    revisit yrc/grown_slot_not_in_play\n")
	assert.Contains(t, out, "theorem grace_check_sound is gone")
	assert.Contains(t, out, "revisit yrc/grace_check_sound\n")
	assert.NotContains(t, out, "grown_slot_not_in_play has changed")
}

func TestSyncListSaysWhatItCannotRead(t *testing.T) {
	t.Chdir(t.TempDir())
	putProof(t, "odd.lean", "make_theorems\n")
	putProof(t, "bad.v", "(* open")
	out, errs := onProof(t, 2, "sync --list --json bad.v odd.lean -")
	assert.JSONEq(t, `[{"file": "-", "line": 2, "kind": "theorem", "name": "bounded", "hypotheses": ["h"]}]`, out)
	assert.Contains(t, errs, "odd.lean:1: command make_theorems is unknown")
	assert.Contains(t, errs, "bad.v:1: this comment")
	out, _ = onProof(t, 0, "sync --list -")
	assert.Equal(t, "-:2: theorem bounded (h)\n", out)
}

func TestSyncRefusesBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	putProof(t, "a.lean", smallProof)
	for _, line := range []string{
		"sync", "sync missing.lean", "sync --lock missing.lock a.lean", "sync --update -", "sync --list --update a.lean",
		"sync --lock a.lock a.lean a.lean", "sync --update --lock a.lean a.lean", "scaffold --suite a/b a.lean",
	} {
		onProof(t, 2, line)
	}
}

func TestScaffoldOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	putProof(t, "Small-Proof.lean", smallProof)
	onProof(t, 0, "scaffold Small-Proof.lean")
	onProof(t, 0, "sync --lock smallproof/Small-Proof.lean.lock Small-Proof.lean")
	test, err := os.ReadFile("smallproof/obligations_test.go")
	require.NoError(t, err)
	assert.Contains(t, string(test), `proofs.Test(t, Obligations, "../Small-Proof.lean")`)
	_, errs := onProof(t, 2, "scaffold Small-Proof.lean")
	assert.Contains(t, errs, "exists already")
}
