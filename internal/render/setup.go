package render

import (
	"fmt"

	"sessionhealth/internal/install"
)

// Outcome writes what `install` or `uninstall` did.
func (t Text) Outcome(o install.Outcome, dryRun bool) {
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
func (t Text) Diagnosis(d *install.Diagnosis) {
	styles := map[string]string{install.StatusOK: green, install.StatusWarn: yellow, install.StatusFault: red}
	for _, c := range d.Checks {
		text := c.Detail
		if c.Mend != "" {
			text += "\n" + t.paint(bold, "mend:") + " " + c.Mend
		}
		t.Hang(fmt.Sprintf("%s %-14s ", t.paint(styles[c.Status], fmt.Sprintf("%-5s", c.Status)), c.Name), text)
	}
}
