package detect

import (
	"fmt"
	"slices"

	"sessionhealth/transcript"
)

var sameError = detector{
	name: "same-error",
	doc:  "One error keeps coming back, though the agent tries different things.",
	rank: 6,
	find: findSameError,
}

// sameErrorGap is how many calls may lie between two attempts. Reading and editing for the
// next attempt at a hard fault takes a few dozen.
const sameErrorGap = 40

func findSameError(sc *scene) (findings []Finding) {
	errors := pick(sc.calls, func(c *call) bool { return c.Outcome == transcript.OutcomeError })
	groups := chain(errors, func(before, c *call) bool {
		if before.Tool != c.Tool && before.Family != c.Family || c.Seq-before.Seq > sameErrorGap || !before.sameError(c) {
			return false
		}
		progress := c.Failures < before.Failures || slices.ContainsFunc(sc.between(before, c), before.mendedBy)
		return !progress
	})
	for _, group := range groups {
		if group = oncePerReply(group); len(group) < sc.SameErrorCount || sc.merelyRepeated(group) {
			continue
		}
		f, c := sc.ofCalls(group, true), group[len(group)-1]
		f.Detail = fmt.Sprintf("the same error came back %d times, last from %s", f.Count, c.name())
		f.Recipe = fmt.Sprintf("Before the next %s call, state what is known about this error, then test one new hypothesis.", c.Tool)
		findings = append(findings, f)
	}
	return findings
}

// merelyRepeated reports whether nothing at all was tried, which is repeated-tool-call's case.
func (sc *scene) merelyRepeated(group []*call) bool {
	first, latest := group[0], group[len(group)-1]
	return dense(group, sc.RepeatedCount, sc.RepeatedWindow) && !slices.ContainsFunc(sc.between(first, latest), changesFiles) &&
		!slices.ContainsFunc(group, func(c *call) bool { return c.Input != first.Input })
}
