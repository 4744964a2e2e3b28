package proof

import "iter"

var (
	leanDeclarations = set("theorem lemma axiom def abbrev opaque irreducible_def structure class inductive coinductive")
	leanNotations    = set("notation infix infixl infixr prefix postfix macro macro_rules syntax elab elab_rules")
	leanContexts     = set("import open export")
	// leanInert commands change the meaning of no statement.
	leanInert = set(`example module prelude universe set_option attribute declare_syntax_cat
		seal unseal grind_pattern grind_annotated add_decl_doc recommended_spelling deprecated_module
		initialize builtin_initialize simproc dsimproc builtin_simproc builtin_dsimproc
		simproc_decl dsimproc_decl builtin_simproc_decl builtin_dsimproc_decl
		register_option register_builtin_option register_simp_attr
		#check #check_failure #eval #eval! #print #reduce #synth #guard #guard_expr #guard_msgs`)
	leanModifiers = set("private protected public noncomputable unsafe partial nonrec local scoped meta")
	// leanReserved words start a command wherever they stand outside brackets.
	leanReserved = set(`theorem axiom def abbrev opaque structure class inductive instance example
		namespace section mutual end variable include omit universe attribute import export
		notation infix infixl infixr prefix postfix macro macro_rules syntax elab elab_rules
		#check #eval #print #reduce #guard #guard_msgs`)
	// leanClauses continue a command, however they are indented.
	leanClauses = set(`where finally deriving termination_by decreasing_by partial_fixpoint inductive_fixpoint coinductive_fixpoint
		by with then else extends in do from at`)
	// A command can end in one of leanFinalSymbols, or in a word that is not one of leanUnfinished.
	leanFinalSymbols = set(") ] } ⟩ ⦄ › * ..")
	leanUnfinished   = set("by where with do then else fun from if match extends deriving termination_by decreasing_by")
)

// skipLeanModifiers passes over attributes and modifiers.
func skipLeanModifiers(t Term, i int) int {
	for {
		switch {
		case t.at(i) == "@" && t.at(i+1) == "[":
			i = t.next(i + 1)
		case leanModifiers[t.at(i)] || t.at(i) == "deriving" && t.at(i+1) == "instance":
			i++
		default:
			return i
		}
	}
}

// leanCommands splits a file. Lean's grammar is open, so a word that is not
// reserved is taken for a command if it starts a line no further right than
// the last command did, and that command can have ended.
func leanCommands(t Term) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		start, keyword := 0, skipLeanModifiers(t, 0)
		// margin is the column of the line on which the command starts.
		// flush is set once the command has continued at that column.
		margin, flush, indent := int32(0), false, int32(0)
		for i := 0; i < len(t); {
			k := skipLeanModifiers(t, i)
			if k == len(t) { // modifiers of nothing, which the reader refuses
				start = i
				break
			}
			if t[i].first {
				indent = t[i].column
			}
			atMargin := t[i].first && t[i].column <= margin
			text := t[k].text
			starts := leanReserved[text] && (t[i].first || t.at(i-1) != "|") || // a constructor can have any name
				text == "lemma" && t.isWord(k+1) && (t[i].first || t.at(i-1) == "in") ||
				(text == "open" || text == "set_option") && !takesTerm(t.at(keyword)) ||
				atMargin && !flush && t.isWord(k) && !leanClauses[text] && i > 0 && canEndLeanCommand(t[i-1])
			switch {
			case k == keyword:
				margin = indent
			case t.at(keyword) == "class" && k == keyword+1:
			case starts:
				if !yield(t[start:i]) {
					return
				}
				start, keyword, margin, flush = i, k, indent, false
			case atMargin && t.isWord(k) && !leanClauses[text]:
				flush = true
			}
			i = t.next(k)
		}
		if start < len(t) {
			yield(t[start:])
		}
	}
}

// takesTerm reports whether a command holds terms, in which "open … in" can occur.
func takesTerm(keyword string) bool {
	return leanDeclarations[keyword] || leanNotations[keyword] || keyword == "instance" || keyword == "example"
}

func canEndLeanCommand(last token) bool {
	if last.class == symbol {
		return leanFinalSymbols[last.text]
	}
	return !leanUnfinished[last.text]
}

// leanHeaderEnd finds where a declaration's body starts: at :=, where, or its first equation.
func leanHeaderEnd(t Term) int {
	t = t[:assignment(t)]
	// alternatives is the column of those that belong to a match in the header.
	alternatives := int32(-1)
	for i, text := range t.outer() {
		switch {
		case text == "where":
			return i
		case text != "|":
		case t.at(i-1) == "with" || t.at(i-1) == "fun":
			if alternatives = 0; t[i].first {
				alternatives = t[i].column
			}
		case alternatives >= 0 && (!t[i].first || t[i].column >= alternatives):
		case t[i].spaced && (t.after(i).at(t.after(i).index("|", "=>")) == "=>" || i+1 < len(t) && t[i+1].spaced):
			return i // it is not the bar of |x|
		}
	}
	return len(t)
}

// leanMeaning leaves out the proofs inside a term, and marks where the blocks
// of a do end, since there indentation decides what is said.
func leanMeaning(t Term) []string {
	texts := make([]string, 0, len(t))
	body := leanHeaderEnd(t)
	var blocks []int32
	for i := 0; i < len(t); i++ {
		text := t[i].text
		for len(blocks) > 0 && t[i].first && t[i].column < blocks[len(blocks)-1] {
			if blocks = blocks[:len(blocks)-1]; text != "else" && text != "|" || len(blocks) > 0 && t[i].column < blocks[len(blocks)-1] {
				texts = append(texts, "\n")
			}
		}
		texts = append(texts, text)
		switch before := t.at(i - 1); {
		case i+1 == len(t):
		case text == "do" || len(blocks) > 0 && (text == "then" || text == "=>" || text == "else" && t[i+1].text != "if"):
			blocks = append(blocks, t[i+1].column)
		case text == "by" && (before == "(" || before == "⟨" || before == "," || before == ":=" && i-1 != body):
			i = tacticsEnd(t, i+1) - 1
		}
	}
	return texts
}

// tacticsEnd finds the end of the tactic block that starts at token start.
func tacticsEnd(t Term, start int) int {
	// binders counts the quantifiers whose comma is still to come.
	binders := 0
	for i := start; i < len(t); i = t.next(i) {
		switch text := t[i].text; {
		case text == "∀" || text == "∃":
			binders++
		case text == "," && binders > 0:
			binders--
		case text == "," || text == ")" || text == "⟩" || text == "]" || text == "}" || t[i].first && t[i].column < t[start].column:
			return i
		}
	}
	return len(t)
}
