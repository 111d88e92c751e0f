package cost

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

const (
	// maxRates bounds a meter. What is used at further rates has no price.
	maxRates     = 32
	otherModels  = "(other models)"
	unnamedModel = "(unnamed model)"
	// recentRequests is how far back a request that is reported again is recognised.
	recentRequests = 8
	recentTurns    = 10
)

// Meter counts what a session has used. The zero value is a session in which nothing has
// happened. It is bounded, and its fields are exported so that it can be saved.
type Meter struct {
	// Totals holds everything that was billed, one entry for each rate.
	Totals []Charge
	// Requests identifies the latest requests, and Open holds the charges of the very latest,
	// which a later line of the same reply replaces.
	Requests []uint32
	Open     []Charge
	// Named is set if the API gave the latest reply an id.
	Named bool
	// Model and Fast hold for a reply that does not name its own.
	Model string
	Fast  bool
	// Fork is the id of the session's fork from another. Copied is set during the turns that came
	// with it, which the other has paid for.
	Fork   string
	Copied bool

	Cache cacheState
	// Turns are the latest turns, the one under way last.
	Turns []turnUse
	// Started is the size of the first request, and Compacted that of the first request after
	// the latest compaction.
	Started, Compacted int

	// Host holds the latest figures that the host gave, and HostCostAt when it gave the cost.
	// Its allowances are in Buckets, the latest report of each.
	Host       event.Figures
	HostCostAt int64
	Buckets    []event.Bucket
}

// turnUse is what a turn used, apart from sending the context that it started with.
type turnUse struct{ Replies, Added, Output int }

// A step says what an event did to a meter.
type step uint8

const (
	unchanged step = iota
	newRequest
	// updated is a later count for the latest request.
	updated
)

// Fold takes in the next event.
func (m *Meter) Fold(e *event.Event) { m.fold(e) }

func (m *Meter) fold(e *event.Event) step {
	m.Cache.Clock.fold(e)
	switch e.Kind {
	case event.KindUsage, event.KindSpent:
		if e.Inherited {
			return unchanged
		}
		return m.foldUsage(e)
	case event.KindModel:
		m.noteSettings(e.Usage)
	case event.KindCompaction:
		m.Cache.Last, m.Cache.Compacted = Charge{}, true
	case event.KindRewind: // the requests that were taken back kept the cache warm
		m.Cache.At, m.Cache.SentAt = max(m.Cache.At, m.Cache.AsideAt), max(m.Cache.SentAt, m.Cache.AsideAt)
	case event.KindToolsChanged:
		m.Cache.ToolsChanged = true
	case event.KindPreamble:
		m.Cache.noteTools(e.ID)
	case event.KindFork:
		m.Fork = max(m.Fork, strings.Clone(e.ID))
	case event.KindTurnStart:
		m.Copied = e.ID != "" && e.ID < m.Fork
	case event.KindFigures:
		m.noteFigures(e)
	}
	if StartsTurn(e) && len(m.Turns) > 0 && m.Turns[len(m.Turns)-1].Replies > 0 {
		m.Turns = bounded.Push(m.Turns, turnUse{}, recentTurns+1)
		m.Cache.Miss.TurnsAgo++
	}
	return unchanged
}

// StartsTurn reports whether an event is the person's next prompt or command.
func StartsTurn(e *event.Event) bool {
	return e.Kind == event.KindPrompt || e.Kind == event.KindCommand
}

func (m *Meter) noteSettings(u *event.Usage) {
	if u.Model != "" && u.Model != m.Model {
		m.Model = untrusted.Identifier(u.Model, 120)
	}
	if u.Speed != 0 {
		m.Fast = u.Speed == event.SpeedFast
	}
}

func (m *Meter) foldUsage(e *event.Event) step {
	id := uint32(e.Request())
	did := newRequest
	switch i := slices.Index(m.Requests, id); {
	case i < 0:
		m.Requests = bounded.Push(m.Requests, id, recentRequests)
	case i < len(m.Requests)-1, len(m.Open) == 0: // it is settled, or it was a copy
		return unchanged
	default:
		did = updated
		m.count(m.Open, -1)
	}
	if e.Kind == event.KindUsage {
		m.noteSettings(e.Usage)
		m.Named = hasOwnID(e)
	}
	m.Open = m.Open[:0]
	paidByAnother := m.Copied || e.Inherited
	for u := e.Usage; u != nil && !paidByAnother; u = u.Also {
		m.Open = add(m.Open, m.charge(u), 1)
	}
	m.count(m.Open, 1)
	if e.Kind == event.KindUsage {
		m.follow(e, did)
	} else {
		m.Cache.AsideAt = cmp.Or(millis(e.Time), m.Cache.AsideAt)
	}
	if paidByAnother {
		m.Cache = cacheState{} // a fork has a cache of its own
		return unchanged
	}
	return did
}

