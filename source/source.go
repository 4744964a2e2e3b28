// Package source reads the text files that people write, and places errors in them.
package source

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error is bad input, with its place. Line is 0 if the whole file is at fault.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Line is one line of a file, without its ending.
type Line struct {
	File   string
	Number int
	Text   string
}

// Errorf reports bad input on this line.
func (l Line) Errorf(format string, args ...any) error {
	return &Error{File: l.File, Line: l.Number, Cause: fmt.Sprintf(format, args...)}
}

// Newer is the cause for refusing a stored format, such as "case", of a later version than the one known.
func Newer(format string, version, known int) string {
	return fmt.Sprintf("the %s is of version %d, newer than the version %d that this oblige reads: upgrade oblige", format, version, known)
}

// Decode returns the text of r as UTF-8, honouring a byte-order mark.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns the whole text of r, and refuses more than limit bytes.
func Read(file string, r io.Reader, limit int64) (string, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(r), limit+1))
	if err != nil {
		return "", &Error{File: file, Cause: err.Error()}
	}
	if int64(len(text)) > limit {
		return "", &Error{File: file, Cause: fmt.Sprintf("larger than the limit of %d bytes", limit)}
	}
	return string(text), nil
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// LineFeeds makes each line of text end in a line feed alone, however it was saved.
func LineFeeds(text string) string { return lineEndings.Replace(text) }

// ScanLines is [bufio.ScanLines] for a stream whose lines may also end in a carriage return alone.
func ScanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, b := range data {
		// A return at the very end may be the first half of CRLF.
		if b == '\r' && i+1 < len(data) && data[i+1] != '\n' {
			return i + 1, data[:i], nil
		} else if b == '\n' {
			break
		}
	}
	return bufio.ScanLines(data, atEOF)
}

// Lines splits text into trimmed lines, leaving out blank ones and those that start with #.
func Lines(file, text string) []Line {
	// A slice that grew would take several times its size, and a case can have 8 million lines.
	text, count := LineFeeds(text), 0
	for range each(file, text) {
		count++
	}
	return slices.AppendSeq(slices.Grow([]Line(nil), count), each(file, text))
}

// each takes text whose lines end in line feeds.
func each(file, text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(Line{File: file, Number: number, Text: line}) {
				return
			}
		}
	}
}
