//go:build !windows

package detach

import (
	"os"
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
