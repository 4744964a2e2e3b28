package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/internal/suggest"
	"github.com/oblige/oblige/marksweep"
	"github.com/oblige/oblige/marksweep/program"
	"github.com/oblige/oblige/marksweep/subject"
	model "github.com/oblige/oblige/model/marksweep"
	"github.com/oblige/oblige/source"
)

func classifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classify CASE",
		Short: "Say which classes of a marksweep case are owned and which are traced",
		Long: `Classify prints owned or gc for each class, in declaration order. A traced class
comes with a cycle through it, or with the escape that promoted it. The middle
of a long cycle is left out, unless --class asks for that class.

A class that carries @gc is classified as any other, and is then an error.
The case's faults are not turned on. A file named - is standard input.`,
		Example: `  oblige classify my.case
  oblige classify my.case --class Node`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: caseFiles,
	}
	only := cmd.Flags().String("class", "", "print only the class `NAME`, with the whole of its cycle")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var declared []source.Line
		p, err := read(cmd, args[0], func(file string, r io.Reader) (p *program.Program, err error) {
			p, declared, err = subject.ReadProgram(file, r)
			return p, err
		})
		if err != nil {
			return err
		}
		inferred := marksweep.Infer(&p.Declarations, 0)
		verdicts, err := classVerdicts(&p.Declarations, inferred, *only)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), verdicts)
		} else {
			err = printVerdicts(cmd.OutOrStdout(), verdicts)
		}
		diagnostics := []error{err}
		for _, class := range inferred.Annotated {
			diagnostics = append(diagnostics, declared[class].Errorf("class %s: %s", p.Name(class), marksweep.AnnotationDiagnostic))
		}
		return errors.Join(diagnostics...)
	}
	return cmd
}

type classVerdict struct {
	Class  string `json:"class"`
	Traced bool   `json:"traced"`
	Reason string `json:"reason,omitempty"`
}

func classVerdicts(d *model.Declarations, inferred *marksweep.Classification, only string) ([]classVerdict, error) {
	names := make([]string, len(d.Classes))
	for c, class := range d.Classes {
		names[c] = class.Name
	}
	var lines []marksweep.Line
	switch class := slices.Index(names, only); {
	case only == "":
		lines = inferred.Dump()
	case class < 0:
		return nil, fmt.Errorf("the case has no class %q%s", only, suggest.Hint(only, names))
	default:
		lines = append(lines, inferred.Explain(model.Atom(class)))
	}
	verdicts := make([]classVerdict, len(lines))
	for i, line := range lines {
		verdicts[i] = classVerdict{names[line.Class], line.Traced, line.Reason(d)}
	}
	return verdicts, nil
}

func printVerdicts(w io.Writer, verdicts []classVerdict) error {
	out := bufio.NewWriter(w)
	for _, v := range verdicts {
		if v.Traced {
			fmt.Fprintf(out, "%-10s gc     (%s)\n", v.Class, v.Reason)
		} else {
			fmt.Fprintf(out, "%-10s owned\n", v.Class)
		}
	}
	return out.Flush()
}
