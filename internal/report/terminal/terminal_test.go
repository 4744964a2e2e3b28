package terminal

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"

	"github.com/oblige/oblige/internal/report/reporttest"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func everything(p *Printer, suffix string) string {
	r := reporttest.Sample(suffix)
	p.Check(r.Check)
	p.Replay(r.Check, true)
	p.Faults(r.Faults)
	p.Faults(r.Faults[:1])
	o := r.Obligations()[0]
	p.List([]*obligations.Info{o.Info})
	p.Explain(Explanation{Info: o.Info, Subjects: []string{"toy" + suffix}, Faults: r.Faults})
	return p.String()
}

func TestCheck(t *testing.T) {
	p := New(&bytes.Buffer{})
	p.Check(reporttest.Sample("").Check)
	assert.Equal(t, `✗ toy/published: the owed hypothesis hpub is false
  required  the slot is written first
  found     cell X, slot empty
  also      toy/other
  subject   toy
  faults    toy/publish-late

  Story
     1  A  starts to read  toy.go:10
     3  │  loads head
     4  B  unlinks X       toy.go:31
     6  │  frees X         toy.go:40
  ✗  8  A  publishes X     toy.go:12
           breaks toy/published

  Case: 2 operations, 1 preemption
    oblige case 1
    subject toy
    A read r0
    B retire

  To see it again
    oblige replay toy.case

  SUITE  OBLIGATIONS                                  MODEL INSTANCES  RUN INSTANCES
✗ toy    1 violated, 1 vacuous, 1 undecided, 1 holds            1,000          1,207
✓ heap   1 holds, 1 not checked                                     0         45,678

  SUBJECT  EXECUTIONS    STEPS  SEARCH
  toy           2,000  123,456  sampled, SC and TSO

✗ toy/published is violated: the owed hypothesis hpub is false
✗ toy/retired_once is vacuous: no instance met its premises
? toy/bounded is undecided: the run was cut short

6 obligations: 1 violated, 1 vacuous, 1 undecided, 2 hold, 1 not checked.
2,000 executions, 123,456 steps, seed 7
`, p.String())
}

func TestColourOnlyPaints(t *testing.T) {
	painted := everything(newPrinter(0, true), "")
	assert.Contains(t, painted, "\x1b[")
	assert.Equal(t, everything(newPrinter(0, false), ""), ansi.Strip(painted))
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	got := everything(newPrinter(0, false), "\x1b[2J\a")
	assert.False(t, strings.ContainsAny(got, "\x1b\a"))
	assert.Contains(t, got, `toy/published\x1b[2J\a`)
}

func TestWrapKeepsNamesWhole(t *testing.T) {
	assert.Equal(t, "turns on the fault\ntoy/publish-late", newPrinter(32, false).wrap("turns on the fault toy/publish-late", 0))
}

func TestSummaryFitsOneScreen(t *testing.T) {
	result := reporttest.Sample("").Check
	result.Outcomes = nil
	for i := range 200 {
		verdict := []obligations.Verdict{obligations.Holds, obligations.Vacuous, obligations.Undecided}[i%3]
		result.Outcomes = append(result.Outcomes, props.Outcome{ID: fmt.Sprint("toy/lemma_", i), Subject: "toy", Verdict: verdict})
	}
	p := newPrinter(80, true)
	p.Check(result)
	assert.Less(t, strings.Count(p.String(), "\n"), 24)
	assert.Contains(t, p.String(), "and 60 more vacuous")
}

func TestProgress(t *testing.T) {
	assert.Nil(t, NewProgress(&bytes.Buffer{}), "only a terminal gets a progress line")
	now := props.Progress{Doing: "yrc", Executions: 50000, Elapsed: 2 * time.Second, Done: 0.25}
	assert.Equal(t, "███░░░░░░░░░ 50,000 executions · 25,000/s · 6s left · yrc", progressLine(now, 79))
	assert.Equal(t, 20, ansi.StringWidth(progressLine(now, 20)))
}

func TestATableFitsANarrowTerminal(t *testing.T) {
	p := newPrinter(52, false)
	p.Faults(reporttest.Sample("").Faults)
	assert.Contains(t, p.String(), "↳ published (hpub)")
	for line := range strings.Lines(p.String()) {
		assert.LessOrEqual(t, ansi.StringWidth(line), 52, line)
	}
}
