package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// codexReader returns the decoder for a type of Codex line. Bookkeeping has none.
func codexReader(kind string) (host string, decode func(*envelope, *record)) {
	switch kind {
	case "session_meta", "turn_context", "response_item", "event_msg", "token_usage_record", "compacted":
		return HostCodex, decodeCodex
	case "world_state", "inter_agent_communication_metadata":
		return HostCodex, nil
	}
	return "", nil
}

func decodeCodex(e *envelope, r *record) {
	p := e.payload
	switch e.kind {
	case "session_meta":
		r.sessionID, r.cwd, r.branch = p.Get("id").Str, p.Get("cwd").Str, p.Get("git.branch").Str
	case "turn_context":
		r.cwd = p.Get("cwd").Str
		r.add(Event{Kind: KindModel, Usage: &Usage{Model: p.Get("model").Str}})
	case "token_usage_record": // written before the reply's calls run, where token_count comes after
		r.addCodexUsage(p.Get("usage"))
	case "compacted":
		r.add(Event{Kind: KindCompaction, ID: e.timestamp})
	case "event_msg":
		decodeCodexMessage(e, r)
	case "response_item":
		decodeCodexItem(p, r)
	}
}

func decodeCodexMessage(e *envelope, r *record) {
	p := e.payload
	switch p.Get("type").Str {
	case "task_started":
		r.addCodexWindow(p.Get("model_context_window"))
	case "token_count":
		r.addCodexWindow(p.Get("info.model_context_window"))
		r.addCodexUsage(p.Get("info.last_token_usage"))
	case "user_message":
		r.addCodexPrompt(e.timestamp, p.Get("message").Str, len(p.Get("images").Array()))
	case "item_completed": // newer clients write no user_message
		if p.Get("item.type").Str == "UserMessage" {
			text, images := plainText(p.Get("item.content"))
			r.addCodexPrompt(p.Get("turn_id").Str, text, images)
		}
	case "turn_aborted":
		r.add(Event{Kind: KindInterrupt})
	}
}

func (r *record) addCodexPrompt(id, text string, images int) {
	e := userText(text, "")
	// The editor extension puts the open files first.
	if _, request, found := strings.Cut(e.Text, "## My request for Codex:"); found {
		e.Text = strings.TrimSpace(request)
	}
	e.ID, e.Images = id, images
	r.add(e)
}

// Codex reports 95% of the model's window, and compacts at 90% of it.
func (r *record) addCodexWindow(v gjson.Result) {
	if window := count(v); window > 0 {
		r.add(Event{Kind: KindModel, Usage: &Usage{Window: window, CompactAt: window / 95 * 90}})
	}
}

// input_tokens already includes the cached ones, and is 0 straight after a compaction.
func (r *record) addCodexUsage(usage gjson.Result) {
	input := count(usage.Get("input_tokens"))
	cached := min(count(usage.Get("cached_input_tokens")), input)
	if input > 0 {
		r.add(Event{Kind: KindUsage, Usage: &Usage{Input: input - cached, CacheRead: cached, Output: count(usage.Get("output_tokens"))}})
	}
}

func decodeCodexItem(p gjson.Result, r *record) {
	var kind, role, name, namespace, id, input string
	var content gjson.Result
	members(p, func(key string, v gjson.Result) {
		switch key {
		case "type":
			kind = v.Str
		case "role":
			role = v.Str
		case "name":
			name = v.Str
		case "namespace":
			namespace = v.Str
		case "call_id":
			id = v.Str
		case "arguments", "input":
			input = v.String()
		case "content", "output", "summary":
			if v.Type != gjson.Null {
				content = v
			}
		}
	})
	text, images := plainText(content)
	size := chars(text)
	switch kind {
	case "reasoning":
		r.add(Event{Kind: KindThinking, Chars: size})
	case "function_call", "custom_tool_call":
		if strings.HasPrefix(namespace, "mcp__") {
			name = strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(name, "_")
		}
		r.misshapen = id == ""
		r.add(codexCall(id, name, input))
	case "function_call_output", "custom_tool_call_output":
		r.add(codexResult(id, text, images))
	case "agent_message":
		r.add(Event{Kind: KindInjected, Source: "message from another agent", Chars: size})
	case "message":
		// A user item repeats the prompt, unless it is one that the host made up.
		if role == "assistant" {
			r.add(Event{Kind: KindText, Text: text, Chars: size})
		} else if role != "user" || hasAnyPrefix(text, "<", "# AGENTS.md") {
			r.add(Event{Kind: KindAttachment, Source: cmp.Or(role, "host") + " instructions", Chars: size})
		}
	}
}
