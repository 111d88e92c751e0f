//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// binary lies in a folder whose name has a space, and is not on PATH.
var binary string

func TestMain(m *testing.M) {
	os.Exit(func() int {
		dir, err := os.MkdirTemp("", "session-health e2e")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "session-health")
		out, err := exec.Command("go", "build", "-o", binary, "../cmd/session-health").CombinedOutput()
		if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
			fmt.Println(string(out), err)
			return 1
		}
		return m.Run()
	}())
}

// dependOnSource lists the program's folders. go test keeps a result until a file that a test has
// looked at changes, and would not know that the binary is built from these.
var dependOnSource = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
})

// A world is a throw-away home with one project, whose path has a space.
type world struct {
	*testing.T
	root, home, project string
	env                 []string
}

func newWorld(t *testing.T) *world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{T: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "my app")}
	w.must(errors.Join(err, dependOnSource(), os.MkdirAll(w.project, 0o755), os.MkdirAll(w.config(), 0o755)))
	w.env = []string{"HOME=" + w.home, "CLAUDE_CONFIG_DIR=" + w.config(), "PATH=/usr/bin:/bin"}
	return w
}

func need(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skip(variable + " is not set")
	}
	return value
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) config(elements ...string) string {
	return filepath.Join(append([]string{w.home, ".claude"}, elements...)...)
}

// path resolves a name against the project.
func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.project, name)
}

func (w *world) write(name, content string) string {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.must(os.WriteFile(w.path(name), []byte(content), 0o644))
	return w.path(name)
}

func (w *world) read(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

// everything returns the content of each file below a folder, by path.
func (w *world) everything(dir string) map[string]string {
	files := map[string]string{}
	w.must(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			files[path] = w.read(path)
		}
		return err
	}))
	return files
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.project, w.env
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func finish(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return outcome{stderr: err.Error(), status: -1}
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (w *world) succeed(cmd *exec.Cmd) string {
	w.Helper()
	o := finish(cmd)
	if o.status != 0 {
		w.Errorf("%v exited with %d\n%s%s", cmd.Args, o.status, o.stdout, o.stderr)
	}
	return o.stdout
}

func (w *world) run(args ...string) string {
	w.Helper()
	return w.succeed(w.command(binary, args...))
}

func (w *world) json(args ...string) gjson.Result {
	w.Helper()
	return gjson.Parse(w.run(append(args, "--json")...))
}

// tell writes a story as a transcript of the project.
func (w *world) tell(s *story.Story) string {
	slug := strings.Map(func(r rune) rune {
		if strings.ContainsRune("/ _.", r) {
			return '-'
		}
		return r
	}, w.project)
	return w.write(w.config("projects", slug, s.ID+".jsonl"), string(s.Transcript()))
}

// input makes a hook's input. more is further members, each with a comma before it.
func (w *world) input(event, transcript, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%q,"cwd":%q%s}`,
		event, strings.TrimSuffix(filepath.Base(transcript), ".jsonl"), transcript, w.project, more)
}

func (w *world) prompt(transcript string, n int) string {
	return w.input("UserPromptSubmit", transcript, fmt.Sprintf(`,"prompt_id":"p%d","prompt":"go on"`, n))
}

func (w *world) hookCommand(input string) *exec.Cmd {
	cmd := w.command(binary, "hook")
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// hook runs a hook, which must exit with 0.
func (w *world) hook(input string) string {
	w.Helper()
	return w.succeed(w.hookCommand(input))
}

func (w *world) wantCount(text, part string, n int) {
	w.Helper()
	if got := strings.Count(text, part); got != n {
		w.Errorf("%q occurs %d times, want %d, in:\n%s", part, got, n, text[max(len(text)-3000, 0):])
	}
}

func (w *world) wantAll(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is missing from:\n%s", part, text[max(len(text)-3000, 0):])
		}
	}
}
