package detach

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// The process gets a hidden console, which its own children share. With none, each would open a window.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// inputFile returns a file that is gone once its last user has closed it.
func inputFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "session-health-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// Group keeps cmd from opening a window. The end of its context kills cmd alone.
func Group(cmd *exec.Cmd) { cmd.SysProcAttr = apart() }
