package cost

import (
	"cmp"
	"slices"
	"time"
)

const (
	// summaryTokens is what a compaction leaves on top of a session's first request: the median
	// of 51 real ones.
	summaryTokens = 12_000
	// briefTokens is the most that reground adds to a new session.
	briefTokens = 2000
	// A first request above largestStart holds more than a new session would: a long paste, or
	// history that the transcript lacks.
	largestStart = 50_000
)

// Outlook says what going on will cost. An amount is nil before the first reply, straight after
// a compaction, and for a model with no price.
type Outlook struct {
	// Context is the size of the next request, less what the person will type.
	Context int
	// ClearContext is the size of a new session's first request, with the brief.
	ClearContext int
	// ExpiresAt is nil if nothing is cached, and Cold is set once it has passed.
	ExpiresAt *time.Time
	Cold      bool
	// ColdUSD is the price of caching the whole context again, and ClearUSD that of caching a
	// new session with the brief.
	ColdUSD, ClearUSD *float64
	// NextTurnUSD is an estimate from the recent turns. It includes ColdUSD if the cache is cold.
	NextTurnUSD *float64
	// SavingUSD is how much less each turn would cost after a compaction, and CompactionUSD the
	// price of the compaction itself.
	SavingUSD, CompactionUSD *float64
	// RereadShare is the part of a warm turn's price that pays for the context it starts with.
	RereadShare float64
}

// Outlook prices the choices that the person has at a moment.
func (m *Meter) Outlook(p Prices, now time.Time) (o Outlook) {
	c := &m.Cache
	if c.Last.Context() == 0 {
		return o
	}
	o.Context = c.Last.Context() + c.Last.Output
	// The host's word wins, because it knows of requests that the transcript lacks.
	if o.ExpiresAt = instant(1000 * m.Host.CacheExpires); o.ExpiresAt == nil && c.Used && c.SentAt > 0 {
		o.ExpiresAt = instant(c.SentAt + c.life().Milliseconds())
	}
	o.Cold = m.Host.CacheCold || !m.Host.CacheWarm && o.ExpiresAt != nil && !now.Before(*o.ExpiresAt)
	turn, compacted := m.usualTurn(), min(cmp.Or(m.Compacted, min(m.Started, largestStart)+summaryTokens), o.Context)
	first := c.reread(o.Context)
	if o.Cold {
		first = c.fresh(o.Context)
	}
	// On average, half of what a turn adds is there at each of its later requests.
	later := c.reread((turn.Replies - 1) * (o.Context + turn.Added/2))
	o.NextTurnUSD = p.Amount(m.at(o.Context, first, later, c.fresh(turn.Added), Tokens{Output: turn.Output}))
	o.ColdUSD = p.Amount(m.at(o.Context, c.fresh(o.Context)))
	o.ClearContext = min(m.Started, largestStart) + briefTokens
	o.ClearUSD = p.Amount(m.at(o.ClearContext, c.fresh(o.ClearContext)))
	if before := p.Amount(m.at(o.Context, c.reread(turn.Replies*o.Context))); before != nil {
		rest, _ := p.USD(m.at(o.Context, c.reread((turn.Replies-1)*turn.Added/2), c.fresh(turn.Added), Tokens{Output: turn.Output}))
		if *before > 0 {
			o.RereadShare = *before / (*before + rest)
		}
		o.SavingUSD = new(round(*before - *p.Amount(m.at(compacted, c.reread(turn.Replies*compacted)))))
		o.CompactionUSD = p.Amount(m.at(o.Context, first, Tokens{Output: summaryTokens / 2}), m.at(compacted, c.fresh(compacted)))
	}
	return o
}

// at charges tokens as the latest reply's were, in a context of that size.
func (m *Meter) at(context int, parts ...Tokens) Charge {
	c := Charge{Rate: m.Cache.Last.Rate}
	listed, _ := lookup(c.Model)
	c.Long = listed.long != none && context > listed.long.above
	for _, part := range parts {
		c.Tokens = c.Plus(part)
	}
	return c
}

// usualTurn takes medians, because one long turn says little about the next.
func (m *Meter) usualTurn() turnUse {
	median := func(of func(turnUse) int) int {
		var values []int
		for _, t := range m.Turns {
			if t.Replies > 0 {
				values = append(values, of(t))
			}
		}
		if len(values) == 0 {
			return 0
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2] + 1) / 2
	}
	return turnUse{
		Replies: max(median(func(t turnUse) int { return t.Replies }), 1),
		Added:   median(func(t turnUse) int { return t.Added }),
		Output:  median(func(t turnUse) int { return max(t.Output, 0) }),
	}
}

// WorthClearing reports whether the cache is cold, and a new session would be much smaller.
func (o *Outlook) WorthClearing() bool {
	const large = 60_000
	return o.Cold && o.Context >= large && o.Context >= o.ClearContext*3/2
}
