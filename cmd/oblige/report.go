package main

import (
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/markdown"
	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/source"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [RESULT...]",
		Short: "Write a full report, as Markdown or HTML",
		Long: `Report lays out saved --json results: one of a check, and any number of faults.

Without a result it makes a new run, which takes a minute or two: a check, a hunt
for each fault, and the exhaustive sweep. The same flags give the same bytes.

Markdown goes to standard output, unless a flag names a file.`,
		Example: `  oblige report --html report.html
  oblige report --only marksweep
  oblige check --json > result.json; oblige report result.json --html report.html`,
		ValidArgsFunction: resultFiles,
	}
	var s survey
	addSeedFlag(cmd, &s.Options)
	addWorkersFlag(cmd, &s.Options)
	cmd.Flags().Var(count(1, func(n int64) { s.Runs = n }), "runs", "executions for each subject and each fault (default: the subject's budget)")
	cmd.Flags().StringSliceVar(&s.patterns, "only", nil, "run only the obligations that match `PATTERN`, and their subjects' faults")
	complete(cmd, "only", obligationWords)
	cmd.Flags().StringVar(&s.cases, "cases", "", "replay the cases under `DIR` too, for witnesses, smaller cases and cases of harm")
	cobra.CheckErr(cmd.MarkFlagDirname("cases"))
	out := addFileFlags(cmd)
	out.addFile(cmd, "markdown", "write the full report as Markdown", markdown.Full)
	out.addFile(cmd, "catches", "write the table that explain has built in", report.WriteCatches)
	cobra.CheckErr(cmd.Flags().MarkHidden("catches"))

	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		var r *report.Report
		switch {
		case len(files) == 0:
			s.Progress = out.progress(cmd)
			r, err = s.run(cmd)
			out.line.Clear()
		case slices.ContainsFunc([]string{"seed", "runs", "only", "cases"}, cmd.Flags().Changed):
			err = errors.New("--seed, --runs, --only and --cases are for a new run, not for a saved result")
		default:
			r, err = readReport(cmd, files)
		}
		if err != nil {
			return err
		}
		if out.named() {
			err = out.writeFiles(cmd, r)
		} else {
			err = markdown.Full(cmd.OutOrStdout(), r)
		}
		switch verdict := r.Verdict(); {
		case err != nil:
			return err
		case cmd.Context().Err() != nil || verdict == obligations.Undecided:
			err = exitUndecided
		case report.NeedsAttention(verdict):
			err = exitFailed
		default:
			return nil
		}
		cmd.PrintErrln("oblige:", r.Headline())
		return err
	}
	return cmd
}

func readReport(cmd *cobra.Command, files []string) (*report.Report, error) {
	all := &report.Report{}
	for _, file := range files {
		r, err := read(cmd, file, report.Read)
		if err != nil {
			return nil, err
		}
		if r.Check != nil {
			if all.Check != nil {
				return nil, &source.Error{File: file, Cause: "a report takes the result of one check; join shards with 'oblige merge' first"}
			}
			all.Check = r.Check
		}
		all.Faults = append(all.Faults, r.Faults...)
	}
	return all, nil
}

// command is the command line that makes the same survey.
func (s *survey) command() string {
	words := []string{"oblige", "report", "--seed", strconv.FormatUint(s.Seed, 10)}
	if s.Runs > 0 {
		words = append(words, "--runs", strconv.FormatInt(s.Runs, 10))
	}
	for _, pattern := range s.patterns {
		words = append(words, "--only", pattern)
	}
	if s.cases != "" {
		words = append(words, "--cases", s.cases)
	}
	return shell.Join(words...)
}
