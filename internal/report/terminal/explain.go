package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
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

// Explanation is what is known of one obligation.
type Explanation struct {
	*obligations.Info
	// Subjects are held to it. There is none for a statement that a witness refutes.
	Subjects []string
	// Faults are those of the subjects, each with what it was seen to break.
	Faults []props.FaultResult
}

// Explain prints an obligation in words, each clause with its role, and the faults that it catches.
func (p *Printer) Explain(e Explanation) {
	p.line(p.strong(e.ID))
	p.hang("  ", plain(e.Gloss))
	p.gap()
	var facts [][]string
	fact := func(name, text string) {
		if text != "" {
			facts = append(facts, []string{p.quiet("  " + name), plain(text)})
		}
	}
	fact("source", report.Origin(e.Info))
	switch {
	case len(e.Subjects) == 0:
		fact("refuted", "the reference does not promise this, and a saved case shows that it is false")
	case e.ModelOnly != "":
		fact("model-only", e.ModelOnly)
	default:
		fact("checked on", strings.Join(e.Subjects, ", "))
	}
	if e.Existential {
		fact("holds", "once a witness is found")
	}
	p.table("ll", facts)
	p.clauses(e.Clauses())
	if len(e.Subjects) > 0 && e.ModelOnly == "" {
		p.catches(e)
	}
}

func (p *Printer) clauses(clauses []obligations.Label) {
	meanings := map[obligations.Role]string{
		obligations.RolePremise:    "A premise picks the cases that the statement speaks of.",
		obligations.RoleOwed:       "An owed hypothesis is a promise of the implementation: a false one is a violation.",
		obligations.RoleDefinition: "A definition compares a result with the model's: a difference is a violation.",
	}
	var rows [][]string
	var legend []string
	for _, c := range clauses {
		paint := p.warn
		if c.Role == obligations.RolePremise {
			paint = p.quiet
		}
		rows = append(rows, []string{"  " + p.strong(c.Name), paint(string(c.Role)), plain(c.Meaning)})
		if c.OwedBy != "" {
			rows = append(rows, []string{"", "", p.quiet("owed by") + " " + plain(c.OwedBy)})
		}
		if c.Unbreakable != "" {
			rows = append(rows, []string{"", "", p.quiet("no fault can break it:") + " " + plain(c.Unbreakable)})
		}
		if !slices.Contains(legend, meanings[c.Role]) {
			legend = append(legend, meanings[c.Role])
		}
	}
	if len(rows) > 0 {
		p.gap()
		p.line(p.strong("Hypotheses"))
		p.table("lll", rows)
		p.gap()
		p.hang("  ", p.quiet(strings.Join(legend, " ")))
	}
}

func (p *Printer) catches(e Explanation) {
	r := &report.Report{Faults: e.Faults}
	p.gap()
	p.line(p.strong(fmt.Sprintf("Catches %d of %s", len(r.Matrix().Caught(e.ID)), report.Plural(len(e.Faults), "fault"))))
	for _, f := range e.Faults {
		if broke := r.Broke(f)[e.ID]; len(broke) > 0 {
			p.hang("  ", p.strong(f.Name)+" "+p.quiet("("+string(f.Origin)+")")+" breaks "+plain(strings.Join(broke, ", ")))
			p.hang("      ", plain(f.Does))
		}
	}
	p.gap()
	p.line(p.quiet("  Measured by the run behind REPORT.md. To measure it again:"))
	p.line(p.quiet("  oblige faults " + strings.Join(e.Subjects, " ") + " --by " + e.ID))
}
