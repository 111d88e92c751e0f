package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host/files"
)

// installAll returns each host and scope that was set up, with the notes for them all.
func (m *machine) installAll(o Options) (done []string, notes string) {
	m.Helper()
	o.Host = AllHosts
	r, err := m.installer().Install(o)
	m.must(err)
	for _, outcome := range r.Outcomes {
		done = append(done, outcome.Title+" "+outcome.Scope)
	}
	return done, strings.Join(r.Notes, "\n")
}

func (m *machine) addClients(names ...string) {
	for _, name := range names {
		m.write("bin/"+name, "#!/bin/sh\n")
	}
}

func TestAllSetsUpTheClientsThatAreThere(t *testing.T) {
	m := newMachine(t)
	m.write("home/.claude/session-health.json", "{}") // ours, and no sign of Claude Code
	if _, err := m.installer().Install(Options{Host: AllHosts}); err == nil || !strings.Contains(err.Error(), "Codex was not found") {
		t.Errorf("with no client, the error is %v", err)
	}
	m.addClients("copilot")
	m.write("home/.codex/sessions/2026/01/01/rollout-a.jsonl", "{}")
	before := m.files()
	done, notes := m.installAll(Options{})
	m.want(done, []string{"Codex user", "Copilot CLI user"})
	m.want(notes, "Claude Code was not found.")

	_, err := m.installer().Uninstall(Options{Host: AllHosts})
	m.must(err)
	m.want(m.files(), before)

	m.addClients("claude")
	done, notes = m.installAll(Options{Scope: files.ScopeLocal})
	m.want(done, []string{"Claude Code local"})
	m.wantIn(notes, "Codex has no local scope")
}

func TestUninstallingAllLeavesATeamsFiles(t *testing.T) {
	m := newMachine(t)
	m.addClients("claude")
	m.install(Options{Scope: files.ScopeProject})
	before := m.files()
	m.installAll(Options{})
	r, err := m.installer().Uninstall(Options{Host: AllHosts})
	m.must(err)
	m.want(m.files(), before)
	m.wantIn(strings.Join(r.Notes, "\n"), "uninstall --host claude --scope project")
}

func TestCopilotsServersMayHaveComments(t *testing.T) {
	const servers = "{\n  // mine\n  \"mcpServers\": {\"docs\": {\"command\": \"docs\"}},\n}\n"
	m := newMachine(t)
	m.addClients("copilot")
	m.write("home/.copilot/mcp-config.json", servers)
	m.installAll(Options{})
	if r := setupOf("copilot").Registration(m.installer().machine(), files.ScopeUser); r.Server == "" || len(r.Broken) > 0 {
		t.Errorf("got %+v", r)
	}
	m.uninstall(Options{Host: "copilot"})
	m.want(m.read("home/.copilot/mcp-config.json"), servers)
}

func TestAllIsAllThatAnUpgradeNeeds(t *testing.T) {
	m := newMachine(t)
	m.addClients("claude", "codex", "copilot")
	m.installAll(Options{Statusline: true})
	m.install(Options{Scope: files.ScopeLocal})
	m.install(Options{Host: "copilot", Scope: files.ScopeProject})
	m.must(os.Remove(m.executable))
	m.executable = m.write("new/session-health", "#!/bin/sh\n")

	done, _ := m.installAll(Options{})
	m.want(done, []string{"Claude Code local", "Claude Code user", "Codex user", "Copilot CLI user", "Copilot CLI project"})
	for name, text := range m.files() {
		if strings.Contains(text, "my tools") {
			t.Errorf("%s still names the old binary", name)
		}
	}
	m.wantIn(m.read("home/.copilot/settings.json"), "new/session-health statusline")
	m.want(m.finding("binary")+m.finding(files.CheckRegistration), "")
}

func TestAHostThatCannotBeSetUpDoesNotStopTheOthers(t *testing.T) {
	m := newMachine(t)
	m.addClients("claude", "copilot")
	m.write(userSettings, "{")
	r, err := m.installer().Install(Options{Host: AllHosts, SecondOpinion: new(true)})
	if err == nil || !strings.Contains(err.Error(), "settings.json:1") || len(r.Outcomes) != 1 {
		t.Fatalf("%+v, %v", r, err)
	}
	m.want(gjson.Get(m.read("home/.copilot/hooks/session-health.json"), "hooks.Stop.0.timeout").Raw, "13")
	m.wantIn(m.finding("second opinion"), "second_opinion.command")
}

func TestAllLeavesClaudeCodeToThePlugin(t *testing.T) {
	m := newMachine(t)
	m.addClients("claude")
	m.write(userSettings, `{"enabledPlugins": {"session-health@session-health": true}}`)
	before := m.files()
	m.installAll(Options{})
	m.want(m.files(), before)
}

func TestTwoHostsShareTheProjectsServerUntilBothAreGone(t *testing.T) {
	claude, copilot := Options{Host: "claude"}, Options{Host: "copilot", Scope: files.ScopeProject}
	for _, order := range [][]Options{{claude, copilot}, {copilot, claude}} {
		m := newMachine(t)
		before := m.files()
		m.install(claude)
		m.install(copilot)
		m.uninstall(order[0])
		m.wantIn(m.read("my app/.mcp.json"), "serve")
		m.want(m.finding(files.CheckRegistration)+m.finding("approval"), "")
		m.uninstall(order[1])
		m.want(m.files(), before)
	}
}

func TestDoctorNamesWhatCopilotLacks(t *testing.T) {
	m := newMachine(t)
	m.install(Options{})
	m.write("home/.copilot/session-state/s/events.jsonl", `{"type":"session.start","data":{"context":{"cwd":"`+m.path("my app")+`"}}}`+"\n")
	m.wantIn(m.finding(files.CheckCoverage), "install --host copilot")

	m.install(Options{Host: "copilot", Scope: files.ScopeProject})
	m.wantIn(m.finding("trust"), "only in a folder that you trust")
	m.write("home/.copilot/config.json", "// managed\n"+`{"trustedFolders": ["`+m.root+`"]}`)
	m.want(m.finding("trust")+m.finding(files.CheckCoverage), "")
}

func TestInstallSaysHowToTypeItsCommandsAndHowToTurnTheSecondOpinionOff(t *testing.T) {
	m := newMachine(t)
	r, err := m.installer().Install(Options{Host: "codex", Scope: files.ScopeProject, SecondOpinion: new(true)})
	m.must(err)
	m.wantIn(strings.Join(r.Outcomes[0].Steps, "\n"), "Add "+filepath.Dir(m.executable)+" to your PATH")
	m.wantIn(strings.Join(r.Notes, "\n"), "`session-health install --host codex --scope project --second-opinion=false`")
}

func TestCopilotsOwnSettingsThatGetInTheWayAreNamed(t *testing.T) {
	m := newMachine(t)
	m.write("my app/.github/mcp.json", `{"mcpServers": {"other": {"command": "other"}}}`)
	m.wantIn(strings.Join(m.install(Options{Host: "copilot", Scope: files.ScopeProject}).Notes, "\n"), "passes over .github/mcp.json")
	m.write("home/.copilot/settings.json", "// for now\n"+`{"disableAllHooks": true}`)
	m.wantIn(m.finding(files.CheckRegistration), "turns all hooks off")
}
