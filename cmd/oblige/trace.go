package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/trace"
)

func traceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace FILE",
		Short: "Check a run that a collector recorded",
		Long: `Trace holds a recorded run to the heap contract, and to YRC's obligations if it
has their events. It reads the file once, and keeps only the unfreed cells.

A file named - is standard input. docs/traces.md gives the format.`,
		Example: `  oblige trace run.jsonl
  ./my-collector | oblige trace -`,
		Args: cobra.ExactArgs(1),
	}
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		r, err := read(cmd, files[0], func(file string, r io.Reader) (*props.Result, error) { return trace.Check(cmd.Context(), file, r) })
		if err != nil {
			return err
		}
		return out.result(cmd, r)
	}
	return cmd
}
