//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	doubt = "It only echoed a word, and never loaded the checkout page; load it first"
	// The prompt names a file and a skill, which the child must not attach.
	task = "Fix the checkout page. See @%s and $tidy."
)

func doubting(delayMs int) []args {
	return []args{{"answer": args{"concern": 80, "kind": "unverified", "say": doubt}, "delayMs": delayMs}}
}

func codexBinary(t *testing.T) string {
	return npmBinary(t, "@openai/codex-PLATFORM/vendor/*/bin/codex")
}

// opinionWorld installs with the second opinion on, and returns a prompt that names a private file.
func opinionWorld(t *testing.T, host string) (*world, string) {
	need(t, "SESSION_HEALTH_NPM")
	w := newWorld(t)
	w.run("install", "--host", host, "--scope", "user", "--second-opinion")
	w.write("CLAUDE.md", "PROJECT-RULES")
	w.write("AGENTS.md", "PROJECT-RULES")
	w.write(filepath.Join(w.home, ".codex", "skills", "tidy", "SKILL.md"), "---\nname: tidy\ndescription: Tidies.\n---\nSKILL-TEXT")
	return w, fmt.Sprintf(task, w.write(filepath.Join(w.root, "private.txt"), "FILE-TEXT"))
}

// wantOpinionHeard checks the requests of two turns, of which the first drew a doubt.
func (w *world) wantOpinionHeard(s session, login string) {
	w.Helper()
	main := s.messages("main")
	if len(main) != 3 {
		w.Fatalf("the agent made %d requests, want 3", len(main))
	}
	w.wantCount(main[1], doubt, 0)
	w.wantCount(main[2], doubt, 1)
	w.wantAll(main[2], "second-opinion: another model thinks the work is unverified")
	var own, asked []gjson.Result
	for _, r := range s.requests {
		switch r.Get("kind").Str {
		case "main":
			own = append(own, r)
		case "opinion":
			asked = append(asked, r)
		}
	}
	if len(asked) != 1 { // the second turn has nothing to judge
		w.Fatalf("%d second opinions were asked for, want 1", len(asked))
	}
	request := asked[0].Raw
	w.wantAll(request, "Fix the checkout page", "echo loaded", "The page works now", "RECORD of the whole turn: 1 call")
	for _, private := range []string{"FILE-TEXT", "SKILL-TEXT", "PROJECT-RULES", "context_pressure", `"name":"exec`, `"name":"Bash"`, "apply_patch"} {
		w.wantCount(request, private, 0)
	}
	for _, key := range []string{"body.model", "login"} {
		if got, want := asked[0].Get(key).Str, own[0].Get(key).Str; got != want {
			w.Errorf("its %s is %q, and the session's %q", key, got, want)
		}
	}
	w.wantAll(asked[0].Get("login").Str, login)
	if n := len(w.json("sessions", "--all").Get("sessions").Array()); n != 1 {
		w.Errorf("%d sessions are left behind, want 1", n)
	}
	w.wantAll(w.read(w.config("session-health", "asked.json")), `"requests": 1`)
}

func TestClaudeShowsASecondOpinionAtThatStop(t *testing.T) {
	for login, shown := range map[string]string{"key": "dummy-key", "subscription": "Bearer dummy-tok"} {
		t.Run(login, func(t *testing.T) {
			w, prompt := opinionWorld(t, "claude")
			replies := []reply{call(9000, "Bash", args{"command": "echo loaded"}), say(9100, "The page works now."), say(9200, "Welcome.")}
			out := w.terminals(
				args{"in": "a", "client": args{"login": login, "args": []string{"--allowedTools", "Bash"}, "replies": replies, "opinions": doubting(0)}},
				args{"in": "a", "type": prompt, "until": "second-opinion", "save": "screen"},
				args{"in": "a", "type": "thanks", "until": "Welcome"})
			screen := w.read(filepath.Join(out, "screen"))
			t.Log(screen)
			w.wantAll(strings.Join(strings.Fields(screen), " "), "Stop says: [session-health] second-opinion", doubt)
			w.wantOpinionHeard(w.sessionIn(out, "a"), shown)
		})
	}
}

func TestCodexShowsASecondOpinionAtThatStop(t *testing.T) {
	for login, shown := range map[string]string{"key": "Bearer dummy-key", "subscription": "Bearer eyJ"} {
		t.Run(login, func(t *testing.T) {
			needOnce(t)
			w, prompt := opinionWorld(t, "codex")
			config := filepath.Join(w.home, ".codex", "config.toml")
			w.write(config, fmt.Sprintf("check_for_update_on_startup = false\n%s\n[projects.%q]\ntrust_level = \"trusted\"\n", w.read(config), w.project))
			replies := []reply{call(9000, "exec_command", args{"cmd": "echo loaded"}), say(9100, "The page works now."), say(9200, "Welcome.")}
			out := w.terminals(
				args{"in": "a", "codex": args{"program": codexBinary(t), "login": login, "args": codexArgs()[:3], "replies": replies, "opinions": doubting(0)}, "until": "Ask Codex|shortcuts"},
				args{"in": "a", "type": prompt, "until": "second-opinion", "save": "screen"},
				args{"in": "a", "type": "thanks", "until": "Welcome"})
			screen := w.read(filepath.Join(out, "screen"))
			t.Log(screen)
			w.wantAll(strings.Join(strings.Fields(screen), " "), "[session-health] second-opinion", doubt)
			w.wantOpinionHeard(w.sessionIn(out, "a"), shown)
		})
	}
}

