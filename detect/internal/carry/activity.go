package carry

import (
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
)

// Activity is the kind of work that is going on, with what a summary of it should keep
// and what it can do without.
type Activity struct {
	Mode, Preserve, Drop string
}

var (
	coding    = Activity{"code", "the files changed and why, their tests, and the last build and test results", "reads that were only exploration"}
	debugging = Activity{"debug", "the exact error text and stack traces, the file under study, and each hypothesis already ruled out", "reads unrelated to the fault"}
	reviewing = Activity{"review", "the list of files examined, the findings and the decisions", "the bodies of files"}
	operating = Activity{"infra", "the commands run with their results, and every change of configuration", "reads of source code"}
	general   = Activity{"general", "the current task and its next step", "tool output that has already been acted on"}
)

// Activity tells the mode from the last ten calls.
func (s Session) Activity() Activity {
	calls := bounded.Last(s.History.Calls, 10)
	count := func(is func(*track.Call) bool) int { return len(track.Pick(calls, is)) }
	acting := func(a event.Action) int { return count(func(c *track.Call) bool { return c.Action == a }) }
	edits, reads, failures := count((*track.Call).Edits), count((*track.Call).Reads), count((*track.Call).Failed)
	switch {
	case len(calls) < 3:
		return general
	case acting(event.ActionInfra) >= 3:
		return operating
	case failures > 0 && reads >= 3 && edits <= 1:
		return debugging
	case edits >= 4:
		return coding
	case reads >= 4 && edits == 0, acting(event.ActionWeb) >= 3:
		return reviewing
	case edits >= 2 && (acting(event.ActionShell) >= 2 || reads >= 2):
		return coding
	}
	return general
}
