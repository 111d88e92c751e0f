package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/codex/limits"
	"sessionhealth/internal/plumbing/jsonl"
)

func addWindow(r *host.Record, v gjson.Result) {
	if window := host.Count(v); window > 0 {
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Window: window, CompactAt: limits.CompactAt(window)}})
	}
}

// addUsage reads a request's usage. Several lines may report one request, and the thread's
// running total, which is the same on each, tells it from the next. input_tokens already includes
// what was read from the cache and written to it, and is 0 straight after a compaction.
func addUsage(r *host.Record, usage, total gjson.Result) {
	u := &event.Usage{Host: Name}
	input := 0
	jsonl.Members(usage, func(key string, v gjson.Result) {
		switch key {
		case "input_tokens":
			input = host.Count(v)
		case "cached_input_tokens":
			u.CacheRead = host.Count(v)
		case "cache_write_input_tokens":
			u.CacheCreation = host.Count(v)
		case "output_tokens":
			u.Output = host.Count(v)
		}
	})
	if input == 0 {
		return
	}
	u.CacheRead = min(u.CacheRead, input)
	u.CacheCreation = min(u.CacheCreation, input-u.CacheRead)
	u.Input = input - u.CacheRead - u.CacheCreation
	if sum := total.Get("input_tokens"); sum.Int() > 0 {
		u.Request = event.Hash(sum.String())
	}
	r.Add(event.Event{Kind: event.KindUsage, Usage: u})
}

// decodeAccounts reads the messages that say how a thread is billed, how its turn ended and
// what it is called.
func decodeAccounts(p gjson.Result, r *host.Record) {
	switch p.Get("type").Str {
	case "token_count":
		addAllowances(r, p.Get("rate_limits"))
	case "thread_settings_applied":
		speed := event.SpeedStandard
		if tier := p.Get("thread_settings.service_tier").Str; tier == "priority" || tier == "fast" {
			speed = event.SpeedFast
		}
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Speed: speed}})
	case "task_started":
		r.Add(event.Event{Kind: event.KindTurnStart, ID: timeOf(p.Get("turn_id").Str)})
	case "task_complete":
		r.Add(event.Event{Kind: event.KindTurnEnd})
		addFailure(r, p.Get("error"))
	case "error": // older clients write it apart from the turn's end
		addFailure(r, p)
	case "thread_name_updated":
		r.Add(event.Event{Kind: event.KindTitle, Text: p.Get("thread_name").Str})
	}
}

func addFailure(r *host.Record, failure gjson.Result) {
	e := event.Event{Kind: event.KindFailure, Text: host.ErrorText(failure.Get("message").Str)}
	if failure.Get("codex_error_info").Str == "usage_limit_exceeded" {
		e.Source = event.SourceLimit
	}
	if e.Text != "" {
		r.Add(e)
	}
}

// addAllowances reads one bucket of limits. Which of its two windows is the longer depends on the plan.
func addAllowances(r *host.Record, limits gjson.Result) {
	bucket := bucketOf(limits.Get("limit_id").Str, limits.Get("limit_name").Str)
	for i, key := range [...]string{"primary", "secondary"} {
		window := limits.Get(key)
		minutes := host.Count(window.Get("window_minutes"))
		if minutes%60 == 59 { // some clients report a minute less than the window
			minutes++
		}
		bucket.Windows[i] = host.NewAllowance(window.Get("used_percent"), window.Get("resets_at"), minutes)
	}
	if bucket.Known() {
		r.Add(event.Event{Kind: event.KindFigures, Figures: &event.Figures{Allowances: bucket}})
	}
}

// A bucket that limits one model has that model's name, if the client recorded a name.
func bucketOf(id, name string) event.Bucket {
	switch {
	case id == "" || id == "codex":
		return event.Bucket{}
	case id == "codex_bengalfox" && name == "":
		name = "GPT-5.3-Codex-Spark"
	}
	return event.Bucket{Name: cmp.Or(name, id), ForModel: strings.HasPrefix(strings.ToLower(name), "gpt-")}
}

// addFork notes a fork or a subagent. Older clients copy its parent's lines into it, usage included.
func addFork(r *host.Record, meta gjson.Result) {
	if meta.Get("forked_from_id").Str != "" {
		r.Add(event.Event{Kind: event.KindFork, ID: timeOf(meta.Get("id").Str)})
	}
}

// timeOf returns the digits of a version 7 UUID that hold its time, and nothing for another id.
func timeOf(id string) string {
	const version = len("01234567-89ab-")
	if !host.IsUUID(id) || id[version] != '7' {
		return ""
	}
	return id[:version-1]
}
