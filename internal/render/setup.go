package render

import (
	"fmt"

	"sessionhealth/internal/host/files"
)

// Outcome writes what `install` or `uninstall` did.
func (t Text) Outcome(o files.Outcome, dryRun bool) {
	switch {
	case len(o.Changes) == 0:
		t.line("Nothing to change in %s scope.", o.Scope)
	case dryRun:
		t.Heading(fmt.Sprintf("Dry run in %s scope: nothing was written. These files would be", o.Scope))
	default:
		t.Heading(fmt.Sprintf("Done, in %s scope.", o.Scope))
	}
	for _, c := range o.Changes {
		t.Hang(fmt.Sprintf("  %-8s ", c.Action), clean(c.Path))
	}
	for _, note := range o.Notes {
		t.Hang("", note)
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
