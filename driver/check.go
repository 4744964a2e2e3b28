package driver

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// shrinkTime bounds shrinking, in which each step forward costs a new process.
const shrinkTime = 30 * time.Second

// Check runs generated programs on a driver. An obligation with no instance is
// not checked, rather than vacuous: a driver need not promise to free anything.
func Check(ctx context.Context, o props.Options, config Config) (*props.Result, error) {
	r, err := props.Check(ctx, fit(o), Subject(ctx, config))
	if err != nil {
		return nil, err
	}
	for i := range r.Outcomes {
		if out := &r.Outcomes[i]; r.Executions == 0 {
			out.Verdict = obligations.Undecided
		} else if out.Verdict == obligations.Vacuous {
			out.Verdict = obligations.NotChecked
		}
	}
	return r, nil
}

// Replay runs a case that was read with a driver's [Subject].
func Replay(ctx context.Context, o props.Options, c *props.Case) (*props.Result, error) {
	return props.Replay(ctx, fit(o), c)
}

// fit turns off the limit on a whole execution, since each reply has its own.
func fit(o props.Options) props.Options {
	o.Patience, o.ShrinkTime = math.MaxInt64, cmp.Or(o.ShrinkTime, shrinkTime)
	return o
}
