package main

import (
	_ "embed"
	"slices"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/terminal"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// catches is what the run behind REPORT.md measured: hunting every fault would keep a reader waiting.
//
//go:embed catches.tsv
var catches string

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain ID",
		Short: "Explain one obligation in full",
		Long: `Explain gives an obligation's statement in words, each hypothesis with its role
and the code that owes it, and the faults that it was seen to catch.`,
		Example: `  oblige explain yrc/grace_check_sound
  oblige explain retention`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: completion(func() []string {
			var ids []string
			for _, info := range statements(catalog.Subjects()) {
				ids = append(ids, info.ID)
			}
			return ids
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			statement, err := catalog.Obligation(args[0])
			if err != nil {
				return err
			}
			e := terminal.Explanation{Info: statement.Info()}
			var faults []props.Fault
			for _, s := range catalog.Subjects() {
				if slices.ContainsFunc(s.Obligations, func(o obligations.Statement) bool { return o.Info().ID == e.ID }) {
					e.Subjects, faults = append(e.Subjects, s.Name), append(faults, s.Faults...)
				}
			}
			e.Faults = report.ReadCatches(catches, faults)
			return printText(cmd, func(p *terminal.Printer) { p.Explain(e) })
		},
	}
}
