//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// These mirror the scenario files of harness/README.md.
type (
	scenario struct {
		Args            []string          `json:"args,omitempty"`
		Env             map[string]string `json:"env,omitempty"`
		Turns           []turn            `json:"turns"`
		SubagentReplies []reply           `json:"subagentReplies,omitempty"`
		Opinions        []args            `json:"opinions,omitempty"`
		Login           string            `json:"login,omitempty"`
	}
	turn struct {
		Prompt  string  `json:"prompt"`
		Replies []reply `json:"replies,omitempty"`
		WaitMs  int     `json:"waitMs,omitempty"`
		Revert  int     `json:"revert,omitempty"`
		Fork    bool    `json:"fork,omitempty"`
	}
	reply struct {
		Text    string     `json:"text,omitempty"`
		Tools   []toolCall `json:"tools,omitempty"`
		Usage   int        `json:"usage,omitempty"`
		DelayMs int        `json:"delayMs,omitempty"`
	}
	toolCall struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace,omitempty"`
		Input     any    `json:"input,omitempty"`
	}
	args map[string]any
)

func say(usage int, text string) reply { return reply{Text: text, Usage: usage} }

func call(usage int, name string, input any) reply {
	return reply{Usage: usage, Tools: []toolCall{{Name: name, Input: input}}}
}

func ours(usage int, tool string, input args) reply {
	return call(usage, "mcp__session-health__"+tool, input)
}

func turnOf(prompt string, replies ...reply) turn { return turn{Prompt: prompt, Replies: replies} }

// npmBinary finds a client's native binary in the packages that npm installed for this machine.
func npmBinary(t *testing.T, pattern string) string {
	t.Helper()
	modules := need(t, "SESSION_HEALTH_NPM")
	if !strings.Contains(pattern, "claude") && !strings.Contains(pattern, "codex") {
		modules = needOnce(t)
	}
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	found, _ := filepath.Glob(filepath.Join(modules, strings.Replace(pattern, "PLATFORM", "linux-"+arch, 1)))
	if len(found) == 0 {
		t.Fatalf("%s has no %s", modules, pattern)
	}
	return found[0]
}

// onNewest is set for the pass that runs the newest Claude Code, and Codex with its default model.
var onNewest = os.Getenv("SESSION_HEALTH_CLIENTS") == "newest"

func claudeBinary(t *testing.T) string {
	if onNewest {
		return npmBinary(t, "claude-code-newest/node_modules/@anthropic-ai/claude-code-PLATFORM/claude")
	}
	return npmBinary(t, "@anthropic-ai/claude-code-PLATFORM/claude")
}

// needNewest skips a test of something that only the newest clients do.
func needNewest(t *testing.T) {
	if need(t, "SESSION_HEALTH_NPM"); !onNewest {
		t.Skip("SESSION_HEALTH_CLIENTS is not newest")
	}
}

// needOnce returns the node_modules folder for a test that the newest clients would not change.
func needOnce(t *testing.T) string {
	if onNewest {
		t.Skip("it is the same with the newest clients")
	}
	return need(t, "SESSION_HEALTH_NPM")
}

// codexArgs are the flags of a run. The last stands in for the person trusting the new hooks,
// which only the interactive client can ask for.
func codexArgs() []string {
	flags := []string{"-s", "danger-full-access", "--dangerously-bypass-hook-trust"}
	if onNewest {
		return flags
	}
	return append(flags, "-m", "gpt-5.5") // the one model that calls tools directly
}

// isolated runs a command with no network and nothing of this process's environment but PATH.
func (w *world) isolated(command ...string) string {
	w.Helper()
	isolate, err := filepath.Abs("harness/isolate.sh")
	w.must(err)
	cmd := w.command("sh", append([]string{isolate}, command...)...)
	cmd.Env = []string{"PATH=" + filepath.Join(w.root, "bin") + ":" + os.Getenv("PATH")}
	return w.succeed(cmd)
}

// A session is what a run of a client left behind.
type session struct {
	id string
	// requests holds what reached the model, and stream what the client told its user.
	requests []gjson.Result
	stream   string
}

func (w *world) drive(script, client string, s scenario) session {
	w.Helper()
	script, err := filepath.Abs(filepath.Join("harness", script))
	w.must(err)
	out, err := os.MkdirTemp(w.root, "run")
	w.must(err)
	text, err := json.Marshal(s)
	w.must(err)
	summary := w.isolated("node", script, client, w.project, w.write(filepath.Join(out, "scenario.json"), string(text)), out, w.home)
	if w.Failed() {
		w.Log(w.read(filepath.Join(out, "stderr.txt")))
	}
	return session{
		id: gjson.Get(summary, "sessionId").Str, stream: w.read(filepath.Join(out, "stream.jsonl")),
		requests: jsonLines(w.read(filepath.Join(out, "requests.jsonl"))),
	}
}

func jsonLines(text string) (lines []gjson.Result) {
	for line := range strings.Lines(text) {
		lines = append(lines, gjson.Parse(line))
	}
	return lines
}

func (w *world) claude(s scenario) session {
	w.Helper()
	return w.drive("run-client.mjs", claudeBinary(w.T), s)
}

// terminals takes the steps of harness/run-terminals.mjs, and returns the folder of what they saved.
func (w *world) terminals(steps ...args) (out string) {
	w.Helper()
	client := claudeBinary(w.T)
	script, err := filepath.Abs("harness/run-terminals.mjs")
	w.must(err)
	text, err := json.Marshal(args{"steps": steps})
	w.must(err)
	out = filepath.Join(w.root, "terminals")
	w.isolated("node", script, client, w.project, w.write(filepath.Join(out, "scenario.json"), string(text)), out, w.home)
	return out
}

// sessionIn returns what reached the model from one of the terminals.
func (w *world) sessionIn(out, terminal string) session {
	return session{requests: jsonLines(w.read(filepath.Join(out, terminal+".requests.jsonl")))}
}

// messages returns the conversation of each request of a kind, as JSON.
func (s session) messages(kind string) (list []string) {
	for _, r := range s.requests {
		if r.Get("kind").Str == kind {
			list = append(list, r.Get("body.messages").Raw+r.Get("body.input").Raw)
		}
	}
	return list
}

func (s session) last() string {
	main := s.messages("main")
	if len(main) == 0 {
		return ""
	}
	return main[len(main)-1]
}

// answers returns the results of our tools that the model was given, in order.
func (s session) answers(kind string) (results []gjson.Result) {
	seen := map[string]bool{}
	for _, messages := range s.messages(kind) {
		for _, block := range gjson.Get(messages, `#.content.#(type=="tool_result")#|@flatten`).Array() {
			text := block.Get("content").Str + block.Get("content.0.text").Str
			if id := block.Get("tool_use_id").Str; !seen[id] && strings.Contains(text, `"resolved_by"`) {
				seen[id], results = true, append(results, gjson.Parse(text))
			}
		}
	}
	return results
}

// wantTokens checks that context_pressure gave these counts, each for the session that asked.
func (w *world) wantTokens(answers []gjson.Result, tokens ...int) {
	w.Helper()
	if len(answers) != len(tokens) {
		w.Fatalf("got %d answers, want %d: %v", len(answers), len(tokens), answers)
	}
	for i, a := range answers {
		if a.Get("tokens").Int() != int64(tokens[i]) || a.Get("session.resolved_by").Str != "request" {
			w.Errorf("answer %d is %s, want %d tokens, resolved by request", i, a.Raw, tokens[i])
		}
	}
}
