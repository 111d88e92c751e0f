//go:build unix

package e2e

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// billed is a reply with every field of its usage spelled out, which the type reply cannot do.
func billed(r reply, read, write5m, write1h int, more args) args {
	usage := args{
		"input_tokens": 7, "output_tokens": 900, "cache_read_input_tokens": read, "cache_creation_input_tokens": write5m + write1h,
		"cache_creation": args{"ephemeral_5m_input_tokens": write5m, "ephemeral_1h_input_tokens": write1h},
	}
	for key, value := range more {
		usage[key] = value
	}
	return args{"text": r.Text, "tools": r.Tools, "usage": usage}
}

// runScript runs a script of the harness on a scenario of any shape, and returns its output folder.
func (w *world) runScript(script string, s args) (out string) {
	w.Helper()
	script, err := filepath.Abs(filepath.Join("harness", script))
	w.must(err)
	out, err = os.MkdirTemp(w.root, "run")
	w.must(err)
	text, err := json.Marshal(s)
	w.must(err)
	w.isolated("node", script, claudeBinary(w.T), w.project, w.write(filepath.Join(out, "scenario.json"), string(text)), out, w.home)
	return out
}

func (w *world) wantDollars(got gjson.Result, want float64) {
	w.Helper()
	if got.Type != gjson.Number || math.Abs(got.Num-want) > 1e-6 {
		w.Errorf("got $%s, want $%v", got.Raw, want)
	}
}

func TestClaudeCostEqualsTheClientsOwn(t *testing.T) {
	w := newWorld(t)
	w.run("install")
	agent := call(0, "Agent", args{"description": "look", "prompt": "Look around.", "subagent_type": "general-purpose", "model": "haiku", "run_in_background": false})
	out := w.runScript("run-client.mjs", args{
		"args": []string{"--allowedTools", "Agent", "Bash", "mcp__session-health"},
		"turns": []args{
			{"prompt": "look around", "replies": []args{billed(agent, 0, 30_000, 0, nil), billed(say(0, "Seen."), 30_000, 1000, 2000, nil)}},
			{"prompt": "and again", "replies": []args{
				billed(call(0, "Bash", args{"command": "true"}), 33_000, 0, 4000, args{"speed": "fast"}),
				billed(ours(0, "session_cost", nil), 37_000, 500, 0, args{"inference_geo": "us", "server_tool_use": args{"web_search_requests": 2}}),
				billed(say(0, "Done."), 37_500, 500, 0, nil),
			}},
		},
		"subagentReplies": []args{billed(call(0, "Bash", args{"command": "ls"}), 0, 20_000, 0, nil), billed(say(0, "Nothing."), 20_000, 110_000, 0, nil)},
	})
	totals := gjson.Get(w.read(filepath.Join(out, "stream.jsonl")), `..#(type=="result")#.total_cost_usd`).Array()
	if len(totals) == 0 {
		t.Fatal("the client gave no cost")
	}
	got, want := w.json("cost"), totals[len(totals)-1].Num
	w.wantDollars(got.Get("usd"), want)
	w.wantDollars(got.Get("host_usd"), want)
	w.wantDollars(w.json("sessions").Get("sessions.0.usd"), want)
	if got.Get("subagents.count").Int() != 1 || got.Get("subagents.usd").Num <= 0 || len(got.Get("by_model").Map()) != 2 {
		t.Errorf("the subagent is missing from %s", got.Raw)
	}
	answers := session{requests: jsonLines(w.read(filepath.Join(out, "requests.jsonl")))}.answers("main")
	if len(answers) != 1 || answers[0].Get("usd").Num <= got.Get("subagents.usd").Num {
		t.Errorf("the agent was told %v", answers)
	}
}

func TestClaudeResumeOfAColdSessionGivesBothPrices(t *testing.T) {
	w := newWorld(t)
	w.run("install")
	first := w.runScript("run-client.mjs", args{"turns": []args{
		{"prompt": "start", "replies": []args{billed(say(0, "Started."), 0, 20_000, 0, nil)}},
		{"prompt": "read it all", "replies": []args{billed(say(0, "Read."), 20_000, 230_000, 0, nil)}},
	}})
	resume := func(read int) string {
		out := w.runScript("run-client.mjs", args{
			"args":  []string{"--resume", gjson.Get(w.read(filepath.Join(first, "stream.jsonl")), `..#(type=="result").session_id`).Str},
			"turns": []args{{"prompt": "go on", "replies": []args{billed(say(0, "On."), read, 251_000-read, 0, nil)}}, {"prompt": "more"}},
		})
		w.wantCount(w.read(filepath.Join(out, "requests.jsonl")), "cold-resume", 0)
		return w.read(filepath.Join(out, "stream.jsonl"))
	}
	path := w.json("cost").Get("session.transcript_path").Str
	original := w.read(path)
	w.wantCount(resume(250_000), "cold-resume", 0)

	w.write(path, regexp.MustCompile(`"timestamp":"[^"]+"`).ReplaceAllStringFunc(original, func(member string) string {
		return `"timestamp":"` + gjson.Get("{"+member+"}", "timestamp").Time().Add(-2*time.Hour).Format(time.RFC3339Nano) + `"`
	}))
	stream := resume(0)
	w.wantAll(stream, "cold-resume", "going on costs $1.25", "reground costs about $0.11")
	w.wantCount(stream, "cache-miss", 0) // the person has chosen to pay for it
}

