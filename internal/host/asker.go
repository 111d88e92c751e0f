package host

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sessionhealth/internal/opinion/ask"
)

// Consultant is a host whose client can put one question to a model, with no tools.
type Consultant interface {
	// Client describes the client that started this process.
	Client(env Env) ask.Client
	// Asker returns a way to the session's own provider, or ask.ErrProvider. It sends nothing.
	Asker(env Env, session ask.Session) (ask.Asker, error)
}

// Process returns the program and the arguments of a running process, and its parent, on a system
// that has /proc.
func Process(pid int) (program string, args []string, parent int) {
	dir := filepath.Join("/proc", strconv.Itoa(pid))
	program, _ = os.Readlink(filepath.Join(dir, "exe"))
	line, _ := os.ReadFile(filepath.Join(dir, "cmdline"))
	status, _ := os.ReadFile(filepath.Join(dir, "status"))
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	id, _, _ := strings.Cut(rest, "\n")
	parent, _ = strconv.Atoi(id)
	return program, strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")[1:], parent
}
