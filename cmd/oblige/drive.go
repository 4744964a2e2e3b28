package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/driver"
	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/props"
)

func driveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drive [flags] -- COMMAND...",
		Short: "Hold another program's collector to the heap contract",
		Long: `Drive starts COMMAND, sends it generated programs as JSON lines, and judges
what it loads and frees. A violation, a crash or a hang is shrunk to a case that
"oblige replay CASE -- COMMAND..." runs again.

Each worker runs a process of its own. docs/drivers.md gives the protocol.`,
		Example: `  oblige drive -- python3 examples/drivers/python/driver.py
  oblige drive --time 5m --seed 7 -- ./my-driver --incremental`,
		DisableFlagsInUseLine: true,
	}
	var o props.Options
	addSeedFlag(cmd, &o)
	addBudgetFlags(cmd, &o, "programs to run (default: 2000, or no limit with --time)")
	addWorkersFlag(cmd, &o)
	config, out, cases := addDriverFlags(cmd), addOutputFlags(cmd), addSaveFlag(cmd)
	// What follows the program's name is its own, even without the --.
	cmd.Flags().SetInterspersed(false)

	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		config.Command, o.Progress = command, out.progress(cmd)
		r, err := driver.Check(cmd.Context(), o, *config)
		if err != nil {
			return err
		}
		cases.keep(r)
		for _, outcome := range r.Outcomes {
			if c := outcome.Counterexample; c != nil && c.Command != "" {
				c.Command += " -- " + shell.Join(command...)
			}
		}
		return out.result(cmd, r)
	}
	return cmd
}

// addDriverFlags gives a command --timeout.
func addDriverFlags(cmd *cobra.Command) *driver.Config {
	config := &driver.Config{}
	cmd.Flags().Var(&checked{kind: "D", text: driver.DefaultTimeout.String(), set: func(text string) (err error) {
		if config.Timeout, err = time.ParseDuration(text); err != nil || config.Timeout <= 0 || config.Timeout > 24*time.Hour {
			return errors.New("it must be a time such as 500ms or 1m, and at most 24h")
		}
		return nil
	}}, "timeout", "how long a driver may take over one reply")
	return config
}
