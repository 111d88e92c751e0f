package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/monitor"
)

const userSettings = "home/.claude/settings.json"

// A machine is a throw-away home with a project and a binary, all under paths with spaces.
type machine struct {
	*testing.T
	root, project, executable string
	env                       map[string]string
}

func newMachine(t *testing.T) *machine {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in programs are shell scripts")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	m := &machine{T: t, root: root, project: "my app", env: map[string]string{"HOME": root + "/home", "PATH": root + "/bin"}}
	m.must(err)
	m.executable = m.write("my tools/session-health", "#!/bin/sh\n")
	m.write("my app/main.go", "")
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, content string) string {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(content), 0o700))
	return m.path(name)
}

func (m *machine) read(name string) string {
	data, _ := os.ReadFile(m.path(name))
	return string(data)
}

func (m *machine) files() map[string]string {
	files := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = m.read(name)
		}
		return err
	}))
	return files
}

func (m *machine) getenv(name string) string { return m.env[name] }

func (m *machine) installer() *Installer {
	return &Installer{Monitor: monitor.New(m.path(m.project), m.getenv), Getenv: m.getenv, Executable: m.executable, Folder: m.path(m.project)}
}

func withHost(o Options) Options {
	if o.Host == "" {
		o.Host = "claude"
	}
	return o
}

func (m *machine) install(o Options) files.Outcome {
	m.Helper()
	result, err := m.installer().Install(withHost(o))
	m.must(err)
	return result.Outcomes[0]
}

func (m *machine) uninstall(o Options) {
	m.Helper()
	_, err := m.installer().Uninstall(withHost(o))
	m.must(err)
}

func (m *machine) want(got, want any) {
	m.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		m.Errorf("(-want +got):\n%s", diff)
	}
}

const (
	projectSettings = "my app/.claude/settings.json"
	localSettings   = "my app/.claude/settings.local.json"
)

func (m *machine) furnish() {
	const settings = "{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"make <lint>\"}]}],\n\t\t\"PreCompact\": []\n\t},\n\t\"permissions\": {\"allow\": [], \"deny\": [\"Bash(rm:*)\"]}\n}"
	m.write(projectSettings, settings)
	m.write(localSettings, "\ufeff"+strings.ReplaceAll(settings, "\n", "\r\n"))
	m.write("home/.claude/settings.json", "{}\n")
	m.write("my app/.mcp.json", `{"mcpServers":{"other":{"command":"other"}}}`)
	m.write("my app/.claude/.gitignore", "scratch/\n")
	m.write("home/.claude.json", "{\n  \"projects\": {\n    \""+m.path("my app")+"\": {\n      \"mcpServers\": {}\n    }\n  }\n}\n")
	m.write("home/.copilot/mcp-config.json", `{"mcpServers": {}}`)
	m.write("home/.copilot/settings.json", "// mine\n{\"statusLine\": {\"command\": \"~/line.sh\"}}\n")
	m.write("my app/.github/hooks/lint.json", `{"version": 1}`)
	for _, dir := range []string{"home/.codex/", "my app/.codex/"} {
		m.write(dir+"config.toml", "# mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"other\"\n")
		m.write(dir+"hooks.json", settings)
	}
}

func TestInstallThenUninstallLeavesEverythingAsItWas(t *testing.T) {
	for _, o := range []Options{
		{Host: "claude", Scope: "project", Statusline: true},
		{Host: "claude", Scope: "local", Statusline: true},
		{Host: "claude", Scope: "user", Statusline: true},
		{Host: "codex", Scope: "user"},
		{Host: "codex", Scope: "project"},
		{Host: "copilot", Scope: "user", Beside: true},
		{Host: "copilot", Scope: "project"},
	} {
		for name, prepare := range map[string]func(*machine){
			"bare": func(*machine) {}, "furnished": (*machine).furnish,
			"repository": func(m *machine) {
				m.furnish()
				m.write("my app/.git/HEAD", "")
			},
			"no last line end": func(m *machine) { m.write("home/.codex/config.toml", "model = \"x\" # why") },
			"empty": func(m *machine) {
				m.write("home/.codex/config.toml", "")
				m.write("my app/.claude/.gitignore", "")
			},
		} {
			t.Run(o.Host+" "+o.Scope+" "+name, func(t *testing.T) {
				m := newMachine(t)
				prepare(m)
				before, dry := m.files(), o
				dry.DryRun = true
				planned := m.install(dry).Changes
				m.want(m.files(), before)

				m.want(m.install(o).Changes, planned)
				m.want(m.install(o).Changes, []files.Change(nil))
				d, err := m.installer().Doctor(t.Context())
				if m.must(err); !d.Healthy {
					t.Errorf("doctor says %+v", d)
				}
				_, err = m.installer().Uninstall(o)
				m.must(err)
				m.want(m.files(), before)
			})
		}
	}
}

