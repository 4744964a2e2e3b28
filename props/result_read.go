package props

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/source"
)

// MaxResultSize is the most bytes that a saved result may have.
const MaxResultSize = 128 << 20

// ReadResult reads a [Result] from its JSON form. Bad input gives a [*source.Error].
func ReadResult(file string, r io.Reader) (*Result, error) {
	text, err := source.Read(file, r, MaxResultSize)
	if err != nil {
		return nil, err
	}
	// A newer version may have changed the type of a field, so the version is looked at before such an error.
	var result Result
	err = json.Unmarshal([]byte(text), &result)
	bad := &source.Error{File: file}
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case malformed:
		bad.Line, bad.Cause = 1+strings.Count(text[:syntax.Offset], "\n"), "not JSON: "+err.Error()
	case result.Version > ResultVersion:
		bad.Cause = source.Newer("result", result.Version, ResultVersion)
	case result.Version < 1:
		bad.Cause = "not the --json result of a check"
	case err != nil:
		bad.Cause = err.Error()
	default:
		bad.Cause = result.flaw()
	}
	if bad.Cause != "" {
		return nil, bad
	}
	return &result, nil
}

// flaw says what makes a decoded result unfit for use, or is empty.
func (r *Result) flaw() string {
	if s := r.Shard; s != nil && (s.Index < 0 || s.Index >= s.Count) {
		return fmt.Sprintf("there is no shard %v", s)
	}
	verdicts := []obligations.Verdict{obligations.Holds, obligations.Violated, obligations.Vacuous, obligations.Undecided, obligations.NotChecked}
	for _, o := range r.Outcomes {
		c := o.Counterexample
		switch {
		case o.Obligation == nil:
			return fmt.Sprintf("the result for %q lacks its obligation", o.ID)
		case !slices.Contains(verdicts, o.Verdict):
			return fmt.Sprintf("the result for %q has the unknown verdict %q", o.ID, o.Verdict)
		case (o.Verdict == obligations.Violated) != (c != nil), c != nil && (c.ID != o.ID || c.Subject != o.Subject):
			return fmt.Sprintf("the verdict on %q does not match its counterexample", o.ID)
		}
	}
	return ""
}
