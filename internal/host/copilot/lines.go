package copilot

import (
	"cmp"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// Decode implements host.Host.
func (Host) Decode(o jsonl.Object, r *host.Record) bool {
	kind, data := o.Member("type").Text(), o.Member("data")
	if !data.IsObject() || !isKnown(kind) {
		return false
	}
	id, timestamp := o.Member("id").Text(), o.Member("timestamp").Text()
	r.AgentID = o.Member("agentId").Text()
	r.Sidechain, r.Ordered = r.AgentID != "", true
	r.Time, _ = time.Parse(time.RFC3339, timestamp)
	switch kind {
	case "user.message":
		r.ID = id
		r.Add(event.Event{Kind: event.KindTurnStart, ID: timestamp})
		addMessage(r, data)
	case "assistant.message":
		r.ID = id
		addReply(r, data)
	case "tool.execution_complete":
		r.ID = id
		addResult(r, data)
	case "tool.user_requested":
		call := decodeCall("", "bash", data.Member("arguments")).Call
		r.Add(event.Event{Kind: event.KindInjected, Source: sourceOwnCommand, Call: call})
	case "abort":
		r.Add(event.Event{Kind: event.KindInterrupt})
	case "system.message":
		addSystemPrompt(r, data.Member("content").Text())
	case "system.notification":
		r.Add(event.Event{Kind: event.KindNotification, Source: "task notification", Chars: strs.Chars(data.Member("content").Text())})
	case "skill.invoked":
		addSkill(r, data)
	case "hook.end":
		addHookOutput(r, data)
	default:
		decodeSession(r, kind, id, timestamp, data)
	}
	return true
}

// isKnown goes by a type's family, as each release of the host adds types that say nothing of the conversation.
func isKnown(kind string) bool {
	switch family, _, dotted := strings.Cut(kind, "."); family {
	case "session", "user", "assistant", "tool", "hook", "system", "subagent", "permission", "model", "skill",
		"human_response", "external_tool", "tool_search", "mcp":
		return dotted
	}
	return kind == "abort"
}

// Link implements host.Host. The host takes a rewound part out of the file, so no line has a branch.
func (Host) Link(jsonl.Object) host.Link { return host.Link{} }

func decodeSession(r *host.Record, kind, id, timestamp string, data jsonl.Value) {
	switch kind {
	case "session.start":
		r.SessionID, r.Client = data.Member("sessionId").Text(), data.Member("copilotVersion").Text()
		addPlace(r, data.Member("context"))
		addModel(r, data.Member("selectedModel"))
		// Only the time shows a fork: the lines that it copied are older than its start.
		r.Add(event.Event{Kind: event.KindFork, ID: data.Member("startTime").Text()})
	case "session.resume":
		addPlace(r, data.Member("context"))
		r.Add(event.Event{Kind: event.KindTurnStart, ID: timestamp})
	case "session.context_changed":
		addPlace(r, data)
	case "session.model_change":
		addModel(r, data.Member("newModel"))
	case "session.usage_record":
		addUsage(r, id, data.Member("usage"))
	case "session.usage_checkpoint":
		addCredits(r, data)
	case "session.compaction_complete":
		addCompaction(r, id, data)
	case "session.truncation", "session.context_cleared":
		r.Add(event.Event{Kind: event.KindCleared})
	case "session.info":
		if data.Member("infoType").Text() == "rewind" {
			r.Add(event.Event{Kind: event.KindRewind, ID: id})
		}
	case "session.task_complete": // in autopilot, this is the agent's last word
		if summary := data.Member("summary").Text(); summary != "" {
			r.Add(event.Event{Kind: event.KindText, Text: summary})
		}
	case "session.error":
		addFailure(r, data)
	case "session.shutdown":
		addCredits(r, data)
		r.Add(event.Event{Kind: event.KindExit})
	}
}

func addPlace(r *host.Record, context jsonl.Value) {
	r.Cwd, r.Branch = context.Member("cwd").Text(), context.Member("branch").Text()
}

// addMessage tells a prompt from what the host sends in the person's name. A prompt gets no id, as
// its hook is given none.
func addMessage(r *host.Record, data jsonl.Value) {
	content, source := data.Member("content"), data.Member("source").Text()
	e := userText(content.Text())
	switch {
	case strings.HasPrefix(source, "skill-"):
		e = event.Event{Kind: event.KindInjected, Source: event.SourceSkill, Chars: e.Chars}
	case source != "" && source != "user" && !r.Sidechain, data.Get("isAutopilotContinuation").Bool():
		e = event.Event{Kind: event.KindNotification, Source: "message from the host", Chars: e.Chars}
	case data.Member("delivery").Text() == "steering":
		e.Source = event.SourceQueued
	}
	for attachment := range data.Member("attachments").Elements() {
		if strings.HasPrefix(attachment.Member("mimeType").Text(), "image/") {
			e.Images++
		}
	}
	r.Malformed = !content.Exists()
	r.Add(e)
}

func userText(text string) event.Event {
	e := event.Event{Kind: event.KindPrompt, Text: strings.TrimSpace(text), Chars: strs.Chars(text)}
	if host.IsSlashCommand(e.Text) {
		e.Kind = event.KindCommand
	}
	return e
}

func addReply(r *host.Record, data jsonl.Value) {
	reply := cmp.Or(data.Member("apiCallId").Text(), data.Member("messageId").Text())
	if reasoning := data.Member("reasoningText").Text(); reasoning != "" {
		r.Add(event.Event{Kind: event.KindThinking, Reply: reply, Chars: strs.Chars(reasoning)})
	}
	text := data.Member("content").Text()
	if text != "" {
		r.Add(event.Event{Kind: event.KindText, Reply: reply, Text: text, Chars: strs.Chars(text)})
	}
	endsTurn := text != "" && data.Member("phase").Text() != "commentary"
	for request := range data.Member("toolRequests").Elements() {
		call := decodeRequest(request)
		call.Reply, endsTurn = reply, false
		r.Malformed = r.Malformed || call.ID == ""
		r.Add(call)
	}
	if endsTurn {
		r.Add(event.Event{Kind: event.KindTurnEnd})
	}
}

func addFailure(r *host.Record, data jsonl.Value) {
	e := event.Event{Kind: event.KindFailure, Text: host.ErrorText(data.Member("message").Text())}
	switch data.Member("errorType").Text() {
	case "quota", "rate_limit":
		e.Source = event.SourceLimit
	case "context_limit":
		r.Add(event.Event{Kind: event.KindRefusal})
	}
	r.Add(e)
}
