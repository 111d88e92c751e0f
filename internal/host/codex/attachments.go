package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// addOpening reads what a thread starts with: another's turns, and its instructions.
func addOpening(r *host.Record, meta gjson.Result) {
	addFork(r, meta)
	if chars := strs.Chars(meta.Get("base_instructions.text").Str); chars > 0 {
		r.Add(event.Event{Kind: event.KindPreamble, Loaded: host.Load(event.Part{Kind: event.PartSystemPrompt, Chars: chars})})
	}
}

// addTools reads the tools' definitions, which newer clients send as an item of the conversation.
func addTools(r *host.Record, item gjson.Result) {
	var parts []event.Part
	jsonl.Elements(item.Get("tools"), func(tool gjson.Result) {
		parts = append(parts, host.ToolPart(tool.Get("name").Str, strs.Chars(tool.Raw)))
	})
	if len(parts) > 0 {
		r.Add(event.Event{Kind: event.KindPreamble, Loaded: host.Load(parts...)})
	}
}

// deferredServers reads the list with which some models are told of the tools that they can load.
// An entry reads "- mcp__name: description", and may take several lines.
func deferredServers(list string) (servers []event.Part) {
	for _, entry := range host.SkillParts(strings.TrimSuffix(strings.TrimSpace(list), "</tools>"), nil) {
		if part := host.ToolPart(entry.Name, entry.Chars); part.Kind == event.PartServer {
			servers = append(servers, part)
		}
	}
	return servers
}

// loadedBy says what is in a message that the host made up. Each of its blocks is one thing.
func loadedBy(item, content gjson.Result) *event.Loaded {
	var parts []event.Part
	kinds := item.Get("internal_chat_message_metadata_passthrough.content_item_kinds").Array()
	for i, block := range content.Array() {
		text := block.Get("text").Str
		heading, _, _ := strings.Cut(text, "\n")
		switch {
		case i < len(kinds) && kinds[i].Str == "model.base_instructions":
			parts = append(parts, event.Part{Kind: event.PartSystemPrompt, Chars: strs.Chars(text)})
		case strings.HasPrefix(heading, "# AGENTS.md"):
			// The host joins every AGENTS.md that applies, and names only the working folder.
			name := "AGENTS.md"
			if _, dir, found := strings.Cut(strings.TrimSpace(heading), " for "); found {
				name = dir + "/" + name
			}
			parts = append(parts, event.Part{Kind: event.PartInstructions, Name: name, Chars: strs.Chars(text)})
		case heading == "<skills_instructions>":
			_, list, _ := strings.Cut(text, "### Available skills\n")
			list, _, _ = strings.Cut(list, "\n#")
			parts = append(parts, host.SkillParts(list, nil)...)
		case heading == "<tools>":
			parts = append(parts, deferredServers(text)...)
		case heading == "<skill>":
			_, name, _ := strings.Cut(text, "<name>")
			name, _, _ = strings.Cut(name, "<")
			parts = append(parts, event.Part{Kind: event.PartSkillText, Name: name, Chars: strs.Chars(text)})
		}
	}
	return host.Load(parts...)
}
