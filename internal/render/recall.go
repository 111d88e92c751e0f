package render

import (
	"fmt"
	"strings"
	"time"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/untrusted"
)

// Recall lists what a search found, each passage under a line that says where it is from.
func (t Text) Recall(r *answer.RecallResult) {
	if len(r.Results) == 0 {
		t.Hang("", r.Advice)
	}
	for i, found := range r.Results {
		if i > 0 {
			t.line("")
		}
		about := []string{fmt.Sprintf("line %d", found.Line)}
		if found.SessionID != r.Session.ID {
			about[0] += " of " + found.SessionID
		}
		if at, err := time.Parse(time.RFC3339, found.Time); err == nil {
			about = append(about, at.Local().Format("2006-01-02 15:04"))
		}
		if found.Call != "" {
			about = append(about, untrusted.Cut(found.Call, 60))
		}
		t.Hang(t.paint(bold, found.Source)+" ", t.paint(dim, strings.Join(about, " · ")))
		t.Hang("  ", found.Text)
	}
}
