package main

import (
	"io"
	"os"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"
)

// open opens a file, or standard input for "-".
func open(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(name)
}

// writeFile leaves either the whole of data or what was there before.
func writeFile(name string, data []byte) error {
	return atomicwriter.WriteFile(name, data, 0o644)
}
