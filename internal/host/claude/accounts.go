package claude

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// decodeBookkeeping reads the few lines outside the conversation that say what it cost, what it
// is called, and what is sent with every request.
func decodeBookkeeping(o jsonl.Object, r *host.Record) {
	switch o.Member("type").Text() {
	case "cost-state": // written only when the client exits
		r.Add(event.Event{Kind: event.KindFigures, Figures: &event.Figures{NanoUSD: host.NanoUSD(o.Get("totalCostUSD"))}})
		r.Add(event.Event{Kind: event.KindExit})
	case "custom-title":
		r.Add(event.Event{Kind: event.KindTitle, Text: o.Member("customTitle").Text()})
	case "ai-title":
		r.Add(event.Event{Kind: event.KindTitle, Text: o.Member("aiTitle").Text(), Source: event.SourceGenerated})
	case "api-request-shape":
		decodeShape(o.Get("shape"), r)
	}
}

// A shape with no tools is that of a side request, such as one for a title.
func decodeShape(shape gjson.Result, r *host.Record) {
	var parts []event.Part
	var tools uint64
	jsonl.Members(shape, func(key string, v gjson.Result) {
		switch key {
		case "system":
			text, _ := host.PlainText(v)
			parts = append(parts, event.Part{Kind: event.PartSystemPrompt, Chars: strs.Chars(text)})
		case "tools":
			jsonl.Elements(v, func(tool gjson.Result) {
				if !tool.Get("defer_loading").Bool() {
					parts = append(parts, host.ToolPart(tool.Get("name").Str, strs.Chars(tool.Raw)))
				}
			})
			tools = event.Hash(v.Raw)
		}
	})
	if len(parts) > 1 {
		r.Add(event.Event{Kind: event.KindPreamble, ID: strconv.FormatUint(tools, 16), Loaded: host.Load(parts...)})
	}
}

// addFigures reads the figures in the input of a status line or a hook.
func addFigures(in *event.HookInput, o jsonl.Object) {
	limits := o.Get("rate_limits")
	allowance := func(key string, minutes int) event.Allowance {
		return host.NewAllowance(limits.Get(key+".used_percentage"), limits.Get(key+".resets_at"), minutes)
	}
	f := event.Figures{
		NanoUSD: host.NanoUSD(o.Get("cost").Get("total_cost_usd")), CacheExpires: host.UnixSeconds(o.Get("prompt_cache").Get("expires_at")),
		Allowances: event.Bucket{Windows: [2]event.Allowance{allowance("five_hour", event.FiveHours), allowance("seven_day", event.SevenDays)}},
	}
	expired := o.Get("prompt_cache_likely_expired") // when a session is resumed
	f.CacheCold, f.CacheWarm = expired.Type == gjson.True, expired.Type == gjson.False
	if f != (event.Figures{}) {
		in.Events = append(in.Events, event.Event{Kind: event.KindFigures, Figures: &f})
	}
}

// Subagents implements host.Delegator.
func (Host) Subagents(_ host.Env, transcript string) (entries []host.Entry) {
	for _, e := range host.ListTree(subagentsDir(transcript)) {
		// A workflow keeps its journal beside its agents.
		if strings.HasPrefix(filepath.Base(e.Path), "agent-") {
			entries = append(entries, e)
		}
	}
	return entries
}
