package mcpserver_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
	"sessionhealth/mcpserver"
)

var update = flag.Bool("update", false, "rewrite the snapshots of the tools")

// A rig is a server in a throw-away home, with the official SDK for its client.
type rig struct {
	*testing.T
	*mcp.ClientSession
	home, project string
	env           map[string]string
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	home, err := filepath.EvalSymlinks(t.TempDir())
	r := &rig{T: t, home: home, project: filepath.Join(home, "app")}
	r.env = map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_PROJECT_DIR": r.project}
	r.must(errors.Join(err, os.Mkdir(r.project, 0o700)))
	return r
}

func (r *rig) options(allow ...string) mcpserver.Options {
	return mcpserver.Options{Getenv: func(name string) string { return r.env[name] }, Allow: allow}
}

func (r *rig) connect(protocol string, allow ...string) *rig {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() { done <- mcpserver.Serve(r.Context(), serverIn, serverOut, r.options(allow...)) }()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(r.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	r.must(err)
	r.ClientSession = session
	r.Cleanup(func() { _ = session.Close(); <-done })
	return r
}

func (r *rig) write(path string, content []byte) string {
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, content, 0o600))
	return path
}

func (r *rig) transcripts() string {
	return filepath.Join(r.home, ".claude", "projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(r.project, "-"))
}

// session writes a transcript whose last reply calls us, and returns the call's id.
func (r *rig) session(name string, tokens int, age time.Duration) (toolUseID string) {
	s := story.New()
	s.ID = filepath.Base(name)
	lines := s.Prompt("Fix the total.").Tokens(tokens).Call("mcp__session-health__context_pressure").Hangs().Transcript()
	path := r.write(filepath.Join(r.transcripts(), name+".jsonl"), lines)
	r.must(os.Chtimes(path, time.Now().Add(-age), time.Now().Add(-age)))
	return gjson.GetBytes(lines, "..1.message.content.0.id").Str
}

type args = map[string]any

// call returns a result's text, which for an error starts with "error: ".
func (r *rig) call(tool string, arguments args, meta mcp.Meta) string {
	r.Helper()
	result, err := r.CallTool(r.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: meta})
	r.must(err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	if diff := cmp.Diff(gjson.Parse(text).Value(), gjson.ParseBytes(asJSON(result.StructuredContent)).Value()); diff != "" {
		r.Errorf("%s: the text and the structure differ:\n%s", tool, diff)
	}
	return text
}

func (r *rig) want(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is missing from %s", part, text)
		}
	}
}

func (r *rig) tools() []*mcp.Tool {
	list, err := r.ListTools(r.Context(), nil)
	r.must(err)
	return list.Tools
}

func asJSON(v any) []byte {
	text, _ := json.MarshalIndent(v, "", " ")
	return text
}

// crowded has more of everything than any result has room for.
func crowded() *story.Story {
	s := story.New()
	for i := range 30 {
		long := fmt.Sprint(i, strings.Repeat(` "long"`, 60))
		s.Prompt("Never use " + long).Say("I chose " + long + " because it is.\n- [ ] " + long).Write(strings.Repeat("folder/", 20) + fmt.Sprint(i))
		s.Call(fmt.Sprint("mcp__a_server_with_a_long_name__a_tool_with_a_long_name_", i), "query", long).Returns(strings.Repeat("x", 11_000))
	}
	return s
}

func TestEveryResultFitsItsSchemaAndItsSizeOnBothHandshakes(t *testing.T) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} { // initialize, and server/discover
		for name, s := range map[string]*story.Story{"new": story.New().Prompt("hi"), "crowded": crowded()} {
			t.Run(protocol+" "+name, func(t *testing.T) {
				r := newRig(t).connect(protocol)
				r.want(r.InitializeResult().ProtocolVersion, protocol)
				r.write(filepath.Join(r.transcripts(), s.ID+".jsonl"), s.Transcript())
				record := fmt.Sprintf("[2026-03-02T09:00:00Z] session=%s pattern=stale-read detail=%q recipe=\"x\"\n", s.ID, strings.Repeat("long ", 70))
				r.write(filepath.Join(r.project, ".claude", "session-health.log"), []byte(strings.Repeat(record, 30)))
				r.write(filepath.Join(r.project, ".claude", "session-health.json"), []byte(`{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1}`))
				for _, tool := range r.tools() {
					text := r.call(tool.Name, map[string]args{"recall": {"query": "long hi", "limit": 50}}[tool.Name], nil)
					var schema jsonschema.Schema
					r.must(json.Unmarshal(asJSON(tool.OutputSchema), &schema))
					resolved, err := schema.Resolve(nil)
					r.must(err)
					r.must(resolved.Validate(gjson.Parse(text).Value()))
					r.want(text, `"advice":"`, `"resolved_by":"latest"`, `unknown key`)
					if limit := max(4000, map[string]int{"reground": 8000, "context_audit": 8000, "recall": 8000}[tool.Name]); len(text) > limit {
						t.Errorf("%s returned %d bytes", tool.Name, len(text))
					}
				}
			})
		}
	}
}

