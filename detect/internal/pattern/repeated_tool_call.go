package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

var repeatedToolCall = Detector{
	Name:    "repeated-tool-call",
	Doc:     "The same call was made again and again, with the same outcome and no edit between.",
	Rank:    80,
	Flags:   Loop | Listed | SelfHelp,
	Options: released("repeated_tool_call_count", "repeated_tool_call_window_turns"),
	Find:    findRepeatedToolCall,
}

func findRepeatedToolCall(in *Input) (findings []Finding) {
	// Most calls are made once, and counting them by a byte of their input leaves those out.
	// Without that this rule takes ten times as long.
	var made [256]int32
	for i := range in.calls {
		made[byte(in.calls[i].Input)]++
	}
	candidates := track.Pick(in.calls, func(c *track.Call) bool {
		if int(made[byte(c.Input)]) < in.RepeatedCount {
			return false
		}
		// After a compaction the agent no longer has the earlier result.
		return !c.Waits() && (c.Failed() || c.Succeeded() && c.Seq > in.compactedAt)
	})
	groups := chain(candidates, func(before, c *track.Call) bool {
		if before.Input != c.Input || c.Seq-before.Seq >= in.RepeatedWindow || before.Failed() != c.Failed() {
			return false
		}
		// To look again after a new prompt is routine: the person may have changed something.
		same := c.Failed() || c.Turn == before.Turn && (before.Output == c.Output || c.Outcome == event.OutcomeUnchanged)
		return same && !slices.ContainsFunc(in.between(before, c), changesFiles)
	})
	for _, group := range groups {
		group = oncePerReply(group)
		if !dense(group, in.RepeatedCount, in.RepeatedWindow) || in.waitsBetween(group) {
			continue
		}
		f, c := in.ofCalls(group, true), group[0]
		f.Detail = fmt.Sprintf("%s was called %d times with the same result", c.Name(), f.Count)
		if c.Failed() {
			f.Detail = fmt.Sprintf("%s failed %d times with no change between", c.Name(), f.Count)
		}
		f.Recipe = fmt.Sprintf("Do not repeat %s. Try a different command or file, or ask the user.", c.Name())
		findings = append(findings, f)
	}
	return findings
}

// waitsBetween reports whether the agent waited before every repeat, which makes it polling.
func (in *Input) waitsBetween(group []*track.Call) bool {
	for i := 1; i < len(group); i++ {
		if !slices.ContainsFunc(in.between(group[i-1], group[i]), func(c track.Call) bool { return c.Waits() }) {
			return false
		}
	}
	return true
}
