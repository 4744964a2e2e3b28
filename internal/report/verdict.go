package report

import (
	"slices"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Verdicts lists the verdicts from the one that most needs attention to the one that least does.
var Verdicts = []obligations.Verdict{
	obligations.Violated, obligations.Vacuous, obligations.Undecided, obligations.Holds, obligations.NotChecked,
}

// NeedsAttention reports whether a verdict keeps a run from passing.
func NeedsAttention(v obligations.Verdict) bool {
	return v != obligations.Holds && v != obligations.NotChecked
}

// Verdict sums up the report: a fault that was missed fails it as a violation does.
func (r *Report) Verdict() obligations.Verdict {
	verdicts := []obligations.Verdict{r.CheckVerdict(), r.FaultVerdict()}
	if r.Sweep != nil && r.Sweep.Count(obligations.Violated) > 0 {
		return obligations.Violated
	}
	return Verdicts[slices.IndexFunc(Verdicts, func(v obligations.Verdict) bool { return slices.Contains(verdicts, v) })]
}

// CheckVerdict sums up the check. One that was interrupted or has no obligations
// has not passed, nor has a shard: it is a part of the budget, and does not judge vacuity.
func (r *Report) CheckVerdict() obligations.Verdict {
	v := worst(r.Obligations())
	if c := r.Check; c != nil && (c.Interrupted || c.Shard != nil || len(c.Outcomes) == 0) && !NeedsAttention(v) {
		return obligations.Undecided
	}
	return v
}

// FaultVerdict sums up the hunts.
func (r *Report) FaultVerdict() obligations.Verdict {
	switch missed := r.Missed(); {
	case len(r.Faults) == 0:
		return obligations.NotChecked
	case len(missed) == 0:
		return obligations.Holds
	case slices.ContainsFunc(missed, func(f props.FaultResult) bool { return !f.Interrupted }):
		return obligations.Violated
	}
	return obligations.Undecided
}

func worst(all []*Obligation) obligations.Verdict {
	for _, v := range Verdicts {
		if count(all, v) > 0 {
			return v
		}
	}
	return obligations.NotChecked
}

func count(all []*Obligation, v obligations.Verdict) int {
	n := 0
	for _, o := range all {
		if o.Verdict == v {
			n++
		}
	}
	return n
}
