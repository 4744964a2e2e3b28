package props

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/oblige/oblige/sched"
)

// Options steer a campaign. The zero value is ready for use. Without a limit
// on time, the result depends on neither Workers nor the machine.
type Options struct {
	Seed uint64
	// Runs is the budget of executions for each subject. If 0, it is the
	// subject's own, or endless if Time is set or the search is exhaustive.
	Runs int64
	// Time, if set, ends the search.
	Time time.Duration
	// Workers is the number of executions run at once. If 0, it is GOMAXPROCS.
	Workers int
	// Faults are turned on, with those that they require, in the subjects that have them.
	Faults []string
	// Memory is the one model to use. If empty, sampling uses both and exhaustive search [SC].
	Memory Memory
	// Shard, if set, runs one part of the campaign; see [Merge].
	Shard *Shard
	// Exhaustive replaces sampling with every schedule of every scenario of at
	// most Ops operations, or [About.Sweep] if Ops is 0.
	Exhaustive bool
	Ops        int
	// Preemptions, if set, bounds the schedules of an exhaustive search.
	Preemptions *int

	// By, if set, says what may catch a fault in a [Hunt].
	By func(Break) bool
	// Thorough makes a [Hunt] use up its budget, to see all that the fault breaks.
	Thorough bool
	// Export, if set, takes the trace of a [Replay].
	Export io.Writer

	// ShrinkTime, if set, cuts shrinking short.
	ShrinkTime time.Duration
	// Patience is how long one execution may take before it is [Stuck], and
	// how long any other call of the subject may. If 0, it is 10 seconds.
	Patience time.Duration
	// Progress, if set, is called several times a second.
	Progress func(Progress)

	start time.Time
}

// maxWorkers is far above any machine's cores, and far below what would exhaust its memory.
const maxWorkers = 4096

// begin vets the options and starts the clock.
func (o *Options) begin(subjects ...*Subject) error {
	o.start = time.Now()
	switch shard := o.shard(); {
	case o.Runs < 0 || o.Time < 0 || o.Ops < 0 || o.Preemptions != nil && *o.Preemptions < 0:
		return errors.New("a budget or a bound cannot be negative")
	case o.Workers < 0 || o.Workers > maxWorkers:
		return fmt.Errorf("the number of workers must be from 1 to %d", maxWorkers)
	case o.Memory != "" && o.Memory != SC && o.Memory != TSO:
		return fmt.Errorf("unknown memory model %q: say sc or tso", o.Memory)
	case shard.Index < 0 || shard.Index >= shard.Count:
		return fmt.Errorf("there is no shard %d/%d: shards are numbered from 0 to one less than their count", shard.Index, shard.Count)
	}
	for _, name := range o.Faults {
		if !slices.ContainsFunc(subjects, func(s *Subject) bool { return len(s.faultsOn(name)) > 0 }) {
			return fmt.Errorf("none of the subjects checked has the fault %q", name)
		}
	}
	return nil
}

func (o *Options) shard() Shard {
	if o.Shard == nil {
		return Shard{Count: 1}
	}
	return *o.Shard
}

// budget is the number of executions for s, or 0 for no limit.
func (o *Options) budget(s *Subject) int64 {
	if o.Runs == 0 && o.Time == 0 && !o.Exhaustive {
		return int64(s.Runs)
	}
	return o.Runs
}

func (o *Options) setup(s *Subject, faults ...string) *setup {
	return &setup{subject: s, faults: s.faultsOn(slices.Concat(o.Faults, faults)...), memory: o.Memory.models()}
}

// models lists m, or both models if m is empty.
func (m Memory) models() []sched.Memory {
	switch m {
	case SC:
		return []sched.Memory{sched.SC}
	case TSO:
		return []sched.Memory{sched.TSO}
	}
	return []sched.Memory{sched.SC, sched.TSO}
}

// crew returns workers whose ticks report progress, if anybody listens.
func (o *Options) crew(progress func() Progress) crew {
	c := crew{size: cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), patience: o.Patience}
	if o.Progress != nil && progress != nil {
		c.tick = func() {
			p := progress()
			p.Elapsed = time.Since(o.start)
			o.Progress(p)
		}
	}
	return c
}

// within limits ctx to d, unless that is 0.
func within(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, d)
}