func (m *Meter) charge(u *event.Usage) Charge {
	rate := Rate{Model: cmp.Or(m.Model, unnamedModel), Fast: u.Speed == event.SpeedFast || u.Speed == 0 && m.Fast, Regional: u.Regional}
	if u.Model != "" && u.Model != m.Model {
		rate.Model = untrusted.Identifier(u.Model, 120)
	}
	if listed, _ := lookup(rate.Model); listed.long != none {
		rate.Long = u.Context() > listed.long.above
	}
	hour := min(u.CacheCreation1h, u.CacheCreation)
	return Charge{rate, Tokens{u.Input, u.Output, u.CacheRead, u.CacheCreation - hour, hour}, u.Searches}
}

func (m *Meter) count(charges []Charge, times int) {
	for _, c := range charges {
		m.Totals = add(m.Totals, c, times)
	}
}

// add merges a charge into a list that has one entry for each rate.
func add(list []Charge, c Charge, times int) []Charge {
	same := func(known Charge) bool { return known.Rate == c.Rate }
	if len(list) >= maxRates && !slices.ContainsFunc(list, same) {
		c.Rate = Rate{Model: otherModels}
	}
	i := slices.IndexFunc(list, same)
	if i < 0 {
		i, list = len(list), append(list, Charge{Rate: c.Rate})
	}
	list[i].Tokens = list[i].plus(c.Tokens, times)
	list[i].Searches += times * c.Searches
	return list
}

// follow notes what a reply of the conversation itself says of the context and its cache.
func (m *Meter) follow(e *event.Event, did step) {
	if len(m.Turns) == 0 {
		m.Turns = []turnUse{{}}
	}
	turn, before, now := &m.Turns[len(m.Turns)-1], m.Cache.Last, m.charge(e.Usage)
	if did == updated {
		turn.Output += now.Output - before.Output
		m.Cache.Last = now
		return
	}
	turn.Replies, turn.Output = turn.Replies+1, turn.Output+now.Output
	if before.Context() > 0 {
		turn.Added += max(now.Context()-before.Context(), 0)
	}
	if m.Started = cmp.Or(m.Started, now.Context()); m.Cache.Compacted {
		m.Compacted = now.Context()
	}
	m.Cache.noteReply(e, now, m.Requests[len(m.Requests)-1])
	m.Host.CacheExpires, m.Host.CacheWarm, m.Host.CacheCold = 0, false, false
}

func (m *Meter) noteFigures(e *event.Event) {
	// A line with no time of its own is at least as new as the reply before it.
	f, at := e.Figures, max(m.Cache.At, m.HostCostAt)
	if !e.Time.IsZero() {
		at = e.Time.UnixMilli()
	}
	if f.NanoUSD > 0 && at >= m.HostCostAt {
		m.Host.NanoUSD, m.HostCostAt = f.NanoUSD, at
	}
	if f.Allowances.Known() {
		m.noteBucket(f.Allowances)
	}
	if given := f.CacheExpires > 0 || f.CacheWarm || f.CacheCold; given && at >= m.Cache.At {
		m.Host.CacheExpires, m.Host.CacheWarm, m.Host.CacheCold = f.CacheExpires, f.CacheWarm, f.CacheCold
	}
}

// HostUSD returns the host's own figure for the session, and when it gave it.
func (m *Meter) HostUSD() (*float64, *time.Time) {
	if m.Host.NanoUSD == 0 {
		return nil, nil
	}
	return new(round(float64(m.Host.NanoUSD) / 1e9)), instant(m.HostCostAt)
}

// instant turns Unix milliseconds into a time that JSON can hold, and 0 into nil.
func instant(ms int64) *time.Time {
	t := time.UnixMilli(ms).UTC()
	if ms <= 0 || t.Year() > 9999 {
		return nil
	}
	return &t
}
