package main

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/props"
)

const (
	// A hunt for everything that a fault breaks cannot stop at the first catch, so
	// it gets one part in thoroughShare of the subject's budget.
	thoroughShare = 10
	// sweepRuns ends a sweep that would keep the report waiting.
	sweepRuns = 1_000_000
)

// survey makes the runs behind a full report.
type survey struct {
	props.Options
	patterns []string
	// cases is a directory of saved cases, or empty.
	cases string
}

func (s *survey) run(cmd *cobra.Command) (*report.Report, error) {
	ctx := cmd.Context()
	subjects, err := catalog.Select(s.patterns...)
	if err != nil {
		return nil, err
	}
	r := &report.Report{Command: s.command()}
	if s.cases != "" {
		if err := s.replayCases(cmd, r, subjects); err != nil {
			return nil, err
		}
	}
	if r.Check, err = props.Check(ctx, s.Options, subjects...); err != nil {
		return nil, err
	}
	for _, subject := range subjects {
		if err := s.hunt(ctx, r, subject.Name); err != nil {
			return nil, err
		}
	}
	for _, subject := range subjects {
		if err := s.sweep(ctx, r, subject); err != nil {
			return nil, err
		}
	}
	// A report that lacks any of its parts must not read as a pass.
	r.Check.Interrupted = ctx.Err() != nil
	return r, nil
}

// sweep adds a subject's exhaustive sweep. Its result states the bounds that the budget let it reach.
func (s *survey) sweep(ctx context.Context, r *report.Report, subject *props.Subject) error {
	if !subject.Sweeps() {
		return nil
	}
	o := s.Options
	o.Exhaustive, o.Runs = true, cmp.Or(s.Runs, sweepRuns)
	result, err := props.Check(ctx, o, subject)
	if err == nil {
		r.Sweep = cmp.Or(r.Sweep, &props.Result{})
		appendResult(r.Sweep, result)
	}
	return err
}

// hunt adds a result for each fault of a subject, and the cases of harm that the saved ones lack.
func (s *survey) hunt(ctx context.Context, r *report.Report, name string) error {
	all := catalog.Subjects()
	subject := all[slices.IndexFunc(all, func(s *props.Subject) bool { return s.Name == name })]
	again := func(o props.Options, results []props.FaultResult, keep func(props.FaultResult) bool) ([]props.FaultResult, error) {
		var quarries []catalog.Quarry
		for _, f := range results {
			if keep(f) {
				quarries = append(quarries, catalog.Quarry{Fault: f.Fault, Subject: subject})
			}
		}
		return huntAll(ctx, o, quarries)
	}

	results := make([]props.FaultResult, len(subject.Faults))
	for i, f := range subject.Faults {
		results[i].Fault = f
	}
	thorough := s.Options
	thorough.Thorough, thorough.Runs = true, cmp.Or(s.Runs, int64(subject.Runs/thoroughShare))
	results, err := again(thorough, results, func(props.FaultResult) bool { return true })
	if err != nil {
		return err
	}
	hard, err := again(s.Options, results, func(f props.FaultResult) bool { return !f.Caught && s.Runs == 0 })
	if err != nil {
		return err
	}
	for _, f := range hard {
		results[slices.IndexFunc(results, func(old props.FaultResult) bool { return old.Name == f.Name })] = f
	}
	r.Faults = append(r.Faults, results...)

	for _, gravity := range []report.Gravity{report.Corruption, report.Leak} {
		forHarm := s.Options
		forHarm.By = func(b props.Break) bool { return report.GravityOf(b.ID) == gravity }
		harms, err := again(forHarm, results, func(f props.FaultResult) bool {
			known := r.Harm(f)
			return f.Origin == props.Upstream && slices.ContainsFunc(f.Breaks, forHarm.By) && (known == nil || report.GravityOf(known.ID) < gravity)
		})
		if err != nil {
			return err
		}
		for _, f := range harms {
			if f.Caught {
				r.Cases = append(r.Cases, f.Counterexample)
			}
		}
	}
	return nil
}

// replayCases adds what the saved cases of the subjects break.
func (s *survey) replayCases(cmd *cobra.Command, r *report.Report, subjects []*props.Subject) error {
	all := catalog.Subjects()
	return filepath.WalkDir(s.cases, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".case" {
			return err
		}
		c, err := readCase(cmd, file, all...)
		if err != nil || c.Expect.ID == "" || !slices.ContainsFunc(subjects, func(s *props.Subject) bool { return s.Name == c.Subject.Name }) {
			return err
		}
		result, err := props.Replay(cmd.Context(), props.Options{Seed: s.Seed}, c)
		if err != nil {
			return err
		}
		for _, o := range result.Outcomes {
			if o.Counterexample == nil {
				continue
			}
			o.Counterexample.File = filepath.ToSlash(file)
			if len(c.Faults) > 0 {
				r.Cases = append(r.Cases, o.Counterexample)
			} else if o.ID == c.Expect.ID {
				r.Witnesses = append(r.Witnesses, o)
			}
		}
		return nil
	})
}
