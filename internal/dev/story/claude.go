package story

import (
	"fmt"
	"slices"
)

// claudeFormat writes Claude Code's lines and hook inputs.
type claudeFormat struct {
	// parent is the uuid of the last line, or nil at the start of a chain.
	parent any
	lines  int

	session string
	beat    *beat
	steps   []Step
}

func (f claudeFormat) clone() format { return &f }

func (f *claudeFormat) write(sessionID string, b *beat) []Step {
	f.session, f.beat, f.steps = sessionID, b, nil
	switch b.kind {
	case beatPrompt:
		f.hook("UserPromptSubmit", "prompt", b.text)
		f.user(b.text)
	case beatSay, beatThink:
		f.reply()
	case beatCalls:
		f.reply()
		f.results()
	case beatStop:
		f.hook("Stop", "stop_hook_active", false, "last_assistant_message", b.text)
	case beatInterrupt:
		f.user([]object{{"type", "text", "text", "[Request interrupted by user]"}})
	case beatHookFeedback:
		f.user("Stop hook feedback:\n"+b.text, "isMeta", true)
	case beatCompact:
		f.compact()
	case beatAttach:
		f.line(object{"attachment", b.fields, "type", "attachment"})
	case beatBookkeeping:
		f.line(b.fields)
	}
	return f.steps
}

func (f *claudeFormat) line(fields object) {
	f.lines++
	uuid := fmt.Sprintf("%.8s-0001-4000-8000-%012d", f.session, f.lines)
	fields = append(object{"parentUuid", f.parent, "isSidechain", false}, fields...)
	f.steps = append(f.steps, line(append(fields, "uuid", uuid, "timestamp", timestamp(f.beat.time),
		"userType", "external", "cwd", Dir, "sessionId", f.session, "version", "2.1.328", "gitBranch", "main")))
	f.parent = uuid
}

func (f *claudeFormat) hook(event string, fields ...any) {
	f.steps = append(f.steps, Step{Event: event, fields: append(object{"prompt_id", f.beat.turn}, fields...)})
}

func (f *claudeFormat) user(content any, fields ...any) {
	f.line(append(object{"promptId", f.beat.turn, "type", "user", "message", object{"role", "user", "content", content}}, fields...))
}

// contentBlocks returns a reply's content as the API gives it.
func contentBlocks(b *beat) (blocks []object) {
	switch b.kind {
	case beatSay:
		return []object{{"type", "text", "text", b.text}}
	case beatThink:
		return []object{{"type", "thinking", "thinking", b.text, "signature", "c2lnbmF0dXJl"}}
	}
	for _, c := range b.calls {
		blocks = append(blocks, object{"type", "tool_use", "id", c.id, "name", c.tool, "input", c.input})
	}
	return blocks
}

// reply writes one line for each block, as the host does.
func (f *claudeFormat) reply() {
	b := f.beat
	fresh := min(b.tokens, 400)
	usage := object{"input_tokens", fresh / 100, "cache_creation_input_tokens", fresh - fresh/100, "cache_read_input_tokens", b.tokens - fresh,
		"cache_creation", object{"ephemeral_5m_input_tokens", fresh - fresh/100, "ephemeral_1h_input_tokens", 0}, "output_tokens", b.output, "service_tier", "standard"}
	reason := "tool_use"
	if b.kind == beatSay {
		reason = "end_turn"
	}
	for _, block := range contentBlocks(b) {
		f.line(object{"message", object{"id", "msg_" + b.id, "type", "message", "role", "assistant", "model", b.model, "content", []object{block},
			"stop_reason", reason, "stop_sequence", nil, "usage", usage}, "requestId", "req_" + b.id, "type", "assistant"})
	}
}

// results writes the results of a reply's calls. The hook runs before they are written.
func (f *claudeFormat) results() {
	ended := slices.DeleteFunc(slices.Clone(f.beat.calls), func(c toolCall) bool { return c.open })
	if len(ended) == len(f.beat.calls) {
		var batch []object
		for _, c := range ended {
			batch = append(batch, object{"tool_name", c.tool, "tool_input", c.input, "tool_use_id", c.id, "tool_response", c.result})
		}
		f.hook("PostToolBatch", "tool_calls", batch)
	}
	for _, c := range ended {
		// The host keeps a second copy of each output, for its own display.
		f.user([]object{{"tool_use_id", c.id, "type", "tool_result", "content", c.result, "is_error", c.ending.isError()}}, "toolUseResult", object{"stdout", c.result})
	}
}

func (f *claudeFormat) compact() {
	trigger := f.beat.text
	f.hook("PreCompact", "trigger", trigger)
	f.parent = nil
	f.line(object{"type", "system", "subtype", "compact_boundary", "content", "Conversation compacted",
		"compactMetadata", object{"trigger", trigger, "preTokens", f.beat.tokens, "postTokens", 2700}})
	f.user("This session is being continued from a previous conversation. Summary: work went on.", "isCompactSummary", true)
	f.hook("SessionStart", "source", "compact")
	f.hook("PostCompact", "trigger", trigger)
}
