package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/shell"
	"github.com/oblige/oblige/props"
)

const defaultCaseDir = "oblige-cases"

// keeper saves the cases of a result.
type keeper struct {
	cmd *cobra.Command
	dir string
}

func addSaveFlag(cmd *cobra.Command) *keeper {
	k := &keeper{cmd: cmd}
	cmd.Flags().StringVar(&k.dir, "save", defaultCaseDir, "save cases under `DIR`, or nowhere if empty; unless it is given, those of a known fault are not saved")
	cobra.CheckErr(cmd.MarkFlagDirname("save"))
	return k
}

// keep saves the result's new counterexamples, and gives each the command that replays it.
// A case that cannot be saved is still printed, so that is a warning only.
func (k *keeper) keep(r *props.Result) {
	for _, o := range r.Outcomes {
		c := o.Counterexample
		if c == nil || c.Case == "" {
			continue
		}
		c.File, c.Command = "", ""
		if k.dir != "" && (len(c.Faults) == 0 || k.cmd.Flags().Changed("save")) {
			if err := saveCase(k.dir, c.ID, c); err != nil {
				fmt.Fprintln(k.cmd.ErrOrStderr(), "oblige: cannot save a case:", err)
			}
		}
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\d_./-]|\.\.`)

// saveCase writes c to dir/name.case. If another case has that name, it takes the next free number.
func saveCase(dir, name string, c *props.Counterexample) error {
	stem := filepath.Join(dir, filepath.FromSlash(unsafeInName.ReplaceAllString(name, "_")))
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	for n, file := 2, stem+".case"; ; n, file = n+1, fmt.Sprintf("%s-%d.case", stem, n) {
		there, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			if err = createFile(file, []byte(c.Case)); errors.Is(err, fs.ErrExist) {
				continue
			}
		} else if err == nil && string(there) != c.Case {
			continue
		}
		if err == nil {
			c.File, c.Command = file, shell.Join("oblige", "replay", file)
		}
		return err
	}
}
