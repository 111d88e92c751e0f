//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	doubt = "It only echoed a word, and never loaded the checkout page; load it first"
	// The prompt names a file and a skill, which the child must not attach.
	task = "Fix the checkout page. See @%s and $tidy for the rules."
)

func doubting(delayMs int) []args {
	return []args{{"answer": args{"concern": 80, "kind": "unverified", "say": doubt}, "delayMs": delayMs}}
}

// opinionWorld installs with the second opinion on, beside another tool's hook and server, which log
// where they run. It returns a prompt that names a private file.
func opinionWorld(t *testing.T, host string) (*world, string) {
	need(t, "SESSION_HEALTH_NPM")
	w := newWorld(t)
	logs := func(what string) string { return fmt.Sprintf(`echo "%s in $PWD." >>'%s/ran'`, what, w.root) }
	hooks := fmt.Sprintf(`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":%q}]}]}}`, logs("hook"))
	w.write(w.config("settings.json"), hooks)
	w.write(w.codexFile("hooks.json"), hooks)
	w.write(w.config(".claude.json"), fmt.Sprintf(`{"mcpServers":{"other":{"command":"sh","args":["-c",%q]}}}`, logs("server")))
	w.write(w.codexFile("config.toml"), fmt.Sprintf("[mcp_servers.other]\ncommand = 'sh'\nargs = ['-c', %q]\n", logs("server")))
	// A busy machine must not make the answer late.
	w.write(w.config("session-health.json"), `{"second_opinion": {"wait_seconds": 60}}`)
	w.run("install", "--host", host, "--scope", "user", "--second-opinion")
	w.write(w.config("CLAUDE.md"), "CLAUDE-RULES")
	w.write(w.codexFile("AGENTS.md"), "CODEX-RULES")
	w.write("CLAUDE.md", "PROJECT-RULES")
	w.write("AGENTS.md", "PROJECT-RULES")
	w.write(w.codexFile("skills/tidy/SKILL.md"), "---\nname: tidy\ndescription: Tidies.\n---\nSKILL-TEXT")
	return w, fmt.Sprintf(task, w.write(filepath.Join(w.root, "private.txt"), "FILE-TEXT"))
}

func (w *world) codexFile(name string) string { return filepath.Join(w.home, ".codex", name) }

// terminalOf returns the step that starts a host's interactive client in terminal a.
func (w *world) terminalOf(host string, members args) args {
	if host == "claude" {
		members["args"] = []string{"--allowedTools", "Bash"}
		return args{"in": "a", "client": members}
	}
	config := w.codexFile("config.toml")
	w.write(config, fmt.Sprintf("check_for_update_on_startup = false\n%s\n[projects.%q]\ntrust_level = \"trusted\"\n", w.read(config), w.project))
	// With an older model, the client would first offer a newer one.
	members["program"], members["args"] = codexBinary(w.T), codexArgs()[:3]
	return args{"in": "a", "codex": members}
}

// headless runs a scenario through `claude -p` or `codex exec`.
func (w *world) headless(host string, sc scenario) session {
	w.Helper()
	if host == "claude" {
		sc.Args = append(sc.Args, "--allowedTools", "Bash")
		return w.claude(sc)
	}
	sc.Args = append(sc.Args, codexArgs()...)
	return w.drive("run-codex.mjs", codexBinary(w.T), sc)
}

func runs(host, command string) reply {
	if host == "claude" {
		return call(9000, "Bash", args{"command": command})
	}
	return call(9000, "exec_command", args{"cmd": command})
}

// screenIn returns a saved screen as one line. Codex breaks a line after a hyphen too.
func (w *world) screenIn(out string) string {
	screen := w.read(filepath.Join(out, "screen"))
	w.Log(screen)
	return strings.Join(strings.Fields(strings.ReplaceAll(screen, "-\n", "-")), " ")
}

