package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/props"
)

func faultsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults [PATTERN...]",
		Short: "Hunt each fault, and say what caught it",
		Long: `Faults turns on one fault at a time and searches until an obligation catches it.
The search is that of check: it uses no saved case and does not know the fault.

A pattern is a suite, a subject, a fault's name or a glob. The id of an
obligation, or heap, selects the faults that explain lists for it.`,
		Example: `  oblige faults
  oblige faults yrc --seed 7
  oblige faults 'yrc/*grace*' --by heap --save cases`,
		ValidArgsFunction: completion(faultWords),
	}
	var o props.Options
	var by []string
	var dir string
	addSeedFlag(cmd, &o)
	addBudgetFlags(cmd, &o, "the most executions for each fault (default: its subject's budget)")
	addWorkersFlag(cmd, &o)
	addMemoryFlag(cmd, &o, "both")
	cmd.Flags().StringSliceVar(&by, "by", nil, "count only a catch by an obligation or a hypothesis that matches `PATTERN`")
	complete(cmd, "by", obligationWords)
	cmd.Flags().BoolVar(&o.Thorough, "thorough", false, "use up the budget, to list all that each fault breaks")
	cmd.Flags().StringVar(&dir, "save", "", "save each shrunk case as `DIR`/SUITE/NAME.case")
	cobra.CheckErr(cmd.MarkFlagDirname("save"))
	out := addOutputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		quarries, err := selectFaults(patterns)
		if err != nil {
			return err
		}
		if o.By, err = catalog.Catcher(by...); err != nil {
			return err
		}
		o.Progress = out.progress(cmd)
		results, err := huntAll(cmd.Context(), o, quarries)
		if err != nil {
			return err
		}
		var unsaved error
		for _, r := range results {
			if !r.Caught {
				continue
			}
			r.Counterexample.Command = huntCommand(&r, o.Memory, len(by) > 0)
			if name := r.Name; dir != "" {
				if len(by) > 0 {
					name += "." + path.Base(r.By)
				}
				unsaved = cmp.Or(unsaved, saveCase(dir, name, r.Counterexample))
			}
		}
		switch err := cmp.Or(out.faults(cmd, results), unsaved); {
		case err != nil:
			return err
		case cmd.Context().Err() != nil:
			return exitUndecided
		case slices.ContainsFunc(results, func(r props.FaultResult) bool { return !r.Caught }):
			return exitFailed
		}
		return nil
	}
	return cmd
}

// selectFaults also takes patterns of obligations, for the faults that were seen to break those.
func selectFaults(patterns []string) ([]catalog.Quarry, error) {
	var names []string
	for _, pattern := range patterns {
		_, unknown := catalog.Faults(pattern)
		if unknown == nil {
			names = append(names, pattern)
			continue
		}
		matches, err := catalog.Catcher(pattern)
		if err != nil {
			return nil, unknown
		}
		before := len(names)
		for _, s := range catalog.Subjects() {
			for _, f := range report.ReadCatches(catches, s.Faults) {
				if slices.ContainsFunc(f.Breaks, matches) {
					names = append(names, f.Name)
				}
			}
		}
		if len(names) == before {
			return nil, fmt.Errorf("no fault is known to break %q", pattern)
		}
	}
	return catalog.Faults(names...)
}

// huntCommand is the command that catches the fault again.
func huntCommand(r *props.FaultResult, memory props.Memory, picky bool) string {
	words := []string{"oblige", "faults", r.Name, "--seed", strconv.FormatUint(r.Seed, 10), "--runs", strconv.FormatInt(r.Executions, 10)}
	if memory != "" {
		words = append(words, "--memory", string(memory))
	}
	if picky {
		words = append(words, "--by", r.By)
	}
	return shell.Join(words...)
}

// huntAll hunts several faults at once, since most of a hunt is shrinking, which one worker does.
func huntAll(ctx context.Context, o props.Options, quarries []catalog.Quarry) ([]props.FaultResult, error) {
	workers := cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	hunts, ctx := errgroup.WithContext(ctx)
	hunts.SetLimit(workers)
	o.Workers = max(1, workers/max(1, len(quarries)))

	var mu sync.Mutex
	var total props.Progress
	start, show := time.Now(), o.Progress
	results := make([]props.FaultResult, len(quarries))
	for i, q := range quarries {
		o := o
		if show != nil {
			o.Progress = func(p props.Progress) {
				mu.Lock()
				defer mu.Unlock()
				show(props.Progress{Doing: q.Name, Executions: total.Executions + p.Executions, Elapsed: time.Since(start), Done: total.Done})
			}
		}
		hunts.Go(func() (err error) {
			results[i], err = props.Hunt(ctx, o, q.Subject, q.Name)
			mu.Lock()
			defer mu.Unlock()
			total.Executions += results[i].Executions
			total.Done += 1 / float64(len(quarries))
			return err
		})
	}
	return results, hunts.Wait()
}
