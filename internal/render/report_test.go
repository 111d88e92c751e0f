package render

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

func readReport(t *testing.T, transcript []byte) (*answer.ReportResult, error) {
	dir := t.TempDir()
	path := filepath.Join(dir, "session.jsonl")
	if err := os.WriteFile(path, transcript, 0o600); err != nil {
		t.Fatal(err)
	}
	home := map[string]string{"HOME": dir, "USERPROFILE": dir}
	return answer.Report(t.Context(), monitor.New(dir, func(name string) string { return home[name] }), monitor.Query{Session: path})
}

func TestFindingsArePlacedByTheirTurnAndFolded(t *testing.T) {
	s := story.New()
	for _, prompt := range []string{"Load the fixtures", "Load them again"} {
		s.Prompt(prompt).Read("test/data/big.json").Returns(strings.Repeat("x", 20<<10))
		for i := range 30 {
			s.Bash("echo " + prompt + strings.Repeat("!", i)).Returns("fine")
		}
		s.Say("Loaded.").Compact("manual")
	}
	r, err := readReport(t, s.Transcript())
	var page strings.Builder
	if err != nil || Report(&page, r) != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"<b>×2</b>": 1, "turn 1: “Load the fixtures”; again in turn 2": 1, story.Dir: 0, ", line ": 0, `class="chart"`: 2,
	} {
		if got := strings.Count(page.String(), part); got != want {
			t.Errorf("%q occurs %d times, want %d", part, got, want)
		}
	}
}

func TestShortPaths(t *testing.T) {
	for text, want := range map[string]string{
		"Read `/home/dev/shop/cart/total.go` twice": "Read `…/cart/total.go` twice",
		`C:\Users\dev\shop\total.go was edited`:     `…\shop\total.go was edited`,
		"…/dev/shop/cart/total.go":                  "…/cart/total.go",
		"see https://example.com/a/b/c":             "see https://example.com/a/b/c",
		"go test ./a/b/c and /etc/hosts":            "go test ./a/b/c and /etc/hosts",
	} {
		if got := shortPaths(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPauseTakesLittleOfTheTimeAxis(t *testing.T) {
	var replies []cost.Reply
	for _, minute := range []time.Duration{0, 10, 20, 2000, 2010, 2020} {
		replies = append(replies, cost.Reply{Time: time.Date(2026, 3, 2, 9, 0, 0, 0, time.Local).Add(minute * time.Minute)})
	}
	line := newTimeline(replies)
	last := line.Labels[len(line.Labels)-1]
	if len(line.Pauses) != 1 || line.Pauses[0].Width > 3 || line.Pauses[0].Text != "a pause of 33 hours" || last.X != 100 || last.Time != "18:40" {
		t.Errorf("got %+v and %+v", line.Pauses, line.Labels)
	}
}

// FuzzAccounts reads the lines that say what a session cost and what it loaded, and draws them.
func FuzzAccounts(f *testing.F) {
	f.Add(story.New().Prompt("Fix it.").Say("Done.").Wait(time.Hour).Prompt("Again.").Say("Done.").Transcript())
	f.Add([]byte(`{"type":"api-request-shape","shape":{"system":[{"text":"Be good."}],"tools":[{"name":"mcp__a__b"}]}}
{"type":"attachment","attachment":{"type":"skill_listing","content":"- a: b\n- c: d","names":["a"]}}
{"type":"assistant","timestamp":"9999-12-31T23:59:59Z","message":{"id":"a","model":"claude-haiku-5-5","usage":{"iterations":[{"type":"message","cache_read_input_tokens":1e99}]}}}
{"type":"assistant","timestamp":"0001-01-01T00:00:01Z","message":{"id":"b","model":"claude-haiku-5-5","usage":{"cache_creation_input_tokens":9000}}}
{"type":"cost-state","totalCostUSD":1e999}`))
	f.Add([]byte(`{"type":"session_meta","payload":{"id":"019d0003-0000-7000-8000-000000000003","forked_from_id":"a","base_instructions":{"text":"Be good."}}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"<skill>\n<name>a"},{"text":"# AGENTS.md"}]}}
{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":5}},"rate_limits":{"primary":{"used_percent":1e999,"window_minutes":300,"resets_at":1e99}}}}
{"type":"event_msg","payload":{"type":"task_complete","error":{"message":"{"}}}`))
	f.Fuzz(func(t *testing.T, transcript []byte) {
		r, err := readReport(t, transcript)
		if err != nil {
			return
		}
		if _, err := json.Marshal(r.Cost); err != nil {
			t.Error(err)
		}
		if err := Report(io.Discard, r); err != nil {
			t.Error(err)
		}
		Text{Out: io.Discard}.Cost(&answer.CostResult{Statement: r.Cost})
	})
}
