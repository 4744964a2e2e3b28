package drift

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/obligations"
)

// samples holds proofs, with locks that were frozen at version 1.
const samples = "../proof/testdata/"

func read(t *testing.T, path, text string) *proof.File {
	f, err := proof.Read(path, strings.NewReader(text))
	require.NoError(t, err)
	return f
}

// summary prints each finding that is drift as "kind name [hypothesis] [> revisit...]".
func summary(r *Report) string {
	var lines []string
	for _, f := range r.Findings {
		line := strings.TrimSpace(string(f.Kind) + " " + f.Name + " " + f.Hypothesis)
		if len(f.Revisit) > 0 {
			line += " > " + strings.Join(f.Revisit, " ")
		}
		if !f.Accepted {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}

type edit struct{ what, old, new, want string }

func testEdits(t *testing.T, name string, edits []edit) {
	original, err := os.ReadFile(samples + name)
	require.NoError(t, err)
	lock, err := OpenLock(samples + name + Extension)
	require.NoError(t, err)
	for _, e := range edits {
		t.Run(e.what, func(t *testing.T) {
			require.Contains(t, string(original), e.old)
			file := read(t, name, strings.Replace(string(original), e.old, e.new, 1))
			r := Compare(Proof{File: file, Lock: lock})[0]
			assert.Equal(t, e.want, summary(r))
			assert.Equal(t, e.want != "", r.Drifted)
			assert.False(t, Compare(Proof{File: file, Lock: r.Accept()})[0].Drifted)
		})
	}
}

func TestLeanEdits(t *testing.T) {
	testEdits(t, "pool.lean", []edit{
		{"nothing", "", "", ""},
		{"comment", "A full pool has a cell.", "No sorry.\ntheorem fake : False", ""},
		{"layout", "(hfull : full h) (ok : Bounded h) :\n    0 < h.size", "\n  ( hfull:full h )\n  (ok : Bounded h) : 0<h.size", ""},
		{"spelling", "s.limit ≤ s.size", "s.limit <= s.size", ""},
		{"keyword", "theorem same", "lemma same", ""},
		{"grouping", "{a b : Nat}", "{a : Nat} {b : Nat}", ""},
		{"script", "  have := ok.sane\n", "  have sane : 0 < h.limit := by\n    exact ok.2\n", ""},
		{"equations", "\n  | 0 => rfl\n  | _ + 1 => rfl", " := fun _ => rfl", ""},
		{"proof in a definition", "⟨0, by omega⟩", "⟨0, by simp [Nat.succ_pos, foo]⟩", ""},
		{"termination proof", "decreasing_by omega", "decreasing_by\n  simp_wf\n  omega", ""},
		{"layout of do", "    if c = 0 then\n      n := n + 1\n", "    if c = 0 then n := n + 1\n", ""},
		{"tactic", "end Pool", "macro \"crush\" : tactic => `(tactic| simp)\nend Pool", ""},
		{"unused variable", "(spare : Bool)", "(spare : Nat)", ""},

		{"new", "end Pool", "theorem more : 1 = 1 := rfl\nend Pool", "new Pool.more"},
		{"gone", "private theorem le_self (s : State) : s ≤ s := Nat.le_refl _", "", "gone Pool.le_self"},
		{"conclusion", "0 < h.size", "1 < h.size", "changed Pool.full_nonempty"},
		{"conclusion after let", "m ≠ 0", "m ≠ 1", "changed rooted"},
		{"conclusion in match", "α = α", "False", "changed Pool.«by cases»"},
		{"theorem to axiom", "theorem odd_ok : True := trivial", "axiom odd_ok : True", "changed Pool.odd_ok"},
		{"section variable", "{a b : Nat}", "{a b : Int}", "changed Pool.apart; changed Pool.same"},
		{"hypothesis added", "(ok : Bounded h)", "(ok : Bounded h) (few : h.limit < 9)", "hypothesis-added Pool.full_nonempty few"},
		{"hypothesis removed", " (ok : Bounded h)", "", "hypothesis-removed Pool.full_nonempty ok"},
		{"hypothesis renamed", "(hfull : full h)", "(hf : full h)", "hypothesis-renamed Pool.full_nonempty hf"},
		{"hypothesis changed", "(hab : a < b)", "(hab : a ≤ b)", "hypothesis-changed Pool.apart hab"},
		{"definition", "s.limit ≤ s.size", "s.limit < s.size", "changed Pool.full > Pool.full_nonempty"},
		{"definition behind a dot and an instance", ":= s.live.length\n", ":= 0\n", "changed Pool.State.size > Pool.full_nonempty Pool.le_self"},
		{"definition behind a structure", "Cell := Nat", "Cell := Int", "changed Cell > Pool.full_nonempty Pool.le_self Pool.finite"},
		{"definition gone", "def full (s : State) : Prop := s.limit ≤ s.size", "", "gone Pool.full > Pool.full_nonempty"},
		{"notation", "a + 1 = b", "a < b", "changed Pool.infix:50:⋖:a > Pool.next"},
		{"data beside a proof", "⟨0, by omega⟩", "⟨l.length, by omega⟩", "changed Pool.first"},
		{"indentation that matters", "    n := n + 2", "      n := n + 2", "changed Pool.count"},
		{"open", "mutual", "open List\nmutual", "new Pool.open:List > Pool.even_ok Pool.odd_ok"},
		{"sorry", "a ≠ b := by omega", "a ≠ b := by sorry", "unproved Pool.apart"},
		{"sorry in a definition", "decreasing_by omega", "decreasing_by sorry", "unproved Pool.halve"},
		{"unknown command", "end Pool", "more_theorems\nend Pool", "new Pool.more_theorems; unread Pool.more_theorems"},
	})
}

func TestRocqEdits(t *testing.T) {
	testEdits(t, "Pool.v", []edit{
		{"nothing", "", "", ""},
		{"comment", "Allocation keeps", "Admitted. Axiom fake : False.", ""},
		{"layout", "(Hready : ready h), ready (alloc h).", "\n(Hready:ready h) ,\nready(alloc h) .", ""},
		{"first bar", ":= White", ":=\n| White", ""},
		{"keyword", "Corollary", "Theorem", ""},
		{"script", "Proof. discriminate. Qed.", "intro H. inversion H. Defined.", ""},
		{"tactic", "Corollary", "Ltac crush := auto.\n#[export] Hint Resolve I : core.\nCorollary", ""},

		{"new axiom", "End Runtime.", "Axiom more : False.\nEnd Runtime.", "new Runtime.more"},
		{"gone", "Parameter alloc_stable : forall h, alloc (alloc h) = alloc h.", "", "gone Runtime.alloc_stable"},
		{"changed axiom", ", ready (alloc h).", ", ready h.", "changed Runtime.alloc_ready"},
		{"hypothesis added", "Hypothesis Hab : a < b.", "Hypothesis Hab : a < b. Hypothesis small : b < 9.", "hypothesis-added apart small"},
		{"hypothesis renamed", "Hready", "R", "hypothesis-renamed Runtime.alloc_ready R"},
		{"definition", "length (live s)", "0", "changed size > full_nonempty"},
		{"definition in one module", "(h : heap) := h.", "(h : heap) := 0.", "changed Bump.alloc > Bump.alloc_ready Bump.alloc_stable"},
		{"mutual definition", "0 => false", "0 => true", "changed odd > starts_even"},
		{"definition by script", "exact 0", "exact 2", "changed start > starts_even"},
		{"constructors", "| Black", "| Black | Grey", "changed colour > white_not_black"},
		{"fields", "limit : nat }", "limit : nat; spare : nat }", "changed state > full_nonempty"},
		{"Admitted", "discriminate. Qed.", "Admitted.", "unproved white_not_black"},
		{"Abort", "discriminate. Qed.", "Abort.", "gone white_not_black"},
	})
}

func obligation(id string, hypotheses ...string) *obligations.Info {
	info := &obligations.Info{ID: id}
	for _, h := range hypotheses {
		info.Hypotheses = append(info.Hypotheses, obligations.Label{Name: h})
	}
	return info
}

func TestObligations(t *testing.T) {
	file := read(t, "a.lean", "namespace A\ntheorem t (h : 0 < n) (w : Unknown) : p := x\nend A")
	for want, suite := range map[string][]*obligations.Info{
		"":                                    {obligation("s/A.t", "h"), obligation("s/t", "h", "w")},
		"no-obligation A.t":                   {},
		"no-statement s/u > s/u":              {obligation("s/t", "h"), obligation("s/u")},
		"hypothesis-missing A.t h > s/t":      {obligation("s/t")},
		"hypothesis-extra A.t invented > s/t": {obligation("s/t", "h", "invented")},
	} {
		r := Compare(Proof{File: file, Lock: NewLock(file), Obligations: suite})[0]
		assert.Equal(t, want, summary(r))

		// What was accepted stays so after an update that does not know the obligations.
		lock := Compare(Proof{File: file, Lock: r.Accept()})[0].Accept()
		accepted := Compare(Proof{File: file, Lock: lock, Obligations: suite})[0]
		assert.False(t, accepted.Drifted)
		assert.Equal(t, want != "", strings.Contains(accepted.String(), "(accepted)"))
	}
}

func TestAnAmbiguousNameBindsNothing(t *testing.T) {
	file := read(t, "a.lean", "theorem A.t : p := x\ntheorem B.t : q := x")
	r := Compare(Proof{File: file, Lock: NewLock(file), Obligations: []*obligations.Info{obligation("s/t")}})[0]
	assert.Contains(t, r.String(), "obligation s/t fits both A.t and B.t")
	assert.Equal(t, Count{0, 2}, r.Theorems)
}

func TestADefinitionIsFollowedIntoOtherFiles(t *testing.T) {
	lemmas := read(t, "b.lean", "import A\ntheorem t (h : 0 < n) : safe n := x\ntheorem u (safe : Nat) : safe = 0 := x")
	reports := Compare(
		Proof{File: read(t, "a.lean", "def safe n := 1 < n"), Lock: NewLock(read(t, "a.lean", "def safe n := 0 < n")), LockName: "a.lean.lock"},
		Proof{File: lemmas, Lock: NewLock(lemmas), LockName: "b.lean.lock", Obligations: []*obligations.Info{obligation("s/t", "h"), obligation("s/u")}},
	)
	assert.Equal(t, "changed safe > s/t", summary(reports[0]))
	assert.Equal(t, "b.lean: 2 of 2 theorems and 1 of 1 hypotheses match b.lean.lock and the obligations\n", reports[1].String())
}

func TestNoLockIsDrift(t *testing.T) {
	assert.Equal(t, "unlocked", summary(Compare(Proof{File: read(t, "a.lean", "")})[0]))
}
