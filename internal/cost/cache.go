package cost

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sessionhealth/internal/event"
)

// The causes of a miss.
const (
	// CauseIdle is a pause longer than the cache lasts.
	CauseIdle = "idle"
	// CauseModel is a change of model. Each model has a cache of its own.
	CauseModel = "model"
	// CauseTools is a change to the list of tools, which comes first in every request.
	CauseTools   = "tools"
	CauseUnknown = "unknown"
)

// A host moves its cache markers and drops old thinking, which rewrites the end of the context
// in ordinary use. So a miss must lose this many tokens, and this part of what was cached.
const (
	leastLost     = 5000
	leastLostPart = 5
)

// cacheState follows the provider's cache of the conversation.
type cacheState struct {
	// Last is the latest request. It is empty from a compaction until the next reply.
	Last Charge
	// SentAt is when it started, which is when the cache's life starts, and At when it was
	// answered. Both are in Unix milliseconds.
	SentAt, At int64
	Clock      requestClock
	// AsideAt is when the latest request outside the conversation was answered.
	AsideAt int64
	// Used is set once the provider has cached anything, and Billed once it has charged for a
	// write. One that never does caches whatever it is sent. Hour is set while writes last an hour.
	Used, Billed, Hour bool
	// These two say what has happened since the latest request.
	Compacted, ToolsChanged bool
	// Tools identifies the list of tools, if the host records it.
	Tools uint64
	// Miss is the latest miss.
	Miss Loss
}

// Loss is a cache miss before it has a price. The zero value is none.
type Loss struct {
	// Request identifies the request that missed.
	Request uint32
	Line    int
	// TurnsAgo counts the turns that have started since.
	TurnsAgo int
	// At and Before are when it and the request before were answered, in Unix milliseconds.
	At, Before int64
	// Pause is the time between the starts of the two.
	Pause time.Duration
	Cause string
	// Sent holds the tokens that had been cached and were paid for again.
	Sent Charge
}

// Miss is a request that paid again for context which had been cached.
type Miss struct {
	Line   int        `json:"line"`
	Time   *time.Time `json:"time"`
	Cause  string     `json:"cause"`
	Tokens int        `json:"tokens"`
	USD    *float64   `json:"usd"`
}

// Miss prices a loss.
func (p Prices) Miss(l *Loss) Miss {
	return Miss{l.Line, instant(l.At), l.Cause, l.Sent.Context(), p.Amount(l.Sent)}
}

func (c *cacheState) noteTools(id string) {
	if tools := event.Hash(id); id != "" {
		c.ToolsChanged = c.ToolsChanged || c.Tools != 0 && tools != c.Tools
		c.Tools = tools
	}
}

func (c *cacheState) noteReply(e *event.Event, now Charge, request uint32) {
	at := millis(e.Time)
	sentAt := c.Clock.take(at)
	c.Billed = c.Billed || now.written() > 0
	c.Used = c.Used || c.Billed || now.CacheRead > 0
	cached := c.Last.Context()
	if c.Billed {
		cached -= c.Last.Input
	}
	if lost := min(cached, now.Context()) - now.CacheRead; c.Used && lost >= leastLost && lost > cached/leastLostPart {
		c.Miss = Loss{Request: request, Line: e.Line, At: at, Before: c.At, Sent: Charge{Rate: now.Rate, Tokens: now.uncached(lost)}}
		if sentAt > 0 && c.SentAt > 0 {
			c.Miss.Pause = time.UnixMilli(sentAt).Sub(time.UnixMilli(c.SentAt))
		}
		c.Miss.Cause = c.cause(e.Usage, now.Model)
	}
	if now.written() > 0 {
		c.Hour = now.CacheWrite1h > now.CacheWrite5m
	}
	c.Last, c.SentAt, c.At, c.Compacted, c.ToolsChanged = now, sentAt, at, false, false
}

// uncached returns the first n of a request's tokens that were not read from the cache. They
// come in this order in the request.
func (t Tokens) uncached(n int) (first Tokens) {
	first.CacheWrite1h = min(n, t.CacheWrite1h)
	first.CacheWrite5m = min(n-first.CacheWrite1h, t.CacheWrite5m)
	first.Input = n - first.written()
	return first
}

// cause puts a pause first, because the cache would then have been lost whatever else changed.
func (c *cacheState) cause(u *event.Usage, model string) string {
	switch {
	case c.Miss.Pause > c.life():
		return CauseIdle
	case plainID(model) != plainID(c.Last.Model):
		return CauseModel
	case u.Missed == event.MissedForTools, u.Missed == 0 && c.ToolsChanged:
		return CauseTools
	}
	return CauseUnknown
}

// life is how long the cache lasts with no request.
func (c *cacheState) life() time.Duration {
	if c.Hour {
		return time.Hour
	}
	listed, found := lookup(c.Last.Model)
	if !found && !c.Billed {
		listed.minutes = 30
	}
	return time.Duration(cmp.Or(listed.minutes, 5)) * time.Minute
}

// fresh returns n tokens at the price of entering the cache.
func (c *cacheState) fresh(n int) Tokens {
	switch {
	case c.Hour:
		return Tokens{CacheWrite1h: n}
	case c.Billed:
		return Tokens{CacheWrite5m: n}
	}
	return Tokens{Input: n}
}

// reread returns n tokens at the price of being sent once more.
func (c *cacheState) reread(n int) Tokens {
	if !c.Used {
		return Tokens{Input: n}
	}
	return Tokens{CacheRead: n}
}

// HitRatio returns the part of the tokens sent that was read from the cache.
func (t Tokens) HitRatio() *float64 {
	if t.Context() == 0 {
		return nil
	}
	return new(float64(10_000*t.CacheRead/t.Context()) / 10_000)
}

// Remedy says what the person can do to avoid another miss of a cause.
func Remedy(cause string) string {
	switch cause {
	case CauseIdle:
		return "Before a long break run /compact, or after one run /clear and ask the agent to reground."
	case CauseModel:
		return "Change models at the start of a session or straight after /compact."
	case CauseTools:
		return "Connect MCP servers and load their tools early, while the context is small."
	}
	return "A smaller context makes a miss cheaper: run /compact at the next task boundary."
}

// Costliest returns the n costliest of some misses, in their order.
func Costliest(misses []Miss, n int) []Miss {
	misses = slices.Clone(misses)
	slices.SortStableFunc(misses, func(a, b Miss) int {
		return cmp.Or(cmp.Compare(*cmp.Or(b.USD, new(0.0)), *cmp.Or(a.USD, new(0.0))), b.Tokens-a.Tokens)
	})
	misses = misses[:min(len(misses), n)]
	slices.SortFunc(misses, func(a, b Miss) int { return a.Line - b.Line })
	return misses
}

// Span writes the length of a pause for a person.
func Span(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f hours", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}
