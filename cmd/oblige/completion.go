package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
)

// complete offers words for a flag's value in a shell.
func complete(cmd *cobra.Command, flag string, words func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, completion(words)))
}

func completion(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		matching := slices.DeleteFunc(words(), func(w string) bool { return !strings.HasPrefix(w, typed) })
		return slices.Compact(slices.Sorted(slices.Values(matching))), cobra.ShellCompDirectiveNoFileComp
	}
}

var (
	caseFiles   = cobra.FixedCompletions([]string{"case"}, cobra.ShellCompDirectiveFilterFileExt)
	resultFiles = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
)

// obligationWords lists the suites and ids.
func obligationWords() []string {
	var words []string
	for _, s := range catalog.Subjects() {
		for _, o := range s.Obligations {
			words = append(words, o.Info().Suite(), o.Info().ID)
		}
	}
	return words
}

// faultWords lists the faults.
func faultWords() []string {
	var words []string
	for _, s := range catalog.Subjects() {
		for _, f := range s.Faults {
			words = append(words, f.Name)
		}
	}
	return words
}
