package markdown

import (
	"io"
	"strconv"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// GitHub drops the whole of a summary that is larger than summaryLimit.
const summaryLimit = 1 << 20

// Summary writes what a CI job's page should show: the totals, then only what needs attention.
func Summary(w io.Writer, r *report.Report) error {
	d := &document{Report: r}
	d.blockf("## %s oblige: %s", report.Mark(r.Verdict()), r.Headline())
	d.totals()
	d.list(d.attention())
	totals := d.out.String()
	if d.counterexamples(); d.out.Len() > summaryLimit {
		d.out.Reset()
		d.block(totals + "The counterexamples are too long for this page. The job's log has them.")
	}
	_, err := io.WriteString(w, d.out.String())
	return err
}

func (d *document) totals() {
	var rows [][]string
	for _, s := range d.Suites() {
		rows = append(rows, []string{report.Mark(s.Verdict()) + " " + code(s.Name), s.Tally(), report.Number(s.ModelInstances), report.Number(s.RunInstances)})
	}
	d.table([]string{"Suite", "Obligations", "Model instances:", "Run instances:"}, rows)

	rows = nil
	for _, e := range d.Evidence() {
		rows = append(rows, []string{code(e.Subject), text(report.Conditions(e)), report.Number(e.Scenarios), report.Number(e.Executions), report.Number(e.Steps)})
	}
	d.table([]string{"Subject", "Search", "Scenarios:", "Executions:", "Steps:"}, rows)

	rows = nil
	for _, suite := range d.FaultSuites() {
		caught, upstream := 0, 0
		for _, f := range suite {
			if f.Caught {
				caught++
			}
			if f.Origin == props.Upstream {
				upstream++
			}
		}
		rows = append(rows, []string{code(suite[0].Suite), strconv.Itoa(len(suite) - upstream), strconv.Itoa(upstream), strconv.Itoa(caught)})
	}
	d.table([]string{"Faults of", "Planted:", "Upstream:", "Caught:"}, rows)
	if extent := d.Extent(); extent != "" {
		d.blockf("Extent: %s.", extent)
	}
}

// attention lists what keeps the run from passing, and the situations that it missed.
func (d *document) attention() []string {
	var items []string
	for _, o := range d.Attention() {
		items = append(items, code(o.ID)+" is **"+text(report.Word(o.Verdict))+"** on "+code(o.Subject)+": "+text(report.Why(o))+".")
	}
	for _, f := range d.Missed() {
		items = append(items, "The fault "+code(f.Name)+" was **"+report.WhyMissed(f)+"**.")
	}
	if d.CheckVerdict() == obligations.Holds {
		for _, e := range d.Evidence() {
			if names := report.Unreached(e); len(names) > 0 {
				items = append(items, code(e.Subject)+" never reached: "+text(strings.Join(names, "; "))+".")
			}
		}
	}
	return items
}

func (d *document) counterexamples() {
	for _, c := range d.Counterexamples() {
		d.blockf("### %s: %s", code(c.ID), text(c.Headline()))
		d.list(facts(c))
		if c.Case != "" {
			d.blockf("The case has %s. Paste it into `oblige replay -` to see it again.", c.Size())
		}
		d.shown(c)
	}
}

// facts says what a counterexample makes false.
func facts(c *props.Counterexample) []string {
	var items []string
	if c.Meaning != "" {
		items = append(items, "**Required:** "+text(c.Meaning))
	}
	if c.Values != "" {
		items = append(items, "**Found:** "+code(c.Values))
	}
	return items
}

// shown gives the case, with its story folded away.
func (d *document) shown(c *props.Counterexample) {
	const storySteps = 60
	if c.Case != "" {
		d.fence(c.Case)
	}
	if c.Story != nil && len(c.Story.Steps) > 0 {
		d.folded("The story, step by step", c.Story.Text(props.Style{Steps: storySteps}, c.ID))
	}
}