// A snapshot may gain keys. A change that removes or renames one breaks a caller.
func TestToolsMatchTheirSnapshotsAndTheirBudget(t *testing.T) {
	if n := len(newRig(t).connect("").tools()); n != 10 {
		t.Errorf("%d tools are listed with the second opinion off", n)
	}
	r := newRig(t)
	r.write(filepath.Join(r.home, ".claude", "session-health.json"), []byte(`{"second_opinion": {"enabled": true}}`))
	r.connect("")
	tools, spent := r.tools(), len(r.InitializeResult().Instructions)
	for _, tool := range tools {
		path, got := filepath.Join("testdata", tool.Name+".json"), append(asJSON(tool), '\n')
		if *update {
			r.write(path, got)
		}
		want, err := os.ReadFile(path)
		r.must(err)
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s has changed; if that is meant, run with -update:\n%s", tool.Name, diff)
		}
		input, _ := json.Marshal(tool.InputSchema)
		spent += len(tool.Name) + len(tool.Description) + len(input)
	}
	if len(tools) != 11 || spent > 6000 {
		t.Errorf("%d tools take %d characters", len(tools), spent)
	}
}

func TestWhichSession(t *testing.T) {
	r := newRig(t).connect("")
	pressure := func(arguments args, meta mcp.Meta) string { return r.call("context_pressure", arguments, meta) }
	r.want(pressure(nil, nil), "error: no transcript found", "hint:")
	old := r.session("aaaa1111", 1000, 11*time.Minute)
	r.session("aaaa2222", 2000, 0)
	r.want(pressure(nil, nil), `"tokens":2000`, `"resolved_by":"latest"`)
	r.session("bbbb3333", 3000, time.Minute)
	r.want(pressure(nil, nil), "error: several sessions", "aaaa2222", "bbbb3333")

	r.env["CLAUDE_CODE_SESSION_ID"] = "has-no-transcript"
	r.want(pressure(nil, nil), "error: several sessions")
	r.env["CLAUDE_CODE_SESSION_ID"] = "bbbb3333"
	r.want(pressure(nil, nil), `"tokens":3000`, `"resolved_by":"host"`)
	record := filepath.Join(r.home, ".claude", "sessions", fmt.Sprint(os.Getppid(), ".json"))
	r.write(record, []byte(`{"sessionId":"just-cleared"}`))
	r.want(pressure(nil, nil), `"tokens":null`, `"id":"just-cleared"`)

	r.want(pressure(nil, mcp.Meta{"claudecode/toolUseId": old}), `"tokens":1000`, `"resolved_by":"request"`)
	r.want(pressure(nil, mcp.Meta{"claudecode/toolUseId": r.session("aaaa2222/subagents/agent-a1", 4000, 0)}), `"tokens":4000`)
	r.want(pressure(args{"session": "bbbb"}, mcp.Meta{"claudecode/toolUseId": old}), `"tokens":3000`, `"resolved_by":"argument"`)
	r.want(pressure(args{"session": "aaaa"}, nil), "error: ", "give more of the id")

	rollout, err := os.ReadFile("../testdata/codex/rollout.jsonl")
	r.must(err)
	const thread = "019c0de0-0000-7000-8000-000000000001"
	r.write(filepath.Join(r.home, ".codex", "sessions", "2026", "03", "02", "rollout-2026-03-02T09-00-00-"+thread+".jsonl"), rollout)
	r.want(pressure(nil, mcp.Meta{"threadId": thread, "callId": "c7"}), `"tokens":31000`, `"window":258400`, thread)
}

