package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeReader returns the decoder for a type of Claude Code line. Bookkeeping has none.
func claudeReader(kind string) (host string, decode func(*envelope, *record)) {
	switch kind {
	case "user", "assistant", "attachment", "system":
		return HostClaude, decodeClaude
	case "progress", "file-history-snapshot", "file-history-delta", "last-prompt", "permission-mode", "mode",
		"ai-title", "custom-title", "summary", "queue-operation", "pr-link", "bridge-session", "worktree-state",
		"agent-name", "atis-latch", "frame-link", "tools-used", "cost-state",
		"api-request", "api-request-shape", "api-request-blob":
		return HostClaude, nil
	}
	return "", nil
}

func decodeClaude(e *envelope, r *record) {
	r.uuid, r.sidechain, r.agentID, r.cwd, r.branch = e.uuid, e.sidechain, e.agentID, e.cwd, e.branch
	switch {
	case e.kind == "assistant" && e.message.IsObject():
		decodeReply(e, r)
	case e.kind == "user" && e.message.IsObject():
		decodeUser(e, r)
	case e.kind == "attachment":
		decodeAttachment(e, r)
	case e.subtype == "compact_boundary":
		r.add(Event{Kind: KindCompaction, ID: e.uuid + e.timestamp, Source: e.compaction.Get("trigger").Str})
	case e.uuid == "" && e.sessionID == "":
		r.host = "" // some other program's log, which also has users and systems
	case e.kind != "system":
		r.misshapen = true
	}
}

func (r *record) add(e Event) { r.events = append(r.events, e) }

// contentBlock is one element of a message's content.
type contentBlock struct {
	kind, id, name, text string
	input, content       gjson.Result
	isError              bool
}

func eachBlock(content gjson.Result, visit func(contentBlock)) {
	if content.Type == gjson.String {
		visit(contentBlock{kind: "text", text: content.Str})
	}
	elements(content, func(element gjson.Result) {
		var b contentBlock
		members(element, func(key string, v gjson.Result) {
			switch key {
			case "type":
				b.kind = v.Str
			case "id", "tool_use_id":
				b.id = v.Str
			case "name":
				b.name = v.Str
			case "text", "thinking":
				b.text = v.Str
			case "input":
				b.input = v
			case "content":
				b.content = v
			case "is_error":
				b.isError = v.Bool()
			}
		})
		visit(b)
	})
}

// One reply spans several lines, each repeating its id and its usage.
func decodeReply(e *envelope, r *record) {
	var id, model string
	var content, usage gjson.Result
	members(e.message, func(key string, v gjson.Result) {
		switch key {
		case "id":
			id = v.Str
		case "model":
			model = v.Str
		case "content":
			content = v
		case "usage":
			usage = v
		}
	})
	if model == "<synthetic>" {
		if strings.Contains(strings.ToLower(content.Raw), "prompt is too long") {
			r.add(Event{Kind: KindRefusal})
		}
		return
	}
	id = cmp.Or(id, e.uuid, e.timestamp)
	r.events = make([]Event, 0, 2)
	if u := claudeUsage(usage); u.Context() > 0 {
		u.Model, u.Requested = model, e.requestedModel
		r.add(Event{Kind: KindUsage, Reply: id, Usage: u})
	} else {
		r.misshapen = true
	}
	eachBlock(content, func(b contentBlock) {
		switch b.kind {
		case "text":
			r.add(Event{Kind: KindText, Reply: id, Text: b.text, Chars: chars(b.text)})
		case "thinking", "redacted_thinking":
			r.add(Event{Kind: KindThinking, Reply: id, Chars: chars(b.text)})
		case "tool_use":
			r.add(claudeCall(b.id, id, b.name, b.input))
		}
	})
}

// With several iterations the top level is their sum, and the last message is the context.
func claudeUsage(usage gjson.Result) *Usage {
	var u Usage
	var last gjson.Result
	read := func(key string, v gjson.Result) {
		switch key {
		case "input_tokens":
			u.Input = count(v)
		case "cache_read_input_tokens":
			u.CacheRead = count(v)
		case "cache_creation_input_tokens":
			u.CacheCreation = count(v)
		case "output_tokens":
			u.Output = count(v)
		case "iterations":
			elements(v, func(iteration gjson.Result) {
				if iteration.Get("type").Str == "message" {
					last = iteration
				}
			})
		}
	}
	members(usage, read)
	if last.Exists() {
		u = Usage{}
		members(last, read)
	}
	return &u
}

func decodeUser(e *envelope, r *record) {
	var texts []string
	images := 0
	var content gjson.Result
	members(e.message, func(key string, v gjson.Result) {
		if key == "content" {
			content = v
		}
	})
	eachBlock(content, func(b contentBlock) {
		switch b.kind {
		case "text":
			texts = append(texts, b.text)
		case "image":
			images++
		case "tool_result":
			text, images := plainText(b.content)
			outcome := successOutcome(text)
			if e.denial != "" {
				outcome = OutcomeBlocked
			} else if b.isError {
				outcome = errorOutcome(text)
			}
			r.add(resultEvent(b.id, text, images, outcome))
		}
	})
	r.misshapen = !content.Exists()
	if len(texts)+images == 0 {
		return
	}
	event := userText(strings.Join(texts, "\n"), e.origin.Get("kind").Str)
	switch {
	case e.summary:
		event = Event{Kind: KindInjected, Source: "compaction summary", Chars: event.Chars}
	case event.Kind == KindPrompt && (e.meta || len(r.events) > 0):
		event = Event{Kind: KindInjected, Source: "skill or command text", Chars: event.Chars}
	}
	event.ID, event.Images = cmp.Or(e.promptID, e.uuid), images
	r.add(event)
}

func decodeAttachment(e *envelope, r *record) {
	kind := e.attachment.Get("type").Str
	event := Event{Kind: KindAttachment, Source: kind, Chars: chars(e.attachment.Raw)}
	switch kind {
	case "model":
		id := e.attachment.Get("identity.modelId").Str
		r.add(Event{Kind: KindModel, Usage: &Usage{Model: strings.TrimSuffix(id, "[1m]"), Requested: id}})
	case "edited_text_file":
		r.add(Event{Kind: KindFileChanged, Text: e.attachment.Get("filename").Str})
	case "queued_command": // typed in the middle of a turn
		text, images := plainText(e.attachment.Get("prompt"))
		queued := userText(text, e.attachment.Get("origin.kind").Str)
		queued.ID, queued.Images, queued.Source = e.uuid, images, SourceQueued
		r.add(queued)
		return
	case "hook_success": // stdout is only recorded; content is what reaches the model
		event.Chars = chars(e.attachment.Get("content").Str)
	case "hook_system_message", "hook_non_blocking_error", "hook_cancelled", "prompt_snapshot", "command_permissions":
		return // never sent to the model
	}
	if strings.Contains(kind, "hook") {
		event.Source = SourceHook + cmp.Or(e.attachment.Get("hookName").Str, e.attachment.Get("hookEvent").Str, kind)
	}
	if e.rendered.Exists() {
		event.Chars = chars(e.rendered.Raw)
	}
	if event.Chars > 0 {
		r.add(event)
	}
}
