package proof

import "slices"

// groups reads binders, such as "(a b : Nat) {h : a < b} c" or "a b : nat",
// and notes the shapes of their types in locals.
func (r *reader) groups(binders Term, locals map[string]shape) []*group {
	if binders.has(":") {
		return []*group{r.group(binders, false, locals)}
	}
	var groups []*group
	for i, text := range binders.outer() {
		switch {
		case binders[i].span > 0:
			instance := text == "[" || binders.at(i-1) == "`"
			groups = append(groups, r.group(binders.inside(i), instance, locals))
		case text != "`":
			groups = append(groups, r.group(binders[i:i+1], false, locals))
		}
	}
	return groups
}

// group reads "a b : T" or "a b". An instance may be only its type.
func (r *reader) group(t Term, instance bool, locals map[string]shape) *group {
	colon := t.index(":")
	names := t[:colon]
	g := &group{names: names.texts(), typ: t.after(colon)}
	if len(names) == 0 || instance && colon == len(t) || slices.ContainsFunc(names, func(n token) bool { return n.class != word }) {
		g.names, g.typ, g.unread = []string{""}, t, !instance
	}
	g.print = fingerprint(r.meaning(g.typ))
	if len(g.typ) == 0 {
		return g
	}
	typ := g.typ[:assignment(g.typ)]
	if g.shape = r.shapeOf(typ, locals); g.shape == unknown && !instance {
		g.shape = r.guess(g.names[0], typ, locals)
	}
	for _, name := range g.names {
		locals[name] = g.shape
	}
	return g
}

// assignment finds the first outer := that belongs to no local definition, or returns len(t).
func assignment(t Term) int {
	pending := 0
	for i, text := range t.outer() {
		switch text {
		case "let", "have", "letI", "haveI", "let_fun":
			pending++
		case "fix", "cofix": // keywords in Rocq alone
			if t[i].class == symbol && t.at(i-1) != "let" {
				pending++
			}
		case "←":
			pending = max(pending-1, 0)
		case ":=":
			if pending == 0 {
				return i
			}
			pending--
		}
	}
	return len(t)
}

// signature splits "binders : typ".
func signature(t Term) (binders, typ Term) {
	colon := t.index(":")
	return t[:colon], t.after(colon)
}

// quantified splits "∀ binders, rest", and Lean's "(binder) → rest". Any other term has no binders.
func quantified(t Term) (binders, rest Term) {
	if t.at(0) == "∀" {
		if comma := t.index(","); comma < len(t) {
			return t[1:comma], t.after(comma)
		}
	} else if len(t) > 0 && t[0].span > 0 && t.at(t.next(0)) == "→" && t.inside(0).has(":") {
		return t[:t.next(0)], t.after(t.next(0))
	}
	return nil, t
}
