package files

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// Program returns how a host's file should name the binary. A file that is shared with
// other people names the bare command if it can.
func (j *Job) Program(shared bool) string {
	onPath, found := j.LookPath(Name)
	if inNodeModules(j.Executable) {
		// What is on PATH is then some package manager's way of starting Node, unless it is the copy.
		program := j.keepCopy()
		if shared && found && SameFile(onPath, program) {
			return Name
		} else if shared {
			j.Note("npm's %s starts through Node, which would slow every hook, so the shared files name the binary by its path on this machine. Before you commit them, install again from a binary that is on PATH.", Name)
		}
		return program
	}
	if target, err := filepath.EvalSymlinks(onPath); found && err == nil && inNodeModules(target) {
		found = false
	}
	if found && shared {
		return Name
	}
	program := j.Executable
	switch {
	case found && SameFile(onPath, program):
		program = onPath // a package manager's link outlives the version that it points to
	case isTemporary(program):
		program = j.keepCopy()
	}
	if shared {
		j.Note("%s is not on PATH, so the shared files name it by its path on this machine. Put it on PATH and install again before you commit them.", Name)
	}
	return program
}

// keepCopy copies the running binary to a place that lasts, and returns that place.
func (j *Job) keepCopy() string {
	program := j.copyPath()
	data, err := os.ReadFile(j.Executable)
	j.Fail(err)
	j.Put(program, data)
	j.read(program).mode = 0o700
	return program
}

func (m *Machine) copyPath() string {
	return filepath.Join(m.Dirs.State, "bin", Name+filepath.Ext(m.Executable))
}

// IsOutdatedCopy reports whether a registered program is the copy of another build than the one
// that npm now gives, as it is between an upgrade and the next `install`.
func (m *Machine) IsOutdatedCopy(program string) bool {
	if !inNodeModules(m.Executable) || !SameFile(program, m.copyPath()) {
		return false
	}
	kept, keptErr := os.ReadFile(program)
	running, err := os.ReadFile(m.Executable)
	return keptErr == nil && err == nil && !bytes.Equal(kept, running)
}

// inNodeModules recognises what npm and its like install. None of it lasts: the cache of npx is
// cleared, and a global package goes with its version of Node.
func inNodeModules(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// isTemporary recognises what `go run` builds, in a temporary folder or in the build cache.
func isTemporary(executable string) bool {
	const cacheEntry = 64 + len("-d")
	dir := filepath.Base(filepath.Dir(executable))
	return strings.Contains(executable, "go-build") && dir == "exe" || len(dir) == cacheEntry && strings.HasSuffix(dir, "-d")
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// LookPath finds a program as a host would, but never in a folder relative to the project.
func (m *Machine) LookPath(program string) (string, bool) {
	if strings.ContainsAny(program, `/\`) {
		path, err := exec.LookPath(program)
		return path, err == nil
	}
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		if program == Name && inNodeModules(dir) {
			continue // npx puts this folder on PATH for one command only
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return path, true
		}
	}
	return "", false
}

// Quote makes a program one word of a command line on this system.
func Quote(program string) string { return quoteFor(runtime.GOOS, program) }

func quoteFor(system, program string) string {
	if system == "windows" { // Git Bash and cmd both take forward slashes in double quotes
		program = strings.ReplaceAll(program, `\`, "/")
	}
	plain := !strings.ContainsFunc(program, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("/._-:", r)
	})
	switch {
	case plain:
		return program
	case system == "windows":
		return `"` + program + `"`
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
}

// OurProgram returns the program of a command line that runs our subcommand.
func (m *Machine) OurProgram(command, subcommand string) (string, bool) {
	program, found := strings.CutSuffix(strings.TrimSpace(command), " "+subcommand)
	if n := len(program); n > 2 && program[0] == program[n-1] && (program[0] == '\'' || program[0] == '"') {
		program = strings.ReplaceAll(program[1:n-1], `'\''`, "'")
	}
	base := strs.BaseName(program)
	return program, found && (strings.HasPrefix(base, Name) && !strings.Contains(base, " ") || filepath.FromSlash(program) == m.Executable)
}
