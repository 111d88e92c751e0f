package render

import (
	"fmt"
	"slices"

	"sessionhealth/internal/host/files"
)

// Outcomes writes what `install` or `uninstall` did, and then what is left to do.
func (t Text) Outcomes(outcomes []files.Outcome, notes []string, dryRun bool) {
	var steps []string
	for _, o := range outcomes {
		t.outcome(o, dryRun)
		for _, step := range o.Steps {
			if len(o.Changes) > 0 && !dryRun && !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	if len(notes) > 0 && len(outcomes) > 0 {
		t.line("")
	}
	for _, note := range notes {
		t.Hang("", note)
	}
	if len(steps) == 0 {
		return
	}
	t.line("")
	t.Heading("Left to do")
	for _, step := range append(steps, "Run `session-health doctor` to check the result.") {
		t.Hang("  - ", step)
	}
}

func (t Text) outcome(o files.Outcome, dryRun bool) {
	switch {
	case len(o.Changes) == 0:
		t.line("%s: Nothing to change in %s scope.", o.Title, o.Scope)
	case dryRun:
		t.Heading(fmt.Sprintf("%s: Dry run in %s scope: nothing was written. These files would be", o.Title, o.Scope))
	default:
		t.Heading(fmt.Sprintf("%s: Done, in %s scope.", o.Title, o.Scope))
	}
	for _, c := range o.Changes {
		t.Hang(fmt.Sprintf("  %-8s ", c.Action), clean(c.Path))
	}
	for _, note := range o.Notes {
		t.Hang("  ", note)
	}
}

// Diagnosis writes the answer of `doctor`.
func (t Text) Diagnosis(d *files.Report) {
	styles := map[string]string{files.StatusOK: green, files.StatusWarn: yellow, files.StatusFault: red}
	for _, c := range d.Checks {
		text := c.Detail
		if c.Fix != "" {
			text += "\n" + t.paint(bold, "fix:") + " " + c.Fix
		}
		t.Hang(fmt.Sprintf("%s %-14s ", t.paint(styles[c.Status], fmt.Sprintf("%-5s", c.Status)), c.Name), text)
	}
}
