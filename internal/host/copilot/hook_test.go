package copilot_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/copilot"
	"sessionhealth/internal/plumbing/jsonl"
)

// A home is a throw-away one, with a project in it.
type home struct {
	*testing.T
	dir string
	env map[string]string
}

func newHome(t *testing.T) *home {
	h := &home{T: t, dir: t.TempDir()}
	h.env = map[string]string{"HOME": h.dir, "USERPROFILE": h.dir, "COPILOT_PROJECT_DIR": filepath.Join(h.dir, "project")}
	h.append("project/main.go", nil)
	return h
}

func (h *home) getenv(name string) string { return h.env[name] }

func (h *home) hostEnv() host.Env { return host.Env{Dirs: config.Dirs{Home: h.dir}, Getenv: h.getenv} }

func (h *home) append(name string, data []byte) {
	path := filepath.Join(h.dir, name)
	before, _ := os.ReadFile(path)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, append(before, data...), 0o600) != nil {
		h.Fatal("cannot write", path)
	}
}

func eventsOf(id string) string { return ".copilot/session-state/" + id + "/events.jsonl" }

func (h *home) hook(input []byte) string {
	var out bytes.Buffer
	hooks.Run(bytes.NewReader(input), &out, h.getenv)
	return out.String()
}

func (h *home) event(id, name, fields string) string {
	return h.hook(fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":%q,"timestamp":"2026-03-02T09:00:00.000Z","cwd":%q,%s}`, name, id, h.env["COPILOT_PROJECT_DIR"], fields))
}

// play runs each of a story's hooks from each folder, and returns what they printed after its name.
func (h *home) play(s *story.Story, hookDirs ...string) (answers []string) {
	for _, step := range s.On("copilot").Steps() {
		h.append(eventsOf(s.ID), step.Lines)
		for i := 0; step.Event != "" && i < max(len(hookDirs), 1); i++ {
			if len(hookDirs) > 0 {
				h.env["COPILOT_HOOK_DIR"] = hookDirs[i]
			}
			if out := h.hook(step.Input(s.ID, "", h.env["COPILOT_PROJECT_DIR"])); out != "" {
				answers = append(answers, fmt.Sprint(step.Event, i, " ", out))
			}
		}
	}
	return answers
}

func loop() *story.Story {
	s := story.New().Prompt("Fix the build")
	for range 3 {
		s.Bash("go build ./...").Fails("undefined: x")
	}
	return s
}

func TestAnAlertComesOnceHoweverManyCopiesOfTheHookRun(t *testing.T) {
	for installed, serving := range map[string]string{"": "PostToolUse0", "project/.github/hooks": "PostToolUse2", ".copilot/hooks": "PostToolUse3"} {
		h := newHome(t)
		if installed != "" {
			h.append(installed+"/session-health.json", []byte(`{"command": "session-health hook"}`))
		}
		answers := h.play(loop(), "", "plugin/hooks", filepath.Join(h.dir, "project/.github/hooks"), filepath.Join(h.dir, ".copilot/hooks"))
		if len(answers) != 1 || !strings.HasPrefix(answers[0], serving) || !strings.Contains(answers[0], `{"additionalContext":"[session-health]`) {
			t.Errorf("with an install in %q, the answers are %q", installed, answers)
		}
	}
}

func TestTheBriefComesOnceWithTheFirstHookAfterACompaction(t *testing.T) {
	start := func() *story.Story {
		return story.New().Prompt("Rename the cart module. Never edit vendor/.").
			Call("sql", "query", "INSERT INTO todos (id, title) VALUES ('a', 'Move the files'), ('b', 'Update the imports')").
			Call("sql", "query", "UPDATE todos SET status = 'done' WHERE id = 'a'").Compact("auto")
	}
	for event, s := range map[string]*story.Story{
		"PostToolUse":      start().Bash("ls").Bash("pwd").Say("Done.").Prompt("Go on"),
		"UserPromptSubmit": start().Say("Moved.").Prompt("Go on").Bash("ls"),
	} {
		answers := newHome(t).play(s)
		if len(answers) != 1 || !strings.HasPrefix(answers[0], event) || !strings.Contains(answers[0], "Never edit vendor/") ||
			!strings.Contains(answers[0], "Update the imports") || strings.Contains(answers[0], "Move the files") {
			t.Errorf("want one brief at %s, got %q", event, answers)
		}
	}
}

func TestAfterAClearThePersonIsOfferedThatSessionsWork(t *testing.T) {
	h, s := newHome(t), story.New().Prompt("Rename the cart module").Edit("cart.go", "x").Say("Started.")
	h.play(s)
	h.event(s.ID, "SessionEnd", `"reason":"user_exit"`)
	answer := h.event("next", "SessionStart", `"source":"new"`)
	want(t, gjson.Get(answer, "type").Str, "progress")
	want(t, strings.Contains(answer, `session that you cleared (\"Rename the cart module\")`), true)
	want(t, strings.Contains(h.event("another", "SessionStart", `"source":"new"`), "cleared"), false)
}

func TestAHookWaitsForTheLinesBeforeItsOwn(t *testing.T) {
	h, now := newHome(t), time.Now()
	in, _ := hosts.DecodeHook(fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"s","timestamp":%q,"tool_name":"Grep","tool_input":{"pattern":"x"}}`, now.Format(time.RFC3339Nano)))
	h.append(eventsOf("s"), nil)
	late := time.AfterFunc(50*time.Millisecond, func() {
		request := `{"toolCallId":"%s","name":"%s","arguments":{"pattern":"x"}}`
		h.append(eventsOf("s"), fmt.Appendf(nil, `{"type":"assistant.message","data":{"toolRequests":[`+request+","+request+","+request+`]}}
{"type":"tool.execution_complete","data":{"toolCallId":"answered"}}
{"type":"assistant.message","data":{"toolRequests":[`+request+`]},"agentId":"a"}
{"type":"hook.start","data":{"input":{"timestamp":%d}}}
`, "answered", "rg", "other tool", "glob", "this", "rg", "a subagent's", "rg", now.UnixMilli()))
	})
	defer late.Stop()
	want(t, copilot.Host{}.CompleteHook(h.hostEnv(), &in), true)
	if len(in.Events) != 2 || in.Events[0].ID != "this" || in.Events[1].ID != "this" {
		t.Errorf("the events are %+v", in.Events)
	}
}

func TestAStopHooksReasonIsNoPrompt(t *testing.T) {
	h := newHome(t)
	h.append(eventsOf("s"), []byte(`{"type":"hook.end","data":{"hookType":"agentStop","output":{"decision":"block","reason":"Run the tests"}}}`+"\n"))
	for prompt, served := range map[string]bool{"Run the tests": false, "Stop there": true} {
		in, _ := hosts.DecodeHook(`{"hook_event_name":"UserPromptSubmit","session_id":"s","timestamp":"2026-03-02T09:00:00Z","prompt":"` + prompt + `"}`)
		want(t, copilot.Host{}.CompleteHook(h.hostEnv(), &in), served)
	}
}

func TestTheStatusLinesInputNamesTheFileAndTheWindow(t *testing.T) {
	text, _ := os.ReadFile("testdata/statusline.json")
	in, err := hosts.DecodeHook(strings.Replace(string(text), `"total_nano_aiu": 0`, `"total_nano_aiu": 4e10`, 1))
	if err != nil || in.Host != "copilot" || filepath.Base(in.TranscriptPath) != "events.jsonl" || in.Window != 936_000 || in.Tokens != 0 {
		t.Fatalf("%+v, %v", in, err)
	}
	want(t, in.Events[0].Figures.NanoUSD, 400_000_000)
}

func TestAnOpenSessionSaysWhetherItWaitsForAPermission(t *testing.T) {
	h := newHome(t)
	asked := `{"type":"permission.requested","data":{"requestId":"1"}}` + "\n"
	for id, lines := range map[string]string{"waits": asked, "answered": asked + `{"type":"permission.completed","data":{"requestId":"1"}}` + "\n", "closed": asked} {
		h.append(eventsOf(id), []byte(lines))
		if id != "closed" {
			h.append(fmt.Sprintf(".copilot/session-state/%s/inuse.%d.lock", id, os.Getpid()), nil)
		}
	}
	h.append(".copilot/session-state/answered/workspace.yaml", []byte("id: x\nname: My name\nuser_named: true\n"))
	open, recorded := copilot.Host{}.OpenSessions(h.hostEnv())
	want(t, recorded, true)
	want(t, open, map[string]event.Presence{"waits": {Activity: event.ActivityWaiting, Reason: "permission prompt"}, "answered": {Name: "My name"}})
}

func FuzzLine(f *testing.F) {
	text, _ := os.ReadFile(capture("patch-and-stop-block"))
	for line := range strings.Lines(string(text)) {
		f.Add(line[:min(len(line), 2000)])
	}
	f.Add(`{"hook_event_name":"PostToolUse","timestamp":"","tool_name":"Edit","tool_input":"*** Begin Patch\n","error":"x"}`)
	f.Fuzz(func(t *testing.T, line string) {
		var o jsonl.Object
		if o.Scan(line) == 0 {
			return
		}
		var r host.Record
		copilot.Host{}.Decode(o, &r)
		in, _ := copilot.Host{}.DecodeHook(o)
		for _, e := range append(r.Events, in.Events...) {
			if e.Kind == event.KindCall && e.Call == nil || e.Kind == event.KindResult && e.Result == nil || e.Usage != nil && e.Usage.Input < 0 {
				t.Errorf("%q gives %+v", line, e)
			}
		}
	})
}
