package terminal

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
)

// List prints a line for each obligation. A terminal gets as much of the gloss as fits.
func (p *Printer) List(infos []*obligations.Info) {
	width := 0
	for _, info := range infos {
		width = max(width, ansi.StringWidth(info.ID))
	}
	for _, info := range infos {
		line := p.strong(info.ID) + strings.Repeat(" ", width+2-ansi.StringWidth(info.ID)) + plain(strings.Join(strings.Fields(info.Gloss), " "))
		if p.columns > 0 {
			line = ansi.Truncate(line, p.columns, "…")
		}
		p.line(line)
	}
}

// Statement prints an obligation in words, with each clause and its role.
func (p *Printer) Statement(o *report.Obligation, subjects []string) {
	p.line(p.strong(o.ID))
	p.hang("  ", plain(o.Gloss))
	p.gap()
	facts := [][]string{{p.quiet("  source"), plain(report.Origin(o.Info))}}
	if o.Existential {
		facts = append(facts, []string{p.quiet("  holds"), "once a witness is found"})
	}
	if o.ModelOnly != "" {
		facts = append(facts, []string{p.quiet("  model-only"), plain(o.ModelOnly)})
	} else if len(subjects) > 0 {
		facts = append(facts, []string{p.quiet("  checked on"), plain(strings.Join(subjects, ", "))})
	}
	p.table("ll", facts)

	clauses := report.Clauses(o.Info)
	if len(clauses) == 0 {
		return
	}
	var rows [][]string
	for _, c := range clauses {
		role := p.quiet(string(c.Role))
		if c.Role != obligations.RolePremise {
			role = p.warn(string(c.Role))
		}
		rows = append(rows, []string{"  " + p.strong(c.Name), role, plain(c.Meaning)})
		note := func(name, text string) {
			if text != "" {
				rows = append(rows, []string{"", "", p.quiet(name) + plain(text)})
			}
		}
		note("owed by ", c.OwedBy)
		note("no fault can break it: ", c.Unbreakable)
		if need := o.Need(c.Name); need != nil && need.Counterexample == "" {
			rows = append(rows, []string{"", "", p.quiet("no model instance fails without it")})
		}
	}
	p.gap()
	p.line(p.strong("Hypotheses"))
	p.table("lll", rows)
	p.gap()
	p.hang("  ", p.quiet("A premise picks the cases that the statement speaks of. An owed hypothesis is a promise of the implementation, and a definition says what it must compute: if either is false, that is a violation."))
}

// Catches prints the faults that the hunts saw an obligation catch.
func (p *Printer) Catches(id string, r *report.Report) {
	p.line("")
	if len(r.Faults) == 0 {
		return
	}
	p.hang("", p.strong(fmt.Sprintf("Catches %d of %s", len(r.Caught(id)), report.Plural(len(r.Faults), "fault")))+
		p.quiet(fmt.Sprintf(" (measured now: up to %s for each, %s)", report.Plural(r.Faults[0].Budget, "execution"), r.Extent())))
	for _, f := range r.Faults {
		if broke := report.Broke(f, id); len(broke) > 0 {
			p.hang("  ", p.strong(f.Name)+p.quiet(" ("+string(f.Origin)+")")+" breaks "+plain(strings.Join(broke, ", ")))
			p.hang("      ", plain(f.Does))
		}
	}
}
