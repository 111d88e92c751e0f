package copilot

import (
	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/copilot/limits"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

func addModel(r *host.Record, model jsonl.Value) {
	if name := model.Text(); name != "auto" { // which leaves the choice to each request
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Model: name}})
	}
}

// decodeUsage reads the counts of one request. The host's input includes the cache.
func decodeUsage(lineID string, usage jsonl.Value) *event.Usage {
	count := func(key string) int { return host.Count(usage.Get(key)) }
	u := &event.Usage{
		Host: Name, Model: usage.Member("model").Text(), Request: event.Hash(lineID),
		CacheRead: count("cacheReadTokens"), CacheCreation: count("cacheWriteTokens"), Output: count("outputTokens"),
	}
	u.Input = max(count("inputTokens")-u.CacheRead-u.CacheCreation, 0)
	return u
}

func addUsage(r *host.Record, lineID string, usage jsonl.Value) {
	u := decodeUsage(lineID, usage)
	r.Malformed = !usage.IsObject()
	switch usage.Member("interactionType").Text() {
	case "", "conversation-agent", "conversation-subagent", "conversation-user":
	case "conversation-compaction": // the line that ends the compaction has it
		return
	default:
		r.Add(event.Event{Kind: event.KindSpent, Usage: u})
		return
	}
	u.Window = host.Count(usage.Get("maxPromptTokens"))
	u.CompactAt = limits.CompactAt(u.Window)
	if u.Context() == 0 {
		r.Add(event.Event{Kind: event.KindUnmetered, Usage: u})
		return
	}
	if tools := host.Count(usage.Get("toolTokenCount")); tools > 0 && usage.Member("accounting").Get("sequence").Int() == 1 {
		r.Add(event.Event{Kind: event.KindAttachment, Source: "tools", Loaded: host.Load(event.Part{Kind: event.PartTools, Chars: tools * event.CharsPerToken})})
	}
	r.Add(event.Event{Kind: event.KindUsage, Reply: usage.Member("apiCallId").Text(), Usage: u})
	if expires := usage.Get("cacheExpiresAt"); expires.Exists() {
		r.Add(event.Event{Kind: event.KindFigures, Figures: &event.Figures{CacheExpires: host.UnixSeconds(expires)}})
	}
}

// addCompaction leaves out the host's sizes, which are estimates that can be far from what was billed.
func addCompaction(r *host.Record, lineID string, data jsonl.Value) {
	if used := data.Member("compactionTokensUsed"); used.IsObject() {
		r.Add(event.Event{Kind: event.KindSpent, Usage: decodeUsage(lineID, used)})
	}
	if outcome := data.Member("outcome").Text(); !data.Get("success").Bool() || outcome != "" && outcome != "applied" {
		return
	}
	e := event.Event{Kind: event.KindCompaction, ID: lineID, Source: data.Member("trigger").Text()}
	if e.Source == "threshold" || e.Source == "context_limit_retry" {
		e.Source = event.SourceAuto
	}
	r.Add(e)
	summary := data.Member("summaryContent").Text()
	r.Add(event.Event{Kind: event.KindInjected, Source: event.SourceSummary, Text: summary, Chars: strs.Chars(summary)})
}

func addCredits(r *host.Record, totals jsonl.Value) {
	if e, found := credits(totals.Get("totalNanoAiu")); found {
		r.Add(e)
	}
}

// credits reads the host's own figure, in billionths of an AI credit. A credit costs a cent. With
// the person's own provider the figure stays 0, which says nothing.
func credits(nano gjson.Result) (e event.Event, found bool) {
	figures := &event.Figures{NanoUSD: int64(min(max(nano.Float(), 0), 1e20) / 100)}
	return event.Event{Kind: event.KindFigures, Figures: figures}, figures.NanoUSD > 0
}
