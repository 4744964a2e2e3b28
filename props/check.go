package props

import (
	"context"
	"slices"
	"time"

	"github.com/oblige/oblige/obligations"
)

// Check holds the subjects to their obligations. A violation does not end the
// campaign: each violated obligation gets a shrunk case of its own. If ctx is
// cancelled, Check returns what it has found so far. An error is bad input.
func Check(ctx context.Context, o Options, subjects ...*Subject) (*Result, error) {
	r, _, err := check(ctx, o, subjects)
	return r, err
}

// check also returns the findings as they were before shrinking.
func check(ctx context.Context, o Options, subjects []*Subject) (*Result, []*finding, error) {
	if err := o.begin(subjects...); err != nil {
		return nil, nil, err
	}
	if o.Exhaustive {
		return sweep(ctx, o, subjects)
	}
	models, err := checkModels(ctx, &o, subjects)
	if err != nil {
		return nil, nil, err
	}
	if o.Time > 0 {
		o.Time = max(o.Time-time.Since(o.start), o.Time/2)
	}

	var lanes []*lane
	for _, s := range subjects {
		lanes = append(lanes, sampling(o.setup(s), o.Seed, o.budget(s), o.shard()))
	}
	stuck, err := o.search(ctx, "sampling", lanes...)
	if err != nil {
		return nil, nil, err
	}
	r := o.newResult(ctx, subjects)
	for _, l := range lanes {
		e := l.total.evidence(l.setup, Sampled)
		e.Budget, e.Only = o.budget(l.setup.subject), o.Memory
		r.add(e, l.setup.subject, l.total, l.finished() || !r.Interrupted && !stuck && !l.total.enough)
	}
	for i := range r.Outcomes {
		r.Outcomes[i].addModel(models[r.Outcomes[i].Obligation])
	}
	findings, err := o.conclude(ctx, r, lanes)
	if o.Shard == nil {
		r.judgeVacuity()
	}
	return r, findings, err
}

// search runs a campaign within the limit on time, and reports whether a subject hung.
func (o *Options) search(ctx context.Context, doing string, lanes ...*lane) (stuck bool, err error) {
	ctx, cancel := within(ctx, o.Time)
	defer cancel()
	c, began := &campaign{lanes: lanes}, time.Now()
	hang, err := c.run(ctx, o.crew(func() Progress {
		p := c.progress()
		p.Doing = doing
		if o.Runs == 0 && o.Time > 0 || o.Exhaustive {
			p.Done = 0
		}
		if o.Time > 0 {
			p.Done = min(1, max(p.Done, float64(time.Since(began))/float64(o.Time)))
		}
		return p
	}))
	return hang != nil, err
}

func (o *Options) newResult(ctx context.Context, subjects []*Subject) *Result {
	r := &Result{Version: ResultVersion, Seed: o.Seed, Interrupted: ctx.Err() != nil, Subjects: []Evidence{}, Outcomes: []Outcome{}}
	if o.Shard != nil {
		r.Shard = &Shard{Index: o.Shard.Index, Count: o.Shard.Count, Campaign: o.campaign(subjects)}
	}
	return r
}

// add appends a subject's evidence, and an outcome for each of its obligations that does not yet know of violations.
func (r *Result) add(e Evidence, s *Subject, t *tally, decided bool) {
	r.Subjects = append(r.Subjects, e)
	r.Executions += e.Executions
	r.Steps += e.Steps
	for i, o := range s.Obligations {
		out := Outcome{ID: o.Info().ID, Subject: s.Name, Obligation: o.Info(), RunInstances: t.instances[i], Verdict: obligations.Undecided}
		if decided {
			out.decide()
		}
		r.Outcomes = append(r.Outcomes, out)
	}
}

// decide gives the verdict on an obligation that was not violated in a search that ran to its end.
func (o *Outcome) decide() {
	o.Verdict = obligations.NotChecked
	if o.RunInstances > 0 || o.Obligation.ModelOnly != "" && o.ModelInstances > 0 {
		o.Verdict = obligations.Holds
	}
}

// judgeVacuity fails what a whole sampling campaign had nothing to say on.
func (r *Result) judgeVacuity() {
	for i := range r.Outcomes {
		if o := &r.Outcomes[i]; o.Verdict == obligations.NotChecked {
			o.Verdict = obligations.Vacuous
		}
	}
}

// violate records a counterexample, unless its outcome has an earlier one.
func (r *Result) violate(c *Counterexample) {
	i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.ID == c.ID && o.Subject == c.Subject })
	if i < 0 {
		// A mishap follows the obligations of its subject, and the mishaps that sort before it.
		for j, o := range r.Outcomes {
			if o.Subject == c.Subject && (Mishap(o.ID) == nil || o.ID < c.ID) {
				i = j
			}
		}
		i++
		r.Outcomes = slices.Insert(r.Outcomes, i, Outcome{ID: c.ID, Subject: c.Subject, Obligation: Mishap(c.ID)})
	}
	r.Outcomes[i].offer(c)
}

// offer keeps the earlier counterexample. One from a model instance has no case, and gives way to one from a run.
func (o *Outcome) offer(c *Counterexample) {
	if old := o.Counterexample; old == nil || c.Case != "" && (old.Case == "" || c.Found < old.Found) {
		o.Violate(c)
	}
}

// conclude adds to r a counterexample for the first finding of each obligation, and returns those findings.
func (o *Options) conclude(ctx context.Context, r *Result, lanes []*lane) ([]*finding, error) {
	var findings []*finding
	for _, l := range lanes {
		seen := map[string]bool{}
		for _, f := range l.total.findings {
			if !seen[f.violation.ID] {
				seen[f.violation.ID] = true
				findings = append(findings, f)
			}
		}
	}
	counterexamples, err := o.counterexamples(ctx, r.Executions, findings)
	for _, c := range counterexamples {
		r.violate(c)
	}
	r.Interrupted = r.Interrupted || ctx.Err() != nil
	r.Elapsed = time.Since(o.start)
	return findings, err
}
