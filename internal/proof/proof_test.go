package proof

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/source"
)

// listing prints each statement and each unread command.
func listing(f *File) []string {
	var lines []string
	for _, d := range f.Declarations {
		if d.Kind == Definition && !d.Unproved || d.Kind == Context {
			continue
		}
		line := fmt.Sprintf("%d %s %s", d.Line, d.Kind, d.Name)
		for _, h := range d.Hypotheses {
			line += " " + h.Name
		}
		if d.Unproved {
			line += " unproved"
		}
		lines = append(lines, line)
	}
	return lines
}

func fingerprints(f *File) []string {
	var all []string
	for _, d := range f.Declarations {
		all = append(all, d.Name, d.Fingerprint)
		for _, h := range d.Hypotheses {
			all = append(all, h.Name, h.Fingerprint)
		}
	}
	return all
}

func mustRead(t require.TestingT, path, text string) *File {
	f, err := Read(path, strings.NewReader(text))
	require.NoError(t, err)
	return f
}

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(text)
}

func TestLeanSample(t *testing.T) {
	f := mustRead(t, "pool.lean", sample(t, "pool.lean"))
	assert.Equal(t, []string{
		"42 theorem Pool.full_nonempty hfull ok",
		"48 theorem Pool.le_self",
		"50 theorem Pool.next",
		"58 theorem Pool.apart hab",
		"60 theorem Pool.same",
		"64 theorem rooted hn",
		"67 theorem Pool.«by cases»",
		"72 axiom Pool.finite hc",
		"75 theorem Pool.even_ok",
		"76 theorem Pool.odd_ok",
	}, listing(f))
	for d := range f.Statements() {
		assert.Equal(t, " A full pool has a cell. ", d.Doc)
		assert.Equal(t, "0 < h.size", d.Conclusion.String())
		break
	}
}

func TestRocqSample(t *testing.T) {
	assert.Equal(t, []string{
		"25 axiom Runtime.alloc_ready Hready",
		"26 axiom Runtime.alloc_stable",
		"33 theorem Bump.alloc_ready",
		"35 theorem Bump.alloc_stable",
		"44 theorem apart Hab",
		"48 theorem full_nonempty Hfull pos",
		"54 theorem next",
		"57 theorem white_not_black",
		"63 theorem starts_even",
	}, listing(mustRead(t, "Pool.v", sample(t, "Pool.v"))))
}

func TestSyntax(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.lean", "lemma a (h : |x| ≤ 1) : |x| ≤ 2 := sorry", "1 theorem a h unproved"},
		{"a.lean", "theorem a : True := by\nintro x\nadmit\ntheorem b : True := trivial -- sorry", "1 theorem a unproved; 4 theorem b"},
		{"a.lean", "def a : Nat := sorry", "1 definition a unproved"},
		{"a.lean", "theorem a (h : Heap α) (hs : Sorted l) (hn : l.Nodup) (p : Nat → Prop) (k : p 0) : q := x", "1 theorem a hs hn k"},
		{"a.lean", "theorem a : p := x\ndeclare_theorems Nat\ntheorem b : p := x", "1 theorem a; 2 unread declare_theorems:Nat; 3 theorem b"},
		{"a.lean", "namespace A\n  declare_theorems\nend A", "2 unread A.declare_theorems"},
		{"a.lean", "macro \"m\" : command => `(\ntheorem t : p := x)", ""},
		{"a.lean", "namespace A.B\ntheorem a : p := x\nend B\ntheorem b : p := x\nend A", "2 theorem A.B.a; 4 theorem A.b"},
		{"a.lean", "variable (h : 0 < n)\ninclude h\ntheorem a : p := x\nomit h\ntheorem b : p := x", "3 theorem a h; 5 theorem b"},
		{"a.lean", "theorem a : p := x\n#exit\ntheorem b : p := x", "1 theorem a"},
		{"a.v", "Lemma a : True. Proof. admit. Admitted.", "1 theorem a unproved"},
		{"a.v", "Lemma a : P\nwith b : Q. Admitted.", "1 theorem a unproved; 2 theorem b unproved"},
		{"a.v", "Program Definition a : T := _. Next Obligation. Qed. Admit Obligations.", "1 definition a unproved"},
		{"a.v", "Axioms (a : P) (b : P). Axiom T : Type.", "1 axiom a; 1 axiom b"},
		{"a.v", "Lemma a : P. Axiom cheat : False. exact cheat. Qed.", "1 theorem a; 1 axiom cheat"},
		{"a.v", "Load More.", "1 unread Load:More"},
		{"-", "theorem a : p := x", "1 theorem a"},
		{"Runtime.v.txt", "Axiom a : p.", "1 axiom a"},
	} {
		assert.Equal(t, c.want, strings.Join(listing(mustRead(t, c.path, c.text)), "; "), c.text)
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.lean", "\n/- open", "a.lean:2: this comment is not closed"},
		{"a.lean", `def a := "open`, "a.lean:1: this string is not closed"},
		{"a.lean", "theorem a (h : p : q := x\ntheorem b : p := x", `a.lean:1: "(" is not closed`},
		{"a.lean", "def a := 1)", `a.lean:1: ")" closes nothing`},
		{"a.lean", "theorem a : p", "a.lean:1: theorem a lacks its statement or its proof"},
		{"a.lean", "theorem : p := x", `a.lean:1: "theorem" is not followed by a name`},
		{"a.lean", "end A", `a.lean:1: "end" closes nothing`},
		{"a.lean", "\x00", "a.lean: not a text file"},
		{"a.lean", strings.Repeat("namespace A\n", 300), "a.lean:251: this name, with those that enclose it, passes the limit"},
		{"a.lean", strings.Repeat("(", 2000), "a.lean:1: brackets nest deeper than the limit"},
		{"a.lean", "axiom a : p\nprivate", `a.lean:2: "private" is followed by no declaration`},
		{"a.lean", strings.Repeat(" ", maxSize+1), "a.lean: larger than the limit"},
		{"a.lean", "variable (a : " + strings.Repeat("T ", 10000) + ")" + strings.Repeat("\naxiom b : p", 500), "split the section"},
		{"a.v", "Lemma a : True.\nProof. exact I.", "a.v:1: this proof has no Qed"},
		{"a.v", "Lemma a : True.\nLemma b : True. Qed.", "a.v:1: this proof has no Qed, Defined, Admitted or Abort before line 2"},
		{"a.v", "Axiom a : True", "a.v:1: this sentence has no full stop"},
		{"a.v", "Module Type A.", "a.v:1: this Module has no End"},
		{"a.v", `(* " *)`, "a.v:1: this comment, or a string in it, is not closed"},
		{"notes.txt", "Some prose.", "notes.txt: found no Lean or Rocq statement"},
	} {
		_, err := Read(c.path, strings.NewReader(c.text))
		var placed *source.Error
		require.ErrorAs(t, err, &placed, c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, name := range []string{"pool.lean", "Pool.v"} {
		text := sample(t, name)
		clean := mustRead(t, name, text)
		for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "  ", "\t"), strings.ReplaceAll(text, "\n", " \n")} {
			f := mustRead(t, strings.ToUpper(name), saved)
			assert.Equal(t, listing(clean), listing(f))
			assert.Equal(t, fingerprints(clean), fingerprints(f))
		}
	}
}

