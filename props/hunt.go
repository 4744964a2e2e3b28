package props

import (
	"context"
	"slices"
)

// Hunt turns on one fault of s and samples until something catches it. A
// violation that the same scenario shows without the fault is no catch.
func Hunt(ctx context.Context, o Options, s *Subject, name string) (FaultResult, error) {
	fault, err := s.fault(name)
	if err != nil {
		return FaultResult{}, err
	}
	if err := o.begin(s); err != nil {
		return FaultResult{}, err
	}
	catches := func(f *finding) bool { return o.By == nil || o.By(breakOf(f.violation)) }
	hunted := o.setup(s, name)
	hunted.control = o.setup(s)
	hunted.control.faults = without(hunted.faults, name)
	l := sampling(hunted, o.Seed, o.budget(s), o.shard())
	if !o.Thorough {
		l.enough = func(t *tally) bool { return slices.ContainsFunc(t.findings, catches) }
	}
	if _, err := o.search(ctx, name, l); err != nil {
		return FaultResult{}, err
	}

	r := FaultResult{
		Version: ResultVersion, Fault: fault, Suite: s.Suite, Subject: s.Name, Seed: o.Seed,
		Executions: l.total.executions, Budget: o.budget(s),
	}
	for _, f := range l.total.findings {
		r.Breaks = append(r.Breaks, breakOf(f.violation))
	}
	first := slices.IndexFunc(l.total.findings, catches)
	if first < 0 {
		r.Interrupted = ctx.Err() != nil
		return r, nil
	}
	told, err := o.counterexamples(ctx, r.Executions, l.total.findings[first:first+1])
	if err != nil {
		return FaultResult{}, err
	}
	c := told[0]
	r.Caught, r.By, r.Broken, r.Executions = true, c.ID, c.Broken, c.Found+1
	r.Ops, r.Preemptions, r.Case, r.Counterexample = c.Ops, c.Preemptions, c.Case, c
	for _, v := range c.Also {
		if len(fault.Requires) == 0 && !slices.Contains(r.Breaks, breakOf(v)) {
			r.Breaks = append(r.Breaks, breakOf(v))
		}
	}
	return r, nil
}
