package copilot

import (
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// addSystemPrompt takes apart what the host sends ahead of the conversation. It pastes the
// instruction files in without their names.
func addSystemPrompt(r *host.Record, text string) {
	var parts []event.Part
	own := strs.Chars(text)
	add := func(kind, name, body string) {
		parts, own = append(parts, event.Part{Kind: kind, Name: name, Chars: strs.Chars(body)}), own-strs.Chars(body)
	}
	for _, body := range tagged(text, "custom_instruction") {
		add(event.PartInstructions, "custom instructions", body)
	}
	for _, list := range tagged(text, "available_skills") {
		for _, skill := range tagged(list, "skill") {
			_, name, _ := strings.Cut(skill, "<name>")
			name, _, _ = strings.Cut(name, "<")
			add(event.PartSkill, name, skill)
		}
	}
	parts = append(parts, event.Part{Kind: event.PartSystemPrompt, Chars: max(own, 0)})
	r.Add(event.Event{Kind: event.KindPreamble, Loaded: host.Load(parts...)})
}

// tagged returns the bodies of the blocks whose opening tag has a line to itself.
func tagged(text, tag string) (bodies []string) {
	for _, rest := range strings.Split(text, "<"+tag+">\n")[1:] {
		body, _, _ := strings.Cut(rest, "</"+tag+">")
		bodies = append(bodies, body)
	}
	return bodies
}

func addSkill(r *host.Record, data jsonl.Value) {
	part := event.Part{Kind: event.PartSkillText, Name: data.Member("name").Text(), Chars: strs.Chars(data.Member("content").Text())}
	r.Add(event.Event{Kind: event.KindAttachment, Source: "skill", Chars: part.Chars, Loaded: host.Load(part)})
}

func addHookOutput(r *host.Record, data jsonl.Value) {
	if reason := blockReason(data); reason != "" {
		r.Role = host.RoleSentBack
		r.Add(userText(reason))
	} else if context := data.Member("output").Member("additionalContext").Text(); context != "" {
		r.Add(event.Event{Kind: event.KindAttachment, Source: event.SourceHook + data.Member("hookType").Text(), Chars: strs.Chars(context)})
	}
}

// blockReason returns the words with which a Stop hook sent the agent back to work, if one did.
func blockReason(hookEnd jsonl.Value) string {
	output := hookEnd.Member("output")
	if hookEnd.Member("hookType").Text() != "agentStop" || output.Member("decision").Text() != "block" {
		return ""
	}
	return strings.TrimSpace(output.Member("reason").Text())
}
