//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func codexBinary(t *testing.T) string {
	return npmBinary(t, "@openai/codex-PLATFORM/vendor/*/bin/codex")
}

func codexTool(usage int, tool string) reply {
	return reply{Usage: usage, Tools: []toolCall{{Name: tool, Namespace: "mcp__session_health"}}}
}

// codex runs the real client after `install --host codex`.
func codex(t *testing.T, turns ...turn) (*world, session) {
	client := codexBinary(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	w.run("install", "--host", "codex")
	return w, w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: turns})
}

func TestCodexCallsEveryToolAndGetsItsOwnNumbers(t *testing.T) {
	tools := []string{"context_pressure", "session_patterns", "recent_detections", "session_status", "should_compact", "save_checkpoint", "reground", "context_audit"}
	var replies []reply
	for i, tool := range tools {
		replies = append(replies, codexTool(41_000+i, tool))
	}
	w, s := codex(t, turnOf("how full is the context?", replies...))
	answers := gjson.Get(s.stream, `..#(type=="item.completed")#.item.result.structured_content`).Array()
	if len(answers) != len(tools) {
		t.Fatalf("%d tools answered, want %d:\n%s", len(answers), len(tools), s.stream)
	}
	w.wantTokens(answers[:1], 41_000)
	w.wantAll(answers[0].Raw, `"window":258400`, `"window_source":"host"`, `"id":"`+s.id+`"`)
	w.wantAll(w.run("sessions"), s.id[:8])
	w.run("doctor")
}

func TestCodexGetsAlertsAndTheBrief(t *testing.T) {
	var replies []reply
	for i := range 4 {
		replies = append(replies, call(30_000, "exec_command", args{"cmd": fmt.Sprintf("sh -c 'echo error: no route to db; exit 1' try%d", i)}))
	}
	w, s := codex(t,
		turnOf("Add rate limiting to the API. "+constraint, append(replies, say(95_000, decision))...),
		turnOf("go on", call(250_000, "exec_command", args{"cmd": "echo hi"}), say(20_000, "Done.")))
	summaries := s.messages("compact")
	if len(summaries) != 1 {
		t.Fatalf("%d compactions, want 1", len(summaries))
	}
	w.wantCount(summaries[0], "same-error", 1)
	w.wantCount(summaries[0], "CONTEXT WARN", 1)
	_, brief, _ := strings.Cut(s.last(), "# Session brief")
	w.wantAll(brief, "CONSTRAINT: "+constraint, decision)
	w.wantAll(w.run("trend"), s.id[:8])
}
