package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// Decode implements host.Host.
func (Host) Decode(o jsonl.Object, r *host.Record) bool {
	p := o.Get("payload")
	if !p.IsObject() {
		return false
	}
	timestamp := o.Get("timestamp").Str
	switch o.Get("type").Str {
	case "session_meta":
		r.SessionID, r.Cwd, r.Branch = p.Get("id").Str, p.Get("cwd").Str, p.Get("git.branch").Str
		addOpening(r, p)
		r.Client = p.Get("cli_version").Str
		r.ListsInnerCalls = p.Get("history_mode").Str == "paginated"
	case "turn_context":
		r.Cwd = p.Get("cwd").Str
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Model: p.Get("model").Str}})
	case "token_usage_record": // written before the reply's calls run, where token_count comes after
		addUsage(r, p.Get("usage"), p.Get("thread_token_usage"))
	case "compacted":
		r.Add(event.Event{Kind: event.KindCompaction, ID: timestamp})
	case "event_msg":
		decodeMessage(p, timestamp, r)
		decodeAccounts(p, r)
	case "response_item":
		decodeItem(p, r)
	case "world_state", "inter_agent_communication_metadata": // bookkeeping
	default:
		return false
	}
	r.Time, _ = time.Parse(time.RFC3339, timestamp)
	r.Ordered = true
	return true
}

func decodeMessage(p gjson.Result, timestamp string, r *host.Record) {
	switch p.Get("type").Str {
	case "task_started":
		r.Role = host.RoleTurnStart
		addWindow(r, p.Get("model_context_window"))
	case "token_count":
		addWindow(r, p.Get("info.model_context_window"))
		addUsage(r, p.Get("info.last_token_usage"), p.Get("info.total_token_usage"))
	case "user_message":
		addPrompt(r, timestamp, p.Get("message").Str, len(p.Get("images").Array()))
	case "item_completed": // newer clients write no user_message
		if item := p.Get("item"); item.Get("type").Str == "UserMessage" {
			text, images := host.PlainText(item.Get("content"))
			addPrompt(r, p.Get("turn_id").Str, text, images)
			r.ListsInnerCalls = true
		} else {
			decodeInnerCall(item, r)
		}
	case "task_complete":
		r.Role = host.RoleTurnEnd
	case "turn_aborted":
		r.Role = host.RoleTurnEnd
		r.Add(event.Event{Kind: event.KindInterrupt})
	}
}

func addPrompt(r *host.Record, id, text string, images int) {
	e := userText(id, text)
	e.Images = images
	if e.Kind == event.KindNotification { // its size has counted with the user item that it repeats
		e.Chars, e.Text = 0, ""
	}
	r.Add(e)
}

const subagentTag = "<subagent_notification>"

// hostTags start what the host, or another agent, sends in the person's name.
var hostTags = []string{
	"<turn_aborted>", "<user_action>", "<hook_prompt", "<heartbeat>", "<goal_context>", "<codex_internal_context",
	"<codex_delegation>", "<user_shell_command>", "<environment_context>", "Message Type: ",
}

func userText(id, text string) event.Event {
	e := event.Event{Kind: event.KindPrompt, ID: id, Text: strings.TrimSpace(text), Chars: strs.Chars(text)}
	if report, ok := strings.CutPrefix(e.Text, subagentTag); ok {
		e.Kind, e.Source, e.Text = event.KindNotification, event.SourceQueued, gjson.Get(report, "status.completed").Str
		return e
	}
	if strs.HasAnyPrefix(e.Text, hostTags...) {
		e.Kind, e.Source, e.Text = event.KindNotification, "message from the host", ""
		return e
	}
	// The editor extension puts the open files first.
	if _, request, found := strings.Cut(e.Text, "## My request for Codex:"); found {
		e.Text = strings.TrimSpace(request)
	}
	if host.IsSlashCommand(e.Text) {
		e.Kind = event.KindCommand
	}
	return e
}

func decodeItem(p gjson.Result, r *host.Record) {
	var kind, role, name, namespace, id, input string
	var content gjson.Result
	jsonl.Members(p, func(key string, v gjson.Result) {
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
	text, images := host.PlainText(content)
	size := strs.Chars(text)
	switch kind {
	case "reasoning":
		r.Add(event.Event{Kind: event.KindThinking, Chars: size})
	case "function_call", "custom_tool_call":
		if strings.HasPrefix(namespace, "mcp__") {
			name = strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(name, "_")
		}
		r.Malformed = id == ""
		if name == scriptTool {
			r.Role = host.RoleScript
		}
		r.Add(decodeCall(id, name, input))
	case "function_call_output", "custom_tool_call_output":
		r.Add(decodeResult(id, text, images))
	case "additional_tools":
		addTools(r, p)
	case "agent_message":
		r.Add(event.Event{Kind: event.KindInjected, Source: "message from another agent", Chars: size})
	case "message":
		if role == "user" && strings.HasPrefix(text, subagentTag) {
			r.Add(userText("", text))
			return
		}
		// A user item repeats the prompt, unless it is one that the host made up.
		if role == "assistant" {
			r.Add(event.Event{Kind: event.KindText, Text: text, Chars: size})
		} else if role != "user" || strs.HasAnyPrefix(text, "<", "# AGENTS.md") {
			r.Add(event.Event{Kind: event.KindAttachment, Source: cmp.Or(role, "host") + " instructions", Chars: size, Loaded: loadedBy(p, content)})
		}
	}
}
