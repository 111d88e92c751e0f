package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

var retryChurn = Detector{
	Name:       "retry-churn",
	Doc:        "One tool failed several times in quick succession, with nothing changed between.",
	Rank:       10,
	Confidence: 0.75,
	Flags:      Loop | Nudges | SelfHelp,
	Options:    released("retry_churn_count"),
	Find:       findRetryChurn,
}

func findRetryChurn(in *Input) (findings []Finding) {
	const short, span = 400, 5
	failures := track.Pick(in.calls, func(c *track.Call) bool { return c.Failed() && c.Bytes < short })
	groups := chain(failures, func(before, c *track.Call) bool {
		return before.Tool == c.Tool && c.Seq-before.Seq < span && !slices.ContainsFunc(in.between(before, c), changesFiles)
	})
	for _, group := range groups {
		if group = oncePerReply(group); !dense(group, in.RetryChurnCount, span) {
			continue
		}
		alike := slices.ContainsFunc(chain(group, alikeFailures), func(g []*track.Call) bool { return len(g) >= in.RetryChurnCount })
		f := in.ofCalls(group, alike)
		f.Detail = fmt.Sprintf("%s failed %d times in quick succession", group[0].Tool, f.Count)
		f.Recipe = "Stop retrying. Read the last error and find its cause before the next call."
		findings = append(findings, f)
	}
	return findings
}

func alikeFailures(a, b *track.Call) bool {
	sameRefusal := a.Outcome != event.OutcomeError && a.Outcome == b.Outcome && a.Family == b.Family
	return sameRefusal || a.Input == b.Input && a.Output == b.Output || a.SameError(b)
}
