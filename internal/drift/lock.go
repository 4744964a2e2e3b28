// Package drift compares proof files with their locks and their obligations.
package drift

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/source"
)

const (
	// Extension makes a lock's name from its proof's.
	Extension = ".lock"

	version = 1
	maxSize = 32 << 20
)

// Lock is the accepted state of a proof file: names and fingerprints, and no proof text.
type Lock struct {
	entries  []entry
	accepted []gap
}

type entry struct {
	kind proof.Kind
	item
	hypotheses []item
}

type item struct{ name, fingerprint string }

// gap identifies a finding that a new lock does not cure.
type gap struct {
	kind             Kind
	name, hypothesis string
}

// NewLock locks the file as it is, and accepts no finding.
func NewLock(f *proof.File) *Lock {
	lock := &Lock{}
	for _, d := range f.Declarations {
		lock.entries = append(lock.entries, newEntry(d))
	}
	return lock
}

func newEntry(d *proof.Declaration) entry {
	e := entry{kind: d.Kind, item: item{d.Name, d.Fingerprint}}
	for _, h := range d.Hypotheses {
		e.hypotheses = append(e.hypotheses, item{h.Name, h.Fingerprint})
	}
	return e
}

// String prints the lock as a file.
func (l *Lock) String() string {
	var b strings.Builder
	line := func(start string, fields ...string) {
		b.WriteString(start)
		for _, f := range fields {
			if f != "" {
				b.WriteString(" " + awkward.ReplaceAllStringFunc(f, url.PathEscape))
			}
		}
		b.WriteByte('\n')
	}
	line("oblige lock", strconv.Itoa(version))
	for _, e := range l.entries {
		line(string(e.kind), e.name, e.fingerprint)
		for _, h := range e.hypotheses {
			line("  hypothesis", h.name, h.fingerprint)
		}
	}
	for _, g := range l.accepted {
		line("accepted", string(g.kind), g.name, g.hypothesis)
	}
	return b.String()
}

var (
	// awkward characters would split a field. Lean allows them in «a name».
	awkward      = regexp.MustCompile(`[%\pZ\p{Cc}]`)
	fingerprints = regexp.MustCompile(`^[0-9a-fA-F]{16}$`)
	entryKinds   = []proof.Kind{proof.Theorem, proof.Axiom, proof.Definition, proof.Context, proof.Unread}
)

// OpenLock reads the lock at path.
func OpenLock(path string) (*Lock, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readLock(path, f)
}

// readLock reads what String prints.
func readLock(file string, r io.Reader) (*Lock, error) {
	text, err := source.Read(file, r, maxSize)
	if err != nil {
		return nil, err
	}
	lines := source.Lines(file, text)
	if len(lines) == 0 {
		return nil, &source.Error{File: file, Cause: "the lock is empty"}
	}
	var v int
	if _, err := fmt.Sscanf(strings.ToLower(lines[0].Text), "oblige lock %d", &v); err != nil || v < 1 {
		return nil, lines[0].Errorf(`a lock starts with "oblige lock %d"`, version)
	}
	if v > version {
		return nil, lines[0].Errorf("%s", source.Newer("lock", v, version))
	}
	lock, seen := &Lock{}, map[string]bool{}
	for _, line := range lines[1:] {
		if err := lock.read(line, seen); err != nil {
			return nil, err
		}
	}
	return lock, nil
}

func (l *Lock) read(line source.Line, seen map[string]bool) error {
	fields := strings.Fields(line.Text)
	for i, f := range fields {
		var err error
		if fields[i], err = url.PathUnescape(f); err != nil {
			return line.Errorf("%v", err)
		}
	}
	switch keyword := strings.ToLower(fields[0]); {
	case keyword == "accepted":
		if len(fields) < 3 || len(fields) > 4 || !Kind(fields[1]).standing() {
			return line.Errorf(`expected "accepted FINDING NAME [HYPOTHESIS]"`)
		}
		l.accepted = append(l.accepted, gap{Kind(fields[1]), fields[2], strings.Join(fields[3:], "")})
	case keyword != "hypothesis" && !slices.Contains(entryKinds, proof.Kind(keyword)):
		return line.Errorf("no line of a lock starts with %q", fields[0])
	case len(fields) != 3 || !fingerprints.MatchString(fields[2]):
		return line.Errorf(`expected "%s NAME FINGERPRINT", with 16 hexadecimal digits`, keyword)
	case keyword == "hypothesis":
		if len(l.entries) == 0 || !l.entries[len(l.entries)-1].kind.IsStatement() {
			return line.Errorf("this hypothesis follows no theorem or axiom")
		}
		last := &l.entries[len(l.entries)-1]
		last.hypotheses = append(last.hypotheses, item{fields[1], strings.ToLower(fields[2])})
	case seen[fields[1]]:
		return line.Errorf("%s is locked twice", fields[1])
	default:
		seen[fields[1]] = true
		l.entries = append(l.entries, entry{kind: proof.Kind(keyword), item: item{fields[1], strings.ToLower(fields[2])}})
	}
	return nil
}
