package report

import (
	"io"

	"github.com/oblige/oblige/props"
)

// Read reads the --json result of a check, or that of faults.
func Read(file string, r io.Reader) (*Report, error) {
	check, faults, err := props.ReadResultOrFaults(file, r)
	return &Report{Check: check, Faults: faults}, err
}
