package claude

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/claude/limits"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

func decodeAttachment(e *envelope, r *host.Record) {
	kind := e.attachment.Member("type").Text()
	ev := event.Event{Kind: event.KindAttachment, Source: kind, Chars: strs.Chars(e.attachment.Raw())}
	switch kind {
	case "model":
		id := e.attachment.Member("identity").Member("modelId").Text()
		r.Add(event.Event{Kind: event.KindModel, Usage: &event.Usage{Host: Name, Model: strings.TrimSuffix(id, limits.LargeSuffix), Requested: id}})
	case "file": // its secrets must be known when the agent repeats one
		ev.Text = e.attachment.Member("content").Member("file").Member("content").Text()
	case "edited_text_file":
		r.Add(event.Event{Kind: event.KindFileChanged, Text: e.attachment.Member("filename").Text()})
	case "queued_command": // typed in the middle of a turn
		text, images := host.TextOf(e.attachment.Member("prompt"))
		queued := userText(text, e.attachment.Member("origin").Member("kind").Text())
		queued.ID, queued.Images, queued.Source = e.uuid, images, event.SourceQueued
		r.Add(queued)
		return
	case "teammate_mailbox": // what came from the team in the middle of a turn
		if said := fromTheLeadInMailbox(e.attachment.Member("messages")); said != "" {
			r.Add(event.Event{Kind: event.KindNotification, Source: "message from another agent", ID: e.uuid, Text: said, Lead: true, Chars: ev.Chars})
			return
		}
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
		ev.Loaded = host.Load(partsOf(kind, e.attachment)...)
		r.Add(ev)
	}
}

// partsOf names the files, servers and skills in an attachment.
func partsOf(kind string, a jsonl.Value) (parts []event.Part) {
	add := func(kind string, name, text jsonl.Value) {
		parts = append(parts, event.Part{Kind: kind, Name: name.Text(), Chars: strs.Chars(text.Text())})
	}
	switch kind {
	case "instructions":
		for f := range a.Member("files").Elements() {
			add(event.PartInstructions, f.Member("path"), f.Member("content"))
		}
	case "nested_memory":
		add(event.PartInstructions, a.Member("path"), a.Member("content").Member("content"))
	case "file":
		add(event.PartFile, a.Member("filename"), a.Member("content").Member("file").Member("content"))
	case "edited_text_file":
		add(event.PartFile, a.Member("filename"), a.Member("snippet"))
	case "invoked_skills":
		for s := range a.Member("skills").Elements() {
			add(event.PartSkillText, s.Member("name"), s.Member("content"))
		}
	case "skill_listing":
		names := map[string]bool{}
		for name := range a.Member("names").Elements() {
			names[name.Text()] = true
		}
		return host.SkillParts(a.Member("content").Text(), names)
	case "deferred_tools_delta": // only their names are sent
		for name := range a.Member("addedNames").Elements() {
			if part := host.ToolPart(name.Text(), len(name.Text())+1); part.Kind == event.PartServer {
				parts = append(parts, part)
			}
		}
	case "mcp_instructions_delta":
		names, blocks := slices.Collect(a.Member("addedNames").Elements()), slices.Collect(a.Member("addedBlocks").Elements())
		for i := range min(len(names), len(blocks)) {
			add(event.PartServer, names[i], blocks[i])
			parts[i].Name = serverInToolNames(parts[i].Name)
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
