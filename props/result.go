package props

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/oblige/oblige/obligations"
)

// ResultVersion is the version of the JSON form of [Result] and [FaultResult].
const ResultVersion = 1

// Memory is a memory model.
type Memory string

// The memory models.
const (
	SC  Memory = "sc"
	TSO Memory = "tso"
)

// Method says how the executions of a subject were chosen.
type Method string

// The methods.
const (
	// Sampled executions were drawn at random.
	Sampled Method = "sampled"
	// Exhaustive executions cover every schedule within the stated bounds.
	Exhaustive Method = "exhaustive"
	// Replayed executions follow a case or a recorded trace.
	Replayed Method = "replayed"
)

// Result is what a check, a replay, an exploration or a merge found.
type Result struct {
	Version int    `json:"version"`
	Seed    uint64 `json:"seed"`
	// Shard is set if this is one part of a campaign; see [Merge].
	Shard      *Shard `json:"shard,omitempty"`
	Executions int64  `json:"executions"`
	Steps      int64  `json:"steps"`
	// Interrupted is set if the run was stopped before its budget was used up.
	Interrupted bool `json:"interrupted,omitempty"`
	// Elapsed is wall time. It stays out of the JSON, which is repeatable.
	Elapsed time.Duration `json:"-"`
	// Subjects holds the evidence, once for each subject.
	Subjects []Evidence `json:"subjects"`
	// Outcomes has one entry for each obligation of each subject, and one for
	// each of [Deadlock], [Livelock], [Panic], [Stuck] and [Nondeterminism] that was seen.
	Outcomes []Outcome `json:"results"`
}

// Count says how many outcomes have one of the verdicts.
func (r *Result) Count(verdicts ...obligations.Verdict) int {
	n := 0
	for i := range r.Outcomes {
		if slices.Contains(verdicts, r.Outcomes[i].Verdict) {
			n++
		}
	}
	return n
}

// Shard is part Index, from 0, of a campaign split into Count parts.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Campaign is filled in by [Check], with what must be the same in all parts.
	Campaign string `json:"campaign"`
}

// String returns "I/N".
func (s *Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Evidence says what was run on one subject.
type Evidence struct {
	Subject string `json:"subject"`
	Suite   string `json:"suite"`
	Summary string `json:"summary,omitempty"`
	// Notes is the subject's Markdown for the report.
	Notes string `json:"notes,omitempty"`
	// Faults were on.
	Faults []string `json:"faults,omitempty"`
	Method Method   `json:"method"`
	// Memory counts the executions under each model. It is empty for a sequential subject.
	Memory map[Memory]int64 `json:"memory,omitempty"`
	// Only is set if one memory model was asked for.
	Only Memory `json:"only,omitempty"`
	// Budget is the number of executions asked for, over all shards, or 0 if there was no such limit.
	Budget     int64 `json:"budget,omitempty"`
	Scenarios  int64 `json:"scenarios"`
	Executions int64 `json:"executions"`
	Steps      int64 `json:"steps"`
	// Ops is the size up to which an exhaustive sweep ran every scenario.
	Ops int `json:"ops,omitempty"`
	// Bounds says in words how far an exhaustive search got, or how a case was replayed.
	Bounds     string      `json:"bounds,omitempty"`
	Situations []Situation `json:"situations,omitempty"`
	// Story tells a replay in which nothing broke.
	Story *Story `json:"story,omitempty"`
}

// Situation counts how often a rare state was reached.
type Situation struct {
	Name    string `json:"name"`
	Reached int64  `json:"reached"`
}

// Outcome is the verdict on one obligation for one subject.
type Outcome struct {
	ID             string              `json:"id"`
	Subject        string              `json:"subject"`
	Verdict        obligations.Verdict `json:"verdict"`
	ModelInstances int64               `json:"model_instances"`
	RunInstances   int64               `json:"run_instances"`
	// Broken and Case repeat the fields of the counterexample. A trace or a
	// model instance has no case, so there Case is the values that break the clause.
	Broken string `json:"broken,omitempty"`
	Case   string `json:"case,omitempty"`
	// Obligation is the statement that was judged.
	Obligation *obligations.Info `json:"obligation"`
	// Model is set if the statement was tested on generated instances.
	Model *obligations.ModelResult `json:"model,omitempty"`
	// Counterexample is set if the verdict is violated.
	Counterexample *Counterexample `json:"counterexample,omitempty"`
}

// Violate marks the outcome as violated by c.
func (o *Outcome) Violate(c *Counterexample) {
	o.Verdict, o.Broken, o.Case, o.Counterexample = obligations.Violated, c.Broken, cmp.Or(c.Case, c.Values), c
}

// Counterexample is a violation with the execution that shows it. One that was
// found on a model instance has no case and no story.
type Counterexample struct {
	obligations.Violation
	// Role is that of the broken clause. It is empty for a conclusion.
	Role obligations.Role `json:"role,omitempty"`
	// Also lists what else breaks in the same execution.
	Also    []obligations.Violation `json:"also,omitempty"`
	Subject string                  `json:"subject"`
	Faults  []string                `json:"faults,omitempty"`
	Memory  Memory                  `json:"memory,omitempty"`
	// Found is its place in the campaign, from 0: an execution if sampled, a scenario if exhaustive.
	Found int64 `json:"found"`
	// Ops and Preemptions measure the case.
	Ops         int `json:"ops"`
	Preemptions int `json:"preemptions"`
	// Case is the text of a case file.
	Case  string `json:"case,omitempty"`
	Story *Story `json:"story,omitempty"`
	// File is where the case is saved, if it is.
	File string `json:"file,omitempty"`
	// Command shows the violation again when pasted into a shell.
	Command string `json:"command,omitempty"`
}

// FaultResult is the outcome of hunting one fault.
type FaultResult struct {
	Version int `json:"version"`
	Fault
	Suite   string `json:"suite"`
	Subject string `json:"subject"`
	Seed    uint64 `json:"seed"`
	Caught  bool   `json:"caught"`
	// Interrupted is set if the hunt was stopped before the fault was caught.
	Interrupted bool `json:"interrupted,omitempty"`
	// By is the id of the obligation that caught it, and Broken the clause.
	By     string `json:"by"`
	Broken string `json:"broken,omitempty"`
	// Executions were run up to the first catch, or in all if there was none.
	Executions int64 `json:"executions"`
	// Budget is the number of executions allowed.
	Budget int64 `json:"budget"`
	// Ops, Preemptions and Case repeat the fields of the counterexample.
	Ops            int             `json:"ops"`
	Preemptions    int             `json:"preemptions"`
	Case           string          `json:"case"`
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// Breaks lists every clause that the hunt saw broken: a row of the fault matrix.
	Breaks []Break `json:"breaks,omitempty"`
}

// Break names one broken clause of one obligation.
type Break struct {
	ID     string `json:"id"`
	Broken string `json:"broken"`
}

// Progress is how far a campaign has come.
type Progress struct {
	// Doing names the subject or fault in hand.
	Doing      string
	Executions int64
	Violations int
	Elapsed    time.Duration
	// Done is the share of the work that is done, from 0 to 1, or 0 if it is not known.
	Done float64
}
