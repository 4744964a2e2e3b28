//go:build unix

package driver

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// pipeRoom is how much an empty pipe is sure to take without blocking.
const pipeRoom = 8 << 10

// quietPipe is the read end of a pipe that Go's poller does not watch. The
// poller would wake for every reply, which costs more than a fast driver's work.
type quietPipe struct {
	fd int
	// over ends a read, since a child that has left the group could hold the pipe open for ever.
	over context.Context
}

// adopt takes over the read end of a pipe.
func adopt(over context.Context, f *os.File) (io.ReadCloser, error) {
	defer f.Close()
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &quietPipe{fd, over}, unix.SetNonblock(fd, true)
}

func (p *quietPipe) Read(b []byte) (int, error) {
	for p.over.Err() == nil {
		switch n, err := unix.Read(p.fd, b); {
		case n > 0:
			return n, nil
		case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EINTR):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(p.fd), Events: unix.POLLIN}}, 100) // the next read has the outcome
		case err != nil:
			return 0, err
		default:
			return 0, io.EOF
		}
	}
	return 0, io.EOF
}

func (p *quietPipe) Close() error { return unix.Close(p.fd) }

// nap sleeps for less than the millisecond to which time.Sleep rounds up.
func nap(d time.Duration) {
	_, _ = unix.Select(0, nil, nil, nil, new(unix.NsecToTimeval(int64(d))))
}
