package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/oblige/oblige/heap"
)

// session is a process that has answered hello.
type session struct {
	*process
	collects int
	// history is every program that the process has been given, with resets between them.
	history program

	machine machine
	effects []effect
	reply   reply
}

// startUp is how many times longer a driver may take over hello: it may have to be compiled first.
const startUp = 4

func open(ctx context.Context, command []string, timeout time.Duration) (*session, error) {
	p, err := start(ctx, command)
	if err != nil {
		return nil, err
	}
	p.timeout = startUp * timeout
	p.send(func(b []byte) []byte { return append(b, hello...) })
	line, err := p.receive()
	var g greeting
	switch {
	case errors.Is(err, errTimeout):
		err = fmt.Errorf("the driver did not answer hello within %v; does it flush each reply?%s", p.timeout, p.lastWords())
	case errors.Is(err, errLongReply):
		err = malformed(hello, nil, errLongReply)
	case errors.Is(err, errEnded):
		err = fmt.Errorf("the driver ended (%v) before it answered hello%s", p.cmd.ProcessState, p.lastWords())
	case err == nil:
		if g, err = parseGreeting(line); err != nil {
			err = malformed(hello, line, err)
		}
	}
	if err != nil {
		p.stop(0)
		return nil, err
	}
	p.slowest, p.pace = 0, pace{}
	return &session{process: p, collects: *g.Collects}, nil
}

// run sends all of p, and has o judge the replies until one does harm.
// After that, or after an error, the session is of no more use.
func (s *session) run(p program, o *observer) (requests int, err error) {
	if s.history != nil {
		s.history = append(s.history, op{verb: opReset})
	}
	s.history = append(slices.Grow(s.history, 1), p...)
	o.begin(heap.Cell(len(s.machine.objects)), s.collects)
	s.effects = s.machine.plan(s.effects[:0], p, s.collects)
	s.send(func(b []byte) []byte {
		for _, e := range s.effects {
			b = appendRequest(b, e)
		}
		return b
	})
	for i, e := range s.effects {
		line, err := s.receive()
		switch {
		case errors.Is(err, errTimeout):
			o.silent(silence{request: e.op, waited: s.timeout, lastWords: s.lastWords()})
		case errors.Is(err, errEnded):
			o.silent(silence{request: e.op, exit: s.cmd.ProcessState, lastWords: s.lastWords()})
		case errors.Is(err, errLongReply):
			return i, malformed(appendRequest(nil, e), nil, err)
		case err != nil:
			return i, err
		default:
			if err = s.reply.parse(line, e.verb); err == nil {
				err = o.observe(e, &s.reply)
			}
			if err != nil {
				return i, malformed(appendRequest(nil, e), line, err)
			}
		}
		if o.harmed() {
			return i + 1, nil
		}
	}
	o.silent(silence{})
	return len(s.effects), nil
}
