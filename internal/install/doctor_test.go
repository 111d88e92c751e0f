package install

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/host/files"
)

func (m *machine) transcript(lines string) {
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(m.path("my app"), "-")
	later := time.Now().Add(time.Second)
	m.must(os.Chtimes(m.write("home/.claude/projects/"+slug+"/a.jsonl", lines), later, later))
}

func (m *machine) change(name, old, replacement string) {
	m.write(name, strings.Replace(m.read(name), old, replacement, 1))
}

func TestDoctorNamesEachThingThatIsBroken(t *testing.T) {
	healthy := string(story.New().Prompt("Fix it.").Say("Done.").Transcript())
	for want, harm := range map[string]func(*machine){
		"": func(*machine) {},
		"fault registration: not registered": func(m *machine) {
			_, err := m.installer().Uninstall(Options{Host: "claude"})
			m.must(err)
		},
		"fault registration: the MCP server is not":    func(m *machine) { m.write("my app/.mcp.json", "{}") },
		"fault registration: hooks are not registered": func(m *machine) { m.change(projectSettings, `"Stop"`, `"Notification"`) },
		"warn brief: there is no SubagentStop hook":    func(m *machine) { m.change(projectSettings, `"SubagentStop"`, `"Notification"`) },
		"turns all hooks off":                          func(m *machine) { m.write("home/.claude/settings.json", `{"disableAllHooks": true}`) },
		"config.toml turns all hooks off": func(m *machine) {
			m.write("home/.codex/config.toml", "[features]\nhooks = false\n")
			m.install(Options{Host: "codex"})
		},
		"config.toml turns the MCP server off": func(m *machine) {
			m.install(Options{Host: "codex"})
			m.change("home/.codex/config.toml", "command =", "enabled = false\ncommand =")
		},
		"fault binary: ":     func(m *machine) { m.must(os.Remove(m.executable)) },
		"fault approval: ":   func(m *machine) { m.change(localSettings, "enabledMcp", "disabledMcp") },
		"fault permission: ": func(m *machine) { m.change(localSettings, "mcp__session-health", "Bash") },
		"fault host files: ": func(m *machine) { m.write("home/.claude/settings.json", "{") },
		`fault settings: .claude/session-health.json:1: "gate"`: func(m *machine) { m.write("my app/.claude/session-health.json", `{"gate": 7}`) },
		"fault folders: the checkpoint folder":                  func(m *machine) { m.write("my app/.claude/memory", "a file is in the way") },
		"fault hooks: the hooks never ran":                      func(m *machine) { m.must(os.RemoveAll(m.path("home/.claude/session-health"))) },
		"warn hooks: the hooks last ran": func(m *machine) {
			m.installer().Store.Diagnostics().NoteRun("claude", "Stop", time.Now().Add(-time.Hour))
		},
		"fault hooks: a hook failed": func(m *machine) {
			m.installer().Store.Diagnostics().NoteFault("claude", "Stop", errors.New("disk full\nhint: free space"), time.Now().Add(time.Second))
		},
		"(it has worked since)": func(m *machine) {
			m.installer().Store.Diagnostics().NoteFault("claude", "Stop", errors.New("disk full"), time.Now().Add(-time.Hour))
		},
		"warn window: the window of custom is guessed": func(m *machine) { m.transcript(strings.ReplaceAll(healthy, "claude-sonnet-4-6", "custom")) },
		"fault original hooks: ": func(m *machine) {
			m.change(projectSettings, `"Stop": [`, `"Stop": [{"hooks": [{"command": "bash $CLAUDE_PROJECT_DIR/.claude/hooks/Stop-session-health.sh"}]},`)
		},
		"fault transcripts: 20 of the 22 lines": func(m *machine) { m.transcript(healthy + strings.Repeat(`{"type":"assistant-v2"}`+"\n", 20)) },
		"fault transcripts: 3 of the 5 lines": func(m *machine) {
			m.transcript(healthy + strings.Repeat(`{"type":"assistant","message":{"tokens":5}}`+"\n", 3))
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t)
			m.install(Options{})
			m.transcript(healthy)
			m.installer().Store.Diagnostics().NoteRun("claude", "Stop", time.Now())
			harm(m)
			d, err := m.installer().Doctor(t.Context())
			m.must(err)
			found := slices.DeleteFunc(d.Checks, func(c files.Check) bool { return c.Status == files.StatusOK })
			if len(found) != min(len(want), 1) {
				t.Fatalf("got %+v", found)
			}
			for _, c := range found {
				if !strings.Contains(c.Status+" "+c.Name+": "+c.Detail, want) || c.Fix == "" || d.Healthy != (c.Status == files.StatusWarn) {
					t.Errorf("got %+v, healthy %v", c, d.Healthy)
				}
			}
		})
	}
}

func TestAProviderThatReportsNoUsageIsNoFault(t *testing.T) {
	m := newMachine(t)
	m.install(Options{})
	s := story.New()
	for range 12 {
		s.Prompt("Go on.").Say("Done.")
	}
	unmetered := regexp.MustCompile(`("[a-z_]+_tokens"):\d+`).ReplaceAllString(string(s.Transcript()), "$1:0")
	m.transcript(unmetered + strings.Repeat(`{"type":"new-bookkeeping"}`+"\n", 11))
	m.installer().Store.Diagnostics().NoteRun("claude", "Stop", time.Now())
	report, err := m.installer().Doctor(t.Context())
	if m.must(err); !report.Healthy {
		t.Errorf("doctor says %+v", report.Checks)
	}
}
