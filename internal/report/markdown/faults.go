package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func (d *document) faults() {
	if len(d.Faults) == 0 {
		return
	}
	d.section("Faults")
	d.block("A fault is one departure from the reference. A *planted* one shows that a check can fail; " +
		"an *upstream* one is behaviour of the published algorithm. Each was hunted by search alone, with no saved case. " +
		"*Executions* counts those up to the first catch; *operations* and *preemptions* measure the shrunk case.")
	for _, suite := range d.FaultSuites() {
		name := suite[0].Suite
		d.block("### Faults of " + code(name))
		var rows [][]string
		for _, f := range suite {
			row := []string{codes([]string{f.Name}, name), text(string(f.Origin)), text(f.Does)}
			if f.Caught {
				row = append(row, clause(f.By, f.Broken, name), report.Number(f.Executions), strconv.Itoa(f.Ops), strconv.Itoa(f.Preemptions))
			} else {
				row = append(row, "**"+report.WhyMissed(f)+"**", "", "", "")
			}
			rows = append(rows, row)
		}
		d.table([]string{"Fault", "Origin", "What it does", "First caught by", "Executions:", "Operations:", "Preemptions:"}, rows)
	}
}

func clause(id, broken, suite string) string {
	s := codes([]string{id}, suite)
	if broken != "" && broken != obligations.Conclusion {
		s += " (" + code(broken) + ")"
	}
	return s
}

// findings tells each upstream fault for the people who maintain the algorithm.
func (d *document) findings() {
	upstream := slices.DeleteFunc(slices.Clone(d.Faults), func(f props.FaultResult) bool { return f.Origin != props.Upstream })
	if len(upstream) == 0 {
		return
	}
	d.section("Findings on the published algorithms")
	d.block("Each finding is a way in which an algorithm, as published, breaks an obligation. " +
		"It was found on the port in this repository, with that one behaviour turned on and the others repaired, " +
		"unless its case names more. [The notes](#notes-on-the-subjects) say what each port follows. " +
		"*Harm* means a break of the heap contract, which a program would feel: a use after free, a held cell freed, a leak. " +
		"To see a case run, paste it into `oblige replay - --html case.html`.")
	var rows [][]string
	for _, f := range upstream {
		breaks, harm := "not caught", "none found"
		if c := d.Cause(f); c != nil {
			breaks = clause(c.ID, c.Broken, f.Suite)
		}
		if ids := d.harms(f); len(ids) > 0 {
			harm = codes(ids, "heap")
		}
		rows = append(rows, []string{"[" + code(f.Name) + "](#" + anchor(f.Name) + ")", breaks, harm})
	}
	d.table([]string{"Finding", "Breaks", "Harm"}, rows)
	for _, f := range upstream {
		d.finding(f)
	}
}

// harms lists the obligations of the heap contract that a fault was seen to break.
func (d *document) harms(f props.FaultResult) []string {
	var ids []string
	for _, b := range d.Breaks(f) {
		if report.GravityOf(b.ID) > report.Harmless {
			ids = append(ids, b.ID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func (d *document) finding(f props.FaultResult) {
	d.block("### " + code(f.Name))
	d.block("**As published.** " + text(f.Does))
	if f.Repair != "" {
		d.block("**Repair.** " + text(f.Repair))
	}
	if len(f.Requires) > 0 {
		d.blockf("It shows only together with %s.", codes(f.Requires, ""))
	}
	smallest, harm := d.Cause(f), d.Harm(f)
	if smallest == nil {
		d.blockf("**Unconfirmed:** %s.", report.WhyMissed(f))
	} else {
		d.blockf("**Smallest case found** (%s). In %s, %s.", smallest.Size(), code(smallest.ID), text(smallest.Headline()))
		items := facts(smallest)
		var others []string
		for _, b := range d.Breaks(f) {
			if b.ID != smallest.ID || b.Broken != smallest.Broken {
				others = append(others, clause(b.ID, b.Broken, f.Suite))
			}
		}
		if len(others) > 0 {
			items = append(items, "**Also seen broken:** "+strings.Join(others, ", "))
		}
		d.list(items)
		d.shown(smallest)
	}
	switch {
	case len(d.harms(f)) == 0:
		d.block("**Harm.** None was found.")
	case harm == nil:
	case report.SameRun(harm, smallest):
		d.blockf("**Harm.** The same case breaks %s.", code(harm.ID))
	default:
		d.blockf("**Harm** (%s). This case breaks %s.", harm.Size(), code(harm.ID))
		d.list(facts(harm))
		d.shown(harm)
	}
}

func (d *document) witnesses() {
	if len(d.Witnesses) == 0 {
		return
	}
	d.section("Statements that are false")
	d.block("These are stronger than what the proofs promise. Each has a witness: a case in which it fails on the reference, with no fault on.")
	var rows [][]string
	for _, o := range d.Witnesses {
		c := o.Counterexample
		rows = append(rows, []string{code(report.Clause(c.ID, c.Broken)), text(o.Obligation.Gloss), code(c.File), strconv.Itoa(c.Ops)})
	}
	d.table([]string{"Statement", "What it would say", "Witness", "Operations:"}, rows)
}
