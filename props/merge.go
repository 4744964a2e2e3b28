package props

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/oblige/oblige/obligations"
)

// campaign describes what the shards of one campaign must agree on.
func (o *Options) campaign(subjects []*Subject) string {
	selection := fnv.New32a()
	var faults []string
	for _, s := range subjects {
		faults = append(faults, s.faultsOn(o.Faults...)...)
		fmt.Fprintln(selection, s.Name, o.budget(s), s.Situations)
		for _, statement := range s.Obligations {
			fmt.Fprintln(selection, statement.Info().ID)
		}
	}
	search := string(Sampled)
	if o.Exhaustive {
		search = fmt.Sprintf("%s,ops:%d", Exhaustive, o.Ops)
	}
	if o.Preemptions != nil {
		search += fmt.Sprintf(",preemptions:%d", *o.Preemptions)
	}
	build := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		build = info.Main.Version
	}
	return fmt.Sprintf("seed=%d runs=%d memory=%s faults=%s search=%s obligations=%08x build=%s",
		o.Seed, o.Runs, cmp.Or(o.Memory, "both"), cmp.Or(strings.Join(faults, ","), "none"), search, selection.Sum32(), build)
}

// Merge joins the results of all the shards of one campaign, in any order. If
// no limit on time cut them short, the result is that of the unsharded campaign.
func Merge(shards ...*Result) (*Result, error) {
	shards, err := complete(shards)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	r := &Result{Version: ResultVersion, Seed: first.Seed, Subjects: slices.Clone(first.Subjects), Outcomes: []Outcome{}}
	for i := range r.Subjects {
		e := &r.Subjects[i]
		e.Scenarios, e.Executions, e.Steps, e.Memory, e.Situations = 0, 0, 0, nil, nil
		for _, situation := range first.Subjects[i].Situations {
			e.Situations = append(e.Situations, Situation{Name: situation.Name})
		}
	}
	for _, o := range stated(first) {
		r.Outcomes = append(r.Outcomes, Outcome{ID: o.ID, Subject: o.Subject, Obligation: o.Obligation, Verdict: obligations.NotChecked})
	}
	for _, shard := range shards {
		r.addShard(shard)
	}
	for _, shard := range shards {
		for i, o := range stated(shard) {
			if o.Counterexample != nil {
				r.Outcomes[i].offer(new(*o.Counterexample))
			}
		}
	}
	for _, shard := range shards {
		for _, o := range shard.Outcomes {
			if o.Counterexample != nil && Mishap(o.ID) != nil {
				r.violate(new(*o.Counterexample))
			}
		}
	}
	if !slices.ContainsFunc(r.Subjects, func(e Evidence) bool { return e.Method != Sampled }) {
		r.judgeVacuity()
	}
	return r, nil
}

// stated lists the outcomes that every shard has: all but the mishaps.
func stated(r *Result) []Outcome {
	return slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return Mishap(o.ID) != nil })
}

// addShard adds up counts, and verdicts other than violations.
func (r *Result) addShard(shard *Result) {
	r.Executions += shard.Executions
	r.Steps += shard.Steps
	r.Interrupted = r.Interrupted || shard.Interrupted
	for i, part := range shard.Subjects {
		e := &r.Subjects[i]
		e.Scenarios += part.Scenarios
		e.Executions += part.Executions
		e.Steps += part.Steps
		if part.Ops < e.Ops || part.Ops == e.Ops && len(part.Bounds) > len(e.Bounds) {
			// The least that any shard covered, in the words that say most.
			e.Ops, e.Bounds = part.Ops, part.Bounds
		}
		for memory, n := range part.Memory {
			e.countMemory(memory, n)
		}
		for j, situation := range part.Situations {
			e.Situations[j].Reached += situation.Reached
		}
	}
	for i, part := range stated(shard) {
		o := &r.Outcomes[i]
		o.RunInstances += part.RunInstances
		o.ModelInstances += part.ModelInstances
		o.Model = cmp.Or(o.Model, part.Model)
		if part.Verdict == obligations.Undecided || o.Verdict == obligations.Undecided {
			o.Verdict = obligations.Undecided
		} else {
			o.decide()
		}
	}
}

// complete returns the shards in order, if they are all the parts of one campaign.
func complete(shards []*Result) ([]*Result, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	if i := slices.IndexFunc(shards, func(r *Result) bool { return r.Shard == nil }); i >= 0 {
		return nil, fmt.Errorf("result %d of %d is not that of a shard", i+1, len(shards))
	}
	shards = slices.SortedStableFunc(slices.Values(shards), func(a, b *Result) int { return a.Shard.Index - b.Shard.Index })
	first := shards[0].Shard
	for i, r := range shards {
		switch s := r.Shard; {
		case s.Count != first.Count:
			return nil, fmt.Errorf("shards %v and %v are of different splits", first, s)
		case s.Campaign != first.Campaign:
			return nil, fmt.Errorf("shards %v and %v are of different campaigns: %s", first, s, difference(first.Campaign, s.Campaign))
		case !sameShape(shards[0], r):
			return nil, fmt.Errorf("shards %v and %v differ in their subjects or obligations", first, s)
		case i > 0 && s.Index == shards[i-1].Shard.Index:
			return nil, fmt.Errorf("shard %v is given twice", s)
		}
	}
	if missing := first.Count - len(shards); missing > 0 {
		gap := Shard{Count: first.Count}
		for gap.Index < len(shards) && shards[gap.Index].Shard.Index == gap.Index {
			gap.Index++
		}
		if missing > 1 {
			return nil, fmt.Errorf("shard %v is missing, and %d more", &gap, missing-1)
		}
		return nil, fmt.Errorf("shard %v is missing", &gap)
	}
	return shards, nil
}

// difference names the first setting on which two campaigns differ.
func difference(a, b string) string {
	as, bs := strings.Fields(a), strings.Fields(b)
	for i := range min(len(as), len(bs)) {
		if as[i] != bs[i] {
			return as[i] + " against " + bs[i]
		}
	}
	return a + " against " + b
}

func sameShape(a, b *Result) bool {
	return slices.EqualFunc(a.Subjects, b.Subjects, func(a, b Evidence) bool {
		return a.Subject == b.Subject && len(a.Situations) == len(b.Situations)
	}) && slices.EqualFunc(stated(a), stated(b), func(a, b Outcome) bool { return a.ID == b.ID && a.Subject == b.Subject })
}
