package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Number writes n with its thousands apart.
func Number(n int64) string { return humanize.Comma(n) }

// Plural writes a count with its noun.
func Plural[N int | int64](n N, noun string) string {
	return Number(int64(n)) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

// Word is a verdict as it reads in a sentence.
func Word(v obligations.Verdict) string { return strings.ReplaceAll(string(v), "_", " ") }

// Mark is a sign for a verdict that needs no colour.
func Mark(v obligations.Verdict) string {
	switch v {
	case obligations.Holds:
		return "✓"
	case obligations.Violated, obligations.Vacuous:
		return "✗"
	case obligations.Undecided:
		return "?"
	}
	return "–"
}

func tally(all []*Obligation) string {
	var parts []string
	for _, v := range Verdicts {
		switch n := count(all, v); {
		case n > 1 && v == obligations.Holds:
			parts = append(parts, fmt.Sprintf("%d hold", n))
		case n > 0:
			parts = append(parts, fmt.Sprintf("%d %s", n, Word(v)))
		}
	}
	return strings.Join(parts, ", ")
}

// Headline sums up the report in a sentence or two.
func (r *Report) Headline() string {
	var sentences []string
	if r.Check != nil && r.Check.Interrupted || slices.ContainsFunc(r.Faults, func(f props.FaultResult) bool { return f.Interrupted }) {
		sentences = append(sentences, "Interrupted.")
	}
	if r.Check != nil {
		if s := r.Check.Shard; s != nil {
			sentences = append(sentences, fmt.Sprintf("Shard %v alone: only a merge can pass.", s))
		}
		switch all := r.Obligations(); {
		case len(all) == 0:
			sentences = append(sentences, "No obligation was checked.")
		case len(all) > 1 && count(all, obligations.Holds) == len(all):
			sentences = append(sentences, fmt.Sprintf("All %d obligations hold.", len(all)))
		default:
			sentences = append(sentences, Plural(len(all), "obligation")+": "+tally(all)+".")
		}
	}
	if r.Sweep != nil && r.Sweep.Count(obligations.Violated) > 0 {
		sentences = append(sentences, "The exhaustive sweep found "+Plural(r.Sweep.Count(obligations.Violated), "violation")+".")
	}
	switch all, missed := len(r.Faults), len(r.Missed()); {
	case all > 1 && missed == 0:
		sentences = append(sentences, fmt.Sprintf("All %d faults caught.", all))
	case all > 0:
		sentences = append(sentences, fmt.Sprintf("%d of %s caught.", all-missed, Plural(all, "fault")))
	}
	return strings.Join(sentences, " ")
}

// Extent says how much was run, and from which seed.
func (r *Report) Extent() string {
	if r.Check == nil {
		if len(r.Faults) == 0 {
			return ""
		}
		return fmt.Sprintf("seed %d", r.Faults[0].Seed)
	}
	parts := []string{Plural(r.Check.Executions, "execution"), Plural(r.Check.Steps, "step")}
	if slices.ContainsFunc(r.Check.Subjects, func(e props.Evidence) bool { return e.Method == props.Sampled }) {
		parts = append(parts, fmt.Sprintf("seed %d", r.Check.Seed))
	}
	return strings.Join(parts, ", ")
}

// Conditions says how a subject's executions were chosen, under which memory models, and with which faults.
func Conditions(e props.Evidence) string {
	var models []string
	for _, m := range slices.Sorted(maps.Keys(e.Memory)) {
		if e.Memory[m] > 0 {
			models = append(models, strings.ToUpper(string(m)))
		}
	}
	s := string(e.Method)
	if len(models) > 0 {
		s += ", " + strings.Join(models, " and ")
	}
	if e.Bounds != "" {
		s += ": " + e.Bounds
	}
	switch len(e.Faults) {
	case 0:
		return s
	case 1:
		return s + "; with " + e.Faults[0]
	}
	return s + "; with " + Plural(len(e.Faults), "fault")
}

// Why explains a verdict that needs attention, or that has no evidence.
func Why(o *props.Outcome) string {
	switch o.Verdict {
	case obligations.Violated:
		if o.Counterexample != nil {
			return o.Counterexample.Headline()
		}
		return o.Broken + " is false"
	case obligations.Vacuous:
		if o.Obligation != nil && o.Obligation.Existential {
			return "no witness was found"
		}
		return "no instance met its premises"
	case obligations.Undecided:
		return "the run was cut short"
	case obligations.NotChecked:
		return "the input has nothing to say on it"
	}
	return ""
}

// WhyMissed explains a hunt that caught nothing.
func WhyMissed(f props.FaultResult) string {
	if f.Interrupted {
		return "interrupted after " + Plural(f.Executions, "execution")
	}
	return "not caught in " + Plural(f.Executions, "execution")
}

// Clause names one clause of an obligation.
func Clause(id, broken string) string {
	if broken == "" || broken == obligations.Conclusion {
		return id
	}
	return id + " (" + broken + ")"
}

// Origin says where a statement comes from.
func Origin(info *obligations.Info) string {
	switch {
	case !info.Ours:
		return info.Source
	case info.Source == "":
		return "ours: no proof states it"
	}
	return "ours: no proof states it (" + info.Source + ")"
}
