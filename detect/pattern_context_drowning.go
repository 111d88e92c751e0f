package detect

import (
	"fmt"
	"slices"
)

const charsPerToken = 4

var contextDrowning = detector{
	name: "context-drowning",
	doc:  "A tool put a very large result in the context.",
	rank: 2,
	find: findContextDrowning,
}

func findContextDrowning(sc *scene) (findings []Finding) {
	huge := func(c *call) bool { return c.Bytes/charsPerToken >= sc.window/20 }
	large := pick(sc.epoch(), func(c *call) bool { return c.Bytes > sc.LargeResultBytes })
	// Results that are merely large are common, so each tool's make one finding.
	groups := chain(large, func(before, c *call) bool {
		return before.Tool == c.Tool && huge(before) == huge(c) && (!huge(c) || c.Seq-before.Seq < episodeGap)
	})
	for _, group := range groups {
		largest := slices.MaxFunc(group, func(a, b *call) int { return a.Bytes - b.Bytes })
		f := sc.ofCalls(group, huge(largest))
		f.Detail = fmt.Sprintf("%s returned %d KB", largest.name(), largest.Bytes>>10)
		if f.Count > 1 {
			f.Detail += fmt.Sprintf(", the largest of %d results over %d KB", f.Count, sc.LargeResultBytes>>10)
		}
		f.Recipe = "Send the next big read to a subagent, or ask for only the part you need."
		findings = append(findings, f)
	}
	return findings
}
