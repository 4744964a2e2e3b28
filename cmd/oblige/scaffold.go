package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/scaffold"
)

func scaffoldCommand() *cobra.Command {
	var dir, suite string
	cmd := &cobra.Command{
		Use:   "scaffold PROOF",
		Short: "Write a Go package with an obligation for each statement of a proof",
		Long: `Write a Go package with one obligation for each theorem or axiom of a Lean 4 or Rocq
file, a lock, and tests. Each obligation fails until it is filled in. No file is overwritten.`,
		Example: `  oblige scaffold hazard.lean              write the package ./hazard
  oblige scaffold Model.v --out lemmas     write the package ./lemmas`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.ContainsAny(suite, "/ \t\n") {
				return fmt.Errorf("--suite %q: a suite's name has no slash or space", suite)
			}
			name := scaffold.PackageName(args[0])
			return writeScaffold(cmd, args[0], cmp.Or(dir, name), cmp.Or(suite, name))
		},
	}
	cmd.Flags().StringVarP(&dir, "out", "o", "", "write the package in `DIR` (default: named after the proof)")
	cmd.Flags().StringVar(&suite, "suite", "", "start each id with `NAME` (default: named after the proof)")
	return cmd
}

func writeScaffold(cmd *cobra.Command, path, dir, suite string) error {
	f, err := readProof(cmd, path)
	if err != nil {
		return err
	}
	warnUnread(cmd, f)
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	options := scaffold.Options{Package: scaffold.PackageName(absolute), Suite: suite}
	if path != "-" {
		if options.Proof, err = pathFrom(absolute, path); err != nil {
			return err
		}
	}
	files, err := scaffold.Package(f, options)
	if err != nil {
		return err
	}
	var fresh []scaffold.File
	for _, file := range files {
		file.Name = filepath.Join(dir, file.Name)
		if _, err := os.Lstat(file.Name); err != nil {
			fresh = append(fresh, file)
		} else if filepath.Ext(file.Name) == ".go" {
			return fmt.Errorf("%s exists already; choose another directory with --out", file.Name)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, file := range fresh {
		if err := writeFile(file.Name, file.Text); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "wrote", file.Name)
	}
	return nil
}

// pathFrom is path as seen from the absolute directory dir, with forward slashes.
func pathFrom(dir, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	path, err = filepath.Rel(dir, path)
	return filepath.ToSlash(path), err
}
