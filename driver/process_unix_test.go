//go:build unix

package driver

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/oblige/oblige/props"
)

func TestAWaitThatTimesOutDoesNotSlowShrinking(t *testing.T) {
	t.Parallel()
	s, err := open(t.Context(), toyCommand("deletion"), time.Minute)
	require.NoError(t, err)
	defer s.stop(0)
	s.timeout = 50 * time.Millisecond
	s.send(func(b []byte) []byte { return b })
	_, err = s.receive()
	assert.ErrorIs(t, err, errTimeout)
	assert.Zero(t, s.slowest)
}

func TestAHangIsAViolationAndEndsTheChildren(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, unix.Mkfifo(pipe, 0o600))
	// The driver's child holds the pipe open for as long as it lives.
	childEnded := make(chan error)
	go func() {
		f, err := os.Open(pipe)
		if err == nil {
			defer f.Close()
			_, err = io.ReadAll(f)
		}
		childEnded <- err
	}()

	subject := Subject(t.Context(), Config{Command: toyCommand("deletion", "hang", pipe), Timeout: time.Second})
	c, err := props.ReadCase("hang.case", strings.NewReader("oblige case 1\nsubject driver\nnew r0\nstore r0.f0 = r0\n"), subject)
	require.NoError(t, err)
	r, err := Replay(t.Context(), props.Options{}, c)
	require.NoError(t, err)
	found := violation(t, r)
	assert.Equal(t, "driver/no_hang", found.ID)
	assert.Equal(t, `the driver did not answer "store r0.f0 = r0" within 1s`, found.Values)
	select {
	case err := <-childEnded:
		assert.NoError(t, err)
	case <-time.After(30 * time.Second):
		t.Error("the driver's child lives on")
	}
}
