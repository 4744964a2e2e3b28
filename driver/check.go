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

// Check runs generated programs on a driver.
func Check(ctx context.Context, o props.Options, config Config) (*props.Result, error) {
	return tidy(props.Check(ctx, fit(o), Subject(ctx, config)))
}

// Replay runs a case that was read with a driver's [Subject].
func Replay(ctx context.Context, o props.Options, c *props.Case) (*props.Result, error) {
	return tidy(props.Replay(ctx, fit(o), c))
}

// fit turns off the limit on a whole execution, since each reply has its own.
func fit(o props.Options) props.Options {
	o.Patience, o.ShrinkTime = math.MaxInt64, cmp.Or(o.ShrinkTime, shrinkTime)
	return o
}

func tidy(r *props.Result, err error) (*props.Result, error) {
	if err != nil {
		return nil, err
	}
	unplace(r.Subjects[0].Story)
	for i := range r.Outcomes {
		switch out := &r.Outcomes[i]; out.Verdict {
		case obligations.Vacuous:
			// A driver need not promise to free anything.
			out.Verdict = obligations.NotChecked
		case obligations.Violated:
			unplace(out.Counterexample.Story)
		}
	}
	return r, nil
}

// unplace drops the file and line of each step: they are ours, and not the driver's.
func unplace(story *props.Story) {
	for i := 0; story != nil && i < len(story.Steps); i++ {
		story.Steps[i].At = ""
	}
}
