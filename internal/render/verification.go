package render

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/overview"
)

// verification writes what has been checked since what was changed.
func (t Text) verification(r *answer.StatusResult) {
	v := &r.Verification
	checked := "nothing yet"
	if c := v.LastCheck; c != nil {
		checked = "`" + c.Command + "` " + c.Outcome
		if c.NoTests {
			checked = "`" + c.Command + "` ran no tests"
		} else if c.Outcome == "unknown" {
			checked = "`" + c.Command + "` ended out of sight"
		}
		if c.Filtered && !c.NoTests {
			checked += ", for some tests only"
		}
		if c.Cut {
			checked += ", with its output cut"
		}
	}
	t.field("Checked", "%s; %s since", checked, plural(v.EditsSinceCheck, "edit"))
	for _, c := range v.Failing {
		text := fmt.Sprintf("`%s` (line %d)", c.Command, c.Line)
		if len(c.Tests) > 0 {
			text += ": " + strings.Join(c.Tests, ", ")
		}
		if c.Stale {
			text += "; it may have been fixed out of sight"
		}
		t.field("Failing", "%s", t.paint(red, text))
	}
	for _, path := range v.UnlandedEdits {
		t.field("Not landed", "%s", t.paint(red, path))
	}
}

// checkNotes states, for a line with little room, the latest check that fails and the edits that no
// check has followed.
func (t Text) checkNotes(s *overview.Summary) (notes []string) {
	const longestName = 24
	v := &s.Verification
	for _, c := range slices.Backward(v.Failing) {
		if c.Stale {
			continue
		}
		note := truncate(clean(c.Name), longestName) + " failing"
		if c.Failures > 0 {
			note += fmt.Sprintf(" (%d)", c.Failures)
		}
		notes = append(notes, t.paint(red, note))
		break
	}
	switch edits := plural(v.EditsSinceCheck, "edit"); {
	case v.EditsSinceCheck == 0:
		if c := v.LastCheck; len(notes) == 0 && len(v.Failing) > 0 && c != nil && c.Outcome == "unknown" {
			notes = append(notes, truncate(clean(c.Name), longestName)+" not seen to pass")
		}
	case v.LastCheck == nil:
		notes = append(notes, edits+", no check yet")
	default:
		notes = append(notes, edits+" since check")
	}
	return notes
}
