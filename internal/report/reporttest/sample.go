// Package reporttest has a made-up report for the tests of each format.
package reporttest

import (
	"slices"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Markup means something in HTML, XML, JavaScript or Markdown.
const Markup = "</script><img src=x onerror=\"document.title='run'\">]]>&amp; *a* _b_ `c` ``` [d](e) | ~~f~~ <!--"

// Sample returns a report with every part and every verdict. Each piece of
// text that a user could have written ends in the suffix.
func Sample(suffix string) *report.Report {
	s := func(text string) string { return text + suffix }
	published := &obligations.Info{
		ID: s("toy/published"), Source: "toy.lean:12" + suffix, Gloss: s("A cell that a reader has published is not freed."),
		Hypotheses: []obligations.Label{
			{Name: s("hread"), Role: obligations.RolePremise, Meaning: s("the reader saw the cell")},
			{Name: s("hpub"), Role: obligations.RoleOwed, Meaning: s("the slot is written first"), OwedBy: s("toy.Reader.protect")},
			{Name: s("hscan"), Role: obligations.RoleOwed, Meaning: s("the scan reads every slot")},
			{Name: s("hsize"), Role: obligations.RoleOwed, Meaning: s("there is a slot"), Unbreakable: s("the table is an array")},
		},
	}
	c := counterexample(s, published.ID)
	harm := *c
	harm.Violation = obligations.Violation{ID: s("heap/no_use_after_free"), Broken: obligations.Conclusion, Meaning: s("No freed cell is touched.")}
	harm.Role, harm.Also, harm.Case = "", nil, c.Case+"A read r0\n"

	outcome := func(info *obligations.Info, v obligations.Verdict, instances int64) props.Outcome {
		return props.Outcome{ID: info.ID, Subject: s("toy"), Verdict: v, Obligation: info, RunInstances: instances}
	}
	info := func(id, gloss string) *obligations.Info {
		return &obligations.Info{ID: s(id), Gloss: s(gloss), Ours: true}
	}
	helper := info("toy/least", "The least of a list is in it.")
	helper.Ours, helper.Source = false, "yrc_opt_proof.lean:1"
	helper.ModelOnly = s("it speaks of lists alone")
	outcomes := []props.Outcome{
		outcome(published, obligations.Holds, 1200),
		outcome(helper, obligations.Holds, 0),
		outcome(info("toy/retired_once", "A cell is retired once."), obligations.Vacuous, 0),
		outcome(info("toy/bounded", "Garbage is bounded."), obligations.Undecided, 7),
		outcome(info("heap/no_use_after_free", "No freed cell is touched."), obligations.Holds, 45678),
		outcome(info("heap/garbage_collected", "All garbage goes."), obligations.NotChecked, 0),
	}
	outcomes[0].Violate(c)
	outcomes[0].ModelInstances, outcomes[1].ModelInstances = 500, 500
	outcomes[0].Model = &obligations.ModelResult{Generated: true, Instances: 500, Needed: []obligations.Need{
		{Hypothesis: s("hpub"), Counterexample: s("slot 0")}, {Hypothesis: s("hsize")},
	}}

	evidence := props.Evidence{
		Subject: s("toy"), Suite: "toy", Summary: s("Hazard pointers."), Notes: "## Binding\n\nSlots are *words*.",
		Method: props.Sampled, Memory: map[props.Memory]int64{props.SC: 1000, props.TSO: 1000},
		Scenarios: 50, Executions: 2000, Steps: 123456,
		Situations: []props.Situation{{Name: s("scan overlaps a read"), Reached: 31}, {Name: s("table full")}},
	}
	swept := evidence
	swept.Method, swept.Bounds = props.Exhaustive, s("up to 3 operations")
	late := s("toy/publish-late")
	return &report.Report{
		Check: &props.Result{Version: props.ResultVersion, Seed: 7, Executions: 2000, Steps: 123456, Subjects: []props.Evidence{evidence}, Outcomes: outcomes},
		Sweep: &props.Result{Subjects: []props.Evidence{swept}, Outcomes: outcomes[4:5]},
		Faults: []props.FaultResult{{
			Fault:   props.Fault{Name: late, Origin: props.Upstream, Does: s("Publishes after the read."), Repair: s("Publish, then read again.")},
			Version: props.ResultVersion, Suite: "toy", Subject: s("toy"), Seed: 7, Caught: true, By: c.ID, Broken: c.Broken, Executions: 14, Budget: 2000,
			Ops: c.Ops, Preemptions: c.Preemptions, Case: c.Case, Counterexample: c,
			Breaks: []props.Break{{ID: c.ID, Broken: c.Broken}, {ID: harm.ID, Broken: harm.Broken}},
		}, {
			Fault:   props.Fault{Name: s("toy/skip-slot"), Origin: props.Planted, Does: s("Skips the last slot.")},
			Version: props.ResultVersion, Suite: "toy", Subject: s("toy"), Seed: 7, Executions: 2000, Budget: 2000,
		}},
		Cases:     []*props.Counterexample{&harm},
		Witnesses: outcomes[:1],
	}
}

func counterexample(s func(string) string, id string) *props.Counterexample {
	a, b := s("A"), s("B")
	state := func(look props.Look, linked bool, slot string) *props.State {
		st := &props.State{
			Nodes:   []props.Node{{ID: s("head"), Look: props.LookRoot}, {ID: s("X"), Look: look, Facts: []string{s("value 1")}}},
			Tables:  []props.Table{{Title: s("Slots"), Columns: []string{s("thread"), s("cell")}, Rows: [][]string{{a, s(slot)}}}},
			Program: []string{s("read r0"), s("retire")}, Line: 1,
		}
		if linked {
			st.Edges = []props.Edge{{From: s("head"), To: s("X"), Label: s("next")}}
		}
		return st
	}
	return &props.Counterexample{
		Violation: obligations.Violation{ID: id, Broken: s("hpub"), Meaning: s("the slot is written first"), Values: s("cell X, slot empty")},
		Also:      []obligations.Violation{{ID: s("toy/other"), Broken: obligations.Conclusion, Meaning: s("Another."), Values: s("X")}},
		Role:      obligations.RoleOwed, Subject: s("toy"), Faults: []string{s("toy/publish-late")}, Ops: 2, Preemptions: 1,
		Case:    "oblige case 1\nsubject toy\n" + s("A read r0") + "\nB retire\n",
		Command: s("oblige replay toy.case"),
		Story: &props.Story{
			Threads: []string{a, b},
			Windows: []props.Window{{Thread: a, Name: s("read"), From: 0, To: 7}, {Thread: b, Name: s("scan"), From: 3, To: 5}},
			Steps: append([]props.Step{
				{Thread: a, Text: s("starts to read"), At: s("toy.go:10"), State: state("", true, "none")},
				{Thread: a, Text: s("loads the epoch"), Detail: true},
				{Thread: a, Text: s("loads head"), Detail: true},
				{Thread: b, Text: s("unlinks X"), At: s("toy.go:31"), State: state(props.LookDead, false, "none")},
				{Thread: b, Text: s("loads a slot"), Detail: true},
				{Thread: b, Text: s("frees X"), At: s("toy.go:40"), State: state(props.LookFreed, false, "none")},
				{Thread: a, Text: s("stores the slot"), Detail: true},
				{Thread: a, Text: s("publishes X"), At: s("toy.go:12"), Breaks: []string{id}, State: state(props.LookFreed, false, "X")},
			}, slices.Repeat([]props.Step{{Thread: a, Text: s("stores a word"), Detail: true}}, 30)...),
		},
	}
}
