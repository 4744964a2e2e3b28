package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/props"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATTERN...]",
		Short: "Hold the built-in subjects to their obligations",
		Long: `Check generates scenarios, runs each under many schedules, and judges every
obligation on what it sees. Each violated obligation gets a shrunk case.

A pattern is a suite, a subject, an id or a glob. The same --seed and --runs
give the same result on any machine and for any --workers.`,
		Example: `  oblige check
  oblige check yrc --time 10m --seed 42
  oblige check 'yrc/grace*' --memory tso
  oblige check --published
  oblige check --exhaustive
  oblige check --shard 0/4 --json > shard-0.json`,
		ValidArgsFunction: completion(obligationWords),
	}
	var o props.Options
	var faults []string
	var published bool
	addSeedFlag(cmd, &o)
	addBudgetFlags(cmd, &o, "executions for each subject (default: its own budget, or no limit with --time)")
	addWorkersFlag(cmd, &o)
	addMemoryFlag(cmd, &o, "both, or sc with --exhaustive")
	addPreemptionsFlag(cmd, &o)
	flags := cmd.Flags()
	flags.StringSliceVar(&faults, "fault", nil, "turn on the fault `NAME`; may be repeated")
	complete(cmd, "fault", faultWords)
	flags.BoolVar(&published, "published", false, "check the algorithms as published: turn on every upstream fault")
	flags.Var(&checked{kind: "I/N", set: func(text string) (err error) {
		o.Shard, err = parseShard(text)
		return err
	}}, "shard", "run part I, from 0, of N; see merge")
	flags.BoolVar(&o.Exhaustive, "exhaustive", false, "run every small scenario under every schedule")
	flags.Var(count(1, func(n int) { o.Ops = n }), "ops", "with --exhaustive, the most operations in a scenario (default: each subject's own)")
	out, cases := addOutputFlags(cmd), addSaveFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		if !o.Exhaustive && (o.Ops > 0 || o.Preemptions != nil) {
			return errors.New("--ops and --preemptions need --exhaustive")
		}
		subjects, err := catalog.Select(patterns...)
		if err != nil {
			return err
		}
		if o.Faults, err = faultNames(faults); err != nil {
			return err
		}
		if len(patterns) == 0 && len(faults) > 0 && !published {
			subjects = slices.DeleteFunc(subjects, func(s *props.Subject) bool {
				return !slices.ContainsFunc(s.Faults, func(f props.Fault) bool { return slices.Contains(o.Faults, f.Name) })
			})
		}
		if published {
			o.Faults = append(o.Faults, upstreamFaults(subjects)...)
		}
		o.Progress = out.progress(cmd)
		r, err := props.Check(cmd.Context(), o, subjects...)
		if err != nil {
			return err
		}
		return conclude(cmd, out, cases, r)
	}
	return cmd
}

// conclude saves and prints the result of a search, and returns its exit status.
func conclude(cmd *cobra.Command, out *output, cases *keeper, r *props.Result) error {
	cases.keep(r)
	suggestChecks(r)
	return out.result(cmd, r)
}

// suggestChecks gives each sampled counterexample that was not saved the command that finds it again.
func suggestChecks(r *props.Result) {
	for _, e := range r.Subjects {
		for _, o := range r.Outcomes {
			c := o.Counterexample
			if c == nil || c.Command != "" || c.Subject != e.Subject || e.Method != props.Sampled {
				continue
			}
			pattern := c.ID
			if strings.HasPrefix(c.ID, "execution/") || o.Obligation.Suite() != e.Suite {
				pattern = c.Subject
			}
			words := []string{"oblige", "check", pattern, "--seed", strconv.FormatUint(r.Seed, 10)}
			if c.Case != "" {
				words = append(words, "--runs", strconv.FormatInt(c.Found+1, 10))
			}
			words = append(words, faultFlags(&e)...)
			if e.Only != "" {
				words = append(words, "--memory", string(e.Only))
			}
			c.Command = shell.Join(words...)
		}
	}
}

// faultFlags are the flags that turn on the faults of a run.
func faultFlags(e *props.Evidence) []string {
	subjects := slices.DeleteFunc(catalog.Subjects(), func(s *props.Subject) bool { return s.Name != e.Subject })
	switch {
	case len(e.Faults) == 0:
		return nil
	case len(e.Faults) > 1 && slices.Equal(e.Faults, slices.Sorted(slices.Values(upstreamFaults(subjects)))):
		return []string{"--published"}
	}
	return []string{"--fault", strings.Join(e.Faults, ",")}
}

// faultNames resolves what was typed after --fault.
func faultNames(patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	quarries, err := catalog.Faults(patterns...)
	var names []string
	for _, q := range quarries {
		names = append(names, q.Name)
	}
	return names, err
}

func upstreamFaults(subjects []*props.Subject) []string {
	var names []string
	for _, s := range subjects {
		for _, f := range s.Faults {
			if f.Origin == props.Upstream {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

func parseShard(text string) (*props.Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, badIndex := strconv.ParseUint(i, 10, 31)
	count, badCount := strconv.ParseUint(n, 10, 31)
	if badIndex != nil || badCount != nil || index >= count {
		return nil, errors.New("it must be I/N with I from 0 to N-1, such as 0/4")
	}
	return &props.Shard{Index: int(index), Count: int(count)}, nil
}
