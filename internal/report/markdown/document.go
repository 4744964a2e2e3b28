// Package markdown writes reports as GitHub-flavoured Markdown. The same
// results always give the same bytes: there are no times and no machine facts.
package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/props"
)

// document takes Markdown. Text from a result must pass through text, code or fence first.
type document struct {
	*report.Report
	report.Matrix
	out strings.Builder
	// sections are the second-level headings so far.
	sections []string
}

func (d *document) block(s string) { d.out.WriteString(s + "\n\n") }

func (d *document) blockf(format string, args ...any) { d.block(fmt.Sprintf(format, args...)) }

func (d *document) section(title string) {
	d.sections = append(d.sections, title)
	d.block("## " + title)
}

func (d *document) list(items []string) {
	if len(items) > 0 {
		d.block("- " + strings.Join(items, "\n- "))
	}
}

// table takes headings that end in a colon as those of numbers.
func (d *document) table(headings []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	names, rules := make([]string, len(headings)), make([]string, len(headings))
	for i, heading := range headings {
		names[i] = strings.TrimSuffix(heading, ":")
		rules[i] = "---" + heading[len(names[i]):]
	}
	for _, row := range append([][]string{names, rules}, rows...) {
		for _, cell := range row {
			d.out.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		d.out.WriteString("|\n")
	}
	d.out.WriteString("\n")
}

func (d *document) fence(s string) {
	ticks := delimiter(s, 3)
	d.block(ticks + "text\n" + strings.TrimRight(props.Printable(s), "\n") + "\n" + ticks)
}

// folded is a fence that a reader opens. The summary must be our own words.
func (d *document) folded(summary, s string) {
	d.block("<details><summary>" + summary + "</summary>")
	d.fence(s)
	d.block("</details>")
}

var (
	// An underscore inside a word is no markup, and ids are full of them.
	markup    = regexp.MustCompile("[\\\\`*<>\\[\\]&~$#]|\\b_+|_+\\b|^[-+=]")
	numbered  = regexp.MustCompile(`^(\d+)([.)]( |$))`)
	backticks = regexp.MustCompile("`+")
)

func oneLine(s string) string { return strings.Join(strings.Fields(props.Printable(s)), " ") }

// text makes s read as itself.
func text(s string) string {
	escaped := markup.ReplaceAllStringFunc(oneLine(s), func(signs string) string {
		return strings.Repeat(`\`+signs[:1], len(signs))
	})
	return numbered.ReplaceAllString(escaped, `$1\$2`)
}

func code(s string) string {
	if s = oneLine(s); s == "" {
		return ""
	}
	ticks := delimiter(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// delimiter is a run of backticks that is longer than any in s.
func delimiter(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// codes lists names, without the prefix of the suite that the reader is in.
func codes(names []string, suite string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = code(strings.TrimPrefix(name, suite+"/"))
	}
	return strings.Join(spans, ", ")
}

// anchor is the fragment that GitHub gives a heading.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		}
		if r == '-' || r == '_' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(heading))
}
