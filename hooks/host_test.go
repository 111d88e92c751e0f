package hooks_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
)

// A host plays the part of Claude Code, in a throw-away home.
type host struct {
	testing.TB
	project, state, transcript string
	env                        map[string]string
	size                       int64
	runs                       int
}

func newHost(tb testing.TB) *host {
	root := tb.TempDir()
	h := &host{
		TB: tb, project: filepath.Join(root, "project"), state: filepath.Join(root, ".claude", "session-health"),
		transcript: filepath.Join(root, story.New().ID+".jsonl"), env: map[string]string{"HOME": root, "USERPROFILE": root},
	}
	h.must(os.MkdirAll(filepath.Join(h.project, ".claude"), 0o700))
	return h
}

func (h *host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) getenv(name string) string { return h.env[name] }

func (h *host) monitor() *monitor.Monitor { return monitor.New(h.project, h.getenv) }

func (h *host) configure(settings string) {
	h.must(os.WriteFile(filepath.Join(h.project, ".claude", "session-health.json"), []byte(settings), 0o600))
}

func (h *host) append(lines []byte) {
	if len(lines) == 0 {
		return
	}
	f, err := os.OpenFile(h.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	h.must(err)
	_, err = f.Write(lines)
	h.must(errors.Join(err, f.Close()))
	h.size += int64(len(lines))
}

// printed is what one hook printed.
type printed struct {
	event, raw, agent, person string
}

func (h *host) run(input string) printed {
	var out strings.Builder
	hooks.Run(strings.NewReader(input), &out, h.getenv)
	raw := out.String()
	return printed{gjson.Get(input, "hook_event_name").Str, raw, gjson.Get(raw, "hookSpecificOutput.additionalContext").Str, gjson.Get(raw, "systemMessage").Str}
}

// event runs a hook in a new turn. more is further members, each with a comma before it.
func (h *host) event(name, more string) printed {
	h.runs++
	return h.run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%q,"cwd":%q,"prompt_id":"p%d"%s}`,
		name, story.New().ID, h.transcript, h.project, h.runs, more))
}

func (h *host) prompt() printed { return h.event("UserPromptSubmit", `,"prompt":"go on"`) }

// play writes a story's lines and runs its hooks, and returns those that said something.
func (h *host) play(s *story.Story) (answers []printed) {
	for _, step := range s.Steps() {
		if h.append(step.Lines); step.Event != "" {
			if a := h.run(string(step.Input(s.ID, h.transcript, h.project))); a.raw != "" {
				answers = append(answers, a)
			}
		}
	}
	return answers
}

// file returns the content of the files in the project's .claude folder that match a pattern.
func (h *host) file(pattern string) (content string) {
	paths, _ := filepath.Glob(filepath.Join(h.project, ".claude", pattern))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		h.must(err)
		content += string(data)
	}
	return content
}
