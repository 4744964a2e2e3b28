package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/junit"
	"github.com/oblige/oblige/internal/report/markdown"
	"github.com/oblige/oblige/internal/report/page"
	"github.com/oblige/oblige/internal/report/terminal"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// output is where a command's results go.
type output struct {
	json bool
	// accesses makes replay tell every memory access.
	accesses bool
	files    []*reportFile
	line     *terminal.Progress
}

// reportFile is a flag that names a file to write in some format.
type reportFile struct {
	flag, name string
	write      func(io.Writer, *report.Report) error
}

func (f *reportFile) String() string { return f.name }
func (f *reportFile) Type() string   { return "FILE" }

// Set refuses a file that cannot be written now, and not after a long run.
func (f *reportFile) Set(name string) error {
	f.name = name
	if name == "" || name == "-" {
		return nil
	}
	switch info, err := os.Stat(name); {
	case err != nil:
	case info.IsDir():
		return errors.New("it is a directory")
	case info.Size() > 0 && f.isInput():
		return errors.New("it would overwrite a case or a result; the flag takes the name of the file to write")
	}
	_, err := os.Stat(filepath.Dir(name))
	return err
}

// isInput catches "replay --html *.case", in which the first case becomes the flag's value.
func (f *reportFile) isInput() bool {
	extension := strings.ToLower(filepath.Ext(f.name))
	return extension == ".case" || extension == ".json" && f.flag != "trace"
}

// addOutputFlags gives a command --json and a flag for each kind of file.
func addOutputFlags(cmd *cobra.Command) *output {
	out := addFileFlags(cmd)
	cmd.Flags().BoolVar(&out.json, "json", false, "print the result as one JSON document")
	return out
}

func addFileFlags(cmd *cobra.Command) *output {
	out := &output{}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if n := out.onStdout(); n > 1 || n == 1 && out.json {
			return errors.New("standard output takes one document: give --json, or - for one file")
		}
		return nil
	}
	out.addFile(cmd, "html", "write one offline page, with a timeline of each counterexample", page.Write)
	out.addFile(cmd, "junit", "write JUnit XML", junit.Write)
	out.addFile(cmd, "summary", "write a short Markdown summary, for a CI job's page", markdown.Summary)
	return out
}

func (o *output) addFile(cmd *cobra.Command, flag, usage string, write func(io.Writer, *report.Report) error) {
	f := &reportFile{flag: flag, write: write}
	o.files = append(o.files, f)
	cmd.Flags().Var(f, flag, usage)
}

// progress returns the function that redraws the progress line, or nil if standard error is no terminal.
func (o *output) progress(cmd *cobra.Command) func(props.Progress) {
	if o.line == nil {
		o.line = terminal.NewProgress(cmd.ErrOrStderr())
	}
	if o.line == nil {
		return nil
	}
	return o.line.Update
}

// result prints and writes the result of a search, and returns its exit status.
func (o *output) result(cmd *cobra.Command, result *props.Result) error {
	return o.conclude(cmd, result, func(p *terminal.Printer) { p.Check(result) })
}

// replay is result for replayed cases, whose stories are told in full.
func (o *output) replay(cmd *cobra.Command, result *props.Result) error {
	return o.conclude(cmd, result, func(p *terminal.Printer) { p.Replay(result, o.accesses) })
}

func (o *output) conclude(cmd *cobra.Command, result *props.Result, asText func(*terminal.Printer)) error {
	asJSON := func(w io.Writer) error { return printJSON(w, result) }
	return cmp.Or(o.emit(cmd, &report.Report{Check: result}, asJSON, asText), status(result))
}

// status is the exit status that a result calls for, as a command's error.
func status(r *props.Result) error {
	switch {
	case r.Interrupted:
		return exitUndecided
	case r.Count(obligations.Violated, obligations.Vacuous) > 0:
		return exitFailed
	case r.Count(obligations.Undecided) > 0 || len(r.Outcomes) == 0:
		return exitUndecided
	}
	return nil
}

// faults prints and writes the results of hunts.
func (o *output) faults(cmd *cobra.Command, faults []props.FaultResult) error {
	return o.emit(cmd, &report.Report{Faults: faults}, func(w io.Writer) error { return printJSON(w, append([]props.FaultResult{}, faults...)) },
		func(p *terminal.Printer) { p.Faults(faults) })
}

// emit prints before it writes files, so that a full disk does not lose the result.
func (o *output) emit(cmd *cobra.Command, r *report.Report, asJSON func(io.Writer) error, asText func(*terminal.Printer)) error {
	o.line.Clear()
	var err error
	switch {
	case o.json:
		err = asJSON(cmd.OutOrStdout())
	case o.onStdout() == 0:
		err = printText(cmd, asText)
	}
	return errors.Join(err, o.writeFiles(cmd, r))
}

// onStdout counts the files that are named "-".
func (o *output) onStdout() (n int) {
	for _, f := range o.files {
		if f.name == "-" {
			n++
		}
	}
	return n
}

// named reports whether any file is named.
func (o *output) named() bool {
	return slices.ContainsFunc(o.files, func(f *reportFile) bool { return f.name != "" })
}

func (o *output) writeFiles(cmd *cobra.Command, r *report.Report) error {
	var errs []error
	for _, f := range o.files {
		var err error
		switch f.name {
		case "":
		case "-":
			w := bufio.NewWriter(cmd.OutOrStdout())
			err = cmp.Or(f.write(w, r), w.Flush())
		default:
			err = streamFile(f.name, func(w io.Writer) error { return f.write(w, r) })
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("writing %s: %w", f.name, err))
		}
	}
	return errors.Join(errs...)
}

func printText(cmd *cobra.Command, draw func(*terminal.Printer)) error {
	p := terminal.New(cmd.OutOrStdout())
	draw(p)
	_, err := io.WriteString(cmd.OutOrStdout(), p.String())
	return err
}

func printJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
