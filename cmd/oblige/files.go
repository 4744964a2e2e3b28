package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// createFile is writeFile for a name that must be new, even if another process wants it too.
func createFile(name string, data []byte) error {
	draft := fmt.Sprintf("%s.%s.tmp", name, rand.Text())
	defer os.Remove(draft)
	if err := writeFile(draft, data); err != nil {
		return err
	}
	err := os.Link(draft, name)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		// Some file systems have no links.
		return os.Rename(draft, name)
	}
	return err
}

// read parses a file, or standard input for "-".
func read[T any](cmd *cobra.Command, name string, parse func(file string, r io.Reader) (T, error)) (T, error) {
	f, err := open(cmd, name)
	if err != nil {
		var none T
		return none, err
	}
	defer f.Close()
	if name == "-" {
		name = "standard input"
	}
	return parse(name, f)
}
