package host

import (
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// DescribePatch says what a call does, given a patch in the form that OpenAI's models write.
func DescribePatch(c *event.Call, patch string) {
	c.Action, c.Changes = event.ActionWrite, Hunks(patch)
	for line := range strings.Lines(patch) {
		if strs.HasAnyPrefix(line, "*** Update File: ", "*** Add File: ", "*** Delete File: ") {
			_, file, _ := strings.Cut(line, ": ")
			c.Paths = append(c.Paths, strings.TrimSpace(file))
		}
		if strings.HasPrefix(line, "*** Update File: ") {
			c.Action = event.ActionEdit
		}
	}
	if len(c.Paths) > 0 {
		c.Label = untrusted.Path(c.Paths[0], LabelLimit)
	}
}

// Hunks returns the text before and after each part of a patch.
func Hunks(patch string) (changes []event.Change) {
	var before, after strings.Builder
	end := func() {
		if before.String() != after.String() {
			changes = append(changes, event.Change{Old: before.String(), New: after.String()})
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '-':
			before.WriteString(line[1:])
		case '+':
			after.WriteString(line[1:])
		case ' ':
			before.WriteString(line[1:])
			after.WriteString(line[1:])
		case '@', '*':
			end()
		}
	}
	end()
	return changes
}
