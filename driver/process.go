package driver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/oblige/oblige/source"
)

const (
	// maxReply is the longest line that a driver may print.
	maxReply = 16 << 20
	// keptStderr is how much of the end of a driver's standard error is shown.
	keptStderr = 4 << 10
	// grace is how long a driver has to end by itself.
	grace = 500 * time.Millisecond
)

// process is a running command, with everything that it starts.
type process struct {
	cmd    *exec.Cmd
	kill   context.CancelCauseFunc
	killed context.Context
	exited chan struct{}
	stdin  io.WriteCloser
	stdout io.ReadCloser
	lines  *bufio.Scanner
	stderr tail
	// written holds the request buffer while no write is under way.
	written chan []byte

	// timeout is how long a reply may take, and slowest the longest wait for one that came.
	timeout, slowest time.Duration
	watchdog         *time.Timer
	watching         bool
	pace             pace
}

// Why no reply came.
var (
	errTimeout   = errors.New("timed out")
	errEnded     = errors.New("ended")
	errLongReply = fmt.Errorf("it is longer than the limit of %d bytes", maxReply)
)

// start runs command. Once ctx is done, it has a moment to finish its work and is then ended.
func start(ctx context.Context, command []string) (*process, error) {
	p := &process{exited: make(chan struct{}), written: make(chan []byte, 1)}
	p.written <- nil
	p.killed, p.kill = context.WithCancelCause(context.Background())
	p.cmd = exec.CommandContext(p.killed, command[0], command[1:]...)
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, grace
	isolate(p.cmd)
	p.cmd.Cancel = func() error { return killTree(p.cmd.Process) }

	// Wait would close a StdoutPipe, and lose the last replies of a driver that crashes.
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	if p.stdout, err = adopt(p.killed, ours); err != nil {
		return nil, err
	}
	p.cmd.Stdout = theirs
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.stdout.Close()
		return nil, fmt.Errorf("cannot start the driver: %w", err)
	}
	p.lines = bufio.NewScanner(source.Decode(p))
	p.lines.Buffer(nil, maxReply)
	// Half a line is a sign of a crash, not a reply.
	p.lines.Split(func(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) })
	p.watchdog = time.AfterFunc(time.Hour, func() { p.kill(errTimeout) })
	p.watchdog.Stop()
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { p.kill(ctx.Err()) }) })
	go func() {
		defer close(p.exited)
		defer forget()
		_ = p.cmd.Wait() // ProcessState has the outcome
		_ = killTree(p.cmd.Process)
	}()
	return p, nil
}

// send writes requests while the caller reads, so that neither pipe fills for good.
func (p *process) send(appendRequests func([]byte) []byte) {
	p.watch() // a driver that answers without reading blocks a write
	requests := appendRequests((<-p.written)[:0])
	write := func() {
		_, _ = p.stdin.Write(requests) // a driver that has gone is noticed by receive
		p.written <- requests
	}
	if len(requests) <= pipeRoom {
		write()
	} else {
		go write()
	}
	p.pace.expect(bytes.Count(requests, []byte("\n")))
}

// watch starts the time limit on a reply, unless it is running.
func (p *process) watch() {
	if !p.watching {
		p.watching = true
		p.watchdog.Reset(p.timeout)
	}
}

func (p *process) unwatch() {
	if p.watching {
		p.watching = false
		p.watchdog.Stop()
	}
}

// Read waits for more of the driver's output.
func (p *process) Read(b []byte) (int, error) {
	p.watch()
	began := time.Now()
	p.pace.rest()
	n, err := p.stdout.Read(b)
	if n > 0 {
		p.slowest = max(p.slowest, time.Since(began))
	}
	return n, err
}

// receive returns the next line that is not blank, or why none came.
func (p *process) receive() ([]byte, error) {
	defer p.unwatch()
	for p.lines.Scan() {
		if line := bytes.TrimSpace(p.lines.Bytes()); len(line) > 0 {
			p.pace.replied()
			return line, nil
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, errLongReply
	}
	<-p.exited
	return nil, cmp.Or(context.Cause(p.killed), errEnded)
}

// stop ends the process, after giving it patience to do so itself at the end of its input.
func (p *process) stop(patience time.Duration) {
	p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(patience):
	}
	p.kill(nil)
	<-p.exited
	p.stdout.Close()
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-keptStderr, 0):]
	return len(b), nil
}

// lastWords quotes the standard error of a process that has exited.
func (p *process) lastWords() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(p.stderr), "\uFFFD"))
	if text == "" {
		return ""
	}
	return "\nits standard error:\n" + text
}
