// Package demo plays a sample session through the real hooks and the real MCP server, in a
// temporary folder, and shows what they say. It calls no model, so one second opinion is canned.
package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
	"sessionhealth/mcpserver"
)

type player struct {
	render.Text
	dir, transcript, session string
	// canned is the answer about the next turn that ends.
	canned string
}

// Play shows the demo, and returns the report of its session.
func Play(ctx context.Context, out render.Text) (*answer.ReportResult, error) {
	dir, err := os.MkdirTemp("", "session-health-demo-")
	if err != nil {
		return nil, problem.New("%w", err).WithHint("set TMPDIR to a writable folder")
	}
	defer os.RemoveAll(dir)
	s := story.New()
	p := &player{Text: out, dir: dir, transcript: filepath.Join(dir, s.ID+".jsonl"), session: s.ID}
	if err := p.turnOpinionOn(); err != nil {
		return nil, err
	}
	p.Hang("", "A made-up Claude Code session, played through the real hooks and MCP server.")
	for i, scene := range scenes {
		p.Heading(fmt.Sprintf("\n%d. %s", i+1, scene.title))
		scene.tell(s)
		p.canned = scene.canned
		for _, step := range s.Steps() {
			if err := p.play(ctx, step); err != nil {
				return nil, err
			}
		}
		for _, tool := range scene.tools {
			if err := p.ask(ctx, tool); err != nil {
				return nil, err
			}
		}
	}
	p.Hang("", "\nTo watch your own sessions, run `session-health install --host all`.")
	return answer.Report(ctx, monitor.New("", p.getenv), monitor.Query{Session: p.transcript})
}

// getenv keeps the demo from the person's settings and files.
func (p *player) getenv(name string) string {
	switch name {
	case "HOME":
		return filepath.Join(p.dir, "home")
	case "CLAUDE_PROJECT_DIR":
		return p.dir
	case ask.Nested: // a process that the Stop hook started would have the person's own settings
		return "1"
	}
	return ""
}

func (p *player) show(who, text string) {
	if text != "" {
		p.Hang(fmt.Sprintf("  %-15s", who), strings.ReplaceAll(strings.TrimSpace(text), "\n\n", "\n"))
	}
}

func (p *player) play(ctx context.Context, step story.Step) error {
	if step.Event == "" {
		f, err := os.OpenFile(p.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		_, err = f.Write(step.Lines)
		return errors.Join(err, f.Close())
	}
	if step.Event == "Stop" && p.canned != "" {
		if err := p.consult(ctx); err != nil {
			return err
		}
	}
	input := step.Input(p.session, p.transcript, p.dir)
	p.show("person types", gjson.GetBytes(input, "prompt").Str)
	var out bytes.Buffer
	hooks.Run(bytes.NewReader(input), &out, p.getenv)
	if step.Event == "Stop" && out.Len() > 0 {
		p.show("agent says", gjson.GetBytes(input, "last_assistant_message").Str)
	}
	if step.Event == "PreCompact" {
		p.show("to summariser", out.String())
		return nil
	}
	agent, person := gjson.Get(out.String(), "hookSpecificOutput.additionalContext").Str, gjson.Get(out.String(), "systemMessage").Str
	if agent == person {
		p.show("to both", agent)
		return nil
	}
	p.show("to the agent", agent)
	p.show("to the person", person)
	return nil
}

// shown picks the keys of each result that fit on a screen.
var shown = map[string][]string{
	"context_pressure":  {"tokens", "window", "window_source", "level", "until_compaction", "turns_left"},
	"session_patterns":  {"findings.#.pattern"},
	"should_compact":    {"verdict", "score", "reasoning"},
	"session_status":    {"contextTokens", "level", "quality.score", "mode", "compactions"},
	"recent_detections": {"detections.#.pattern"},
}

func (p *player) ask(ctx context.Context, tool string) error {
	request := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"demo","version":"1"}}}` + "\n" +
		fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"session":%q}}}`, tool, filepath.Base(p.transcript))
	var out bytes.Buffer
	if err := mcpserver.Serve(ctx, strings.NewReader(request), &out, mcpserver.Options{Getenv: p.getenv}); err != nil {
		return err
	}
	result := gjson.Get(out.String(), "..#(id==1).result.structuredContent")
	if !result.Exists() {
		return fmt.Errorf("the server did not answer %s: %s", tool, out.String())
	}
	var fields []string
	for _, key := range shown[tool] {
		name, _, _ := strings.Cut(key, ".")
		fields = append(fields, name+"="+strings.ReplaceAll(result.Get(key).Raw, `","`, `", "`))
	}
	p.show("agent calls", tool)
	p.show("answer", strings.Join(fields, " ")+"\nadvice="+result.Get("advice").Raw)
	return nil
}
