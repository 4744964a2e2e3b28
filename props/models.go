package props

import (
	"context"
	"slices"

	"github.com/oblige/oblige/obligations"
)

// The model instances of each obligation follow a small budget down, within these bounds.
const (
	minModelInstances = 100
	maxModelInstances = 400
)

// checkModels tests the transcription of this shard's share of the obligations.
func checkModels(ctx context.Context, o *Options, subjects []*Subject) (map[*obligations.Info]*obligations.ModelResult, error) {
	var all, mine []obligations.Statement
	shard := o.shard()
	for _, s := range subjects {
		for _, statement := range s.Obligations {
			if slices.Contains(all, statement) {
				continue
			}
			if len(all)%shard.Count == shard.Index {
				mine = append(mine, statement)
			}
			all = append(all, statement)
		}
	}
	n := maxModelInstances
	if o.Runs > 0 {
		n = int(min(max(o.Runs/10, minModelInstances), maxModelInstances))
	}
	results := make([]*obligations.ModelResult, len(mine))
	team := o.crew(func() Progress { return Progress{Doing: "model instances"} })
	team.slow = true
	_, err := team.each(ctx, len(mine), func(_ context.Context, _ *worker, i int) {
		results[i] = new(mine[i].CheckModel(o.Seed, n))
	})
	if err != nil {
		return nil, err
	}
	models := map[*obligations.Info]*obligations.ModelResult{}
	for i, statement := range mine {
		models[statement.Info()] = results[i]
	}
	return models, nil
}

// addModel adds what the model instances showed, if there were any.
func (o *Outcome) addModel(m *obligations.ModelResult) {
	if m == nil || !m.Generated && m.Violation == nil {
		return
	}
	o.Model, o.ModelInstances = m, int64(m.Instances)
	switch {
	case m.Violation != nil:
		o.Violate(&Counterexample{Violation: *m.Violation, Subject: o.Subject})
	case o.Verdict == obligations.NotChecked:
		o.decide()
	}
}
