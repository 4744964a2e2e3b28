// Package junit writes reports as JUnit XML, which CI systems show as tests.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suites []suite `xml:"testsuite"`
}

type suite struct {
	totals
	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Skipped *problem `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

type problem struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (t *totals) count(c testCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

// Write makes a test of each obligation of each subject, and of each fault.
// What is violated, vacuous or not caught fails; what is undecided is an error.
func Write(w io.Writer, r *report.Report) error {
	var cases []testCase
	for _, o := range r.Outcomes() {
		cases = append(cases, outcome(o))
	}
	if r.Check != nil && r.Check.Interrupted {
		cases = append(cases, testCase{Class: "oblige", Name: "the run ends", Error: &problem{Type: string(obligations.Undecided), Message: "interrupted"}})
	} else if r.Check != nil && len(r.Check.Outcomes) == 0 {
		cases = append(cases, testCase{Class: "oblige", Name: "something is checked", Error: &problem{Type: string(obligations.Undecided), Message: "there is no obligation"}})
	}
	for _, f := range r.Faults {
		cases = append(cases, hunt(f))
	}

	doc := document{totals: totals{Name: "oblige"}}
	for _, same := range report.Group(cases, func(c testCase) string { return c.Class }) {
		s := suite{totals: totals{Name: same[0].Class}, Cases: same}
		for _, c := range same {
			s.count(c)
			doc.count(c)
		}
		doc.Suites = append(doc.Suites, s)
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func outcome(o *props.Outcome) testCase {
	c := testCase{Class: o.Subject, Name: o.ID}
	p := &problem{Type: string(o.Verdict), Message: report.Why(o)}
	switch o.Verdict {
	case obligations.Holds:
		c.Output = report.Plural(o.ModelInstances, "model instance") + ", " + report.Plural(o.RunInstances, "run instance")
	case obligations.NotChecked:
		c.Skipped = &problem{Message: p.Message}
	case obligations.Undecided:
		c.Error = p
	default:
		if o.Counterexample != nil {
			p.Text = o.Counterexample.Text(props.Style{})
		}
		c.Failure = p
	}
	return c
}

func hunt(f props.FaultResult) testCase {
	c := testCase{Class: f.Subject + " faults", Name: f.Name}
	switch {
	case f.Caught:
		c.Output = "caught by " + report.Clause(f.By, f.Broken) + " after " + report.Plural(f.Executions, "execution")
	case f.Interrupted:
		c.Error = &problem{Type: string(obligations.Undecided), Message: report.WhyMissed(f)}
	default:
		c.Failure = &problem{Type: "missed", Message: report.WhyMissed(f), Text: f.Does}
	}
	return c
}
