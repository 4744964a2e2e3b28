package terminal

import (
	"strconv"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Faults prints what caught each fault. A single fault has its counterexample told too.
func (p *Printer) Faults(faults []props.FaultResult) {
	r := &report.Report{Faults: faults}
	if len(faults) == 1 {
		f := faults[0]
		p.hang("", p.strong(f.Name)+" ("+plain(string(f.Origin))+"): "+plain(f.Does))
		if f.Repair != "" {
			p.hang("", p.strong("Repair:")+" "+plain(f.Repair))
		}
		if f.Counterexample != nil {
			p.counterexample(f.Counterexample, props.Style{Steps: storySteps})
		}
	}
	for _, suite := range r.FaultSuites() {
		rows := [][]string{p.header("  FAULT", "EXECUTIONS", "OPS", "PREEMPT", "CAUGHT BY")}
		for _, f := range suite {
			if p.columns > 0 {
				f.By = strings.TrimPrefix(f.By, f.Suite+"/")
			}
			row := []string{p.mark(obligations.Holds) + plain(f.Name), report.Number(f.Executions), strconv.Itoa(f.Ops), strconv.Itoa(f.Preemptions), plain(report.Clause(f.By, f.Broken))}
			if !f.Caught {
				v := (&report.Report{Faults: []props.FaultResult{f}}).FaultVerdict()
				row = []string{p.mark(v) + plain(f.Name), row[1], "", "", p.brush(v)(report.WhyMissed(f))}
			}
			rows = append(rows, row)
		}
		p.gap()
		p.table("lrrrl", rows)
	}
	p.gap()
	if missed := r.Missed(); len(faults) > attentionLines && r.FaultVerdict() == obligations.Violated {
		for _, f := range missed {
			p.hang(p.mark(obligations.Violated), p.strong(f.Name)+": "+report.WhyMissed(f))
		}
		p.gap()
	}
	p.headline(r)
}
