package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/ir"
	"github.com/oblige/oblige/interp/memory"
)

var runtimes = map[string]func(*memory.Space) interp.Runtime{
	"bump": func(space *memory.Space) interp.Runtime { return bump.Start(space) },
	"fugc": func(space *memory.Space) interp.Runtime { return fugc.Start(space, fugc.Default) },
}

func runCommand() *cobra.Command {
	var (
		runtime string
		limits  interp.Limits
		mib     uint32
	)
	cmd := &cobra.Command{
		Use:   "run PROGRAM",
		Short: "Run a program on the Fil-C-style interpreter",
		Long: `run executes a program in oblige's IR, checking every access against its
pointer's capability. A trap is reported on standard error, with exit status 1.
A run that meets the step or the memory limit ends with status 3.`,
		Example: `  oblige run examples/programs/list.ir
  oblige run --runtime bump examples/programs/use-after-free.ir`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start, ok := runtimes[strings.ToLower(runtime)]
			switch {
			case !ok:
				return fmt.Errorf("--runtime is bump or fugc, not %q", runtime)
			case limits.Steps == 0 || limits.Depth <= 0 || mib == 0:
				return errors.New("--max-steps, --max-depth and --max-memory must be positive")
			}
			limits.Memory = uint64(mib) << 20
			return runProgram(cmd, args[0], start, limits)
		},
	}
	flags, defaults := cmd.Flags(), interp.DefaultLimits
	flags.StringVar(&runtime, "runtime", "fugc", "the runtime's `NAME`: bump never collects, fugc does")
	flags.Uint64Var(&limits.Steps, "max-steps", defaults.Steps, "stop after `N` steps")
	flags.IntVar(&limits.Depth, "max-depth", defaults.Depth, "trap with more than `N` calls in progress")
	flags.Uint32Var(&mib, "max-memory", uint32(defaults.Memory>>20), "stop once the run takes `N` MiB of the host's memory")
	return cmd
}

func runProgram(cmd *cobra.Command, name string, start func(*memory.Space) interp.Runtime, limits interp.Limits) error {
	file, err := open(cmd, name)
	if err != nil {
		return err
	}
	defer file.Close()
	program, err := ir.Read(name, file)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	machine := interp.Machine{Limits: limits, Output: out}
	machine.Interrupted = func() bool { return out.Flush() != nil || cmd.Context().Err() != nil }
	machine.Load(program)
	trap := machine.Run(start(&machine.Space))
	if err := out.Flush(); err != nil || trap == nil {
		return err
	}
	fmt.Fprint(cmd.ErrOrStderr(), trap.Report(name))
	if trap.Kind.CutShort() {
		return exitUndecided
	}
	return exitFailed
}
