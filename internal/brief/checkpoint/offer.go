package checkpoint

import (
	"time"

	"sessionhealth/detect"
)

// ReasonAsked is the reason of a checkpoint that the agent or the person asked for.
const ReasonAsked = "asked"

// recentFor is how long a checkpoint is offered to a new session.
const recentFor = 7 * 24 * time.Hour

// BecomesLatest reports whether a checkpoint is also the project's latest. A session with no work
// of its own yet must not displace the one that it may resume, and a subagent's work is not the project's.
func BecomesLatest(s detect.Session, reason string, subagent bool) bool {
	return !subagent && (reason == ReasonAsked || !s.Fresh())
}

// WorthOffering reports whether a new session should hear of a checkpoint that was saved then.
func WorthOffering(b *detect.Brief, saved, now time.Time) bool {
	return !b.Empty() && now.Sub(saved) <= recentFor
}
