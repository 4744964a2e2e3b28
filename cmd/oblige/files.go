package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"
)

// open opens a file, or standard input for "-".
func open(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name != "-" {
		return os.Open(name)
	}
	// A signal does not end a read of standard input, but it can close a pipe in between.
	r, w := io.Pipe()
	stop := context.AfterFunc(cmd.Context(), func() { w.CloseWithError(errInterrupted) })
	go func() {
		defer stop()
		_, err := io.Copy(w, cmd.InOrStdin())
		w.CloseWithError(err)
	}()
	return r, nil
}

var errInterrupted = errors.New("interrupted")

// writeFile leaves either the whole of data or what was there before. It
// writes through a link, and straight to a pipe or a device.
func writeFile(name string, data []byte) error {
	return streamFile(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// streamFile is writeFile for what may be too large to hold. If write refuses, it must do so before its first byte.
func streamFile(name string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	var file io.WriteCloser
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		file, err = os.OpenFile(name, os.O_WRONLY, 0)
	} else {
		file, err = atomicwriter.New(name, 0o644)
	}
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	if err = write(w); err == nil {
		err = w.Flush()
	}
	return errors.Join(err, file.Close())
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
