//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func (w *world) claudeCommand(args ...string) string {
	w.Helper()
	return w.isolated(append([]string{"env", "HOME=" + w.home, "CLAUDE_CONFIG_DIR=" + w.config(), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", claudeBinary(w.T)}, args...)...)
}

// installPlugin installs the plugin from the repository's marketplace, as a user would.
func (w *world) installPlugin() {
	repository, err := filepath.Abs("..")
	w.must(err)
	w.claudeCommand("plugin", "marketplace", "add", repository)
	w.claudeCommand("plugin", "install", "session-health@session-health")
}

func withPlugin(t *testing.T, binaryOnPath bool) *world {
	w := newWorld(t)
	w.installPlugin()
	if binaryOnPath {
		w.putOnPath()
	}
	return w
}

// putOnPath lets a client find the binary by its name.
func (w *world) putOnPath() {
	w.must(os.MkdirAll(filepath.Join(w.root, "bin"), 0o755))
	w.must(os.Symlink(binary, filepath.Join(w.root, "bin", "session-health")))
}

func TestPluginValidates(t *testing.T) {
	w := newWorld(t)
	for _, dir := range []string{"..", "../plugin"} {
		dir, err := filepath.Abs(dir)
		w.must(err)
		w.wantAll(w.claudeCommand("plugin", "validate", dir), "Validation passed\n")
	}
}

func TestPluginAloneGivesAlertsAndTools(t *testing.T) {
	w := withPlugin(t, true)
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{
		turnOf("one", call(75_000, "mcp__plugin_session-health_session-health__context_pressure", nil)), turnOf("two"),
		turnOf("/session-health:session-health status"),
	}})
	w.wantTokens(s.answers("main"), 75_000)
	w.wantCount(s.last(), "CONTEXT WARN", 1)
	w.wantAll(s.last(), "The user typed: /session-health status", "/scripts/launch.sh")
	w.wantCount(s.last(), "CLAUDE_PLUGIN_ROOT", 0)
	w.run("doctor")
}

func TestPluginBesideInstallDoublesNothing(t *testing.T) {
	w := withPlugin(t, true)
	w.run("install")
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{
		w.workTurn(75_000), turnOf("/compact"), {Prompt: "go on", WaitMs: 500},
	}})
	w.wantCount(s.messages("compact")[0], "CONTEXT WARN", 1)
	w.wantCount(s.last(), "# Session brief", 1)
	if rows := w.json("trend").Get("compactions.#").Int(); rows != 1 {
		t.Errorf("%d rows of history, want 1", rows)
	}
}

func TestPluginSaysOnceThatTheBinaryIsMissing(t *testing.T) {
	w := withPlugin(t, false)
	for _, want := range []bool{true, false} {
		s := w.claude(scenario{Turns: []turn{turnOf("one"), turnOf("two")}})
		if want {
			w.wantAll(s.stream, "binary was not found")
		} else {
			w.wantCount(s.stream, "binary was not found", 0)
		}
	}
}
