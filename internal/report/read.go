package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
)

// Read reads the --json result of a check, or that of faults.
func Read(file string, r io.Reader) (*Report, error) {
	text, err := source.Read(file, r, props.MaxResultSize)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "[") || !json.Valid([]byte(text)) {
		check, err := props.ReadResult(file, strings.NewReader(text))
		return &Report{Check: check}, err
	}
	var faults []props.FaultResult
	err = json.Unmarshal([]byte(text), &faults)
	switch {
	case slices.ContainsFunc(faults, func(f props.FaultResult) bool { return f.Version > props.ResultVersion }):
		return nil, &source.Error{File: file, Cause: fmt.Sprintf("the result is newer than the version %d that this oblige reads: upgrade oblige", props.ResultVersion)}
	case err != nil:
		return nil, &source.Error{File: file, Cause: err.Error()}
	case len(faults) == 0 || slices.ContainsFunc(faults, func(f props.FaultResult) bool { return f.Version < 1 }):
		return nil, &source.Error{File: file, Cause: "not the --json result of a check or of faults"}
	}
	return &Report{Faults: faults}, nil
}
