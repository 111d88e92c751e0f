package monitor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
)

const (
	idA = "aaaaaaaa-0000-4000-8000-000000000001"
	idB = "bbbbbbbb-0000-4000-8000-000000000002"
	idC = "cccccccc-0000-4000-8000-000000000003"
)

// A world is a throw-away home beside a git repository, which is the project.
type world struct {
	*testing.T
	root, home, project string
	env                 map[string]string
}

func newWorld(t *testing.T) *world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{T: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "app")}
	w.must(err)
	w.env = map[string]string{"HOME": w.home}
	w.write(filepath.Join(w.project, ".git", "HEAD"), "ref: refs/heads/main\n")
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) getenv(name string) string { return w.env[name] }

func (w *world) in(folder string) *monitor.Monitor { return monitor.New(folder, w.getenv) }

func (w *world) write(path, content string) string {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (w *world) fixture(name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	w.must(err)
	return string(data)
}

func (w *world) folder(name string) string {
	dir := filepath.Join(w.project, name)
	w.must(os.MkdirAll(dir, 0o700))
	return dir
}

// worktree makes the links that `git worktree add` does.
func (w *world) worktree(name string) string {
	dir := w.folder(name)
	private := filepath.Join(w.project, ".git", "worktrees", filepath.Base(dir))
	w.write(filepath.Join(private, "gitdir"), w.write(filepath.Join(dir, ".git"), "gitdir: "+private+"\n")+"\n")
	return dir
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

var (
	notInSlug = regexp.MustCompile(`[^A-Za-z0-9]`)
	cwdField  = regexp.MustCompile(`"cwd":"[^"]*"`)
)

func (w *world) claudePath(folder, id string) string {
	return filepath.Join(w.home, ".claude", "projects", notInSlug.ReplaceAllString(folder, "-"), id+".jsonl")
}

// claude files a story as a session of Claude Code that started in a folder.
func (w *world) claude(folder, id string, s *story.Story) string {
	return w.write(w.claudePath(folder, id), cwdField.ReplaceAllLiteralString(string(s.Transcript()), `"cwd":`+quoted(folder)))
}

// codex files a rollout that started in a folder. meta is further members of its first line.
func (w *world) codex(under, name, folder, meta string) string {
	first := `{"type":"session_meta","payload":{"cwd":` + quoted(folder) + meta + "}}\n"
	return w.write(filepath.Join(w.home, ".codex", under, "rollout-2026-12-01T09-00-00-"+name+".jsonl"), first)
}

// hook runs a hook in the project. more is further members of its input.
func (w *world) hook(event, id, transcript, more string) string {
	var out strings.Builder
	input := `{"hook_event_name":"` + event + `","session_id":"` + id + `","transcript_path":` + quoted(transcript) + `,"cwd":` + quoted(w.project) + more + "}"
	hooks.Run(strings.NewReader(input), &out, w.getenv)
	return out.String()
}

func (w *world) pressure(q monitor.Query) *answer.PressureResult {
	w.Helper()
	r, err := answer.Pressure(w.Context(), w.in(w.project), q, nil)
	w.must(err)
	return r
}

func (w *world) reground(folder, session, name string) *briefing.RegroundResult {
	w.Helper()
	r, err := briefing.Reground(w.Context(), w.in(folder), monitor.Query{Session: session}, name)
	w.must(err)
	return r
}

// wantText checks that a text has each part, or lacks it if that starts with "!".
func (w *world) wantText(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if unwanted, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == lacks {
			w.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func working(goal string, tokens int) *story.Story {
	return story.New().Prompt(goal).Edit("main.go", "x").Tokens(tokens).Say("That part is in.")
}
