package cost

import (
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// Paid is the set of a session's requests. The log of a side question repeats them, with their ids.
type Paid map[uint64]bool

// Fold takes in the next event of the session.
func (p Paid) Fold(e *event.Event) {
	if e.Kind == event.KindUsage || e.Kind == event.KindSpent {
		p[e.Request()] = true
	}
}

// Skipping returns a fold for a subagent's events that leaves out the usage of those requests.
func (p Paid) Skipping(fold func(*event.Event)) func(*event.Event) {
	return func(e *event.Event) {
		if !hasOwnID(e) || !p[e.Request()] {
			fold(e)
		}
	}
}

// hasOwnID reports whether an event is the usage of a request that the API named. The reader
// numbers the other replies, and those numbers repeat from one transcript to the next.
func hasOwnID(e *event.Event) bool {
	return e.Kind == event.KindUsage && e.Usage.Request == 0 && !strs.IsNumber(e.Reply)
}

// MayHoldCopies reports whether a subagent's log can start with requests of its session. A copy of
// the conversation is followed by the subagent's own prompt, which makes a second turn.
func (m *Meter) MayHoldCopies() bool { return m.Named && len(m.Turns) > 1 }
