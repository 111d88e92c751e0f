package host

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// Running reports whether a client's process is still there. On Linux, the time at which it
// started tells it from a later process with the same id.
func Running(pid int, started string) bool {
	if pid <= 0 {
		return false
	}
	if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil {
		// The fields are counted from the end of the program's name, which may hold anything.
		const state, startTime = 0, 19
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		return len(fields) > startTime && fields[state] != "Z" && (started == "" || fields[startTime] == started)
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	if runtime.GOOS == "windows" { // there, finding a process opens it
		return true
	}
	err = process.Signal(syscall.Signal(0)) // sends nothing
	return err == nil || errors.Is(err, os.ErrPermission)
}
