package driver

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate keeps Ctrl-C from reaching cmd, whose end would look like a crash.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killTree(p *os.Process) error {
	var killed error
	// WithHandle fails once p has been waited for, when its id may be another's.
	if err := p.WithHandle(func(uintptr) {
		killed = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
	}); err != nil {
		return err
	}
	return killed
}
