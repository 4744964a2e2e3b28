// Package terminal prints reports for a person at a terminal, or for a log.
package terminal

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Printer builds the text for one destination.
type Printer struct {
	out strings.Builder
	// columns is the terminal's width, or 0 if lines are not to be broken.
	columns                        int
	good, bad, warn, strong, quiet func(string) string
}

// New returns a printer that suits w. A terminal gets lines that fit it and,
// unless the environment forbids it, colour. Anything else gets plain, unbroken lines.
func New(w io.Writer) *Printer {
	width := columns(w)
	return newPrinter(width, width > 0 && !color.NoColor)
}

func newPrinter(columns int, colour bool) *Printer {
	brush := func(attributes ...color.Attribute) func(string) string {
		c := color.New(attributes...)
		c.EnableColor()
		return func(s string) string {
			if s = props.Printable(s); colour && s != "" {
				return c.Sprint(s)
			}
			return s
		}
	}
	return &Printer{
		columns: columns,
		good:    brush(color.FgGreen), bad: brush(color.FgRed, color.Bold), warn: brush(color.FgYellow),
		strong: brush(color.Bold), quiet: brush(color.Faint),
	}
}

// columns is the width of the terminal that w is, or 0.
func columns(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// String is what has been printed.
func (p *Printer) String() string { return p.out.String() }

// plain is for text that gets no paint, which must be made printable all the same.
var plain = props.Printable

func (p *Printer) line(s string) { p.out.WriteString(strings.TrimRight(s, " ") + "\n") }

// gap leaves one blank line, except at the top.
func (p *Printer) gap() {
	if p.out.Len() > 0 && !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteString("\n")
	}
}

// wrap breaks text that starts at a column between words. A word that is too
// long stays whole, so that ids and paths can be copied.
func (p *Printer) wrap(text string, column int) string {
	if p.columns == 0 {
		return text
	}
	// The library would break after a hyphen too, which would split a fault's name.
	const standIn = "\u2011"
	wrapped := ansi.Wordwrap(strings.ReplaceAll(text, "-", standIn), max(min(p.columns, 120)-column, 20), "")
	return strings.ReplaceAll(wrapped, standIn, "-")
}

// hang prints a paragraph after a lead, with its later lines under its first.
// If a long lead leaves it no room, it starts on the next line.
func (p *Printer) hang(lead, text string) {
	column := ansi.StringWidth(lead)
	lines := strings.Split(p.wrap(text, column), "\n")
	tooLong := func(line string) bool { return column+ansi.StringWidth(line) > p.columns }
	if p.columns > 0 && column > max(p.columns/2, 8) && slices.ContainsFunc(lines, tooLong) {
		p.line(lead)
		p.hang("    "+p.quiet("↳")+" ", text)
		return
	}
	p.line(lead + strings.Join(lines, "\n"+strings.Repeat(" ", column)))
}

// table prints rows in columns, each flush left or right as its letter in align says.
// The last column may run over several lines.
func (p *Printer) table(align string, rows [][]string) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var lead string
		for i, cell := range row {
			pad := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			switch last := i == len(row)-1; {
			case last && align[i] == 'l':
				p.hang(lead, cell)
			case last:
				p.line(lead + pad + cell)
			case align[i] == 'l':
				lead += cell + pad + "  "
			default:
				lead += pad + cell + "  "
			}
		}
	}
}

func (p *Printer) header(names ...string) []string {
	for i, name := range names {
		names[i] = p.quiet(name)
	}
	return names
}

// brush is the paint of a verdict.
func (p *Printer) brush(v obligations.Verdict) func(string) string {
	switch v {
	case obligations.Holds:
		return p.good
	case obligations.Violated, obligations.Vacuous:
		return p.bad
	case obligations.Undecided:
		return p.warn
	}
	return p.quiet
}

func (p *Printer) mark(v obligations.Verdict) string { return p.brush(v)(report.Mark(v)) + " " }
