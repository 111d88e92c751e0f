//go:build !windows

package detach

import (
	"os"
	"os/exec"
	"syscall"
)

func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// inputFile returns a file that is gone once its last user has closed it.
func inputFile() (*os.File, error) {
	file, err := os.CreateTemp("", "session-health-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// Group makes the end of cmd's context kill what cmd has started too.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = apart()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