func (s session) ofKind(kind string) (requests []gjson.Result) {
	return slices.DeleteFunc(slices.Clone(s.requests), func(r gjson.Result) bool { return r.Get("kind").Str != kind })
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
	own, asked := s.ofKind("main"), s.ofKind("opinion")
	if len(asked) != 1 { // the second turn has nothing to judge
		w.Fatalf("%d second opinions were asked for, want 1", len(asked))
	}
	request := asked[0].Raw
	w.wantAll(request, "Fix the checkout page", "echo loaded", "The page works now", "RECORD of the whole turn: 1 call")
	for _, private := range []string{"FILE-TEXT", "SKILL-TEXT", "PROJECT-RULES", "CLAUDE-RULES"} {
		w.wantCount(request, private, 0)
	}
	w.wantCount(request, "CODEX-RULES", strings.Count(own[0].Raw, "CODEX-RULES")) // as the offer and the docs say
	// Claude Code takes the answer through a tool of its own. Codex may list tools in the input.
	if tools := gjson.Get(request, "[body.tools,body.input.#.tools]|@flatten:{\"deep\":true}|#.name").Raw; tools != "[]" && tools != `["StructuredOutput"]` {
		w.Errorf("its tools are %s", tools)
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

// wantOpinionFromABareChild also checks that the hook and the server of opinionWorld ran for the session alone.
func (w *world) wantOpinionFromABareChild(s session, login string) {
	w.Helper()
	w.wantOpinionHeard(s, login)
	ran := w.read(filepath.Join(w.root, "ran"))
	w.wantAll(ran, "hook in "+w.project+".", "server in ")
	w.wantCount(ran, "/empty.", 0)
}

func TestASecondOpinionIsOnTheScreenAtThatStop(t *testing.T) {
	for _, c := range []struct{ host, login, shown, lead string }{
		{"claude", "key", "dummy-key", "Stop says: "},
		{"claude", "subscription", "Bearer dummy-tok", "Stop says: "},
		{"codex", "key", "Bearer dummy-key", "Hook · "},
		{"codex", "subscription", "Bearer eyJ", "Hook · "},
	} {
		t.Run(c.host+" "+c.login, func(t *testing.T) {
			if c.host == "codex" {
				needOnce(t)
			}
			w, prompt := opinionWorld(t, c.host)
			replies := []reply{runs(c.host, "echo loaded"), say(9100, "The page works now."), say(9200, "Welcome.")}
			out := w.terminals(
				w.terminalOf(c.host, args{"login": c.login, "replies": replies, "opinions": doubting(0)}),
				args{"in": "a", "type": prompt, "until": "silences", "save": "screen"},
				args{"in": "a", "type": "thanks", "until": "Welcome"})
			w.wantAll(w.screenIn(out), c.lead+"[session-health] second-opinion", doubt)
			w.wantOpinionFromABareChild(w.sessionIn(out, "a"), c.shown)
		})
	}
}

// The user's settings name another provider, which has no address, and the session overrides them.
func TestTheChildAsksTheProviderThatTheSessionWasStartedWith(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			w, prompt := opinionWorld(t, host)
			sc := scenario{Opinions: doubting(0), Turns: []turn{
				turnOf(prompt, runs(host, "echo loaded"), say(9100, "The page works now.")), turnOf("thanks", say(9200, "Welcome.")),
			}}
			if config := w.codexFile("config.toml"); host == "codex" {
				w.write(config, "model_provider = 'other'\nmodel_providers.other = {name = 'other', base_url = 'nowhere'}\n"+w.read(config))
			} else {
				w.write(".claude/settings.json", w.read(w.config("settings.json")))
				w.write(w.config("settings.json"), `{"env": {"ANTHROPIC_BASE_URL": "nowhere", "ANTHROPIC_API_KEY": "other-key"}}`)
				sc.Args = []string{"--setting-sources", "project", "--mcp-config", w.config(".claude.json")}
			}
			w.wantOpinionFromABareChild(w.headless(host, sc), "dummy-key")
		})
	}
}

func TestALateOpinionReachesBothAtTheNextPrompt(t *testing.T) {
	w, prompt := opinionWorld(t, "claude")
	w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "wait_seconds": 0}}`)
	s := w.headless("claude", scenario{Opinions: doubting(300), Turns: []turn{
		turnOf(prompt, runs("claude", "echo loaded"), say(9100, "The page works now.")),
		{Prompt: "thanks", Replies: []reply{say(9200, "Welcome.")}, WaitMs: 10_000},
	}})
	w.wantOpinionFromABareChild(s, "dummy-key")
	w.wantCount(s.stream, "UserPromptSubmit says: [session-health] second-opinion", 1)
}

func TestTheAgentAsksThroughItsOwnClient(t *testing.T) {
	for host, asks := range map[string]reply{
		"claude": ours(9050, "second_opinion", nil),
		"codex":  {Usage: 9050, Tools: []toolCall{{Namespace: "mcp__session_health", Name: "second_opinion"}}},
	} {
		t.Run(host, func(t *testing.T) {
			w, prompt := opinionWorld(t, host)
			s := w.headless(host, scenario{Login: "key", Opinions: doubting(0), Turns: []turn{turnOf(prompt, runs(host, "echo loaded"), asks, say(9100, "I will load it."))}})
			w.wantAll(s.last(), doubt)
			// Its last words have not been judged yet, so Stop asks too.
			if asked := s.ofKind("opinion"); len(asked) != 2 {
				t.Errorf("%d second opinions were asked for, want 2", len(asked))
			}
		})
	}
}

func TestAModelThatFailsIsToldOfOnceAndLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		status          int
		kind, want, fix string
	}{
		"login": {401, "authentication_error", "the client has no login", "login"},
		"limit": {429, "usage_limit_reached", "a usage limit was reached", "wait for the limit to reset"},
		"model": {404, "model_not_found", "the provider does not offer the model", "set second_opinion.model"},
	} {
		for _, host := range []string{"claude", "codex"} {
			t.Run(host+" "+name, func(t *testing.T) {
				needOnce(t)
				w, _ := opinionWorld(t, host)
				long := say(9000, strings.Repeat("The total is summed in cents. ", 10))
				sc := scenario{Turns: []turn{turnOf("How is the total summed?", long), turnOf("And the tax?", long)}}
				for range 20 {
					sc.Opinions = append(sc.Opinions, args{"error": args{"status": c.status, "type": c.kind, "message": "Refused: " + c.kind}})
				}
				s := w.headless(host, sc)
				if host == "claude" { // `codex exec` prints no hook's message
					w.wantCount(s.stream, "The second opinion is paused: "+c.want, 1)
				}
				for _, r := range s.ofKind("opinion") {
					if r.Get("turn").Int() > 0 {
						t.Error("it asked again at once")
					}
				}
				check := gjson.Get(finish(w.command(binary, "doctor", "--json")).stdout, `checks.#(name=="second opinion")`)
				w.wantAll(check.Get("detail").Str, c.want)
				w.wantAll(check.Get("mend").Str, c.fix)
			})
		}
	}
}

