package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/catalog"
	"github.com/oblige/oblige/internal/drift"
	"github.com/oblige/oblige/internal/proof"
)

type syncOptions struct {
	list, update, json bool
	lock               string
}

func syncCommand() *cobra.Command {
	var o syncOptions
	cmd := &cobra.Command{
		Use:   "sync PROOF...",
		Short: "Find drift between proof files and their obligations",
		Long: `Compare Lean 4 or Rocq files with their locks, and with the built-in obligations
that transcribe them. No prover is needed. Comments, layout and proof scripts are no drift.

A proof's lock is PROOF.lock, or else the one built into oblige.`,
		Example: `  oblige sync yrc_opt_proof.lean      exit 1 on drift, and name what to revisit
  oblige sync --update Model.v        accept the proof as it is now
  oblige sync --list Model.v          print its statements`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if o.list {
				return listStatements(cmd, paths, o.json)
			}
			return o.sync(cmd, paths)
		},
	}
	cmd.Flags().BoolVar(&o.list, "list", false, "print the statements found, and compare nothing")
	cmd.Flags().BoolVar(&o.update, "update", false, "accept the drift, and write the lock")
	cmd.Flags().StringVar(&o.lock, "lock", "", "use `FILE` as the lock of the one proof")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON document")
	cmd.MarkFlagsMutuallyExclusive("list", "update")
	cmd.MarkFlagsMutuallyExclusive("list", "lock")
	return cmd
}

func readProof(cmd *cobra.Command, path string) (*proof.File, error) {
	r, err := open(cmd, path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return proof.Read(path, r)
}

func warnUnread(cmd *cobra.Command, f *proof.File) {
	for _, d := range f.Declarations {
		if d.Kind == proof.Unread {
			cmd.PrintErrf("%s:%d: command %s %s\n", f.Path, d.Line, d.Name, drift.UnreadMessage)
		}
	}
}

// listStatements goes on past a file that it cannot read, and fails at the end.
func listStatements(cmd *cobra.Command, paths []string, asJSON bool) error {
	type statement struct {
		File       string     `json:"file"`
		Line       int        `json:"line"`
		Kind       proof.Kind `json:"kind"`
		Name       string     `json:"name"`
		Hypotheses []string   `json:"hypotheses"`
		Unproved   bool       `json:"unproved,omitempty"`
	}
	found := []statement{}
	var errs []error
	for _, path := range paths {
		if cmd.Context().Err() != nil {
			return exitUndecided
		}
		f, err := readProof(cmd, path)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		warnUnread(cmd, f)
		for d := range f.Statements() {
			// A name can be a slice of the file's text, which it would keep in memory.
			s := statement{path, d.Line, d.Kind, strings.Clone(d.Name), []string{}, d.Unproved}
			for _, h := range d.Hypotheses {
				s.Hypotheses = append(s.Hypotheses, strings.Clone(h.Name))
			}
			found = append(found, s)
		}
	}
	if asJSON {
		return errors.Join(append(errs, printJSON(cmd.OutOrStdout(), found))...)
	}
	var b strings.Builder
	for _, s := range found {
		fmt.Fprintf(&b, "%s:%d: %s %s", s.File, s.Line, s.Kind, s.Name)
		if len(s.Hypotheses) > 0 {
			fmt.Fprintf(&b, " (%s)", strings.Join(s.Hypotheses, " "))
		}
		if s.Unproved {
			b.WriteString(" unproved")
		}
		b.WriteByte('\n')
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), b.String())
	return errors.Join(append(errs, err)...)
}

func (o syncOptions) sync(cmd *cobra.Command, paths []string) error {
	if o.lock != "" && len(paths) > 1 {
		return errors.New("--lock takes one proof, as each has a lock of its own")
	}
	if o.update && o.lock == "" && slices.Contains(paths, "-") {
		return errors.New("standard input has no lock beside it: name one with --lock")
	}
	var proofs []drift.Proof
	for _, path := range paths {
		p, err := o.load(cmd, path)
		if err != nil {
			return err
		}
		proofs = append(proofs, p)
	}
	reports := drift.Compare(proofs...)
	drifted := slices.ContainsFunc(reports, func(r *drift.Report) bool { return r.Drifted })
	if err := o.print(cmd, reports); err != nil {
		return err
	}
	if o.update {
		return o.accept(cmd, reports)
	}
	if drifted {
		cmd.PrintErrln("Once the obligations say what the proof says, accept it with --update.")
		return exitFailed
	}
	return nil
}

func (o syncOptions) lockOf(path string) string {
	return cmp.Or(o.lock, path+drift.Extension)
}

func (o syncOptions) load(cmd *cobra.Command, path string) (drift.Proof, error) {
	f, err := readProof(cmd, path)
	if err != nil {
		return drift.Proof{}, err
	}
	name, builtin, err := drift.Builtin(f)
	if err != nil {
		return drift.Proof{}, err
	}
	p := drift.Proof{File: f, LockName: o.lockOf(path), Obligations: drift.Transcribing(name, statements(catalog.Subjects()))}
	p.Lock, err = drift.OpenLock(p.LockName)
	if errors.Is(err, fs.ErrNotExist) && (o.lock == "" || o.update) {
		if p.Lock, err = builtin, nil; builtin != nil {
			p.LockName = "the built-in lock"
		}
	}
	return p, err
}

func (o syncOptions) print(cmd *cobra.Command, reports []*drift.Report) error {
	if o.json {
		return printJSON(cmd.OutOrStdout(), reports)
	}
	for _, r := range reports {
		if _, err := fmt.Fprint(cmd.OutOrStdout(), r); err != nil {
			return err
		}
	}
	return nil
}

func (o syncOptions) accept(cmd *cobra.Command, reports []*drift.Report) error {
	for _, r := range reports {
		path, text := o.lockOf(r.File), r.Accept().String()
		if old, _ := os.ReadFile(path); string(old) == text || !r.Drifted && r.Lock != path && o.lock == "" {
			continue
		}
		if err := writeFile(path, []byte(text)); err != nil {
			return err
		}
		cmd.PrintErrln("wrote", path)
	}
	return nil
}
