package proofs_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/proofs"
)

// recorder keeps the failures of a test.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Fatal(args ...any)                 { r.failures += fmt.Sprint(args...) }
func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func failures(t *testing.T, suite []obligations.Statement, files ...string) string {
	r := &recorder{TB: t}
	proofs.Test(r, suite, files...)
	return r.failures
}

func TestASuiteFollowsItsProofs(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o644)) }
	write("a.lean", "theorem t (h : 0 < n) : n ≠ 0 := by omega")
	write("b.v", "Axiom u : 0 < 1.")
	suite := []obligations.Statement{
		obligations.New(obligations.Spec[int]{ID: "s/t", Given: []obligations.Clause[int]{obligations.Owed[int]("h", "", nil)}}),
		obligations.New(obligations.Spec[int]{ID: "s/u", Source: "b.v:1"}),
		obligations.New(obligations.Spec[int]{ID: "s/mine", Ours: true}),
	}
	t.Setenv("OBLIGE_UPDATE", "")
	assert.Contains(t, failures(t, suite, "a.lean", "b.v"), "there is no lock a.lean.lock")

	t.Setenv("OBLIGE_UPDATE", "1")
	assert.Empty(t, failures(t, suite, "a.lean", "b.v"))
	t.Setenv("OBLIGE_UPDATE", "")
	assert.Empty(t, failures(t, suite, "a.lean", "b.v"))
	assert.Contains(t, failures(t, suite, "a.lean"), "obligation s/u has no statement")
	assert.Contains(t, failures(t, nil, "a.lean"), "theorem t has no obligation")

	write("a.lean", "theorem t (h : 1 < n) : n ≠ 0 := by omega")
	assert.Contains(t, failures(t, suite, "a.lean", "b.v"), "a.lean:1: theorem t has changed hypothesis h\n    revisit s/t\n")
}

func TestBadArgumentsFail(t *testing.T) {
	assert.Contains(t, failures(t, nil), "no proof file")
	assert.Contains(t, failures(t, nil, "missing.lean"), "missing.lean")
}
