package detect

import (
	"cmp"
	"time"
)

// Gate decides whether to put a compaction off. It returns the mark to record if so, and
// nothing if the compaction may go ahead.
func (s Session) Gate(manual bool, now time.Time) []Mark {
	if !s.Settings.Gate || !s.Verdict().Block {
		return nil
	}
	c := &s.State.Context
	m := Mark{Kind: markGate, Time: now, Epoch: c.Epoch, Name: "auto", Tokens: c.Tokens}
	if manual {
		m.Name = "manual"
		if s.Ledger.any(func(before *Mark) bool {
			return before.Kind == markGate && before.Name == m.Name && before.Epoch == m.Epoch
		}) {
			return nil // the person has asked twice
		}
	} else if !s.safeToPutOff() {
		return nil
	}
	return []Mark{m}
}

// safeToPutOff reports whether the host will still take the next request. It retries a
// blocked compaction silently, and near the end of the window it refuses every prompt.
func (s Session) safeToPutOff() bool {
	c, w := &s.State.Context, s.window()
	if w.source == sourceDefault || c.Refused {
		return false
	}
	wall := min(w.tokens, cmp.Or(s.Settings.WallTokens, w.tokens))
	if w.source != sourceHost && c.Peak <= standardWindow {
		// A model with a large window may be served with the standard one.
		wall = min(wall, standardWindow)
	}
	// The host counts what came after the last reply too. Two characters a token is the worst case.
	next := c.Tokens + c.Output + c.Unsent/2
	const margin = 10_000
	return !s.atTheWall(next, wall) && wall-next > refusalMargin+margin
}
