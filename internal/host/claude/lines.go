package claude

import (
	"cmp"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

// Decode implements host.Host.
func (Host) Decode(o jsonl.Object, r *host.Record) bool {
	switch o.Member("type").Text() {
	case "user", "assistant", "attachment", "system":
	case "queue-operation":
		decodeQueueOperation(o, r)
		return true
	case "progress", "file-history-snapshot", "file-history-delta", "last-prompt", "permission-mode", "mode",
		"ai-title", "custom-title", "summary", "pr-link", "bridge-session", "worktree-state",
		"agent-name", "atis-latch", "frame-link", "tools-used", "cost-state",
		"api-request", "api-request-shape", "api-request-blob", "api-request-route", "call-started", "declined-call", "relocated":
		r.SessionID = o.Member("sessionId").Text()
		decodeBookkeeping(o, r)
		return true // bookkeeping, which never reaches the model
	default:
		return false
	}
	var e envelope
	for key, m := range o.Members() {
		e.set(key, m)
	}
	r.Time, _ = time.Parse(time.RFC3339, e.timestamp)
	return e.decode(r)
}

// envelope holds the top-level fields of a line.
type envelope struct {
	kind, subtype, uuid, timestamp, promptID string
	sessionID, agentID, cwd, branch          string
	requestedModel, denial, version, tag     string
	sidechain, meta, summary, apiError       bool
	// forked is set for a line that a fork has copied from its parent.
	forked bool
	// inTeam is set for a line of a team's lead or member, and isMember for a member's.
	inTeam, isMember bool

	message, attachment, rendered, origin, compaction, content, toolResult jsonl.Value
}

func (e *envelope) set(key string, m jsonl.Value) {
	switch key {
	case "type":
		e.kind = m.Text()
	case "subtype":
		e.subtype = m.Text()
	case "uuid":
		e.uuid = m.Text()
	case "timestamp":
		e.timestamp = m.Text()
	case "promptId":
		e.promptID = m.Text()
	case "sessionId":
		e.sessionID = m.Text()
	case "agentId":
		e.agentID = m.Text()
	case "teamName":
		e.inTeam = true
	case "agentName":
		e.isMember = true
	case "cwd":
		e.cwd = m.Text()
	case "gitBranch":
		e.branch = m.Text()
	case "version":
		e.version = m.Text()
	case "tag":
		e.tag = m.Text()
	case "content":
		e.content = m
	case "requestedModel":
		e.requestedModel = m.Text()
	case "toolDenialKind":
		e.denial = m.Text()
	case "isSidechain":
		e.sidechain = m.Raw() == "true"
	case "isApiErrorMessage":
		e.apiError = m.Raw() == "true"
	case "forkedFrom":
		e.forked = m.IsObject()
	case "isMeta":
		e.meta = m.Raw() == "true"
	case "isCompactSummary":
		e.summary = m.Raw() == "true"
	case "message":
		e.message = m
	case "attachment":
		e.attachment = m
	case "toolUseResult":
		e.toolResult = m
	case "rendered":
		e.rendered = m
	case "origin":
		e.origin = m
	case "compactMetadata":
		e.compaction = m
	}
}

func (e *envelope) decode(r *host.Record) bool {
	r.ID, r.Sidechain, r.SessionID, r.AgentID, r.Cwd, r.Branch = e.uuid, e.sidechain, e.sessionID, e.agentID, e.cwd, e.branch
	r.Client = e.version
	switch {
	case e.kind == "assistant" && e.message.IsObject():
		decodeReply(e, r)
		if r.Malformed && reportsNoUsage(e.message) {
			r.Malformed = false
			r.Add(event.Event{Kind: event.KindUnmetered, Usage: &event.Usage{Host: Name, Model: e.message.Get("model").Str}})
		}
	case e.kind == "user" && e.message.IsObject():
		decodeUser(e, r)
	case e.kind == "attachment":
		decodeAttachment(e, r)
	case e.subtype == "compact_boundary":
		r.Add(event.Event{Kind: event.KindCompaction, ID: e.uuid + e.timestamp, Source: e.compaction.Get("trigger").Str, Tokens: host.Count(e.compaction.Get("preTokens"))})
	case e.tag == "auto_compact_window":
		if window := announcedWindow(e.content.Text()); window > 0 {
			r.Add(event.Event{Kind: event.KindCompactWindow, Tokens: window})
		}
	case e.subtype == "microcompact_boundary":
		r.Add(event.Event{Kind: event.KindCleared})
	case e.uuid == "" && e.sessionID == "":
		return false // some other program's log, which also has users and systems
	case e.kind != "system":
		r.Malformed = true
	}
	for i := range r.Events {
		r.Events[i].Inherited = e.forked
	}
	return true
}

// reportsNoUsage tells a reply whose provider left the counts at nothing from one whose counts
// are in a form that we do not know.
func reportsNoUsage(message jsonl.Value) bool {
	usage := message.Get("usage")
	return usage.Get("input_tokens").Exists() || usage.Raw == "null" || usage.Raw == "{}"
}

// contentBlock is one element of a message's content.
type contentBlock struct {
	kind, id, name, text string
	input, content       jsonl.Value
	isError              bool
}

func eachBlock(content jsonl.Value, visit func(contentBlock)) {
	if content.IsString() {
		visit(contentBlock{kind: "text", text: content.Text()})
	}
	for element := range content.Elements() {
		var b contentBlock
		for key, v := range element.Members() {
			switch key {
			case "type":
				b.kind = v.Text()
			case "id", "tool_use_id":
				b.id = v.Text()
			case "name":
				b.name = v.Text()
			case "text", "thinking":
				b.text = v.Text()
			case "input":
				b.input = v
			case "content":
				b.content = v
			case "is_error":
				b.isError = v.Result().Bool()
			}
		}
		visit(b)
	}
}

func decodeUser(e *envelope, r *host.Record) {
	var texts []string
	images := 0
	content := e.message.Member("content")
	eachBlock(content, func(b contentBlock) {
		switch b.kind {
		case "text":
			texts = append(texts, b.text)
		case "image":
			images++
		case "tool_result":
			text, images := host.TextOf(b.content)
			outcome := successOutcome(text)
			if e.denial != "" {
				outcome = event.OutcomeBlocked
			} else if b.isError {
				outcome, _ = knownError(text)
			}
			result := decodeResult(b.id, text, images, outcome)
			if saved := result.Result.Saved; saved != nil {
				saved.Start = e.toolResult.Member("stdout").Text()
			}
			r.Add(result)
		}
	})
	r.Malformed = !content.Exists()
	if len(texts)+images == 0 {
		return
	}
	ev := userText(strings.Join(texts, "\n"), e.origin.Member("kind").Text())
	switch {
	case e.summary:
		ev = event.Event{Kind: event.KindInjected, Source: event.SourceSummary, Text: strings.Join(texts, "\n"), Chars: ev.Chars}
	case ev.Lead && e.inTeam && !e.isMember && !e.sidechain && strings.Contains(texts[0], `{"type":"task_assignment"`):
		ev.Lead, ev.Text = false, "" // a lead that takes a task is sent its own assignment
	case ev.Kind == event.KindPrompt && (e.meta || len(r.Events) > 0 && ev.Text == "Tool loaded."):
		ev = event.Event{Kind: event.KindInjected, Source: event.SourceSkill, Text: ev.Text, Chars: ev.Chars}
	case ev.Kind == event.KindPrompt && len(r.Events) > 0: // typed while the call ran, or with its approval
		ev.Source = event.SourceQueued
	}
	ev.ID, ev.Images = cmp.Or(e.promptID, e.uuid), images
	r.Add(ev)
}
