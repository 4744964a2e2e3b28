package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/terminal"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [PATTERN...]",
		Short: "List the obligations",
		Long:  "List the obligations, each with its statement in words. A pattern is a suite, an id or a glob.",
		Example: `  oblige list yrc
  oblige list '*grace*'
  oblige list --json`,
		ValidArgsFunction: completion(obligationWords),
		RunE: func(cmd *cobra.Command, patterns []string) error {
			subjects, err := catalog.Select(patterns...)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), statements(subjects))
			}
			return printText(cmd, func(p *terminal.Printer) { p.List(statements(subjects)) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document, with each obligation's hypotheses")
	return cmd
}

// statements lists each obligation of the subjects once, suite by suite.
func statements(subjects []*props.Subject) []*obligations.Info {
	var all []*obligations.Info
	for _, s := range subjects {
		for _, o := range s.Obligations {
			if !slices.ContainsFunc(all, func(seen *obligations.Info) bool { return seen.ID == o.Info().ID }) {
				all = append(all, o.Info())
			}
		}
	}
	return append([]*obligations.Info{}, slices.Concat(report.Group(all, (*obligations.Info).Suite)...)...)
}
