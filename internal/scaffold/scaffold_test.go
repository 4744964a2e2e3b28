package scaffold

import (
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/proof"
	_ "github.com/oblige/oblige/internal/seeded"
)

const awkward = `abbrev Cell := Nat
/-- A "gloss" with
a line break and a back quote: ` + "`" + ` -/
theorem obligations (cells : List Cell) (x x' X : Nat) [Inhabited α] (h : x ∈ cells) : "a
b" = s := rfl
theorem Obligations : ∃ n, 0 < n := ⟨1, by decide⟩
theorem obligations_instance (h₁ : 0 < n) : p := x
theorem «*/ 1» : p := x
axiom test_lock : p
`

func TestThePackageCompilesAndEachObligationFails(t *testing.T) {
	f, err := proof.Read("awkward.lean", strings.NewReader(awkward))
	require.NoError(t, err)
	files, err := Package(f, Options{Package: "lemmas", Suite: "s", Proof: "awkward.lean"})
	require.NoError(t, err)
	assert.Regexp(t, `Cells +\[\]int`, string(files[0].Text))
	assert.Equal(t, 1, strings.Count(string(files[0].Text), "Existential: true"))

	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)
	// With the same requirements as oblige, the user's module needs no download.
	requirements, err := os.ReadFile(filepath.Join(root, "go.mod"))
	require.NoError(t, err)
	const module = "github.com/oblige/oblige"
	mod := strings.Replace(string(requirements), module, "user", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	dir := t.TempDir()
	for _, file := range append(files, File{"awkward.lean", []byte(awkward)}, File{"go.sum", sums}, File{"go.mod", []byte(mod)}) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, file.Name), file.Text, 0o644))
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "OBLIGE_UPDATE=")
	output, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "4 of 4 theorems, 1 of 1 axioms and 2 of 2 hypotheses match")
	assert.Contains(t, string(output), "--- PASS: TestLock")
	assert.Equal(t, 5, strings.Count(string(output), "has not been filled in"), "%s", output)
}

func TestAProofWithoutStatementsIsRefused(t *testing.T) {
	_, err := Package(&proof.File{Path: "a.lean"}, Options{})
	assert.EqualError(t, err, "a.lean: it has no theorem or axiom")
}

func TestNamesAreDistinctIdentifiers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		taken, seen := names{}, map[string]bool{}
		for _, name := range rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.StringMatching(`[aA_'2₂.]{0,3}|go|main`))).Draw(t, "names") {
			id := taken.claim(name)
			require.True(t, token.IsIdentifier(id) && token.IsExported(id) && !seen[id], id)
			seen[id] = true
			require.True(t, token.IsIdentifier(PackageName(name)))
		}
	})
}
