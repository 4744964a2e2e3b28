package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
)

func (d *document) obligations() {
	suites := d.Suites()
	if len(suites) == 0 {
		return
	}
	d.section("Obligations")
	d.block("Model instances are generated, and test that a statement was transcribed rightly. " +
		"Run instances come from executions, and test the implementation. Only those that met the premises are counted.")
	headings := []string{"Obligation", "Statement", "Verdict", "Model instances:", "Run instances:"}
	if len(d.Faults) > 0 {
		headings = append(headings, "Faults that it catches")
	}
	for _, s := range suites {
		d.block("### Obligations of " + code(s.Name))
		var rows [][]string
		var modelOnly []string
		for _, o := range s.Obligations {
			model, run := report.Number(o.ModelInstances), report.Number(o.RunInstances)
			if o.Model == nil && o.ModelInstances == 0 {
				model = "–"
			}
			if o.ModelOnly != "" {
				run = "model-only"
				modelOnly = append(modelOnly, code(o.Name())+": "+text(o.ModelOnly))
			}
			statement := text(o.Gloss)
			if origin := report.Origin(o.Info); origin != "" {
				statement += " *(" + text(origin) + ")*"
			}
			row := []string{code(o.Name()), statement, verdict(o), model, run, cmp.Or(codes(d.Caught(o.ID), s.Name), "–")}
			rows = append(rows, row[:len(headings)])
		}
		d.table(headings, rows)
		if len(modelOnly) > 0 {
			d.block("Model-only, and why:")
			d.list(modelOnly)
		}
	}
}

// verdict names the subjects if they disagree.
func verdict(o *report.Obligation) string {
	var each []string
	agree := true
	for _, outcome := range o.Outcomes {
		agree = agree && outcome.Verdict == o.Verdict
		each = append(each, verdictWord(outcome.Verdict)+" on "+code(outcome.Subject))
	}
	if agree {
		return verdictWord(o.Verdict)
	}
	return strings.Join(each, "; ")
}

func verdictWord(v obligations.Verdict) string {
	if report.NeedsAttention(v) {
		return "**" + text(report.Word(v)) + "**"
	}
	return report.Word(v)
}

func (d *document) hypotheses() {
	if !slices.ContainsFunc(d.Obligations(), func(o *report.Obligation) bool { return len(o.Hypotheses) > 0 }) {
		return
	}
	d.section("Hypotheses")
	d.block("A *premise* picks the cases that a theorem speaks of. An *owed* hypothesis is a promise of the implementation. " +
		"A hypothesis is *needed* if the conclusion failed on a model instance once it was left out; " +
		"*not shown* means that no such instance appeared.")
	headings := []string{"Obligation", "Hypothesis", "Role", "Meaning", "Needed"}
	if len(d.Faults) > 0 {
		d.block("For each owed hypothesis, the last column has the faults that make it false, or the reason why none can.")
		headings = append(headings, "Broken by")
	}
	for _, s := range d.Suites() {
		var rows [][]string
		for _, o := range s.Obligations {
			name := code(o.Name())
			for _, h := range o.Hypotheses {
				row := []string{name, code(h.Name), text(string(h.Role)), text(h.Meaning), o.Needed(h.Name), d.brokenBy(o, h)}
				rows, name = append(rows, row[:len(headings)]), ""
			}
		}
		if len(rows) > 0 {
			d.block("### Hypotheses of " + code(s.Name))
			d.table(headings, rows)
		}
	}
}

func (d *document) brokenBy(o *report.Obligation, h obligations.Label) string {
	switch breakers := d.Breakers(o.ID, h.Name); {
	case len(breakers) > 0:
		return codes(breakers, o.Suite())
	case h.Unbreakable != "":
		return "None can: " + text(h.Unbreakable)
	case d.Untested(o, h):
		return "**No fault, and no reason given**"
	}
	return ""
}

// untested lists the owed hypotheses whose check has not been shown able to fail.
func (d *document) untested() []string {
	var items []string
	for _, o := range d.Obligations() {
		for _, h := range o.Hypotheses {
			if d.Untested(o, h) {
				items = append(items, "No fault was seen to break the owed hypothesis "+code(h.Name)+" of "+code(o.ID)+", and no reason is given.")
			}
		}
	}
	return items
}
