package props

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/internal/suggest"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

const (
	caseVersion  = 1
	maxCaseSize  = 16 << 20
	maxCaseLines = 500_000
)

// Case is one scenario of one subject, with what is expected of it.
type Case struct {
	// File names the case in messages.
	File    string
	Subject *Subject
	Faults  []string
	// Memory is empty for either model.
	Memory Memory
	// Expect is what should break. Its ID is empty if nothing should, and its Broken if any clause may.
	Expect Break
	// Scenario is in the subject's own format.
	Scenario string
	// Schedule is nil if the case leaves the schedule to a search.
	Schedule sched.Schedule

	// repaired says that the schedule was recorded on code that has since changed.
	repaired bool
}

// Reference returns the second half of a regression: the same case with no fault on, which must hold.
func (c *Case) Reference() *Case {
	reference := *c
	reference.Faults, reference.Expect, reference.repaired = nil, Break{}, true
	return &reference
}

// String returns the text of the case, which [ReadCase] reads.
func (c *Case) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "oblige case %d\nsubject %s\n", caseVersion, c.Subject.Name)
	for _, fault := range c.Faults {
		fmt.Fprintln(&b, "fault", fault)
	}
	if c.Memory != "" {
		fmt.Fprintln(&b, "memory", c.Memory)
	}
	if c.Expect.ID == "" {
		b.WriteString("expect holds\n")
	} else {
		fmt.Fprintln(&b, "expect", c.Expect)
	}
	if lines := source.Lines("", c.Scenario); len(lines) > 0 {
		b.WriteString("\n")
		if isHeader(lines[0]) || is(lines[0], "scenario") {
			b.WriteString("scenario\n")
		}
		b.WriteString(strings.TrimRight(c.Scenario, "\n") + "\n")
	}
	if c.Schedule != nil {
		b.WriteString("\nschedule\n")
		for _, segment := range c.Schedule {
			fmt.Fprintln(&b, segment)
		}
	}
	return b.String()
}

// String returns the id, followed by the clause if there is one.
func (b Break) String() string { return strings.TrimSpace(b.ID + " " + b.Broken) }

// words splits a line of the case's own, without its comment.
func words(line source.Line) []string {
	text, _, _ := strings.Cut(line.Text, "#")
	return strings.Fields(text)
}

// is reports whether the line is this one word.
func is(line source.Line, word string) bool {
	return strings.EqualFold(strings.Join(words(line), " "), word)
}

func isHeader(line source.Line) bool {
	return slices.Contains([]string{"subject", "fault", "memory", "expect"}, strings.ToLower(words(line)[0]))
}

// ReadCase reads a case of one of the subjects. Bad input gives a [*source.Error].
func ReadCase(file string, r io.Reader, subjects ...*Subject) (*Case, error) {
	text, err := source.Read(file, r, maxCaseSize)
	if err != nil {
		return nil, err
	}
	lines := source.Lines(file, text)
	if len(lines) == 0 {
		return nil, &source.Error{File: file, Cause: "empty, and so not a case"}
	}
	if err := readVersion(lines[0]); err != nil {
		return nil, err
	}
	if len(lines) > maxCaseLines {
		return nil, lines[maxCaseLines].Errorf("the case passes the limit of %d lines", maxCaseLines)
	}
	end := 1
	for end < len(lines) && isHeader(lines[end]) {
		end++
	}
	c := &Case{File: file}
	if err := c.readHeader(lines[0], lines[1:end], subjects); err != nil {
		return nil, err
	}
	body := lines[end:]
	if len(body) > 0 && is(body[0], "scenario") {
		body = body[1:]
	}
	if i := slices.IndexFunc(body, func(l source.Line) bool { return is(l, "schedule") }); i >= 0 {
		if err := c.readSchedule(body[i+1:]); err != nil {
			return nil, err
		}
		body = body[:i]
	}
	c.Scenario, err = watched(0, func(w *worker) (string, error) {
		sc, err := c.parse(body)
		if err != nil {
			return "", err
		}
		w.moves.Add(1)
		return sc.text(), nil
	})
	if err != nil {
		return nil, c.named(err)
	}
	return c, nil
}

// named puts the case's file before an error that has no place.
func (c *Case) named(err error) error {
	if _, placed := errors.AsType[*source.Error](err); placed || c.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.File, err)
}

