package cost

import (
	"cmp"
	"time"

	"sessionhealth/internal/event"
)

// requestClock works out when a request started, which no host records: it is sent straight after
// the last input that came before its reply. Times are in Unix milliseconds, and 0 is unknown.
type requestClock struct {
	// Asked is the time of the latest input since a reply last began.
	Asked int64
	// Reply identifies the latest reply, and Began is when its request started. A host may write
	// the results of a reply's calls before its usage, or before the rest of it.
	Reply uint32
	Began int64
}

func (c *requestClock) fold(e *event.Event) {
	switch e.Kind {
	case event.KindPrompt, event.KindCommand, event.KindNotification, event.KindInjected, event.KindResult, event.KindAttachment, event.KindCompaction:
		c.Asked = max(c.Asked, millis(e.Time))
	case event.KindUsage, event.KindText, event.KindThinking, event.KindCall:
		if reply := event.Digest(e.Reply); reply != c.Reply {
			c.Reply, c.Began, c.Asked = reply, cmp.Or(c.Asked, millis(e.Time)), 0
		}
	}
}

// take returns the start of the request that was answered at that time. If the same reply goes on
// with another request, that one cannot have started earlier.
func (c *requestClock) take(answered int64) (began int64) {
	began, c.Began = min(cmp.Or(c.Began, answered), answered), answered
	return began
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
