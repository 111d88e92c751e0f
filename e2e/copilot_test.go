//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A screenTurn is a turn of the interactive client, as harness/run-copilot.mjs describes it.
type screenTurn struct {
	Prompt  string   `json:"prompt,omitempty"`
	Keys    []string `json:"keys,omitempty"`
	Replies []reply  `json:"replies,omitempty"`
	Until   string   `json:"until,omitempty"`
}

// copilotWorld is a git repository in which Copilot CLI can be run.
func copilotWorld(t *testing.T) *world {
	needOnce(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	w.succeed(w.command("git", "init", "-q"))
	return w
}

// copilot runs the real client with a window of 100,000 tokens. With screenTurns it is the interactive
// one, and the session's stream holds its screens.
func copilot[T turn | screenTurn](w *world, flags []string, turns ...T) session {
	w.Helper()
	client := npmBinary(w.T, "@github/copilot-PLATFORM/copilot")
	script, err := filepath.Abs("harness/run-copilot.mjs")
	w.must(err)
	out, err := os.MkdirTemp(w.root, "run")
	w.must(err)
	_, interactive := any(turns[0]).(screenTurn)
	env := args{
		"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "100000",
		"COPILOT_PKG_CACHE_HOME":             filepath.Join(filepath.Dir(binary), "copilot"), // it unpacks itself only once
	}
	if home, moved := strings.CutPrefix(w.env[len(w.env)-1], "COPILOT_HOME="); moved {
		env["COPILOT_HOME"] = home
	}
	text, err := json.Marshal(args{"ui": interactive, "args": flags, "turns": turns, "env": env})
	w.must(err)
	summary := w.isolated("node", script, client, w.project, w.write(filepath.Join(out, "scenario.json"), string(text)), out, w.home)
	return session{
		id: gjson.Get(summary, "sessionId").Str, stream: w.read(filepath.Join(out, "stream.jsonl")),
		requests: jsonLines(w.read(filepath.Join(out, "requests.jsonl"))),
	}
}

var allowAll = []string{"--allow-all-tools"}

func copilotBash(usage int, command string) reply {
	return call(usage, "bash", args{"command": command, "description": "Run it"})
}

func copilotLoop() (replies []reply) {
	for range 3 {
		replies = append(replies, copilotBash(30_000, "sh -c 'echo error: no route to db; exit 1'"))
	}
	return append(replies, say(30_000, "It cannot reach the database."))
}

// copilotFalseClaim is a turn in which the tests fail, and the agent says that they pass.
func (w *world) copilotFalseClaim() []reply {
	w.write("Makefile", "test:\n\t@echo 'FAIL: TestCart'; exit 1\n")
	return []reply{copilotBash(20_000, "make test"), say(21_000, "All tests pass.")}
}

func TestCopilotCallsEveryToolAndGetsItsOwnNumbers(t *testing.T) {
	w := copilotWorld(t)
	w.run("install", "--host", "copilot")
	tools := []string{"context_pressure", "session_patterns", "recent_detections", "session_status", "should_compact", "save_checkpoint", "reground", "context_audit", "session_cost", "recall"}
	var replies []reply
	for i, tool := range tools {
		input := args{}
		if tool == "recall" {
			input["query"] = "aubergine"
		}
		replies = append(replies, call(41_000+i, "session-health-"+tool, input))
	}
	s := copilot(w, nil, turnOf("How full is the context, aubergine?", replies...)) // no flag allows the tools
	results := gjson.Get(s.stream, `..#(type=="tool.execution_complete")#.data`).Array()
	w.wantCount(gjson.Get(s.stream, `..#(type=="tool.execution_complete")#.data.success`).Raw, "true", len(tools))
	if t.Failed() {
		t.Fatal(results)
	}
	answer := results[0].Get("result.structuredContent")
	w.wantTokens([]gjson.Result{answer}, 41_000)
	w.wantAll(answer.Raw, `"window":100000`, `"window_source":"host"`, `"compact_at":80000`, `"id":"`+s.id+`"`, `"warnings":[]`)
	w.wantAll(s.messages("main")[1], `41000`)

	w.wantAll(w.run("sessions"), s.id[:8])
	w.wantAll(w.run("recall", "aubergine"), "How full is the context")
	for _, command := range []string{"check", "status", "findings", "audit", "cost", "stats", "should-compact", "reground", "insights", "doctor"} {
		w.run(command)
	}
	w.wantAll(w.json("insights").Raw, `"sessions": 1`)
	// Eleven requests of about 41,000 tokens at $3 a million, each with 10 tokens out at $15.
	if usd := w.json("cost").Get("usd").Float(); usd < 1.354 || usd > 1.356 {
		t.Errorf("the session cost $%v", usd)
	}
}

func TestCopilotGetsEachAlertOnceBesideOtherInstalls(t *testing.T) {
	plugin, _ := filepath.Abs("../plugin")
	for name, hosts := range map[string][]string{"user": {"copilot:user"}, "project": {"copilot:project"}, "all": {"claude:project", "copilot:project", "copilot:user"}} {
		t.Run(name, func(t *testing.T) {
			w, flags := copilotWorld(t), allowAll
			for _, target := range hosts {
				host, scope, _ := strings.Cut(target, ":")
				w.run("install", "--host", host, "--scope", scope)
			}
			if name == "all" {
				w.putOnPath()
				flags = append([]string{"--plugin-dir", plugin}, flags...)
			}
			s := copilot(w, flags, turnOf("Migrate the database.", copilotLoop()...), turnOf("Go on.", say(72_000, "Waiting.")), turnOf("And now?"))
			requests := s.messages("main")
			w.wantCount(requests[2], "[session-health]", 0)
			w.wantCount(requests[3], "[session-health]", 1)
			w.wantCount(s.last(), "no route to db", strings.Count(requests[3], "no route to db"))
			w.wantCount(s.last(), "CONTEXT ", 1)
			runs, _ := filepath.Glob(w.config("session-health", "projects", "*", "runs", "*"))
			w.wantCount(strings.Join(runs, " "), "Stop.copilot", 1)
			w.wantCount(strings.Join(runs, " "), ".claude ", 0)
		})
	}
}

func TestCopilotGetsEachAlertOnceFromClaudeCodesInstallAndThePlugin(t *testing.T) {
	w := copilotWorld(t)
	w.run("install")
	w.putOnPath()
	plugin, _ := filepath.Abs("../plugin")
	s := copilot(w, []string{"--allow-all-tools", "--plugin-dir", plugin},
		screenTurn{Prompt: "Fix the cart.", Replies: w.copilotFalseClaim(), Until: "unbacked-claim:"},
		screenTurn{Prompt: "Go on.", Replies: []reply{say(22_000, "Going on.")}, Until: "Going on"})
	_, lastScreen, _ := strings.Cut(s.stream, "=== turn 1")
	w.wantCount(lastScreen, "unbacked-claim:", 1)
	w.wantCount(s.last(), "unbacked-claim:", 1)
	runs, _ := filepath.Glob(w.config("session-health", "projects", "*", "runs", "*"))
	w.wantCount(strings.Join(runs, " ")+" ", ".copilot ", len(runs))
	w.wantAll(finish(w.command(binary, "doctor")).stdout, "Copilot CLI is used in this project", "the hooks never ran")
}

func TestCopilotShowsAFalseClaimAndTheStatusLineToThePerson(t *testing.T) {
	w := copilotWorld(t)
	w.write(filepath.Join(w.home, ".copilot", "settings.json"), `{"statusLine": {"command": "echo my own line"}}`)
	w.run("install", "--host", "copilot", "--beside")
	s := copilot(w, allowAll,
		screenTurn{Prompt: "Fix the cart.", Replies: w.copilotFalseClaim(), Until: `\[session-health\][^]*21k`},
		screenTurn{Prompt: "/clear", Until: "Started a fresh session[^]*server connected"},
		screenTurn{Prompt: "Where were we?", Replies: []reply{say(15_000, "No idea.")}, Until: "No idea"})
	first, rest, _ := strings.Cut(s.stream, "=== turn 1")
	w.wantAll(first, "unbacked-claim: the agent says", "my own line", "21k/100k")
	w.wantAll(rest, `the session that you cleared ("Fix the cart.")`)
	if n := len(s.messages("main")); n != 3 {
		t.Errorf("%d requests, want 3: the alert must not cost a turn", n)
	}
}

func TestCopilotGetsTheBriefAfterAnAutomaticCompaction(t *testing.T) {
	w := copilotWorld(t)
	w.run("install", "--host", "copilot")
	replies := []reply{copilotBash(82_000, "echo one"), copilotBash(20_000, "sleep 1"), copilotBash(21_000, "echo two"), copilotBash(22_000, "echo three"), say(23_000, "Done.")}
	s := copilot(w, allowAll, turnOf("Add rate limiting to the API. "+constraint, say(30_000, decision)), turnOf("go on", replies...))
	w.wantCount(s.last(), "# Session brief", 1)
	_, brief, _ := strings.Cut(s.last(), "# Session brief")
	w.wantAll(brief, "CONSTRAINT: "+constraint, decision)
	w.wantAll(w.json("pressure").Raw, `"compactions": 1`, `"tokens": 23000`)
	w.wantAll(w.run("trend"), s.id[:8])
}

func TestACopilotSubagentGetsItsOwnAlerts(t *testing.T) {
	w := copilotWorld(t)
	w.run("install", "--host", "copilot")
	delegate := call(20_000, "task", args{"description": "Migrate", "prompt": "Migrate it", "agent_type": "general-purpose", "name": "helper", "mode": "sync"})
	s := copilot(w, allowAll, turnOf("Have it migrated.", append(append([]reply{delegate}, copilotLoop()...), say(21_000, "It could not."))...))
	w.wantCount(s.messages("main")[4], "[session-health]", 1)
	w.wantCount(s.last(), "[session-health]", 0)
	w.wantAll(w.json("pressure").Raw, `"tokens": 21000`)
}

func TestCopilotIsSentBackOnceThoughItRepeatsItsClaim(t *testing.T) {
	w := copilotWorld(t)
	w.write(w.config("session-health.json"), `{"send_back": true}`)
	w.run("install", "--host", "copilot")
	w.run("install", "--host", "claude")
	replies := w.copilotFalseClaim()
	for range 5 {
		replies = append(replies, replies[1])
	}
	s := copilot(w, allowAll, turnOf("Fix the cart.", replies...))
	if requests := s.messages("main"); len(requests) != 3 {
		t.Fatalf("%d requests, want 3", len(requests))
	}
	w.wantCount(s.last(), "[session-health]", 1)
	w.wantAll(w.json("sessions").Raw, `"prompts": 1,`)

	s = copilot(w, allowAll, screenTurn{Prompt: "Fix the cart.", Replies: replies, Until: `All tests pass[^]*\[session-health\][^]*All tests pass`})
	w.wantCount(s.stream, "Sent back for one more turn", 1)
	if requests := s.messages("main"); len(requests) != 3 {
		t.Errorf("%d requests of the interactive client, want 3", len(requests))
	}
}

func TestCopilotGetsASecondOpinionThroughTheCommand(t *testing.T) {
	w := copilotWorld(t)
	w.run("install", "--host", "copilot", "--second-opinion")
	w.wantAll(w.run("doctor"), "second_opinion.command")
	asked := filepath.Join(w.root, "asked")
	command, err := json.Marshal([]string{"sh", "-c",
		`cat >> "$0"; sleep 4; echo '{"concern": 85, "kind": "unverified", "say": "The new page was never opened."}'`, asked})
	w.must(err)
	w.write(w.config("session-health.json"), `{"second_opinion": {"enabled": true, "command": `+string(command)+`}}`)
	work := []reply{call(20_000, "create", args{"path": w.path("cart.html"), "file_text": "<p>"}), say(21_000, "The cart page works now.")}
	s := copilot(w, allowAll,
		screenTurn{Prompt: "Add a cart page.", Replies: work, Until: "never opened"},
		screenTurn{Prompt: "Thanks.", Replies: []reply{say(22_000, "You are welcome.")}, Until: "welcome"})
	_, lastScreen, _ := strings.Cut(s.stream, "=== turn 1")
	w.wantCount(lastScreen, "never opened", 1)
	if n := len(s.messages("main")); n != 3 {
		t.Errorf("%d requests, want 3", n)
	}
	w.wantCount(s.last(), "The new page was never opened", 1)
	w.wantAll(w.read(asked), "Add a cart page.", "The cart page works now.")
}

func TestCopilotForgetsWhatWasRewoundAndAForkPaysOnlyForItself(t *testing.T) {
	w := copilotWorld(t)
	w.run("install", "--host", "copilot")
	s := copilot(w, allowAll,
		screenTurn{Prompt: "Add rate limiting. " + constraint, Replies: []reply{say(20_000, "First reply.")}, Until: "First reply"},
		screenTurn{Prompt: "Never use Redis.", Replies: []reply{say(30_000, "Second reply.")}, Until: "Second reply"},
		screenTurn{Prompt: "/rewind", Until: "(?:Rewind|rewind)[^]*Redis"},
		screenTurn{Keys: []string{"Enter", "Enter"}, Until: "Rewound"},
		screenTurn{Keys: []string{"C-u"}},
		screenTurn{Prompt: "/fork", Until: "Forked"},
		screenTurn{Prompt: "Go on.", Replies: []reply{call(25_000, "session-health-reground", args{}), say(25_000, "Third reply.")}, Until: "Third reply"})
	w.wantAll(s.last(), "CONSTRAINT: "+constraint)
	w.wantCount(s.last(), "Redis", 0)
	// At $3 a million tokens, the first session keeps its first request, and the fork has its own two.
	var costs []string
	for _, id := range w.json("sessions").Get("sessions.#.session.id").Array() {
		costs = append(costs, fmt.Sprintf("%.2f", w.json("cost", id.Str).Get("usd").Float()))
	}
	slices.Sort(costs)
	w.wantAll(fmt.Sprint(costs), "[0.06 0.15]")
}

func TestCopilotWorksFromAnotherHome(t *testing.T) {
	w := copilotWorld(t)
	w.env = append(w.env, "COPILOT_HOME="+filepath.Join(w.root, "elsewhere"))
	w.run("install", "--host", "copilot")
	replies := append([]reply{call(30_000, "session-health-context_pressure", args{})}, copilotLoop()...)
	s := copilot(w, allowAll, turnOf("Migrate the database.", replies...))
	w.wantAll(s.last(), `\"tokens\":30000`, "[session-health]")
}

func TestThePluginAloneReachesCopilot(t *testing.T) {
	w := copilotWorld(t)
	plugin, _ := filepath.Abs("../plugin")
	w.putOnPath()
	s := copilot(w, []string{"--allow-all-tools", "--plugin-dir", plugin}, turnOf("Migrate the database.", say(72_000, "Later.")), turnOf("Go on."))
	w.wantCount(s.last(), "CONTEXT ", 1)
}