// parse reads the lines of the scenario, and gives a place to an error that has none.
func (c *Case) parse(lines []source.Line) (scenario, error) {
	sc, err := c.Subject.parse(lines)
	if err == nil {
		return sc, nil
	}
	if placed, ok := errors.AsType[*source.Error](err); ok && placed.File != "" {
		return nil, err
	} else if ok {
		return nil, &source.Error{File: c.File, Line: placed.Line, Cause: placed.Cause}
	}
	return nil, c.errorf("%v", err)
}

func (c *Case) errorf(format string, args ...any) error {
	return &source.Error{File: c.File, Cause: fmt.Sprintf(format, args...)}
}

func readVersion(line source.Line) error {
	w := words(line)
	if len(w) != 3 || !strings.EqualFold(w[0]+" "+w[1], "oblige case") {
		return line.Errorf("not a case: it must start with \"oblige case %d\"", caseVersion)
	}
	version, err := strconv.Atoi(w[2])
	switch {
	case err != nil || version < 1:
		return line.Errorf("%q is not a version of the case format", w[2])
	case version > caseVersion:
		return line.Errorf("%s", source.Newer("case", version, caseVersion))
	}
	return nil
}

func (c *Case) readHeader(first source.Line, lines []source.Line, subjects []*Subject) error {
	header := map[string][]source.Line{}
	for _, line := range lines {
		w := words(line)
		key := strings.ToLower(w[0])
		switch {
		case len(header[key]) > 0 && key != "fault":
			return line.Errorf("a second %q line; the first is line %d", key, header[key][0].Number)
		case key == "expect" && len(w) != 2 && len(w) != 3:
			return line.Errorf(`say "expect holds", "expect ID" or "expect ID CLAUSE"`)
		case key != "expect" && len(w) != 2:
			return line.Errorf("%q takes one name", key)
		}
		header[key] = append(header[key], line)
	}
	if len(header["subject"]) == 0 {
		return first.Errorf(`a "subject" line must follow`)
	}

	var err error
	if c.Subject, err = choose(header["subject"][0], 1, "subject", subjects, func(s *Subject) string { return s.Name }); err != nil {
		return err
	}
	for _, line := range header["fault"] {
		fault, err := choose(line, 1, "fault", c.Subject.Faults, func(f Fault) string { return f.Name })
		if err != nil {
			return err
		}
		c.Faults = append(c.Faults, fault.Name)
	}
	for _, line := range header["memory"] {
		if c.Memory, err = choose(line, 1, "memory model", []Memory{SC, TSO}, func(m Memory) string { return string(m) }); err != nil {
			return err
		}
	}
	for _, line := range header["expect"] {
		err = c.readExpectation(line)
	}
	return err
}

func (c *Case) readExpectation(line source.Line) error {
	if is(line, "expect holds") {
		return nil
	}
	info, err := choose(line, 1, "obligation", c.Subject.infos(), func(i *obligations.Info) string { return i.ID })
	if err != nil {
		return err
	}
	if c.Expect.ID = info.ID; len(words(line)) == 2 {
		return nil
	}
	all := append(clauses(info), obligations.Label{Name: obligations.Conclusion})
	clause, err := choose(line, 2, "breakable clause", all, func(l obligations.Label) string { return l.Name })
	c.Expect.Broken = clause.Name
	return err
}

// choose finds the option that a word of the line names, in any letter case.
func choose[T any](line source.Line, word int, kind string, options []T, name func(T) string) (T, error) {
	typed := words(line)[word]
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = name(option)
	}
	i := slices.Index(names, typed)
	if i < 0 {
		i = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, typed) })
	}
	if i < 0 {
		var none T
		return none, line.Errorf("unknown %s %q%s", kind, typed, suggest.Hint(typed, names))
	}
	return options[i], nil
}

func (c *Case) readSchedule(lines []source.Line) error {
	c.Schedule = sched.Schedule{}
	for _, line := range lines {
		segment, err := sched.ParseSegment(strings.Join(words(line), " "))
		if err != nil {
			return line.Errorf("%v", err)
		}
		if segment.Flush && c.Memory != TSO {
			return line.Errorf(`a flush needs the line "memory tso" in the header`)
		}
		c.Schedule = append(c.Schedule, segment)
	}
	return nil
}

// clauses lists what can break in an obligation, but for its conclusion.
func clauses(info *obligations.Info) []obligations.Label {
	return slices.DeleteFunc(info.Clauses(), func(l obligations.Label) bool {
		return l.Role == obligations.RolePremise
	})
}
