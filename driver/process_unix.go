//go:build unix

package driver

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives cmd a process group of its own, which its children inherit.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killTree(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
