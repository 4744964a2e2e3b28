package drift

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/obligations"
)

// maxTraced bounds how many changed definitions are followed to their
// statements, as each can take a pass over every file.
const maxTraced = 200

// Proof is a file with what it should agree with.
type Proof struct {
	File *proof.File
	// Lock is nil if there is none yet.
	Lock     *Lock
	LockName string
	// Obligations transcribe the file. If nil, only the lock is compared.
	Obligations []*obligations.Info
}

type comparison struct {
	uses   func() *proof.Uses
	traced int
	// ids holds the obligations of each statement.
	ids map[*proof.Declaration][]string
}

// Compare reports on each proof. A changed definition is followed into all of them.
func Compare(proofs ...Proof) []*Report {
	var files []*proof.File
	var reports []*Report
	c := &comparison{ids: map[*proof.Declaration][]string{}}
	c.uses = sync.OnceValue(func() *proof.Uses { return proof.NewUses(files...) })
	for _, p := range proofs {
		r := &Report{File: p.File.Path, Lock: p.LockName, Obligations: len(p.Obligations), Findings: []Finding{}, proof: p}
		if p.Obligations != nil {
			c.withObligations(r)
		}
		files, reports = append(files, p.File), append(reports, r)
	}
	for _, r := range reports {
		c.withLock(r)
		c.onItsOwn(r)
		slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Line - b.Line })
		r.sum()
	}
	return reports
}

func (r *Report) add(kind Kind, d *proof.Declaration, hypothesis string, revisit []string, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{
		Kind: kind, Name: d.Name, Hypothesis: hypothesis, Line: d.Line, Revisit: revisit,
		Message: fmt.Sprintf("%s %s ", noun(d.Kind), d.Name) + fmt.Sprintf(format, args...),
	})
}

func noun(k proof.Kind) string {
	if k == proof.Context || k == proof.Unread {
		return "command"
	}
	return string(k)
}

func (c *comparison) onItsOwn(r *Report) {
	for _, d := range r.proof.File.Declarations {
		if d.Unproved {
			r.add(Unproved, d, "", c.ids[d], "rests on sorry or Admitted")
		}
		if d.Kind == proof.Unread {
			r.add(Unread, d, "", nil, "%s", UnreadMessage)
		}
	}
}

// UnreadMessage follows the name of a command that the reader does not know.
const UnreadMessage = "is unknown to oblige: any statement that it declares is not read"

func (c *comparison) withLock(r *Report) {
	file, lock := r.proof.File, r.proof.Lock
	if lock == nil {
		r.Findings = append(r.Findings, Finding{Kind: Unlocked, Message: "there is no lock " + r.Lock})
		return
	}
	locked := map[string]entry{}
	for _, e := range lock.entries {
		locked[e.name] = e
	}
	for _, d := range file.Declarations {
		was, ok := locked[d.Name]
		delete(locked, d.Name)
		switch {
		case !ok:
			c.changed(r, New, d, "is new")
		case was.kind != d.Kind:
			c.changed(r, Changed, d, "was locked as "+string(was.kind))
		case was.fingerprint != d.Fingerprint:
			c.changed(r, Changed, d, "has changed")
		}
		if ok && d.Kind.IsStatement() {
			c.hypotheses(r, d, was.hypotheses)
		}
	}
	for _, e := range lock.entries {
		if _, gone := locked[e.name]; gone {
			c.changed(r, Gone, &proof.Declaration{Kind: e.kind, Name: e.name}, "is gone")
		}
	}
}

func (c *comparison) changed(r *Report, kind Kind, d *proof.Declaration, how string) {
	if d.Kind.IsStatement() {
		r.add(kind, d, "", c.ids[d], "%s", how)
		return
	}
	if c.traced++; c.traced > maxTraced {
		r.add(kind, d, "", nil, "%s; only the first %d changes are followed to their statements", how, maxTraced)
		return
	}
	var affected []*proof.Declaration
	if kind == Gone {
		affected = c.uses().OfGone(r.proof.File, d.Kind, d.Name)
	} else {
		affected = c.uses().Of(r.proof.File, d)
	}
	var revisit []string
	for _, s := range affected {
		if revisit = append(revisit, c.ids[s]...); c.ids[s] == nil {
			revisit = append(revisit, s.Name)
		}
	}
	r.add(kind, d, "", revisit, "%s", how)
}

