package driver

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
)

// Obligations are those that a driver is held to: the heap contract, and that it answers.
var Obligations = slices.Concat(heap.Obligations, []obligations.Statement{noCrash, noHang})

var noCrash = obligations.New(obligations.Spec[silence]{
	ID:    "driver/no_crash",
	Gloss: "The driver does not end before its input does.",
	Ours:  true,
	Then:  func(s silence) bool { return s.exit == nil },
})

var noHang = obligations.New(obligations.Spec[silence]{
	ID:    "driver/no_hang",
	Gloss: "The driver answers each request within the time limit.",
	Ours:  true,
	Then:  func(s silence) bool { return s.waited == 0 },
})

// silence says why a program was not answered to its end. It is zero if it was.
type silence struct {
	request   op
	exit      *os.ProcessState
	waited    time.Duration
	lastWords string
}

func (s silence) String() string {
	if s.exit != nil {
		return fmt.Sprintf("the driver ended (%v) instead of answering %q%s", s.exit, s.request, s.lastWords)
	}
	return fmt.Sprintf("the driver did not answer %q within %v%s", s.request, s.waited, s.lastWords)
}
