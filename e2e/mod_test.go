//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// modTurns holds a turn that draws a doubt, and a second one, on the real screen. It returns the
// screen at the first turn's end, and once the doubt is on it.
func (w *world) modTurns(client args, flags ...string) (ended, told string, s session) {
	w.Helper()
	client["args"] = append(flags, "--allowedTools", "Bash")
	client["replies"] = []reply{call(9000, "Bash", args{"command": "echo loaded"}), say(9100, "The page works now."), say(9200, "Welcome.")}
	out := w.terminals(
		args{"in": "claude", "client": client},
		// The client prints how long a turn took once its Stop hooks are done.
		args{"in": "claude", "type": "Fix the checkout page.", "until": ` for \d+s`, "save": "ended"},
		args{"in": "claude", "until": "second-opinion", "save": "told"},
		args{"in": "claude", "type": "thanks", "until": `Welcome[^$]* for \d+s`, "save": "last"})
	screen := func(name string) string { return strings.Join(strings.Fields(w.read(filepath.Join(out, name))), " ") }
	w.wantCount(screen("last"), doubt, 1)
	return screen("ended"), screen("told"), w.sessionIn(out, "claude")
}

func TestTheModShowsASecondOpinionWithoutHoldingUpTheStop(t *testing.T) {
	for name, c := range map[string]struct {
		login, sent string
		installed   bool
	}{
		"alone, on a subscription": {login: "subscription", sent: "Bearer dummy-tok"},
		"beside an install":        {login: "key", sent: "dummy-key", installed: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := withPlugin(t, true)
			w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 60}}`)
			if c.installed {
				w.run("install", "--scope", "user")
			}
			ended, told, s := w.modTurns(args{"login": c.login, "opinions": doubting(4000)})
			w.wantCount(ended, "second-opinion", 0)
			w.wantAll(told, "session-health: second-opinion: another model thinks", doubt)
			w.wantOpinionHeard(s, c.sent)
			w.wantCount(w.read(".claude/session-health.log"), "pattern=second-opinion", 1)
		})
	}
}

func TestTheModLeavesACommandToTheHook(t *testing.T) {
	w := withPlugin(t, true)
	script := w.write("model.sh", fmt.Sprintf(`echo >> %q; echo '{"concern":80,"kind":"unverified","say":%q}'`, w.path("asked"), doubt))
	w.write(w.config("session-health.json"), fmt.Sprintf(`{"second_opinion": {"enabled": true, "wait_seconds": 60, "command": ["sh", %q]}}`, script))
	ended, _, s := w.modTurns(args{})
	w.wantAll(ended, "Stop says: [session-health] second-opinion")
	w.wantCount(w.read("asked"), "\n", 1)
	if n := len(s.messages("opinion")); n > 0 {
		t.Errorf("the session's provider got %d requests", n)
	}
}

// Only an organisation or the vendor can turn mods off, so the client gets the plugin without its mod.
func TestThePluginsHookAsksWhereNoModIsLoaded(t *testing.T) {
	w := newWorld(t)
	w.putOnPath()
	plugin := filepath.Join(w.root, "plugin")
	w.must(os.CopyFS(plugin, os.DirFS("../plugin")))
	hooks := filepath.Join(plugin, "hooks", "hooks.json")
	w.write(hooks, `{"hooks": `+gjson.Get(w.read(hooks), "hooks").Raw+"}")
	w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 60}}`)
	ended, _, s := w.modTurns(args{"opinions": doubting(0)}, "--plugin-dir", plugin)
	w.wantAll(ended, "Stop says: [session-health] second-opinion")
	w.wantOpinionHeard(s, "dummy-key")
}

func TestTheModLeavesSendBackToTheHook(t *testing.T) {
	w := withPlugin(t, true)
	w.write(w.config("session-health.json"), `{"send_back": true, "second_opinion": {"enabled": true, "wait_seconds": 60}}`)
	replies := []reply{call(9000, "Bash", args{"command": "echo loaded"}), say(9100, "The page works now."), say(9200, "I had not loaded it.")}
	out := w.terminals(
		args{"in": "claude", "client": args{"args": []string{"--allowedTools", "Bash"}, "replies": replies, "opinions": doubting(0)}},
		args{"in": "claude", "type": "Fix the checkout page.", "until": `not loaded it[^$]* for \d+s`, "save": "ended"})
	w.wantCount(w.read(filepath.Join(out, "ended")), "Sent back", 1)
	s := w.sessionIn(out, "claude")
	w.wantAll(s.last(), doubt)
	if turns, opinions := len(s.messages("main")), len(s.messages("opinion")); turns != 3 || opinions != 1 {
		t.Errorf("%d requests of the agent and %d for an opinion, want 3 and 1", turns, opinions)
	}
}

func TestThePluginsHookAsksWhereThereIsNoScreen(t *testing.T) {
	w := withPlugin(t, true)
	w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 60}}`)
	s := w.claude(scenario{Args: []string{"--allowedTools", "Bash"}, Opinions: doubting(5000), Turns: []turn{ // longer than any other hook may run
		turnOf("Fix the checkout page.", call(9000, "Bash", args{"command": "echo loaded"}), say(9100, "The page works now.")), turnOf("thanks", say(9200, "Welcome.")),
	}})
	w.wantCount(s.stream, "Stop says: [session-health] second-opinion", 1)
	w.wantOpinionHeard(s, "dummy-key")
}
