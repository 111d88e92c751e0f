package detect

import (
	"fmt"
	"slices"

	"sessionhealth/transcript"
)

var retryChurn = detector{
	name:       "retry-churn",
	doc:        "One tool failed several times in quick succession, with nothing changed between.",
	rank:       1,
	confidence: 0.75,
	find:       findRetryChurn,
}

func findRetryChurn(sc *scene) (findings []Finding) {
	const short, span = 400, 5
	failures := pick(sc.calls, func(c *call) bool { return c.failed() && c.Bytes < short })
	groups := chain(failures, func(before, c *call) bool {
		return before.Tool == c.Tool && c.Seq-before.Seq < span && !slices.ContainsFunc(sc.between(before, c), changesFiles)
	})
	for _, group := range groups {
		if group = oncePerReply(group); !dense(group, sc.RetryChurnCount, span) {
			continue
		}
		alike := slices.ContainsFunc(chain(group, alikeFailures), func(g []*call) bool { return len(g) >= sc.RetryChurnCount })
		f := sc.ofCalls(group, alike)
		f.Detail = fmt.Sprintf("%s failed %d times in quick succession", group[0].Tool, f.Count)
		f.Recipe = "Stop retrying. Read the last error and find its cause before the next call."
		findings = append(findings, f)
	}
	return findings
}

func alikeFailures(a, b *call) bool {
	sameRefusal := a.Outcome != transcript.OutcomeError && a.Outcome == b.Outcome && a.Family == b.Family
	return sameRefusal || a.Input == b.Input && a.Output == b.Output || a.sameError(b)
}
