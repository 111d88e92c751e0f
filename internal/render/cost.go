package render

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor/answer"
)

const dayAndTime = "2 Jan 15:04"

func dollars(usd *float64) string {
	if usd == nil {
		return "?"
	}
	return cost.Dollars(*usd)
}

// Cost writes the answer of `cost`.
func (t Text) Cost(r *answer.CostResult) {
	now := time.Now()
	t.session(&r.Envelope)
	total := "unknown"
	if r.USD != nil {
		total = t.paint(bold, dollars(r.USD)) + " at list price, which a subscriber does not pay"
	}
	t.field("Cost", "%s", total)
	if r.Subagents.Count > 0 {
		t.field("Subagents", "%s of that, in %s", dollars(r.Subagents.USD), plural(r.Subagents.Count, "subagent"))
	}
	if r.SecondOpinion != nil {
		t.field("Opinions", "%s, on top of that", spent(r.SecondOpinion))
	}
	if r.HostUSD != nil {
		t.field("Host says", "%s, as of %s", dollars(r.HostUSD), localTime(r.HostUSDAt))
	}
	if r.NextTurnUSD != nil {
		t.field("Next turn", "about %s, if it is like the recent ones", dollars(r.NextTurnUSD))
	}
	t.field("Cache", "%s", cacheText(&r.Cache, now))
	t.limits(r.Limits, now)
	t.field("Prices", "%s", r.PriceSource)

	t.costByKind(&r.Statement)
	if len(r.ByModel) > 0 {
		t.Heading("\nBy model")
	}
	for _, name := range r.Models() {
		t.row("  %8s  %s", dollars(r.ByModel[name].USD), name)
	}
	if len(r.CostliestTurns) > 0 {
		t.Heading("\nCostliest turns")
	}
	for _, turn := range r.CostliestTurns {
		t.row("  %8s  turn %-3d %s  %s", dollars(turn.USD), turn.Number, t.paint(dim, fmt.Sprintf("%12s", plural(turn.Replies, "request"))), turn.Prompt)
	}
	t.misses(&r.Cache)
	t.line("")
	t.field("Advice", "%s", r.Advice)
}

func localTime(at *time.Time) string {
	if at == nil {
		return "an unknown time"
	}
	return at.Local().Format(dayAndTime)
}

func cacheText(c *cost.Cache, now time.Time) string {
	if c.HitRatio == nil {
		return "unknown until the first reply"
	}
	text := fmt.Sprintf("%.1f%% hits", 100**c.HitRatio)
	switch {
	case c.ExpiresAt == nil:
		return text
	case c.Cold:
		text += "; expired on " + localTime(c.ExpiresAt)
	default:
		text += "; expires in " + timeLeft(c.ExpiresAt.Sub(now))
	}
	if c.ColdCostUSD != nil {
		text += "; a cold start costs " + dollars(c.ColdCostUSD)
	}
	return text
}

// timeLeft rounds down, so that it never promises time that is not there.
func timeLeft(d time.Duration) string {
	if d < time.Minute {
		return "<1m"
	}
	return fmt.Sprintf("%dm", int(d.Minutes()))
}

func (t Text) limits(l cost.Limits, now time.Time) {
	label := "Limits"
	for _, limit := range slices.Backward(l.Above(0)) {
		t.field(label, "%s %s used, %s", limit.Name(), t.paint(limitStyle(limit), fmt.Sprintf("%d%%", int(limit.UsedPercentage))), limit.Resets(now))
		label = ""
	}
}

func limitStyle(l *cost.Limit) string {
	if l.UsedPercentage >= cost.NearLimit {
		return red
	}
	return ""
}

// costPart is one kind of token, with what it cost.
type costPart struct {
	Name, Share string
	Tokens      int
	USD         *float64
}

func costParts(s *cost.Statement) []costPart {
	kinds, tokens := cmp.Or(s.USDByKind, &cost.Kinds{}), s.Tokens
	parts := []costPart{
		{Name: "context read again", Tokens: tokens.CacheRead, USD: &kinds.CacheRead},
		{Name: "written to cache", Tokens: tokens.CacheWrite5m + tokens.CacheWrite1h, USD: &kinds.CacheWrite},
		{Name: "output", Tokens: tokens.Output, USD: &kinds.Output},
		{Name: "uncached input", Tokens: tokens.Input, USD: &kinds.Input},
		{Name: "web searches", USD: &kinds.WebSearch},
	}
	parts = slices.DeleteFunc(parts, func(p costPart) bool { return p.Tokens == 0 && *p.USD == 0 })
	slices.SortStableFunc(parts, func(a, b costPart) int { return cmp.Compare(*b.USD, *a.USD) })
	for i := range parts {
		if s.USD == nil {
			parts[i].USD = nil
		} else {
			parts[i].Share = percent(fine(parts[i].USD), fine(s.USD))
		}
	}
	return parts
}

// fine counts an amount in hundredths of a cent, so that small sums have shares too.
func fine(usd *float64) int { return int(*cmp.Or(usd, new(0.0)) * 1e4) }

func (t Text) costByKind(s *cost.Statement) {
	for i, p := range costParts(s) {
		if i == 0 {
			t.Heading("\nWhat it paid for")
		}
		tokens := ""
		if p.Tokens > 0 {
			tokens = t.paint(dim, fmt.Sprintf("%13s tokens", number(p.Tokens)))
		}
		t.row("  %8s  %-18s %s %4s %s", dollars(p.USD), p.Name, bar(fine(p.USD), fine(s.USD), 16), p.Share, tokens)
	}
}

var causeTexts = map[string]string{
	cost.CauseIdle: "expired in a pause", cost.CauseModel: "the model changed", cost.CauseTools: "the tools changed", cost.CauseUnknown: "cause unknown",
}

func (t Text) misses(c *cost.Cache) {
	if len(c.Misses) == 0 {
		return
	}
	heading := fmt.Sprintf("\nCache misses: %d", len(c.Misses))
	if c.MissedUSD != nil {
		heading += ", for " + dollars(c.MissedUSD)
	}
	if len(c.Misses) > shownItems {
		heading += fmt.Sprintf("; the %d costliest", shownItems)
	}
	t.Heading(heading)
	for _, m := range cost.Costliest(c.Misses, shownItems) {
		t.row("  %8s  %-18s %9s tokens  %s", dollars(m.USD), causeTexts[m.Cause], number(m.Tokens), t.paint(dim, fmt.Sprintf("%s, line %d", localTime(m.Time), m.Line)))
	}
}
