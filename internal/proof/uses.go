package proof

import (
	"slices"
	"strings"
)

// Uses says which statements rest on which declarations, across some files.
// Where a name could mean several declarations, it is taken to mean them all.
type Uses struct {
	// declared holds the definitions by full name.
	declared map[string][]*Declaration
	// users holds who uses a full name, and mentioners who has a word or symbol
	// that was not resolved.
	users      map[string][]*Declaration
	mentioners map[string][]*Declaration
	// about holds the full names that an instance is about.
	about map[*Declaration][]string
	order map[*Declaration]int
}

// NewUses resolves the names in the files.
func NewUses(files ...*File) *Uses {
	u := &Uses{
		declared: map[string][]*Declaration{}, mentioners: map[string][]*Declaration{},
		users: map[string][]*Declaration{}, about: map[*Declaration][]string{}, order: map[*Declaration]int{},
	}
	for _, f := range files {
		for _, d := range f.Declarations {
			if u.order[d] = len(u.order); d.Kind == Definition {
				u.declared[plain(d.Name)] = append(u.declared[plain(d.Name)], d)
			}
		}
	}
	for _, f := range files {
		for _, d := range f.Declarations {
			u.note(d)
		}
	}
	return u
}

// plain is a name without the number that tells duplicates apart.
func plain(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return name
}

func (u *Uses) note(d *Declaration) {
	bound, seen := map[string]bool{}, map[string]bool{}
	visit := func(t Term) {
		for _, tok := range t {
			if seen[tok.text] {
				continue
			}
			seen[tok.text] = true
			used, fields := u.resolve(d.namespace, tok.text)
			if first := firstPart(tok.text); bound[first] {
				used, fields = "", tok.text[len(first):]
			}
			if used != "" {
				u.users[used] = append(u.users[used], d)
			}
			for field := range strings.SplitSeq(fields, ".") {
				u.mentioners[field] = append(u.mentioners[field], d)
			}
		}
	}
	for _, g := range d.groups {
		visit(g.typ)
		for _, name := range g.names {
			bound[name] = name != ""
		}
	}
	visit(d.body)
	for _, tok := range d.instance {
		if used, _ := u.resolve(d.namespace, tok.text); used != "" {
			u.about[d] = append(u.about[d], used)
		}
	}
}

// resolve finds the full name that the longest prefix of a dotted name means,
// seen from a namespace, and returns the rest of the name.
func (u *Uses) resolve(namespace, name string) (full, rest string) {
	if len(name) > maxName {
		return "", name
	}
	for {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
			if u.declared[namespace+name[:end]] != nil {
				return namespace + name[:end], name[end:]
			}
		}
		if namespace == "" {
			return "", name
		}
		namespace = namespace[:strings.LastIndexByte(namespace[:len(namespace)-1], '.')+1]
	}
}

// Of lists the statements whose meaning rests on d, a declaration of f, in the files' order.
func (u *Uses) Of(f *File, d *Declaration) []*Declaration {
	if d.Kind != Definition || d.instance != nil && u.about[d] == nil {
		return u.reach(f.Declarations[slices.Index(f.Declarations, d):])
	}
	return u.reach([]*Declaration{d})
}

// OfGone lists the statements that may have rested on a declaration that f has lost.
func (u *Uses) OfGone(f *File, kind Kind, name string) []*Declaration {
	if kind != Definition || strings.Contains(name, ":") {
		return u.reach(f.Declarations)
	}
	return u.reach(u.mentioners[LastPart(plain(name))])
}

func (u *Uses) reach(from []*Declaration) []*Declaration {
	var statements []*Declaration
	work, seen := slices.Clone(from), map[*Declaration]bool{}
	// follow takes each list of an index once.
	follow := func(index map[string][]*Declaration) func(...string) {
		taken := map[string]bool{}
		return func(keys ...string) {
			for _, key := range keys {
				if !taken[key] {
					taken[key], work = true, append(work, index[key]...)
				}
			}
		}
	}
	users, declared, mentioners := follow(u.users), follow(u.declared), follow(u.mentioners)
	for len(work) > 0 {
		d := work[len(work)-1]
		if work = work[:len(work)-1]; seen[d] {
			continue
		}
		if seen[d] = true; d.Kind.IsStatement() {
			statements = append(statements, d)
			continue
		}
		users(plain(d.Name))
		declared(u.about[d]...)
		mentioners(LastPart(plain(d.Name)))
		mentioners(d.aliases...)
	}
	slices.SortFunc(statements, func(a, b *Declaration) int { return u.order[a] - u.order[b] })
	return statements
}
