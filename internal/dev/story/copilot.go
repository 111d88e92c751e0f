package story

import (
	"fmt"
	"strings"
)

// copilotWindow is the window of a model with 200,000 tokens, less the room for its reply.
const copilotWindow = 168_000

// copilotFormat writes Copilot CLI's lines and hook inputs.
type copilotFormat struct {
	started bool
	shells  int

	beat  *beat
	steps []Step
}

func (f copilotFormat) clone() format { return &f }

func (f *copilotFormat) write(sessionID string, b *beat) []Step {
	f.beat, f.steps = b, nil
	if !f.started {
		f.started = true
		f.line("session.start", "sessionId", sessionID, "copilotVersion", "1.0.102", "startTime", timestamp(b.time),
			"selectedModel", b.model, "context", object{"cwd", Dir, "gitRoot", Dir, "branch", "main"})
	}
	switch b.kind {
	case beatPrompt:
		f.hook("UserPromptSubmit", "prompt", b.text)
		f.line("user.message", "content", b.text, "delivery", "idle")
	case beatSay:
		f.reply("content", b.text, "toolRequests", []object{})
	case beatThink:
		f.reply("content", "", "reasoningText", b.text, "toolRequests", []object{})
	case beatCalls:
		f.calls()
	case beatStop:
		f.hook("Stop", "stop_hook_active", false)
	case beatInterrupt:
		f.line("abort", "reason", "user_abort")
	case beatHookFeedback:
		f.line("hook.end", "hookType", "agentStop", "success", true, "output", object{"decision", "block", "reason", b.text})
		f.line("user.message", "content", b.text, "delivery", "queued")
	case beatCompact:
		f.hook("PreCompact", "trigger", b.text)
		trigger := strings.Replace(b.text, "auto", "threshold", 1)
		f.line("session.compaction_start", "trigger", trigger)
		f.line("session.compaction_complete", "success", true, "outcome", "applied", "summaryContent", "<overview></overview>", "trigger", trigger)
	case beatAttach:
		f.line("hook.end", "hookType", "sessionStart", "success", true, "output", object{"additionalContext", string(marshal(b.fields))})
	case beatBookkeeping:
		f.line("model.message", "message", b.fields)
	}
	return f.steps
}

func (f *copilotFormat) line(kind string, data ...any) {
	id := fmt.Sprintf("%s-%d", f.beat.id, len(f.steps))
	f.steps = append(f.steps, line(object{"type", kind, "data", object(data), "id", id, "timestamp", timestamp(f.beat.time), "parentId", nil}))
}

func (f *copilotFormat) hook(event string, fields ...any) {
	f.steps = append(f.steps, Step{Event: event, fields: append(object{"timestamp", timestamp(f.beat.time)}, fields...)})
}

func (f *copilotFormat) reply(fields ...any) {
	b := f.beat
	cached := max(b.tokens-400, 0)
	f.line("session.usage_record", "usage", object{
		"model", b.model, "inputTokens", b.tokens, "outputTokens", b.output, "cacheReadTokens", cached, "cacheWriteTokens", b.tokens - cached,
		"interactionType", "conversation-agent", "maxPromptTokens", copilotWindow, "apiCallId", "msg_" + b.id,
	})
	f.line("assistant.message", append(object{"messageId", b.id, "model", b.model, "apiCallId", "msg_" + b.id}, fields...)...)
}

func (f *copilotFormat) calls() {
	var requests []object
	for _, c := range f.beat.calls {
		name, input := c.copilotTool()
		request := object{"toolCallId", c.id, "name", name, "arguments", input}
		if parts := strings.Split(c.tool, "__"); len(parts) == 3 {
			request = append(request, "mcpServerName", parts[1], "mcpToolName", parts[2])
		}
		requests = append(requests, request)
	}
	f.reply("content", "", "toolRequests", requests)
	for _, c := range f.beat.calls {
		if !c.open {
			f.result(&c)
		}
	}
}

// result writes a call's outcome. The hook runs first, but not for a call that was turned down.
func (f *copilotFormat) result(c *toolCall) {
	name, input := c.copilotTool()
	told := object{"tool_name", name, "tool_input", input}
	if _, renamed := copilotTools[c.tool]; renamed && c.tool != "TaskOutput" {
		told[1] = c.tool
	}
	text, code := f.outcome(c)
	switch code {
	case "":
		f.hook("PostToolUse", append(told, "tool_result", object{"result_type", "success", "text_result_for_llm", text})...)
		f.line("tool.execution_complete", "toolCallId", c.id, "success", true, "result", object{"content", text})
		return
	case "failure":
		f.hook("PostToolUseFailure", append(told, "error", text)...)
	}
	f.line("tool.execution_complete", "toolCallId", c.id, "success", false, "error", object{"message", text, "code", code})
}

// outcome returns what the agent is told of a call, and the code of its error if it has one.
func (f *copilotFormat) outcome(c *toolCall) (text, code string) {
	switch {
	case c.ending == endsMissed:
		return "No match found", "failure"
	case c.ending == endsRejected:
		return "The user rejected this tool call.", "denied"
	case c.ending == endsDenied:
		return "Denied by preToolUse hook: " + c.output, "denied"
	case c.ending == endsRunning:
		return "<command started in background with shellId: 7>", ""
	case c.tool == "Bash":
		f.shells++
		status := 0
		if c.ending == endsFailed {
			status = 1
		}
		return fmt.Sprintf("%s\n<shellId: %d completed with exit code %d>", c.output, f.shells, status), ""
	case c.ending == endsFailed:
		return c.output, "failure"
	}
	return c.output, ""
}

var (
	copilotTools = map[string]string{
		"Bash": "bash", "Read": "view", "Edit": "edit", "Write": "create", "Grep": "grep", "Glob": "glob", "Agent": "task",
		"TaskOutput": "read_bash", "AskUserQuestion": "ask_user", "WebFetch": "web_fetch", "Skill": "skill",
	}
	copilotArguments = map[any]string{"file_path": "path", "old_string": "old_str", "new_string": "new_str", "content": "file_text", "task_id": "shellId"}
)

// copilotTool returns the Copilot tool that does a call's work, with its arguments.
func (c *toolCall) copilotTool() (name string, input object) {
	name, known := copilotTools[c.tool]
	if !known {
		return strings.ReplaceAll(strings.TrimPrefix(c.tool, "mcp__"), "__", "-"), c.input
	}
	input = append(input, c.input...)
	for i := 0; i < len(input); i += 2 {
		if key, renamed := copilotArguments[input[i]]; renamed {
			input[i] = key
		}
	}
	return name, input
}