// A statement printed with any spacing, comments and spelling reads back the same.
func TestPrintedStatementsReadBack(t *testing.T) {
	languages := []struct {
		path, keyword, proof string
		gaps, arrows         []string
	}{
		{"a.lean", "theorem", ":= by simp", []string{" ", "\n  ", " /- theorem x -/ ", " -- :=\n "}, []string{"→", "->"}},
		{"a.v", "Lemma", ". auto. Qed.", []string{" ", "\n", " (* Qed. *) ", "\t"}, []string{"→", "->"}},
	}
	rapid.Check(t, func(t *rapid.T) {
		l := rapid.SampledFrom(languages).Draw(t, "language")
		isHypothesis := rapid.SliceOfN(rapid.Bool(), 0, 5).Draw(t, "binders")
		words, want := l.keyword+" t", "1 theorem t"
		for i, is := range isHypothesis {
			if is {
				words += fmt.Sprintf(" ( p%d : ∀ x , f x → x < %d )", i, i)
				want += fmt.Sprintf(" p%d", i)
			} else {
				words += fmt.Sprintf(" ( h%d : Nat → Prop )", i)
			}
		}
		words += " : a = b → c"
		var text strings.Builder
		for w := range strings.FieldsSeq(words) {
			if w == "→" {
				w = rapid.SampledFrom(l.arrows).Draw(t, "arrow")
			}
			text.WriteString(w + rapid.SampledFrom(l.gaps).Draw(t, "gap"))
		}
		f := mustRead(t, l.path, text.String()+l.proof)
		require.Equal(t, []string{want}, listing(f))
		require.Equal(t, fingerprints(mustRead(t, l.path, words+" "+l.proof)), fingerprints(f))
	})
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"pool.lean", "Pool.v"} {
		f.Add(sample(f, name))
		for paragraph := range strings.SplitSeq(sample(f, name), "\n\n") {
			f.Add(paragraph)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.lean", "a.v"} {
			file, err := Read(path, strings.NewReader(text))
			if err != nil {
				var placed *source.Error
				require.ErrorAs(t, err, &placed)
				continue
			}
			uses, names := NewUses(file), map[string]bool{}
			for _, d := range file.Declarations {
				require.NotEmpty(t, d.Name)
				require.False(t, names[d.Name], "%s is declared twice", d.Name)
				names[d.Name] = true
				uses.Of(file, d)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"pool.lean", "Pool.v"} {
		for _, copies := range []int{10, 1000} {
			text := strings.Repeat(sample(b, name), copies)
			b.Run(fmt.Sprint(name, "/", copies), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					mustRead(b, name, text)
				}
			})
		}
	}
}
