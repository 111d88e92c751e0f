package insights

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/wording"
)

const kindCheck = "skipped-check"

// skippedChecks names the check that the agent leaves to the person, in the form in which the
// project's sessions usually run it.
func skippedChecks(h *history) (found []Suggestion) {
	ran := map[string]group{}
	for _, s := range h.notes[digest.RanCheck] {
		ran[h.byProjectAndKey(s)] = append(ran[h.byProjectAndKey(s)], s)
	}
	for _, g := range recurring(slices.Concat(h.notes[digest.SkippedCheck], h.reportedChecks()), h.byProjectAndKey) {
		check := g[0].note.Key
		runs := ran[h.byProjectAndKey(g[0])]
		// One session's command may be for its own task alone, but a program's bare name may do nothing.
		if usual, sessions := runs.commonest(textOf); sessions > 1 || sessions == 1 && !strings.Contains(check, " ") {
			check = usual
		}
		if h.isStale(check, g) {
			continue
		}
		found = append(found, h.suggestRule(kindCheck, g, fmt.Sprintf("The agent skips `%s`, and you have to run it or it fails later", check),
			fmt.Sprintf("After your last edit, run `%s` and fix what it reports before you commit or say that the work is done. If it cannot run, say so.", check), mentions(check, "before"))...)
	}
	return found
}

// reportedChecks takes a report such as "lint is failing" to be about the command of that kind which
// most of the project's sessions run. It leaves the report out if the agent had run any of that kind.
func (h *history) reportedChecks() (skipped group) {
	for _, topic := range wording.Topics {
		usual := map[string]string{}
		for _, s := range h.notes[digest.ReportedCheck] {
			if s.note.Key != topic.Name || slices.ContainsFunc(strings.Split(s.note.Text, "\n"), topic.RunBy) {
				continue
			}
			project := h.projectOf(s.member)
			if _, known := usual[project]; !known {
				runs := group(h.notes[digest.RanCheck]).where(func(run sighting) bool { return h.projectOf(run.member) == project && topic.RunBy(run.note.Key) })
				command, _ := runs.commonest(textOf)
				usual[project], _ = runs.where(func(run sighting) bool { return textOf(run) == command }).commonest(byKey)
			}
			if s.note = (&digest.Note{Key: usual[project], Quote: s.note.Quote}); s.note.Key != "" {
				skipped = append(skipped, s)
			}
		}
	}
	return skipped
}