// hypotheses pairs d's hypotheses with the locked ones: first those that are
// the same, then those with the same text, then those with the same name.
func (c *comparison) hypotheses(r *Report, d *proof.Declaration, was []item) {
	now := newEntry(d).hypotheses
	pair := func(key func(item) item, paired func(old, current item)) {
		waiting := map[item][]int{}
		for i, h := range was {
			waiting[key(h)] = append(waiting[key(h)], i)
		}
		was = slices.Clone(was)
		now = slices.DeleteFunc(now, func(h item) bool {
			queue := waiting[key(h)]
			if len(queue) == 0 {
				return false
			}
			paired(was[queue[0]], h)
			was[queue[0]], waiting[key(h)] = item{}, queue[1:]
			return true
		})
		was = slices.DeleteFunc(was, func(h item) bool { return h == item{} })
	}
	pair(func(h item) item { return h }, func(_, _ item) {})
	pair(func(h item) item { return item{fingerprint: h.fingerprint} }, func(old, h item) {
		r.add(HypothesisRenamed, d, h.name, c.ids[d], "has renamed hypothesis %s to %s", old.name, h.name)
	})
	pair(func(h item) item { return item{name: h.name} }, func(_, h item) {
		r.add(HypothesisChanged, d, h.name, c.ids[d], "has changed hypothesis %s", h.name)
	})
	for _, h := range now {
		r.add(HypothesisAdded, d, h.name, c.ids[d], "has added hypothesis %s", h.name)
	}
	for _, h := range was {
		r.add(HypothesisRemoved, d, h.name, c.ids[d], "has removed hypothesis %s", h.name)
	}
}

// Transcribing picks the obligations whose source is the named file. It is nil if there are none.
func Transcribing(file string, all []*obligations.Info) []*obligations.Info {
	var picked []*obligations.Info
	for _, o := range all {
		if !o.Ours && SourceFile(o.Source) == file {
			picked = append(picked, o)
		}
	}
	return picked
}

// withObligations binds each obligation to the statement of its name. It may
// leave out namespaces, as long as it then fits only one.
func (c *comparison) withObligations(r *Report) {
	full, short := map[string][]*proof.Declaration{}, map[string][]*proof.Declaration{}
	for d := range r.proof.File.Statements() {
		full[d.Name] = []*proof.Declaration{d}
		short[proof.LastPart(d.Name)] = append(short[proof.LastPart(d.Name)], d)
	}
	for _, o := range r.proof.Obligations {
		fits := full[o.Name()]
		if fits == nil {
			fits = short[o.Name()]
		}
		if len(fits) == 1 {
			c.ids[fits[0]] = append(c.ids[fits[0]], o.ID)
			compareLabels(r, fits[0], o)
			continue
		}
		message := "has no statement in the proof"
		if len(fits) > 1 {
			message = fmt.Sprintf("fits both %s and %s: give it the full name", fits[0].Name, fits[1].Name)
		}
		r.Findings = append(r.Findings, Finding{Kind: NoStatement, Name: cmp.Or(o.ID, "?"), Message: "obligation " + o.ID + " " + message, Revisit: []string{o.ID}})
	}
	for d := range r.proof.File.Statements() {
		if c.ids[d] == nil {
			r.add(NoObligation, d, "", nil, "has no obligation")
		}
	}
}

func compareLabels(r *Report, d *proof.Declaration, o *obligations.Info) {
	labelled, bound := map[string]bool{}, map[string]bool{}
	for _, l := range o.Hypotheses {
		labelled[l.Name] = true
	}
	// The reader can take a hypothesis for a variable, so an obligation may name either.
	for _, b := range slices.Concat(d.Variables, d.Hypotheses) {
		bound[b.Name] = true
	}
	for _, h := range d.Hypotheses {
		if !labelled[h.Name] {
			r.add(HypothesisMissing, d, h.Name, []string{o.ID}, "has hypothesis %s, which its obligation lacks", h.Name)
		}
	}
	for _, l := range o.Hypotheses {
		if !bound[l.Name] {
			r.add(HypothesisExtra, d, l.Name, []string{o.ID}, "has no hypothesis %s, which its obligation names", l.Name)
		}
	}
}
