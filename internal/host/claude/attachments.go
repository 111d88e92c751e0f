package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/jsonl"
	"sessionhealth/internal/strs"
)

func decodeAttachment(e *envelope, r *host.Record) {
	kind := e.attachment.Member("type").Text()
	ev := event.Event{Kind: event.KindAttachment, Source: kind, Chars: strs.Chars(e.attachment.Raw())}
	switch kind {
	case "model":
		id := e.attachment.Member("identity").Member("modelId").Text()
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Model: strings.TrimSuffix(id, largeSuffix), Requested: id}})
	case "edited_text_file":
		r.Add(event.Event{Kind: event.KindFileChanged, Text: e.attachment.Member("filename").Text()})
	case "queued_command": // typed in the middle of a turn
		text, images := host.TextOf(e.attachment.Member("prompt"))
		queued := userText(text, e.attachment.Member("origin").Member("kind").Text())
		queued.ID, queued.Images, queued.Source = e.uuid, images, event.SourceQueued
		r.Add(queued)
		return
	case "deferred_tools_delta", "mcp_instructions_delta":
		r.Add(event.Event{Kind: event.KindToolsChanged})
	case "hook_success": // stdout is only recorded; content is what reaches the model
		ev.Chars = strs.Chars(e.attachment.Member("content").Text())
	case "hook_system_message", "hook_non_blocking_error", "hook_cancelled", "prompt_snapshot", "command_permissions":
		return // never sent to the model
	}
	if strings.Contains(kind, "hook") {
		ev.Source = event.SourceHook + cmp.Or(e.attachment.Member("hookName").Text(), e.attachment.Member("hookEvent").Text(), kind)
	}
	if e.rendered.Exists() {
		ev.Chars = strs.Chars(e.rendered.Raw())
	}
	if ev.Chars > 0 {
		ev.Loaded = host.Load(partsOf(kind, e.attachment.Result())...)
		r.Add(ev)
	}
}

// partsOf names the files, servers and skills in an attachment.
func partsOf(kind string, a gjson.Result) (parts []event.Part) {
	add := func(kind, name, text string) {
		parts = append(parts, event.Part{Kind: kind, Name: name, Chars: strs.Chars(text)})
	}
	switch kind {
	case "instructions":
		jsonl.Elements(a.Get("files"), func(f gjson.Result) { add(event.PartInstructions, f.Get("path").Str, f.Get("content").Str) })
	case "nested_memory":
		add(event.PartInstructions, a.Get("path").Str, a.Get("content.content").Str)
	case "file":
		add(event.PartFile, a.Get("filename").Str, a.Get("content.file.content").Str)
	case "edited_text_file":
		add(event.PartFile, a.Get("filename").Str, a.Get("snippet").Str)
	case "invoked_skills":
		jsonl.Elements(a.Get("skills"), func(s gjson.Result) { add(event.PartSkillText, s.Get("name").Str, s.Get("content").Str) })
	case "skill_listing":
		names := map[string]bool{}
		jsonl.Elements(a.Get("names"), func(name gjson.Result) { names[name.Str] = true })
		return host.SkillParts(a.Get("content").Str, names)
	case "deferred_tools_delta": // only their names are sent
		jsonl.Elements(a.Get("addedNames"), func(name gjson.Result) {
			if part := host.ToolPart(name.Str, len(name.Str)+1); part.Kind == event.PartServer {
				parts = append(parts, part)
			}
		})
	case "mcp_instructions_delta":
		names, blocks := a.Get("addedNames").Array(), a.Get("addedBlocks").Array()
		for i := range min(len(names), len(blocks)) {
			add(event.PartServer, serverInToolNames(names[i].Str), blocks[i].Str)
		}
	}
	return parts
}

// serverInToolNames spells a server's name as the client does in the names of its tools.
func serverInToolNames(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
}
