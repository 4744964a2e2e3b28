package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/driver"
	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/trace"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay CASE... [-- COMMAND...]",
		Short: "Run a case and tell its story",
		Long: `Replay follows a case's schedule exactly, and exits 1 on any violation. A case
with no schedule gets a seeded search. A case with a fault on that cannot be
followed, or does not fail as it says, is an error.

A case from drive needs the driver's command after --. A file named - is standard input.`,
		Example: `  oblige replay my.case
  oblige replay my.case --html story.html
  oblige replay my.case --reference
  oblige replay my.case --trace my.jsonl
  oblige replay leak.case -- python3 driver.py`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: caseFiles,
	}
	var o props.Options
	var reference bool
	var exported bytes.Buffer
	addSeedFlag(cmd, &o)
	cmd.Flags().Var(count(1, func(n int64) { o.Runs = n }), "runs", "the most schedules to sample where a case needs a search")
	cmd.Flags().BoolVar(&reference, "reference", false, "turn the case's faults off: follow its schedule where it applies, then sample others")
	config, out := addDriverFlags(cmd), addOutputFlags(cmd)
	out.addFile(cmd, "trace", "export the execution, as a trace", func(w io.Writer, r *report.Report) error {
		if exported.Len() == 0 {
			return errors.New("the subject of this case exports no trace")
		}
		trace.End(&exported, r.Check)
		_, err := exported.WriteTo(w)
		return err
	})
	cmd.Flags().BoolVar(&out.accesses, "accesses", false, "tell every memory access")

	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			if files, config.Command = files[:dash], files[dash:]; len(files) == 0 {
				return errors.New("name a case before --")
			}
		}
		subjects := append(catalog.Subjects(), driver.Subject(cmd.Context(), *config))
		if cmd.Flags().Changed("trace") {
			if o.Export = &exported; len(files) > 1 {
				return errors.New("--trace takes one case")
			}
		}
		all := &props.Result{Version: props.ResultVersion, Seed: o.Seed}
		for _, file := range files {
			c, err := readCase(cmd, file, subjects...)
			if err != nil {
				return err
			}
			if reference {
				c = c.Reference()
			}
			replay := props.Replay
			if c.Subject.Name == driver.Name {
				replay = driver.Replay
			} else if len(config.Command) > 0 {
				return fmt.Errorf("%s is a case of %s, which takes no driver", file, c.Subject.Name)
			}
			r, err := replay(cmd.Context(), o, c)
			if err != nil {
				return err
			}
			appendResult(all, r)
		}
		return out.replay(cmd, all)
	}
	return cmd
}

func readCase(cmd *cobra.Command, name string, subjects ...*props.Subject) (*props.Case, error) {
	return read(cmd, name, func(file string, r io.Reader) (*props.Case, error) { return props.ReadCase(file, r, subjects...) })
}

// appendResult adds the result of one more case.
func appendResult(all, r *props.Result) {
	all.Executions += r.Executions
	all.Steps += r.Steps
	all.Elapsed += r.Elapsed
	all.Interrupted = all.Interrupted || r.Interrupted
	all.Subjects = append(all.Subjects, r.Subjects...)
	all.Outcomes = append(all.Outcomes, r.Outcomes...)
}