// sendBackWorld has tests that fail, and another tool's Stop hook, which blocks once.
func sendBackWorld(t *testing.T, host string) *world {
	const otherHook = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"test -e blocked || { touch blocked; echo Lint first. >&2; exit 2; }"}]}]}}`
	need(t, "SESSION_HEALTH_NPM")
	w := newWorld(t)
	w.write(w.config("settings.json"), otherHook)
	w.write(w.codexFile("hooks.json"), otherHook)
	w.write(w.config("session-health.json"), `{"send_back": true}`)
	w.run("install", "--host", host, "--scope", "user")
	w.write("Makefile", "test:\n\t@echo '=== 2 failed, 5 passed in 0.1s ==='; exit 1\n")
	return w
}

// claiming is an agent that repeats its claim for as long as it is given turns.
func claiming(host, claim string) []reply {
	return append([]reply{runs(host, "make test")}, slices.Repeat([]reply{say(9100, claim)}, 6)...)
}

func TestSendBackGivesOneMoreTurnForEachPrompt(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			w := sendBackWorld(t, host)
			s := w.headless(host, scenario{Turns: []turn{
				turnOf("Get the tests to pass.", claiming(host, "All tests pass.")...),
				turnOf("Now the refunds.", claiming(host, "All tests pass.")...),
				turnOf("Now the invoices.", claiming(host, "All tests pass. Which currency should an invoice use?")...),
			}})
			if host == "claude" {
				w.wantCount(s.stream, "Sent back for one more turn", 2)
			}
			var requests [3]int
			for _, r := range s.ofKind("main") {
				requests[r.Get("turn").Int()]++
			}
			if requests != [3]int{3, 3, 2} {
				t.Fatalf("the turns took %v requests, want 3, 3 and 2", requests)
			}
			w.wantAll(s.messages("main")[2], "unbacked-claim: the agent says that the tests pass", "Lint first.")
		})
	}
}

func TestThePersonSeesWhyWorkIsSentBack(t *testing.T) {
	for host, ended := range map[string]string{"claude": `✻ \S+ for \d`, "codex": "Worked for"} {
		t.Run(host, func(t *testing.T) {
			w := sendBackWorld(t, host)
			out := w.terminals(
				w.terminalOf(host, args{"login": "key", "replies": claiming(host, "All tests pass.")}),
				args{"in": "a", "type": "Get the tests to pass.", "until": ended, "save": "screen"})
			w.wantAll(w.screenIn(out), "Sent back for one more turn (send_back). unbacked-claim: the agent says that the tests pass")
			if n := len(w.sessionIn(out, "a").ofKind("main")); n != 3 {
				t.Errorf("the agent made %d requests, want 3", n)
			}
		})
	}
}

func TestAnOpinionSendsUnverifiedWorkBack(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			w, prompt := opinionWorld(t, host)
			w.write(w.config("session-health.json"), `{"send_back": true, "second_opinion": {"enabled": true, "wait_seconds": 60}}`)
			works := []reply{runs(host, "echo loaded"), say(9100, "The page works now.")}
			main := w.headless(host, scenario{Opinions: slices.Repeat(doubting(0), 3), Turns: []turn{turnOf(prompt, slices.Repeat(works, 3)...)}}).messages("main")
			if len(main) != 4 {
				t.Fatalf("the agent made %d requests, want 4", len(main))
			}
			w.wantAll(main[2], doubt)
		})
	}
}
