package main

import (
	"os"
	"syscall"
)

func peakMegabytes(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024 //nolint:unconvert // int32 on 32-bit platforms
}
