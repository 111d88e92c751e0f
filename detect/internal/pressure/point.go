package pressure

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
)

// Where the compaction point came from, besides SourceHost and SourceModel.
const (
	SourceStatusLine = "status-line"
	SourceSettings   = "settings"
	SourceNotice     = "notice"
	SourceCompaction = "compaction"
	SourceHistory    = "history"
	SourceGuess      = "guess"
)

// Point is where the host compacts by itself, or else refuses.
type Point struct {
	CompactAt       int
	CompactAtSource string
	// Usable is the window that the host compacts by.
	Usable int
}

// point takes the compaction point from the best source that the session has not proved wrong.
func (g Gauge) point(w Window) Point {
	c, limits := g.Context, &g.Limits
	standard := g.standardPoint(w)
	if limits.NoAutoCompact {
		return Point{max(w.Tokens-limits.RefusalMargin, 0), SourceSettings, w.Tokens}
	}
	if window, found := g.shownWindow(); found {
		return g.pointOf(min(window, w.Tokens), SourceStatusLine)
	}
	if p, found := g.pointInSettings(w, standard); found {
		return p
	}
	early := g.pointOf(limits.EarlyWindow, SourceGuess)
	for _, p := range []Point{g.compactedAt(standard, early), g.pointOf(min(c.Announced, w.Tokens), SourceNotice), g.precedent(standard), early} {
		if p.CompactAt > c.Passed && p.Usable <= w.Tokens {
			return p
		}
	}
	return standard
}

// standardPoint is where the host compacts if nothing moves the point.
func (g Gauge) standardPoint(w Window) Point {
	c := g.Context
	switch {
	case c.CompactAt > 0:
		return Point{int(int64(c.CompactAt) * int64(w.Tokens) / int64(c.Window)), SourceHost, w.Tokens}
	case w.Source == SourceDefault:
		return g.pointOf(w.Tokens, SourceGuess)
	}
	return g.pointOf(w.Tokens, SourceModel)
}

// pointOf returns where the host compacts by a window.
func (g Gauge) pointOf(window int, source string) Point {
	limits := &g.Limits
	at := max(window-limits.CompactMargin, 0)
	if limits.CompactPercent > 0 {
		at = min(at, max(window-limits.OutputReserve, 0)/100*limits.CompactPercent)
	}
	return Point{at, source, window}
}

// movedTo returns the standard point moved down to a size, with as much room after it.
func movedTo(tokens int, source string, standard Point) Point {
	return Point{tokens, source, standard.Usable - (standard.CompactAt - tokens)}
}

func (g Gauge) pointInSettings(w Window, standard Point) (Point, bool) {
	limits := &g.Limits
	switch {
	case limits.CompactAt > 0 && limits.CompactAt < standard.CompactAt:
		return movedTo(limits.CompactAt, SourceSettings, standard), true
	case limits.CompactWindow > w.Tokens && w.Source == SourceDefault: // the guessed window still decides
		return standard, true
	case limits.CompactWindow > 0:
		return g.pointOf(min(limits.CompactWindow, w.Tokens), SourceSettings), true
	case limits.Declared, limits.CompactPercent > 0 && w.Source != SourceDefault:
		return g.pointOf(w.Tokens, SourceSettings), true
	}
	return Point{}, false
}

// lowestPoint is below any size at which a host compacts for lack of room.
const lowestPoint = 60_000

// compactedAt returns the point that this session's last automatic compaction shows, if that came early.
func (g Gauge) compactedAt(standard, early Point) Point {
	auto, share := g.Context.Auto, 98
	if auto.Estimated {
		share = 80
	}
	// The last reply takes the context past the point, so an expected point that fits is more exact.
	for _, expected := range []Point{g.pointOf(g.Context.Announced, ""), early} {
		if fits := auto.Passed < expected.CompactAt && expected.CompactAt <= auto.Tokens; fits && auto.Tokens < standard.CompactAt {
			return movedTo(expected.CompactAt, SourceCompaction, standard)
		}
	}
	if auto.Idle || auto.Tokens < lowestPoint || auto.Tokens >= standard.CompactAt/100*share {
		return Point{}
	}
	if auto.Estimated {
		return movedTo(auto.Tokens, SourceGuess, standard)
	}
	return movedTo(auto.Tokens, SourceCompaction, standard)
}

// Precedent is where a session compacted earlier than its model and its settings would have it.
type Precedent struct {
	// Setup digests the host, its version and the model.
	Setup  uint32
	Tokens int
	// Time is in Unix seconds.
	Time int64
}

const (
	precedentLife = 14 * 24 * 60 * 60
	maxPrecedents = 16
)

func (c *Context) setup() uint32 {
	variant := ""
	if isVariant(c.Requested) {
		variant = "variant"
	}
	return event.Digest(c.Host, c.Client, c.Model, variant)
}

func (g Gauge) precedent(standard Point) Point {
	for _, p := range g.Precedents {
		if p.Setup == g.Context.setup() && g.Context.RepliedAt-p.Time < precedentLife && p.Tokens < standard.CompactAt {
			return movedTo(p.Tokens, SourceHistory, standard)
		}
	}
	return Point{}
}

// NewPrecedents returns the precedents with this session's among them, if it has one that is news.
func (g Gauge) NewPrecedents() (list []Precedent, changed bool) {
	c := g.Context
	isSuperseded := func(p Precedent) bool { return p.Setup == c.setup() && p.Time >= c.Auto.Time }
	if c.Auto.Tokens == 0 || slices.ContainsFunc(g.Precedents, isSuperseded) {
		return nil, false
	}
	w := g.size()
	standard := g.standardPoint(w)
	if _, explained := g.pointInSettings(w, standard); explained {
		return nil, false
	}
	list = slices.DeleteFunc(slices.Clone(g.Precedents), func(p Precedent) bool { return p.Setup == c.setup() })
	if p := g.compactedAt(standard, g.pointOf(g.Limits.EarlyWindow, SourceGuess)); p.CompactAt > 0 {
		list = append(list, Precedent{c.setup(), p.CompactAt, c.Auto.Time})
	} else if len(list) == len(g.Precedents) || c.Auto.Idle {
		return nil, false
	}
	return bounded.Last(list, maxPrecedents), true
}