func TestProjectScopeWritesEachThingWhereTheHostReadsIt(t *testing.T) {
	m := newMachine(t)
	m.install(Options{})
	m.want(gjson.Get(m.read(projectSettings), "hooks.Stop.0.hooks.0.command").Str, "'"+m.executable+"' hook")
	m.want(gjson.Get(m.read(projectSettings), "hooks.@keys|@ugly").Raw, `["SessionStart","UserPromptSubmit","PostToolBatch","Stop","PreCompact","PostCompact","SessionEnd","SubagentStop"]`)
	m.want(gjson.Get(m.read(localSettings), "@ugly").Raw, `{"permissions":{"allow":["mcp__session-health"]},"enabledMcpjsonServers":["session-health"]}`)

	m.write("bin/session-health", "#!/bin/sh\n")
	m.install(Options{})
	m.want(gjson.Get(m.read(projectSettings), "hooks.Stop.#.hooks.0.command").Raw, `["session-health hook"]`)
	m.want(m.read("my app/.mcp.json"), "{\n  \"mcpServers\": {\n    \"session-health\": {\n      \"type\": \"stdio\",\n      \"command\": \"session-health\",\n      \"args\": [\n        \"serve\"\n      ]\n    }\n  }\n}\n")
}

func TestLocalScopeNamesAProjectByItsMainRepository(t *testing.T) {
	m := newMachine(t)
	m.write("main/.git/HEAD", "")
	m.write("my app/.git", "gitdir: "+m.path("main/.git/worktrees/my-app")+"\n")
	m.write("main/.git/worktrees/my-app/gitdir", m.path("my app/.git")+"\n")
	m.write("main/sub/main.go", "")
	for _, m.project = range []string{"my app", "main/sub"} {
		m.install(Options{Scope: files.ScopeLocal})
		m.want(gjson.Get(m.read("home/.claude.json"), "projects.@keys|@ugly").Raw, `["`+m.path("main")+`"]`)
	}
}

func TestAnOldClientGetsOnlyTheEventsItHas(t *testing.T) {
	m := newMachine(t)
	m.install(Options{})
	m.write("bin/claude", "#!/bin/sh\necho '2.1.50 (Claude Code)'\n")
	m.install(Options{})
	m.want(gjson.Get(m.read(projectSettings), "hooks.@keys|@ugly").Raw, `["SessionStart","UserPromptSubmit","Stop","PreCompact","SessionEnd","SubagentStop","PostToolUse"]`)
}

func TestAFileThatDoesNotParseStopsEverything(t *testing.T) {
	for file, content := range map[string]string{
		"my app/.mcp.json": "{\n// a comment\n}", projectSettings: `{"hooks": []}`, localSettings: "[]", "home/.codex/config.toml": "model = \n",
		"home/.codex/../.codex/config.toml": `mcp_servers = { other = { command = "x" } }`,
	} {
		m, o := newMachine(t), Options{Host: "claude"}
		if m.write(file, content); strings.Contains(file, "codex") {
			o.Host = "codex"
		}
		before := m.files()
		if _, err := m.installer().Install(o); err == nil || !strings.Contains(err.Error(), m.path(file)+":") || !strings.Contains(err.Error(), "hint:") {
			t.Errorf("%s: %v", file, err)
		}
		m.want(m.files(), before)
	}
}

func TestWhatIsThePersonsOwnStays(t *testing.T) {
	m := newMachine(t)
	m.write("home/.claude/settings.json", `{"statusLine": {"type": "command", "command": "mine"}}`)
	m.write("my app/.claude/commands/session-health.md", "mine")
	m.write("my app/.mcp.json", `{"mcpServers": {"session-health": {"command": "old", "args": ["serve", "--allow", "x"], "env": {"A": "b"}}}}`)
	m.install(Options{Statusline: true})
	m.want(strings.Contains(m.read(projectSettings), "statusLine"), false)
	m.want(m.read("my app/.claude/commands/session-health.md"), "mine")
	m.want(gjson.Get(m.read("my app/.mcp.json"), "mcpServers.session-health.[command,args.2,env.A]").Raw, `["`+m.executable+`","x","b"]`)
}

func TestABinaryFromGoRunIsCopied(t *testing.T) {
	m := newMachine(t)
	m.executable = m.write("go-build123/b001/exe/session-health", "#!/bin/sh\n# temporary\n")
	m.install(Options{Scope: files.ScopeUser})
	const lasting = "home/.claude/session-health/bin/session-health"
	m.want(m.read(lasting), "#!/bin/sh\n# temporary\n")
	m.want(gjson.Get(m.read("home/.claude.json"), "mcpServers.session-health.command").Str, m.path(lasting))
}