func TestClaudeBaselineNamesItsSources(t *testing.T) {
	w := newWorld(t)
	w.run("install")
	w.write("CLAUDE.md", strings.Repeat("Keep every function short. ", 1300))
	w.write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships the shop to production\n---\n"+strings.Repeat("Step. ", 3000))
	w.claude(scenario{Args: []string{"--allowedTools", "Skill"}, Turns: []turn{turnOf("ship it", call(40_000, "Skill", args{"skill": "deploy"}), say(45_000, "Shipped."))}})
	audit := w.json("audit")
	sources := audit.Get("live.baseline_sources")
	for _, query := range []string{`kind=="system_prompt"`, `kind=="tools"`, `name=="session-health"`, `name=="deploy"`} {
		if sources.Get("#("+query+").tokens").Int() <= 0 {
			t.Errorf("no source has %s in %s", query, sources.Raw)
		}
	}
	if tokens := sources.Get(`#(kind=="instructions").tokens`).Int(); tokens/100 != 87 {
		t.Errorf("35 KB of instructions count as %d tokens", tokens)
	}
	w.wantAll(audit.Get("advice").Str, w.path("CLAUDE.md"))
	w.wantAll(audit.Get("live.largest.0.1").Str, "Skill deploy")
}

func TestClaudeWatchShowsWhichSessionNeedsThePerson(t *testing.T) {
	w := newWorld(t)
	w.run("install", "--scope", "user", "--statusline")
	failure := args{"error": args{"status": 400, "type": "invalid_request_error", "message": "the model is out"}}
	client := func(name string, replies ...any) args {
		return args{"args": []string{"--name", name}, "replies": replies}
	}
	all := `needs_you[^]*stopped[^]*working[^]*ended`
	out := w.runScript("run-terminals.mjs", args{"columns": 80, "steps": []args{
		{"in": "a", "client": client("migrate", call(30_000, "Bash", args{"command": "touch done.txt"})), "type": "make the file", "until": "Do you want"},
		// The client tries again several times, with fewer features and then with other models.
		{"in": "b", "client": client("cart", slices.Repeat([]any{failure}, 50)...), "type": "fix the cart", "until": "API Error"},
		{"in": "c", "client": client("research", reply{Text: "Late.", DelayMs: 600_000}), "type": "think it over"},
		{"in": "d", "client": client("docs", billed(say(0, "All written."), 0, 40_000, 0, nil)), "type": "write the docs", "until": `cache \dm`, "save": "client.txt"},
		{"in": "w", "command": []string{binary, "watch", "--interval", "200ms"}, "until": `idle .*docs`},
		{"in": "d", "type": "/exit", "until": `\(closed\)`},
		{"in": "w", "until": all, "save": "watch.txt"},
	}})
	screen := w.read(filepath.Join(out, "watch.txt"))
	t.Log("\n" + strings.TrimSpace(screen) + "\n" + strings.TrimSpace(w.read(filepath.Join(out, "client.txt"))))
	want := `needs_you .*migrate\n.*permission prompt: Bash touch done.txt\n.* stopped .*cart\n.*API Error: 400 the model is out\n.* working .*research\n.*\n.* ended .*\$0.2\d +docs`
	if !regexp.MustCompile(want).MatchString(screen) {
		t.Errorf("the screen does not match %s", want)
	}
	w.wantAll(w.read(filepath.Join(out, "client.txt")), "(cold $0.20)")
}

func TestCodexCostCountsEachRequestOnce(t *testing.T) {
	client := codexBinary(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	w.write("AGENTS.md", strings.Repeat("Keep every function short. ", 1000))
	// The two replies have the same usage, and the client reports each of them twice.
	w.drive("run-codex.mjs", client, scenario{Args: []string{"-m", "gpt-5.5"}, Turns: []turn{turnOf("one", say(40_000, "One.")), turnOf("two", say(40_000, "Two."))}})
	w.wantDollars(w.json("cost").Get("usd"), 2*(40_000*5+10*30)/1e6)
	w.wantAll(w.json("audit").Get("advice").Str, w.path("AGENTS.md"))
	w.wantAll(w.json("sessions").Get("sessions.0.state").Str, "ended")
}
