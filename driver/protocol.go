package driver

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/oblige/oblige/heap"
)

// Protocol is the version of the protocol that this package speaks.
const Protocol = 1

// maxCollects bounds a driver's promise, since each program makes that many collections twice.
const maxCollects = 1000

var hello = fmt.Appendf(nil, `{"op":"hello","protocol":%d}`+"\n", Protocol)

// greeting is the reply to hello.
type greeting struct {
	Protocol *int   `json:"protocol"`
	Name     string `json:"name"`
	Collects *int   `json:"collects"`
}

func parseGreeting(line []byte) (g greeting, err error) {
	switch err := unmarshal(line, &g); {
	case err != nil:
		return g, err
	case g.Protocol == nil:
		return g, errors.New(`it has no "protocol"`)
	case *g.Protocol != Protocol:
		return g, fmt.Errorf("the driver speaks protocol %d, and this version of oblige speaks %d", *g.Protocol, Protocol)
	case g.Collects == nil || *g.Collects < 0 || *g.Collects > maxCollects:
		return g, fmt.Errorf(`"collects" must be a number from 0 to %d`, maxCollects)
	}
	return g, nil
}

// appendRequest appends the request for e.
func appendRequest(b []byte, e effect) []byte {
	member := func(name string, digit uint8) { b = append(append(b, name...), '0'+digit) }
	b = append(append(append(b, `{"op":"`...), verbs[e.verb]...), '"')
	if e.verb <= opDrop {
		member(`,"root":`, e.root)
	}
	switch e.verb {
	case opNew:
		b = strconv.AppendUint(append(b, `,"id":`...), uint64(e.value), 10)
	case opLoad:
		member(`,"field":`, e.field)
		member(`,"into":`, e.other)
	case opStore:
		member(`,"field":`, e.field)
		if e.other == null {
			b = append(b, `,"value":null`...)
		} else {
			member(`,"value":`, e.other)
		}
	}
	return append(b, "}\n"...)
}

// reply is the reply to any other request.
type reply struct {
	// ID is 0 for null.
	ID    heap.Cell   `json:"id"`
	Freed []heap.Cell `json:"freed"`
}

// absent is the ID of a reply that has none.
const absent = ^heap.Cell(0)

func (r *reply) parse(line []byte, to verb) error {
	r.ID, r.Freed = absent, r.Freed[:0]
	if string(line) != "{}" {
		if err := unmarshal(line, r); err != nil {
			return err
		}
	}
	if to == opLoad && r.ID == absent {
		return errors.New(`it has no "id"`)
	}
	return nil
}

func unmarshal[T greeting | reply](line []byte, into *T) error {
	if !bytes.HasPrefix(line, []byte("{")) {
		return errors.New("it is not a JSON object; anything else that a driver prints belongs on standard error")
	}
	err := json.Unmarshal(line, into)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %s has the wrong type", wrong.JSONPointer)
	}
	return err
}

// malformed describes a reply that breaks the protocol.
func malformed(request, line []byte, cause error) error {
	return fmt.Errorf("malformed reply from the driver: %w\n  request: %s\n  reply:   %#.200q", cause, bytes.TrimSpace(request), line)
}
