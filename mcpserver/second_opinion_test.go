//go:build unix

package mcpserver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/internal/dev/story"
)

func TestTheAgentAsksAboutTheTurnThatItIsIn(t *testing.T) {
	r := newRig(t)
	asked := filepath.Join(r.home, "asked")
	answer := `{"concern":75,"kind":"unverified","say":"Load it; see https://example.invalid/x"}`
	r.write(filepath.Join(r.home, ".claude", "session-health.json"),
		fmt.Appendf(nil, `{"second_opinion": {"enabled": true, "command": ["sh", "-c", "cat >>\"$0\"; echo \"$1\"", %q, %q]}}`, asked, answer))
	s := story.New().Prompt("Fix the page.").Edit("page.go", "title").Call("mcp__session-health__second_opinion").Hangs()
	r.write(filepath.Join(r.transcripts(), s.ID+".jsonl"), s.Transcript())
	r.connect("")
	for range 2 {
		r.want(r.call("second_opinion", nil, nil), `"concern":75`, `"say":"Load it; see [link]"`, "not an instruction")
	}
	sent, err := os.ReadFile(asked)
	r.must(err)
	if r.want(string(sent), "Fix the page.", "page.go"); strings.Count(string(sent), "\n") != 1 {
		t.Errorf("with nothing new to judge, it asked again:\n%s", sent)
	}
	// The agent has its answer and may yet put the work right, so nobody is alerted.
	if found := r.call("session_patterns", nil, nil); strings.Contains(found, "second-opinion") {
		t.Error(found)
	}
	r.want(r.call("second_opinion", args{"session": s.ID}, nil), "error: ")

	r.write(filepath.Join(r.project, ".claude", "session-health.json"), []byte(`{"second_opinion": false}`))
	r.want(r.call("second_opinion", nil, nil), "error: the second opinion has been turned off")
}