func TestTheSessionArgumentStaysInReach(t *testing.T) {
	r := newRig(t)
	lines := story.New().Say("Hi.").Transcript()
	allowed, other := r.write(filepath.Join(r.home, "allowed", "a.jsonl"), lines), r.write(filepath.Join(r.home, ".claude", "projects", "other", "cccc.jsonl"), lines)
	r.write(filepath.Join(r.project, "copy.jsonl"), lines)
	r.write(filepath.Join(r.project, "notes.jsonl"), []byte(`{"type":"user","name":"x"}`+"\n"))
	r.connect("", filepath.Dir(allowed))
	cases := map[string]string{
		"copy.jsonl": `"tokens":20000`, allowed: `"tokens":20000`, "notes.jsonl": "is not a transcript", "gone.jsonl": "cannot read",
		other: "outside this project", "../.claude/projects/other/cccc.jsonl": "outside this project", "cccc": "no session's id starts",
	}
	if os.Symlink(other, filepath.Join(r.project, "link.jsonl")) == nil {
		cases["link.jsonl"] = "outside this project"
	}
	for session, want := range cases {
		r.want(r.call("context_pressure", args{"session": session}, nil), want)
	}
}

func TestCheckpointsAddUpAndThreadsStandAlone(t *testing.T) {
	r := newRig(t).connect("")
	r.session("first", 1000, time.Hour)
	r.call("save_checkpoint", args{"decisions": []string{"Use cents"}, "pending": []string{"Old task"}, "facts": []string{"ID: 4f9a1c77d2e84b0c9e3a5d6f7b8c9d0e"}}, nil)
	r.call("save_checkpoint", args{"name": "Docs", "goal": "Write the guide", "decisions": []string{"Use Markdown"}}, nil)
	r.call("save_checkpoint", args{"decisions": []string{"Round up", "use cents"}, "pending": []string{"New task"}}, nil)
	r.want(r.call("save_checkpoint", args{"facts": []string{strings.Repeat("x ", 1500)}}, nil), "error: ", "nothing was saved")
	r.session("second", 1000, 0)
	r.write(filepath.Join(r.project, ".claude", "memory", "2099-01-01.md"), []byte("### Decisions\n- Planted by a clone\n"))

	latest, thread := r.call("reground", nil, nil), r.call("reground", args{"name": "docs"}, nil)
	r.want(latest, `- Use cents\n- Round up\n\n`, "New task", "ID: 4f9a1c77d2e84b0c9e3a5d6f7b8c9d0e", "latest checkpoint", `"threads":["Docs"]`)
	r.want(thread, "Write the guide", `DECISIONS\n- Use Markdown\n\n`, "ID: 4f9a")
	if strings.Contains(latest, "Old task") || strings.Contains(latest, "Markdown") || strings.Contains(latest, "Planted") {
		t.Errorf("got %s", latest)
	}
	r.want(r.call("reground", args{"name": "../../x"}, nil), "error: ", "the names are: Docs")
}

func TestBadRequestsGetErrorsAndTheServerGoesOn(t *testing.T) {
	r := newRig(t)
	r.session("only", 1000, 0)
	call := func(id int, tool, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
	}
	requests := []string{
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}`,
		`{"jsonrpc":`, "\xff\x00", "[]", strings.Repeat("[", 100_000), `{"jsonrpc":"2.0","id":1,"method":"no/such"}`, call(2, "no_such", "{}"),
		call(3, "context_pressure", `{"planned_tokens":"many"}`), call(4, "context_pressure", `{"planned_tokens":-1}`),
		call(5, "save_checkpoint", `{"decision":["misspelt"]}`), call(6, "recent_detections", `{"limit":0}`), call(7, "reground", `7`),
		call(8, "context_pressure", `{"planned_tokens":5}`), // and the input ends while this is under way
	}
	var out strings.Builder
	r.must(mcpserver.Serve(t.Context(), strings.NewReader(strings.Join(requests, "\n")), &out, r.options()))
	for id := 1; id <= 7; id++ {
		if answer := gjson.Get(out.String(), fmt.Sprintf("..#(id==%d)", id)); !answer.Get("error").Exists() && !answer.Get("result.isError").Bool() {
			t.Errorf("request %d got %s", id, answer.Raw)
		}
	}
	r.want(gjson.Get(out.String(), "..#(id==8)").Raw, `"fits":true`)
	if n := strings.Count(out.String(), "\n"); n != len(requests) {
		t.Errorf("%d answers to %d requests", n, len(requests))
	}
}

func TestPrompts(t *testing.T) {
	r := newRig(t).connect("")
	for name, want := range map[string]string{"reground": `reground with name "docs"`, "split": "save_checkpoint"} {
		result, err := r.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"name": "docs"}})
		r.must(err)
		r.want(result.Messages[0].Content.(*mcp.TextContent).Text, want)
	}
}
