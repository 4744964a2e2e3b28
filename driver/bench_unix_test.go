//go:build unix

package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/props"
)

// usage is wall time, and the processor time of this process and of its children.
type usage struct{ wall, self, children time.Duration }

func (u *usage) add(b *testing.B, f func()) {
	cpu := func(who int) time.Duration {
		var r syscall.Rusage
		require.NoError(b, syscall.Getrusage(who, &r))
		return time.Duration(r.Utime.Nano() + r.Stime.Nano())
	}
	start, self, children := time.Now(), cpu(syscall.RUSAGE_SELF), cpu(syscall.RUSAGE_CHILDREN)
	f()
	u.wall += time.Since(start)
	u.self += cpu(syscall.RUSAGE_SELF) - self
	u.children += cpu(syscall.RUSAGE_CHILDREN) - children
}

// BenchmarkCPython compares a check on one worker with the driver alone, which
// reads the same requests from a file. Its replies go to a pipe that is emptied
// every few milliseconds, so that it never has to wake a reader.
func BenchmarkCPython(b *testing.B) {
	python, err := exec.Command("python3", "-c", "import sys; print(end=sys.executable)").Output()
	if err != nil {
		b.Skip("no python3")
	}
	command := []string{string(python), "../examples/drivers/python/driver.py"}
	check := func(command ...string) {
		_, err := Check(b.Context(), props.Options{Seed: 1, Workers: 1}, Config{Command: command})
		require.NoError(b, err)
	}
	requests := filepath.Join(b.TempDir(), "requests")
	check(append([]string{"sh", "-c", `tee -a "$0" | "$@"`, requests}, command...)...)

	var alone, driven usage
	for b.Loop() {
		alone.add(b, func() {
			in, err := os.Open(requests)
			require.NoError(b, err)
			defer in.Close()
			cmd := exec.Command(command[0], command[1])
			cmd.Stdin = in
			out, err := cmd.StdoutPipe()
			require.NoError(b, err)
			replies, err := adopt(b.Context(), out.(*os.File))
			require.NoError(b, err)
			defer replies.Close()
			require.NoError(b, cmd.Start())
			for buffer := make([]byte, 64<<10); err == nil; _, err = replies.Read(buffer) {
				time.Sleep(4 * time.Millisecond)
			}
			require.NoError(b, cmd.Wait())
		})
		driven.add(b, func() { check(command...) })
	}
	b.ReportMetric(alone.children.Seconds()/float64(b.N), "s-alone")
	b.ReportMetric(100*(driven.wall.Seconds()/alone.wall.Seconds()-1), "%wall-added")
	b.ReportMetric(100*driven.self.Seconds()/alone.children.Seconds(), "%cpu-in-oblige")
	b.ReportMetric(100*(driven.children.Seconds()/alone.children.Seconds()-1), "%cpu-added-in-driver")
}
