package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// One reply spans several lines, each repeating its id and its usage.
func decodeReply(e *envelope, r *host.Record) {
	var id, model string
	var content, usage, diagnostics jsonl.Value
	for key, v := range e.message.Members() {
		switch key {
		case "id":
			id = v.Text()
		case "model":
			model = v.Text()
		case "content":
			content = v
		case "usage":
			usage = v
		case "diagnostics":
			diagnostics = v
		}
	}
	if model == "<synthetic>" {
		if strings.Contains(strings.ToLower(content.Raw()), "prompt is too long") {
			r.Add(event.Event{Kind: event.KindRefusal})
		}
		if e.apiError {
			r.Add(decodeFailure(content))
		}
		return
	}
	id = cmp.Or(id, e.uuid, e.timestamp)
	r.Events = slices.Grow(r.Events, 2)
	if u := decodeUsage(usage); u.Context() > 0 {
		u.Host, u.Model, u.Requested, u.Missed = Name, model, e.requestedModel, missedFor(diagnostics)
		r.Add(event.Event{Kind: event.KindUsage, Reply: id, Usage: u})
	} else {
		r.Malformed = true
	}
	eachBlock(content, func(b contentBlock) {
		switch b.kind {
		case "text":
			r.Add(event.Event{Kind: event.KindText, Reply: id, Text: b.text, Chars: strs.Chars(b.text)})
		case "thinking", "redacted_thinking":
			r.Add(event.Event{Kind: event.KindThinking, Reply: id, Chars: strs.Chars(b.text)})
		case "tool_use":
			r.Add(decodeCall(b.id, id, b.name, b.input))
			if b.name == "ToolSearch" { // adds a deferred tool to those that are sent
				r.Add(event.Event{Kind: event.KindToolsChanged})
			}
		}
	})
}

// decodeUsage reads a reply's usage. With several iterations, each was a request of its own: the
// last message is the context, and the top level is a sum that leaves out an advisor's.
func decodeUsage(usage jsonl.Value) *event.Usage {
	u := &event.Usage{Speed: event.SpeedStandard}
	steps := make([]jsonl.Value, 0, 4)
	for key, v := range usage.Members() {
		switch key {
		case "speed":
			if v.Text() == "fast" {
				u.Speed = event.SpeedFast
			}
		case "inference_geo":
			u.Regional = v.Text() == "us"
		case "server_tool_use":
			u.Searches = count(v.Member("web_search_requests"))
		case "iterations":
			for step := range v.Elements() {
				steps = append(steps, step)
			}
		default:
			setCount(u, key, v)
		}
	}
	last := len(steps) - 1
	for last >= 0 && steps[last].Member("type").Text() != "message" {
		last--
	}
	if last < 0 {
		return u
	}
	whole := *u
	for i, step := range steps {
		request := &event.Usage{Speed: whole.Speed, Regional: whole.Regional}
		for key, v := range step.Members() {
			setCount(request, key, v)
		}
		if i == last {
			request.Searches, request.Also = whole.Searches, u.Also
			if len(steps) == 1 { // some clients leave this out of the iteration
				request.CacheCreation1h = max(request.CacheCreation1h, whole.CacheCreation1h)
			}
			*u = *request
			continue
		}
		if request.Model = step.Get("model").Str; step.Get("type").Str == "advisor_message" {
			request.Speed = event.SpeedStandard
		}
		request.Also, u.Also = u.Also, request
	}
	return u
}

func setCount(u *event.Usage, key string, v jsonl.Value) {
	switch key {
	case "input_tokens":
		u.Input = count(v)
	case "cache_read_input_tokens":
		u.CacheRead = count(v)
	case "cache_creation_input_tokens":
		u.CacheCreation = count(v)
	case "cache_creation":
		u.CacheCreation1h = count(v.Member("ephemeral_1h_input_tokens"))
	case "output_tokens":
		u.Output = count(v)
	}
}

// count is host.Count with no detour through a floating-point number, as every reply has a dozen.
func count(v jsonl.Value) int {
	if raw := v.Raw(); len(raw) <= 8 && strs.IsNumber(raw) {
		n, _ := strconv.Atoi(raw)
		return n
	}
	return host.Count(v.Result())
}

func missedFor(diagnostics jsonl.Value) event.Missed {
	switch diagnostics.Member("cache_miss_reason").Member("type").Text() {
	case "tools_changed":
		return event.MissedForTools
	case "system_changed", "messages_changed":
		return event.MissedForOther
	}
	return 0
}

// decodeFailure reads the message that the client writes in place of a reply when it gives up.
// Its error field says rate_limit for a passing 429 too, so only the text tells a usage limit.
func decodeFailure(content jsonl.Value) event.Event {
	text, _ := host.TextOf(content)
	e := event.Event{Kind: event.KindFailure, Text: host.ErrorText(text)}
	lower := strings.ToLower(e.Text)
	if strs.ContainsAny(lower, "hit your", "reached your", "limit reached", "out of extra usage") && !strs.ContainsAny(lower, "context", "rate limit") {
		e.Source = event.SourceLimit
	}
	return e
}
