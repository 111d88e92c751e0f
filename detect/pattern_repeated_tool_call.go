package detect

import (
	"fmt"
	"slices"

	"sessionhealth/transcript"
)

var repeatedToolCall = detector{
	name: "repeated-tool-call",
	doc:  "The same call was made again and again, with the same outcome and no edit between.",
	rank: 8,
	find: findRepeatedToolCall,
}

func findRepeatedToolCall(sc *scene) (findings []Finding) {
	candidates := pick(sc.calls, func(c *call) bool {
		// After a compaction the agent no longer has the earlier result.
		return !c.is(transcript.TraitPoll) && (c.failed() || c.succeeded() && c.Seq > sc.epochStart)
	})
	groups := chain(candidates, func(before, c *call) bool {
		if before.Input != c.Input || c.Seq-before.Seq >= sc.RepeatedWindow || before.failed() != c.failed() {
			return false
		}
		same := c.failed() || before.Output == c.Output || c.Outcome == transcript.OutcomeUnchanged
		return same && !slices.ContainsFunc(sc.between(before, c), changesFiles)
	})
	for _, group := range groups {
		group = oncePerReply(group)
		if !dense(group, sc.RepeatedCount, sc.RepeatedWindow) || sc.waitsBetween(group) {
			continue
		}
		f, c := sc.ofCalls(group, true), group[0]
		f.Detail = fmt.Sprintf("%s was called %d times with the same result", c.name(), f.Count)
		if c.failed() {
			f.Detail = fmt.Sprintf("%s failed %d times with no change between", c.name(), f.Count)
		}
		f.Recipe = fmt.Sprintf("Do not repeat %s. Try a different command or file, or ask the user.", c.name())
		findings = append(findings, f)
	}
	return findings
}

// waitsBetween reports whether the agent waited before every repeat, which makes it polling.
func (sc *scene) waitsBetween(group []*call) bool {
	for i := 1; i < len(group); i++ {
		if !slices.ContainsFunc(sc.between(group[i-1], group[i]), func(c call) bool { return c.is(transcript.TraitPoll) }) {
			return false
		}
	}
	return true
}
