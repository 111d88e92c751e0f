package render

import (
	"encoding/json"
	"strings"
	"testing"

	"sessionhealth/internal/monitor/overview"
)

func TestALineShowsTheFailingCheckAndTheEditsSince(t *testing.T) {
	const failed = `{"name": "go test", "failures": 2}`
	for verification, want := range map[string]string{
		`{}`:                       "",
		`{"edits_since_check": 1}`: "1 edit, no check yet",
		`{"last_check": ` + failed + `, "failing": [` + failed + `], "edits_since_check": 3}`:                        "go test failing (2) · 3 edits since check",
		`{"last_check": ` + failed + `, "failing": [{"name": "go test", "stale": true}]}`:                            "",
		`{"last_check": {"name": "go test", "outcome": "unknown"}, "failing": [{"name": "go test", "stale": true}]}`: "go test not seen to pass",
	} {
		var s overview.Summary
		if err := json.Unmarshal([]byte(verification), &s.Verification); err != nil {
			t.Fatal(err)
		}
		var line strings.Builder
		text := Text{Out: &line}
		if text.StatusLine(&s); text.notes(&s) != want || !strings.Contains(line.String(), want) {
			t.Errorf("the list has %q and the status line %q, want %q", text.notes(&s), line.String(), want)
		}
	}
}
