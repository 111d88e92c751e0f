package ask

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/plumbing/detach"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

const (
	// Nested is set in the environment of every child, so that a hook which the child runs asks nothing.
	Nested = "SESSION_HEALTH_ASKING"
	// Timeout is how long an answer may take, unless the question is Long.
	Timeout = time.Minute

	longTimeout = 10 * time.Minute
	maxOutput   = 4 << 20
)

// Child runs programs in an empty private folder. In a project's folder a client would obey that
// project's settings, which can name programs to run.
type Child struct {
	// Env is added to this process's environment.
	Env []string

	root string
}

// NewChild makes the folder, which Close removes.
func NewChild() (*Child, error) {
	root, err := os.MkdirTemp("", "session-health-")
	if err == nil {
		err = os.Mkdir(filepath.Join(root, "empty"), 0o700)
	}
	if err != nil {
		return nil, problem.New("%w: %w", ErrFailed, err).WithHint("make the folder for temporary files writable")
	}
	return &Child{root: root}, nil
}

// Close removes the folder and the files.
func (c *Child) Close() { _ = os.RemoveAll(c.root) }

// File writes a private file beside the empty folder, and returns its path. If that fails, the
// program that is given the path says so.
func (c *Child) File(name, text string) string {
	path := filepath.Join(c.root, name)
	_ = os.WriteFile(path, []byte(text), 0o600)
	return path
}

// Output is how a program ended.
type Output struct {
	Stdout, Stderr string
	Failed         bool
}

// Run runs a program to its end. A program that ran and failed is no error.
func (c *Child) Run(ctx context.Context, q Question, input, program string, args ...string) (Output, error) {
	limit := Timeout
	if q.Long {
		limit = longTimeout
	}
	return c.runFor(ctx, limit, input, program, args...)
}

func (c *Child) runFor(ctx context.Context, limit time.Duration, input, program string, args ...string) (Output, error) {
	running, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(running, program, args...)
	stdout, stderr := capped{full: cancel}, capped{full: cancel}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = filepath.Join(c.root, "empty"), strings.NewReader(input), &stdout, &stderr
	cmd.Env = slices.Concat(slices.DeleteFunc(cmd.Environ(), namesTheSession), c.Env, []string{Nested + "=1"})
	detach.Group(cmd)
	cmd.WaitDelay = time.Second // what the program left running may hold its output open
	err := cmd.Run()
	name := untrusted.Path(program, 200)
	switch {
	case ctx.Err() != nil:
		return Output{}, ctx.Err()
	case errors.Is(running.Err(), context.DeadlineExceeded):
		return Output{}, problem.New("%w: %s was stopped after %.0f s", ErrTimeout, name, limit.Seconds()).WithHint("check the connection, or choose a faster second_opinion.model")
	case running.Err() != nil:
		return Output{}, problem.New("%w: %s printed over 4 MiB", ErrNonsense, name).WithHint("have it print the answer alone")
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return Output{}, problem.New("%w: %s", ErrNoProgram, name).WithHint("put it on the PATH as an executable file, or give its full path in second_opinion.command")
	case cmd.ProcessState == nil:
		return Output{}, problem.New("%w: %w", ErrFailed, err).WithHint("check that %s runs", name)
	}
	return Output{stdout.text.String(), stderr.text.String(), !cmd.ProcessState.Success()}, nil
}

// namesTheSession is true of the variables that would lead a child back to the project or the editor.
func namesTheSession(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_PORT", "CODEX_THREAD_ID", "OLDPWD"}, name)
}

// Complaint returns the last thing that the program said, on one safe line.
func (o Output) Complaint() string {
	text := strings.TrimSpace(cmp.Or(strings.TrimSpace(o.Stderr), o.Stdout, "it printed nothing"))
	return untrusted.Line(text[strings.LastIndexByte(text, '\n')+1:], 200)
}

type capped struct {
	text bytes.Buffer
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxOutput {
		c.full()
		return len(p), nil
	}
	return c.text.Write(p)
}
