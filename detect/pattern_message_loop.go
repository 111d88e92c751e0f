package detect

import (
	"fmt"
	"math"
)

var messageLoop = detector{
	name:       "message-loop",
	doc:        "The person's last four prompts are nearly the same length, as when one request is reworded.",
	confidence: 0.7,
	find:       findMessageLoop,
}

func findMessageLoop(sc *scene) []Finding {
	const n, shortest, spread, alike = 4, 50, 0.2, 0.35
	group := last(sc.prompts, n)
	if len(group) < n {
		return nil
	}
	mean, wording := 0.0, 0.0
	for i, p := range group {
		mean += float64(p.Length) / n
		if i > 0 {
			wording += similarity(group[i-1].Words, p.Words) / (n - 1)
		}
	}
	for _, p := range group {
		if mean <= shortest || math.Abs(float64(p.Length)-mean) > spread*mean {
			return nil
		}
	}
	f := sc.ofPrompts(group, wording >= alike)
	f.Detail = fmt.Sprintf("the last %d prompts are alike in length", n)
	if f.strong() {
		f.Detail += " and wording"
	}
	f.Recipe = "If they ask for the same thing, restate the goal and change approach."
	return []Finding{f}
}
