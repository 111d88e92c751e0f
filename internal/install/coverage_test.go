package install

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host/files"
)

// repository makes the project a repository, with a worktree inside it and one beside it.
func (m *machine) repository() {
	m.write("my app/.git/HEAD", "")
	m.write("my app/sub/a.go", "")
	m.write("my app/.claude/worktrees/inner/.git", "gitdir: "+m.path("my app/.git/worktrees/inner")+"\n")
	m.write("beside/.git", "gitdir: ../my app/.git/worktrees/beside\n")
	m.write("my app/.git/worktrees/inner/gitdir", m.path("my app/.claude/worktrees/inner/.git")+"\n")
	m.write("my app/.git/worktrees/beside/gitdir", m.path("beside/.git")+"\n")
}

// troubles returns what doctor says of the set-up in a folder, but for there being no session yet.
func (m *machine) troubles(folder string) string {
	m.project = folder
	report, err := m.installer().Doctor(m.Context())
	m.must(err)
	var lines []string
	for _, c := range report.Checks {
		if c.Status != files.StatusOK && c.Name != "hooks" && c.Name != "transcripts" {
			lines = append(lines, c.Status+" "+c.Name+": "+c.Detail+"; "+c.Fix)
		}
	}
	return strings.Join(lines, "\n")
}

func (m *machine) wantIn(text, part string) {
	m.Helper()
	if !strings.Contains(text, part) || part == "" && text != "" {
		m.Errorf("want %q, got %q", part, text)
	}
}

func TestDoctorSaysWhichFoldersAnInstallReaches(t *testing.T) {
	const inner, noHooks, noTools, nothing = "my app/.claude/worktrees/inner", "but runs no hooks", "but has no tools", "runs no hooks and has no tools"
	codex := Options{Host: "codex", Scope: files.ScopeProject}
	for name, c := range map[string]struct {
		Options
		after func(*machine)
		want  map[string]string
	}{
		"project": {want: map[string]string{"my app": "", "my app/sub": "", inner: "", "beside": noTools}},
		"local":   {Options: Options{Scope: files.ScopeLocal}, want: map[string]string{"my app": "", "my app/sub": "", inner: "", "beside": ""}},
		"user":    {Options: Options{Scope: files.ScopeUser}, want: map[string]string{"my app": "", "my app/sub": "", inner: "", "beside": ""}},
		"codex":   {Options: codex, want: map[string]string{"my app": "", "my app/sub": "", inner: nothing, "beside": nothing}},
		"project, by the first release": {
			after: func(m *machine) { m.change(localSettings, `"hooks"`, `"other"`) },
			want:  map[string]string{"my app": "warn coverage: ", "my app/sub": noHooks, inner: noHooks, "beside": nothing},
		},
		"project, no repository": {
			after: func(m *machine) { m.must(os.RemoveAll(m.path("my app/.git"))) },
			want:  map[string]string{"my app": "", "my app/sub": "fault coverage: the install in "},
		},
		"codex, no repository": {
			Options: codex, after: func(m *machine) { m.must(os.RemoveAll(m.path("my app/.git"))) },
			want: map[string]string{"my app": "", "my app/sub": nothing},
		},
		"codex, by the first release": {
			Options: codex, after: func(m *machine) { m.change("my app/.codex/hooks.json", "additionalContextLimit", "other") },
			want: map[string]string{"my app": "may cut a long brief", "my app/sub": "may cut a long brief"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.repository()
			if m.install(c.Options); c.after != nil {
				c.after(m)
			}
			for folder, want := range c.want {
				m.wantIn(m.troubles(folder), want)
			}
		})
	}
}

func TestInstallSaysWhatItDoesNotCover(t *testing.T) {
	m := newMachine(t)
	notes := func(o Options) string { return strings.Join(m.install(o).Notes, "\n") }
	m.wantIn(notes(Options{}), "not a git repository, so those that start in a sub-folder run no hooks")
	m.repository()
	m.wantIn(notes(Options{}), "has no tools until .mcp.json is committed")
	m.wantIn(notes(Options{Host: "codex", Scope: files.ScopeProject}), "until .codex is committed")
	m.want(strings.Contains(notes(Options{Scope: files.ScopeUser}), "covers"), false)
	for _, m.project = range []string{"my app/sub", "beside"} {
		m.wantIn(notes(Options{}), "to cover them, install in "+m.path("my app")+".")
		m.want(gjson.Get(m.read(m.project+"/.mcp.json"), "mcpServers.session-health").Exists(), true)
	}
}

func TestUninstallingOneOfAProjectsScopesLeavesTheOtherWhole(t *testing.T) {
	for _, scopes := range [][2]string{{"project", "local"}, {"local", "project"}} {
		m := newMachine(t)
		m.repository()
		m.write("bin/session-health", "#!/bin/sh\n")
		m.install(Options{Scope: scopes[0]})
		before := m.read(localSettings)
		m.install(Options{Scope: scopes[1]})
		m.uninstall(Options{Scope: scopes[1]})
		m.want(m.read(localSettings), before)
		m.wantIn(m.troubles("my app/sub"), "")
	}
}

func TestAFileInAnEncodingThatTheHostCannotReadIsNamed(t *testing.T) {
	const wide = "\xff\xfe{\x00}\x00"
	for _, c := range []struct{ host, file, content, want string }{
		{"claude", "my app/.mcp.json", wide, ".mcp.json is saved as UTF-16"},
		{"claude", projectSettings, wide[2:], "settings.json is saved as UTF-16"},
		{"claude", projectSettings, wide, ""},
		{"claude", "my app/.mcp.json", "\ufeff{}", ""},
		{"codex", "home/.codex/hooks.json", "\ufeff{}", "hooks.json is saved with a byte-order mark"},
		{"codex", "home/.codex/config.toml", "\xff\xfe#\x00", "config.toml is saved as UTF-16"},
		{"codex", "home/.codex/config.toml", "\ufeff# mine\n", ""},
	} {
		m := newMachine(t)
		m.write(c.file, c.content)
		notes := m.install(Options{Host: c.host}).Notes
		m.want(strings.Contains(strings.Join(notes, "\n"), encodingFix), c.want != "")
		m.wantIn(m.troubles("my app"), c.want)
	}
}

func TestDoctorNamesTheDebugLog(t *testing.T) {
	m := newMachine(t)
	for _, want := range []string{"start the host with SESSION_HEALTH_DEBUG=1", "last written"} {
		report, err := m.installer().Doctor(t.Context())
		m.must(err)
		check := report.Checks[slices.IndexFunc(report.Checks, func(c files.Check) bool { return c.Name == "debug log" })]
		m.wantIn(check.Detail, want)
		m.wantIn(check.Detail, m.installer().Store.Diagnostics().DebugFile())
		m.installer().Store.Diagnostics().AppendDebug([]byte("{}\n"))
	}
}
