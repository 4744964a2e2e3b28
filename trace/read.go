package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/oblige/oblige/internal/suggest"
	"github.com/oblige/oblige/source"
)

// reader reads one event at a time, and allocates nothing for most.
type reader struct {
	file  string
	lines *bufio.Scanner
	line  int

	input   bytes.Buffer
	decoder jsontext.Decoder
	// pairs are the members of the line, as slices of it.
	pairs []pair
	// threaded says that the latest event named its thread.
	threaded bool
}

type pair struct{ name, value []byte }

func newReader(file string, r io.Reader) (*reader, error) {
	rd := &reader{file: file, lines: bufio.NewScanner(source.Decode(r))}
	rd.lines.Buffer(make([]byte, maxLine), maxLine)
	rd.lines.Split(source.ScanLines)
	const start = `not a trace: it must start with {"oblige":"trace","version":%d}`
	switch err := rd.scan(); {
	case errors.Is(err, io.EOF):
		return nil, &source.Error{File: file, Cause: "the trace is empty"}
	case errors.Is(err, errNotJSON):
		return nil, rd.errorf(start+", and %v", Version, err)
	case err == nil && string(rd.find("oblige")) != `"trace"`:
		return nil, rd.errorf(start, Version)
	case err != nil:
		return nil, rd.errorf("%v", err)
	}
	switch version, err := strconv.Atoi(string(rd.find("version"))); {
	case err != nil || version < 1:
		return nil, rd.errorf(`the header's "version" must be a whole number, such as %d`, Version)
	case version > Version:
		return nil, rd.errorf("%s", source.Newer("trace", version, Version))
	}
	return rd, nil
}

func (r *reader) errorf(format string, args ...any) error {
	return source.Line{File: r.file, Number: r.line}.Errorf(format, args...)
}

// next reads an event into e. It returns io.EOF after the last.
func (r *reader) next(e *event) error {
	err := r.scan()
	if err == nil {
		err = r.decode(e)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return r.errorf("%v", err)
}

var errNotJSON = errors.New("the line is not one JSON object")

// scan splits the next line that is not blank into its members.
func (r *reader) scan() error {
	for r.line++; r.lines.Scan(); r.line++ {
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			return r.split(line)
		}
	}
	switch err := r.lines.Err(); {
	case err == nil:
		return io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the line is longer than the limit of %d bytes", maxLine)
	default:
		return err
	}
}

// A repeated name is found by decode, more cheaply.
var lenient = jsontext.AllowDuplicateNames(true)

func (r *reader) split(line []byte) error {
	r.input = *bytes.NewBuffer(line)
	d := &r.decoder
	d.Reset(&r.input, lenient)
	r.pairs = r.pairs[:0]
	// A value that the decoder returns is spoilt by its next call, so slices of the line stand in.
	token := func() ([]byte, error) {
		v, err := d.ReadValue()
		end := int(d.InputOffset())
		return line[end-len(v) : end], err
	}
	if line[0] != '{' {
		return errNotJSON
	}
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() == '"' {
		var p pair
		if p.name, err = token(); err == nil {
			p.value, err = token()
			p.name = unquote(p.name)
			r.pairs = append(r.pairs, p)
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: %w, at column %d", errNotJSON, syntax.Err, syntax.ByteOffset+1)
	} else if err != nil {
		return fmt.Errorf("%w: it is cut short", errNotJSON)
	} else if int(d.InputOffset()) < len(line) {
		return fmt.Errorf("%w: there is more after column %d", errNotJSON, d.InputOffset())
	}
	return nil
}

// unquote returns the text of a valid JSON string, or nil for another value.
func unquote(v []byte) []byte {
	if len(v) == 0 || v[0] != '"' {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, v)
	return text
}

// twice is the value of a name that a line repeats.
var twice = []byte("given twice")

// find returns the value of a member, or nil.
func (r *reader) find(name string) (value []byte) {
	for i := range r.pairs {
		if p := &r.pairs[i]; string(p.name) == name {
			if value != nil {
				return twice
			}
			value = p.value
		}
	}
	return value
}

func (r *reader) decode(e *event) error {
	name := r.find("event")
	*e = event{kind: kindNamed[string(unquote(name))], line: r.line}
	switch {
	case e.kind != nil:
	case r.find("oblige") != nil:
		return errors.New("a second trace starts here; a file holds one")
	case name == nil:
		return errors.New(`the line has no "event"`)
	default:
		return fmt.Errorf("unknown event %.40s%s", name, suggest.Hint(string(unquote(name)), slices.Sorted(maps.Keys(kindNamed))))
	}
	v := r.find(thread.name)
	r.threaded = v != nil
	err := thread.decode(v, e)
	for i := 0; err == nil && i < len(e.members); i++ {
		err = e.members[i].decode(r.find(e.members[i].name), e)
	}
	return err
}

func (m *member) decode(v []byte, e *event) error {
	if v == nil {
		if m.optional {
			return nil
		}
		return fmt.Errorf("%s has no %q", e.name, m.name)
	}
	var want string
	switch at := &e.at[m.place]; m.shape {
	case number:
		n, err := strconv.ParseInt(string(v), 10, 64)
		if *at = uint64(n); err != nil || n < m.min || n > m.max {
			want = fmt.Sprintf("a whole number from %d to %d", m.min, m.max)
		}
	case wide:
		var err error
		if string(v) != "null" {
			if *at, err = strconv.ParseUint(string(v), 10, 64); err != nil {
				want = "an unsigned whole number of at most 64 bits"
			}
		}
	case boolean:
		if string(v) == "true" {
			*at = 1
		} else if string(v) != "false" {
			want = "true or false"
		}
	case choice:
		i := slices.Index(m.words, string(unquote(v)))
		if *at = uint64(i); i < 0 {
			want = `one of "` + strings.Join(m.words, `", "`) + `"`
		}
	case prose:
		if e.text = string(unquote(v)); v[0] != '"' {
			want = "a string"
		}
	}
	if want != "" {
		return fmt.Errorf("%q is %.40s; it must be %s", m.name, v, want)
	}
	return nil
}
