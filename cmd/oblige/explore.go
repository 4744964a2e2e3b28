package main

import (
	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/props"
)

func exploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explore CASE",
		Short: "Run a case under every schedule",
		Long: `Explore runs a case's scenario, with its faults on, under every schedule up to
equivalence. A search that is cut short leaves its obligations undecided, and
exits 3.`,
		Example: `  oblige explore my.case
  oblige explore my.case --reference --memory tso
  oblige explore my.case --preemptions 2 --time 1m`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: caseFiles,
	}
	var o props.Options
	var reference bool
	addBudgetFlags(cmd, &o, "give up after this many executions")
	addMemoryFlag(cmd, &o, "the case's, or sc")
	addPreemptionsFlag(cmd, &o)
	cmd.Flags().BoolVar(&reference, "reference", false, "turn the case's faults off")
	out, cases := addOutputFlags(cmd), addSaveFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		c, err := readCase(cmd, files[0], catalog.Subjects()...)
		if err != nil {
			return err
		}
		if reference {
			c = c.Reference()
		}
		o.Progress = out.progress(cmd)
		r, err := props.Explore(cmd.Context(), o, c)
		if err != nil {
			return err
		}
		return conclude(cmd, out, cases, r)
	}
	return cmd
}
