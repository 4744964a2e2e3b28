package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

const (
	// storySteps is how much of a story a check tells. A replay tells all of it.
	storySteps = 40
	// attentionLines keeps the summary on one screen. Each violation is told in full above it.
	attentionLines = 8
)

// Check prints each counterexample, then a summary: it comes last so that it stays on the screen.
// Only the first counterexample has its story told.
func (p *Printer) Check(result *props.Result) {
	r := &report.Report{Check: result}
	steps := storySteps
	for _, c := range r.Counterexamples() {
		p.counterexample(c, props.Style{Steps: steps})
		steps = -1
	}

	p.gap()
	rows := [][]string{p.header("  SUITE", "OBLIGATIONS", "MODEL INSTANCES", "RUN INSTANCES")}
	for _, s := range r.Suites() {
		rows = append(rows, []string{p.mark(s.Verdict()) + p.strong(s.Name), s.Tally(), report.Number(s.ModelInstances), report.Number(s.RunInstances)})
	}
	p.table("llrr", rows)

	p.gap()
	rows = [][]string{p.header("  SUBJECT", "EXECUTIONS", "STEPS", "SEARCH")}
	for _, e := range result.Subjects {
		rows = append(rows, []string{"  " + plain(e.Subject), report.Number(e.Executions), report.Number(e.Steps), plain(report.Conditions(e))})
	}
	p.table("lrrl", rows)

	p.gap()
	p.attention(r)
	p.gap()
	p.headline(r)
}

// Replay prints the whole story of each counterexample, then one line of summary.
func (p *Printer) Replay(result *props.Result, accesses bool) {
	r := &report.Report{Check: result}
	for _, e := range result.Subjects {
		if e.Story != nil {
			p.gap()
			p.hang(p.mark(obligations.Holds), p.strong(e.Subject)+": nothing broke ("+plain(report.Conditions(e))+")")
			p.out.WriteString(e.Story.Text(p.style(props.Style{Accesses: accesses}), ""))
		}
	}
	for _, c := range r.Counterexamples() {
		p.counterexample(c, props.Style{Accesses: accesses})
	}
	p.gap()
	p.headline(r)
}

func (p *Printer) counterexample(c *props.Counterexample, style props.Style) {
	p.gap()
	p.out.WriteString(c.Text(p.style(style)))
}

// style adds the printer's paints and width.
func (p *Printer) style(s props.Style) props.Style {
	s.Bad, s.Strong, s.Quiet, s.Wrap = p.bad, p.strong, p.quiet, p.wrap
	return s
}

func (p *Printer) attention(r *report.Report) {
	for _, same := range report.Group(r.Attention(), func(o *props.Outcome) string { return string(o.Verdict) }) {
		v, shown := same[0].Verdict, len(same)
		if v == obligations.Undecided && shown > 1 {
			p.hang(p.mark(v), "The run was cut short, so what it did not break is undecided.")
			continue
		}
		if p.columns > 0 && shown > attentionLines {
			shown = attentionLines - 1
		}
		for _, o := range same[:shown] {
			where := ""
			if len(r.Check.Subjects) > 1 {
				where = " on " + plain(o.Subject)
			}
			p.hang(p.mark(v), p.strong(o.ID)+" is "+report.Word(v)+where+": "+plain(report.Why(o)))
		}
		if more := len(same) - shown; more > 0 {
			p.line(p.mark(v) + fmt.Sprintf("and %d more %s", more, report.Word(v)))
		}
	}
	for _, e := range r.Check.Subjects {
		if names := report.Unreached(e); len(names) > 0 && !report.NeedsAttention(r.CheckVerdict()) {
			p.hang(p.warn("!")+" ", plain(e.Subject+" never reached: "+strings.Join(names, "; ")))
		}
	}
}

func (p *Printer) headline(r *report.Report) {
	extent := r.Extent()
	if r.Check != nil && r.Check.Elapsed >= 100*time.Millisecond {
		extent += fmt.Sprintf(", %.1f s", r.Check.Elapsed.Seconds())
	}
	p.line(p.brush(r.Verdict())(r.Headline()))
	p.line(p.quiet(extent))
}
