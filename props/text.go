package props

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/oblige/oblige/obligations"
)

// Style says how a counterexample is printed. The zero value gives plain text.
type Style struct {
	// Bad, Strong and Quiet paint a piece of one line. Each may be nil.
	Bad, Strong, Quiet func(string) string
	// Wrap, if set, breaks a paragraph that starts at the given column into lines.
	Wrap func(text string, column int) string
	// Accesses tells every step, and not only those of [Story.Brief].
	Accesses bool
	// Steps, if positive, ends the story at the breaking step and keeps at most so many.
	// If negative, there is no story. Either way, a long list of what else breaks is cut short.
	Steps int
}

// Headline says in a clause which part of the obligation is false.
func (c *Counterexample) Headline() string {
	switch {
	case c.Role == obligations.RoleOwed:
		return "the owed hypothesis " + c.Broken + " is false"
	case c.Role == obligations.RoleDefinition:
		return "a result differs from the model's " + c.Broken
	case c.Broken != obligations.Conclusion:
		return c.Broken + " is false"
	case c.Case == "" && c.Story == nil:
		return "its hypotheses do not imply its conclusion"
	}
	return "its conclusion is false"
}

// Size says how large the case is.
func (c *Counterexample) Size() string {
	size := english.Plural(c.Ops, "operation", "")
	if c.Preemptions > 0 {
		size += ", " + english.Plural(c.Preemptions, "preemption", "")
	}
	return size
}

// Text tells the counterexample: what is false and on which values, the story,
// the whole case, and a command that shows it again.
func (c *Counterexample) Text(style Style) string {
	t := &text{Style: style}
	t.line(paint(t.Bad, "✗ "+c.ID) + ": " + paint(t.Strong, c.Headline()))
	t.field("required", c.Meaning)
	t.field("found", c.Values)
	also := c.others()
	if shown := 3; t.Steps != 0 && len(also) > shown+1 {
		also = append(also[:shown], fmt.Sprintf("and %d more", len(also)-shown))
	}
	t.field("also", strings.Join(also, "\n"))
	t.field("subject", c.Subject)
	if faults := len(c.Faults); faults > 3 && c.Case != "" {
		t.field("faults", fmt.Sprintf("%d, listed in the case", faults))
	} else {
		t.field("faults", strings.Join(c.Faults, ", "))
	}
	if c.Story != nil && len(c.Story.Steps) > 0 && t.Steps >= 0 {
		t.heading("Story")
		t.story(c.Story, c.Story.Breaking(c.ID))
	}
	if c.Case != "" {
		t.heading("Case: " + c.Size())
		for line := range strings.Lines(c.Case) {
			t.line("    " + Printable(strings.TrimRight(line, "\r\n")))
		}
	}
	if c.File != "" {
		t.heading("Saved as " + c.File)
	}
	if c.Command != "" {
		t.heading("To see it again")
		t.line("    " + Printable(c.Command))
	}
	return t.String()
}

// others names each obligation in Also once, with its false hypotheses. Those of
// another suite come first: harm to the heap says more than one more lemma.
func (c *Counterexample) others() []string {
	var foreign, own []string
	hypotheses := map[string][]string{}
	suite, _, _ := strings.Cut(c.ID, "/")
	for _, v := range c.Also {
		names, seen := hypotheses[v.ID]
		if !seen && strings.HasPrefix(v.ID, suite+"/") {
			own = append(own, v.ID)
		} else if !seen {
			foreign = append(foreign, v.ID)
		}
		if v.Broken != obligations.Conclusion {
			names = append(names, v.Broken)
		}
		hypotheses[v.ID] = names
	}
	all := slices.Concat(foreign, own)
	for i, id := range all {
		if names := hypotheses[id]; names != nil {
			all[i] += " (" + strings.Join(names, ", ") + ")"
		}
	}
	return all
}

// Text tells the steps, one a line. The breaking step is that of the given obligation.
func (s *Story) Text(style Style, id string) string {
	t := &text{Style: style}
	t.story(s, s.Breaking(id))
	return t.String()
}

// Printable spells out the characters of s that would drive a terminal, apart from tabs and line feeds.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

type text struct {
	Style
	strings.Builder
}

func paint(brush func(string) string, s string) string {
	if s = Printable(s); brush != nil && s != "" {
		return brush(s)
	}
	return s
}

func (t *text) line(s string) { t.WriteString(strings.TrimRight(s, " ") + "\n") }

func (t *text) heading(s string) { t.line("\n  " + paint(t.Strong, s)) }

// hang lays out a paragraph that starts at the given column.
func (t *text) hang(s string, column int) string {
	if t.Wrap != nil {
		s = t.Wrap(s, column)
	}
	return strings.ReplaceAll(strings.TrimRight(s, "\n"), "\n", "\n"+strings.Repeat(" ", column))
}

func (t *text) field(name, value string) {
	if value != "" {
		t.line("  " + paint(t.Quiet, fmt.Sprintf("%-10s", name)) + t.hang(Printable(value), 12))
	}
}

func (t *text) story(s *Story, breaking int) {
	told := s.Brief()
	if t.Accesses {
		told = s.every()
	}
	from, to := 0, len(told)
	if t.Steps > 0 {
		if breaking >= 0 {
			to = slices.Index(told, breaking) + 1
		}
		from = max(0, to-t.Steps)
	}
	// Places stand in a column, which a few long steps do not push out.
	const longStep = 56
	digits, names, words := len(strconv.Itoa(len(s.Steps))), 1, 0
	for _, i := range told[from:to] {
		names = max(names, utf8.RuneCountInString(s.Steps[i].Thread))
		if n := utf8.RuneCountInString(s.Steps[i].Text); n <= longStep {
			words = max(words, n)
		}
	}
	column := 4 + digits + 2 + names + 2

	t.leftOut(from, "earlier step")
	for n, i := range told[from:to] {
		step := s.Steps[i]
		// A thread is named where it takes over, so that the switches stand out.
		thread := paint(t.Strong, fmt.Sprintf("%-*s", names, step.Thread))
		if n > 0 && s.Steps[told[from+n-1]].Thread == step.Thread {
			thread = paint(t.Quiet, fmt.Sprintf("%-*s", names, "│"))
		}
		mark := " "
		if len(step.Breaks) > 0 {
			mark = paint(t.Bad, "✗")
		}
		at := paint(t.Quiet, step.At)
		line := fmt.Sprintf("%-*s  %s", words, Printable(step.Text), at)
		if at == "" || t.hang(line, column) != line {
			line = t.hang(strings.TrimRight(Printable(step.Text)+"  "+at, " "), column)
		}
		t.line(fmt.Sprintf("  %s %s  %s  %s", mark, paint(t.Quiet, fmt.Sprintf("%*d", digits, i+1)), thread, line))
		for _, id := range step.Breaks {
			t.line(strings.Repeat(" ", column) + paint(t.Bad, "breaks "+id))
		}
	}
	t.leftOut(len(told)-to, "later step")
}

func (t *text) leftOut(n int, what string) {
	if n > 0 {
		t.line("    " + paint(t.Quiet, "… "+english.Plural(n, what, "")))
	}
}
