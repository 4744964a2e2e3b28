package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "oblige",
		Short: "Hold an implementation to the hypotheses of its proof",
		Long: `oblige runs an algorithm under hostile schedules, holds it to each hypothesis
of its proof by name, and shrinks a broken promise to a short case.

Exit status:
  0  all holds (for faults: all caught)
  1  violated, vacuous, drifted or trapped
  2  bad usage or input
  3  undecided or interrupted`,
		Example: `  oblige check                 check every obligation
  oblige check --published     check the algorithms as published
  oblige faults yrc            show that broken collectors are caught
  oblige replay my.case        tell the story of one case`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		checkCommand(),
		driveCommand(),
		traceCommand(),
		faultsCommand(),
		replayCommand(),
		exploreCommand(),
		mergeCommand(),
		listCommand(),
		explainCommand(),
		reportCommand(),
		classifyCommand(),
		runCommand(),
		syncCommand(),
		scaffoldCommand(),
	)
	return root
}

// version is the module version that the go command stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
