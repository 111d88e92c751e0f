package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

var repeatedDenial = Detector{
	Name:    "repeated-denial",
	Doc:     "A permission rule, a hook or a sandbox refused the same thing again and again.",
	Rank:    84,
	Flags:   Loop,
	Options: []config.Option{denials},
	Find:    findRepeatedDenial,
}

var denials = config.Option{Key: "repeated_denial_count", Default: 3, Low: 2, High: 50, Unit: "denials"}

func findRepeatedDenial(in *Input) (findings []Finding) {
	denied := track.Pick(in.calls, func(c *track.Call) bool { return c.Refuser == event.RefusedByRule })
	for _, group := range chain(denied, func(before, c *track.Call) bool {
		// A gate that is met and passed each time, such as "run the tests first", is working as meant.
		same := before.Input == c.Input || before.Output == c.Output
		return same && !slices.ContainsFunc(in.between(before, c), func(later track.Call) bool {
			return later.Succeeded() && later.Signature == before.Signature && later.Family == before.Family
		})
	}) {
		if group = oncePerReply(group); len(group) < in.Option(denials) {
			continue
		}
		f, c := in.ofCalls(group, true), group[len(group)-1]
		f.Reported = slices.ContainsFunc(in.prompts, func(p track.Prompt) bool { return p.Admitted && group[0].Seq <= p.Calls && p.Calls < c.Seq })
		f.Detail = fmt.Sprintf("the same denial came %d times, last for %s", f.Count, c.Name())
		f.Recipe = "Do not try it again, and do not work around it. Tell the user what was refused, and ask them to change the rule or the plan."
		findings = append(findings, f)
	}
	return findings
}
