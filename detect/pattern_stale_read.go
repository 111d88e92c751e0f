package detect

import (
	"fmt"
	"slices"

	"sessionhealth/transcript"
)

const staleReadName = "stale-read"

var staleRead = detector{
	name: staleReadName,
	doc:  "A file was edited from an old view of it.",
	rank: 9,
	find: findStaleRead,
}

func findStaleRead(sc *scene) (findings []Finding) {
	stale := pick(sc.epoch(), func(c *call) bool {
		return (c.succeeded() || c.failed()) && (c.Unseen > sc.StaleReadCalls || c.Changed != 0)
	})
	for _, group := range chain(stale, func(before, c *call) bool { return before.Family == c.Family && !before.failed() && !c.failed() }) {
		c := group[len(group)-1]
		f := sc.ofCalls(group, c.Outcome == transcript.OutcomeMismatch)
		f.Ended = f.Ended || slices.ContainsFunc(sc.after(c.Seq), func(later call) bool {
			return later.Action == transcript.ActionRead && later.Family == c.Family && later.succeeded()
		})
		switch c.Changed {
		case overwritten:
			f.Detail = c.file() + " was edited after a Write, with no Read between"
		case changedElsewhere:
			f.Detail = c.file() + " was edited after something else changed it"
		default:
			f.Detail = fmt.Sprintf("%s was edited %d calls after it was last seen", c.file(), c.Unseen)
		}
		if f.strong() {
			f.Detail += ", and the edit missed its text"
		}
		f.Recipe = fmt.Sprintf("Re-Read %s before editing it again.", c.file())
		findings = append(findings, f)
	}
	return findings
}
