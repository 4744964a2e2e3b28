package props

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/source"
)

// The limits on a saved result. Bytes alone do not bound memory: "{}" becomes a struct of a hundred times its size.
const (
	maxResultSize = 64 << 20
	// maxText is above the limit of a case, and leaves room for markup to be escaped.
	maxText = 20 << 20
	// maxEntries bounds one list or object, and maxElements all the lists together.
	maxEntries  = 50_000
	maxElements = 500_000
)

// ReadResult reads a [Result] from its JSON form. Bad input gives a [*source.Error].
func ReadResult(file string, r io.Reader) (*Result, error) {
	result, faults, err := ReadResultOrFaults(file, r)
	if faults != nil {
		return nil, &source.Error{File: file, Cause: "the result of faults, not of a check"}
	}
	return result, err
}

// ReadResultOrFaults is [ReadResult] for a file that may instead hold a list of [FaultResult].
func ReadResultOrFaults(file string, r io.Reader) (*Result, []FaultResult, error) {
	text, err := source.Read(file, r, maxResultSize)
	if err != nil {
		return nil, nil, err
	}
	saved := savedResult{file, text}
	// A newer version may have changed the type of a field, so the version is looked at first.
	switch version, err := saved.survey(); {
	case err != nil:
		return nil, nil, err
	case version > ResultVersion:
		return nil, nil, saved.refuse(source.Newer("result", version, ResultVersion))
	case version < 1:
		return nil, nil, saved.refuse("not the --json result of a check or of faults")
	case strings.TrimSpace(text)[0] == '[':
		faults, err := decode(saved, faultsFlaw)
		return nil, faults, err
	}
	result, err := decode(saved, (*Result).flaw)
	return result, nil, err
}

// savedResult is the text of a result.
type savedResult struct{ file, text string }

func (s savedResult) refuse(cause string) error { return &source.Error{File: s.file, Cause: cause} }

func (s savedResult) errorAt(offset int64, format string, args ...any) error {
	line := 1 + strings.Count(source.LineFeeds(s.text[:offset]), "\n")
	return source.Line{File: s.file, Number: line}.Errorf(format, args...)
}

// survey checks the syntax and the limits without building anything, and returns the greatest version that is stated.
func (s savedResult) survey() (version int, err error) {
	d := jsontext.NewDecoder(strings.NewReader(s.text))
	// The version is a member of the document or, if that is a list, of its elements.
	top := 1
	if d.PeekKind() == '[' {
		top = 2
	}
	for elements, isVersion := 0, false; ; {
		depth, start := d.StackDepth(), d.InputOffset()
		in, before := d.StackIndex(depth)
		token, err := d.ReadToken()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return 0, s.errorAt(syntax.ByteOffset, "not JSON: %v", syntax.Err)
		} else if err != nil {
			return 0, s.refuse("empty, and so not a result")
		}
		if isVersion {
			n, err := strconv.Atoi(token.String())
			if err != nil || token.Kind() != '0' {
				return 0, s.errorAt(start, `"version" must be a whole number, such as %d`, ResultVersion)
			}
			version = max(version, n)
		}
		isName := in == '{' && before%2 == 0
		isVersion = isName && depth == top && strings.EqualFold(token.String(), "version")
		switch {
		case d.StackDepth() == 0:
			return version, nil
		case d.StackDepth() < depth:
		case d.InputOffset()-start > maxText:
			return 0, s.errorAt(start, "a text passes the limit of %d bytes", maxText)
		case in == '[' && before == maxEntries, in == '{' && before == 2*maxEntries:
			return 0, s.errorAt(d.InputOffset(), "a list or an object passes the limit of %d entries", maxEntries)
		case in == '[':
			if elements++; elements > maxElements {
				return 0, s.errorAt(d.InputOffset(), "the lists together pass the limit of %d entries", maxElements)
			}
		}
	}
}

// strictly refuses a null that would read as 0, false or "", and so might turn a failure into a pass.
var strictly = json.JoinOptions(json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	notNull[int](), notNull[int64](), notNull[uint64](), notNull[bool](), notNull[string](),
	json.UnmarshalFromFunc(func(d *jsontext.Decoder, m *Memory) error {
		token, err := d.ReadToken()
		if *m = Memory(token.String()); err == nil && *m != SC && *m != TSO {
			return errors.New("the memory model must be sc or tso")
		}
		return err
	}),
)))

func notNull[T any]() *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ *T) error {
		if d.PeekKind() == 'n' {
			return errors.New("null cannot stand for a value")
		}
		return errors.ErrUnsupported
	})
}

// decode builds what the text describes, unless it has a flaw.
func decode[T any](s savedResult, flaw func(T) string) (T, error) {
	var value, none T
	err := json.UnmarshalRead(strings.NewReader(s.text), &value, strictly)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, strconv.ErrSyntax) {
			wrong.Err = errors.New("the value must be a count, in digits alone")
		}
		return none, s.errorAt(wrong.ByteOffset, "%.200s: %v", wrong.JSONPointer, cmp.Or(wrong.Err, errors.New("the value is of the wrong type")))
	} else if err != nil {
		return none, s.refuse("there is more after the result; a file holds one")
	}
	if cause := flaw(value); cause != "" {
		return none, s.refuse(cause)
	}
	return value, nil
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
		case o.RunInstances < 0 || o.ModelInstances < 0:
			return fmt.Sprintf("the result for %q has a negative count", o.ID)
		case o.Verdict == obligations.Holds && o.RunInstances == 0 && o.ModelInstances == 0:
			return fmt.Sprintf("%q is said to hold, on no instance", o.ID)
		}
	}
	return ""
}

func faultsFlaw(faults []FaultResult) string {
	for i, f := range faults {
		switch {
		case f.Version < 1 || f.Name == "":
			return fmt.Sprintf("entry %d is not the result of a fault", i+1)
		case f.Caught && f.By == "":
			return fmt.Sprintf("%q is said to be caught, by nothing", f.Name)
		}
	}
	return ""
}
