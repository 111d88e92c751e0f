package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/shell"
)

var sameError = Detector{
	Name:    "same-error",
	Doc:     "One error keeps coming back, though the agent tries different things.",
	Rank:    60,
	Flags:   Loop | SelfHelp,
	Options: released("same_error_count"),
	Find:    findSameError,
}

// sameErrorGap is how many calls may lie between two attempts. Reading and editing for the
// next attempt at a hard fault takes a few dozen.
const sameErrorGap = 40

func findSameError(in *Input) (findings []Finding) {
	errors := track.Pick(in.calls, func(c *track.Call) bool { return c.Outcome == event.OutcomeError })
	groups := chain(errors, func(before, c *track.Call) bool {
		// A test that fails again belongs with its earlier failures, however long ago they were.
		sameTest := shell.Shared(before.Tests, c.Tests) > 0
		sameText := (before.Tool == c.Tool || before.Family == c.Family) && c.Seq-before.Seq <= sameErrorGap && before.SameError(c)
		if !sameTest && !sameText {
			return false
		}
		fewer := c.Failures < before.Failures && (c.Check == nil || !c.Check.Filtered || c.Signature == before.Signature)
		return !fewer && !slices.ContainsFunc(in.between(before, c), before.FixedBy)
	})
	for _, group := range groups {
		if group = in.attempts(oncePerReply(group)); len(group) < in.SameErrorCount || in.merelyRepeated(group) {
			continue
		}
		// A test that fails in a new way each time is being worked through, unless the turn ends on it.
		c := group[len(group)-1]
		f := in.ofCalls(group, slices.ContainsFunc(group[:len(group)-1], c.SameError) || c.Turn > group[len(group)-2].Turn)
		f.Detail = fmt.Sprintf("the same error came back %d times, last from %s", f.Count, c.Name())
		if !c.SameError(group[len(group)-2]) {
			f.Detail = fmt.Sprintf("the same test failed %d times, last in %s", f.Count, c.Name())
		}
		f.Recipe = fmt.Sprintf("Before the next %s call, state what is known about this error, then test one new hypothesis.", c.Tool)
		findings = append(findings, f)
	}
	return findings
}

// attempts leaves out the runs of a failing test that were only to see more of its output.
func (in *Input) attempts(group []*track.Call) (tried []*track.Call) {
	for i, c := range group {
		if i == 0 || len(c.Tests) == 0 || c.Input == group[i-1].Input || slices.ContainsFunc(in.between(group[i-1], c), changesFiles) {
			tried = append(tried, c)
		}
	}
	return tried
}

// merelyRepeated reports whether nothing at all was tried, which is repeated-tool-call's case.
func (in *Input) merelyRepeated(group []*track.Call) bool {
	first, latest := group[0], group[len(group)-1]
	return dense(group, in.RepeatedCount, in.RepeatedWindow) && !slices.ContainsFunc(in.between(first, latest), changesFiles) &&
		!slices.ContainsFunc(group, func(c *track.Call) bool { return c.Input != first.Input })
}