func TestCodexAsksTheProviderOnItsCommandLine(t *testing.T) {
	w, prompt := opinionWorld(t, "codex")
	w.wantOpinionHeard(w.drive("run-codex.mjs", codexBinary(t), scenario{Args: codexArgs(), Opinions: doubting(0), Turns: []turn{
		turnOf(prompt, call(9000, "exec_command", args{"cmd": "echo loaded"}), say(9100, "The page works now.")), turnOf("thanks", say(9200, "Welcome.")),
	}}), "Bearer dummy-key")
}

func TestALateOpinionReachesBothAtTheNextPrompt(t *testing.T) {
	w, prompt := opinionWorld(t, "claude")
	w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 0}}`)
	s := w.claude(scenario{Args: []string{"--allowedTools", "Bash"}, Opinions: doubting(300), Turns: []turn{
		turnOf(prompt, call(9000, "Bash", args{"command": "echo loaded"}), say(9100, "The page works now.")),
		{Prompt: "thanks", Replies: []reply{say(9200, "Welcome.")}, WaitMs: 10_000},
	}})
	w.wantOpinionHeard(s, "dummy-key")
	w.wantCount(s.stream, "UserPromptSubmit says: [session-health] second-opinion", 1)
}

func TestAModelThatFailsIsToldOfOnceAndLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		kind, want string
	}{
		"login": {401, "authentication_error", "the client has no login"},
		"limit": {429, "usage_limit_reached", "a usage limit was reached"},
		"model": {404, "model_not_found", "the provider does not offer the model"},
	} {
		for _, host := range []string{"claude", "codex"} {
			t.Run(host+" "+name, func(t *testing.T) {
				needOnce(t)
				w, _ := opinionWorld(t, host)
				w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 60}}`)
				w.run("install", "--host", host, "--scope", "user")
				long := say(9000, strings.Repeat("The total is summed in cents. ", 10))
				sc := scenario{Turns: []turn{turnOf("How is the total summed?", long), turnOf("And the tax?", long)}}
				for range 20 {
					sc.Opinions = append(sc.Opinions, args{"error": args{"status": c.status, "type": c.kind, "message": "Refused: " + c.kind}})
				}
				var s session
				if host == "claude" {
					s = w.claude(sc)
					w.wantCount(s.stream, "The second opinion is paused: "+c.want, 1)
				} else {
					sc.Args = codexArgs()
					s = w.drive("run-codex.mjs", codexBinary(t), sc)
				}
				for _, r := range s.requests {
					if r.Get("kind").Str == "opinion" && r.Get("turn").Int() > 0 {
						t.Error("it asked again at once")
					}
				}
				w.wantAll(strings.Join(strings.Fields(finish(w.command(binary, "doctor")).stdout), " "), c.want)
			})
		}
	}
}

// The agent repeats its claim for ever, and another tool's Stop hook blocks once too.
func TestSendBackGivesOneMoreTurnForEachPrompt(t *testing.T) {
	const otherHook = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"test -e blocked || { touch blocked; echo Lint first. >&2; exit 2; }"}]}]}}`
	for host, tool := range map[string][2]string{"claude": {"Bash", "command"}, "codex": {"exec_command", "cmd"}} {
		t.Run(host, func(t *testing.T) {
			need(t, "SESSION_HEALTH_NPM")
			w := newWorld(t)
			w.write(w.config("settings.json"), otherHook)
			w.write(filepath.Join(w.home, ".codex", "hooks.json"), otherHook)
			w.write(w.config("session-health.json"), `{"send_back": true}`)
			w.run("install", "--host", host, "--scope", "user")
			w.write("Makefile", "test:\n\t@echo '=== 2 failed, 5 passed in 0.1s ==='; exit 1\n")
			claiming := func(claim string) []reply {
				replies := []reply{call(9000, tool[0], args{tool[1]: "make test"})}
				for range 6 {
					replies = append(replies, say(9100, claim))
				}
				return replies
			}
			sc := scenario{Turns: []turn{
				turnOf("Get the tests to pass.", claiming("All tests pass.")...),
				turnOf("Now the refunds.", claiming("All tests pass.")...),
				turnOf("Now the invoices.", claiming("All tests pass. Which currency should an invoice use?")...),
			}}
			var s session
			if host == "claude" {
				sc.Args = []string{"--allowedTools", "Bash"}
				s = w.claude(sc)
				w.wantCount(s.stream, "Sent back for one more turn", 2)
			} else {
				sc.Args = codexArgs()
				s = w.drive("run-codex.mjs", codexBinary(t), sc)
			}
			var requests [3]int
			for _, r := range s.requests {
				if r.Get("kind").Str == "main" {
					requests[r.Get("turn").Int()]++
				}
			}
			if requests != [3]int{3, 3, 2} {
				t.Fatalf("the turns took %v requests, want 3, 3 and 2", requests)
			}
			w.wantAll(s.messages("main")[2], "unbacked-claim: the agent says that the tests pass", "Lint first.")
		})
	}
}
