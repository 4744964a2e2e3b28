package driver

import (
	"context"
	"io"
	"os"
	"time"
)

// pipeRoom is how much an empty pipe is sure to take without blocking.
const pipeRoom = 4 << 10

// adopt takes over the read end of a pipe. A read ends once over is done.
func adopt(over context.Context, f *os.File) (io.ReadCloser, error) {
	context.AfterFunc(over, func() { f.Close() })
	return f, nil
}

// nap does nothing, because the shortest sleep is longer than most programs.
func nap(time.Duration) {}
