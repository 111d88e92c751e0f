package story

import (
	"fmt"
	"strings"
)

// codexWindow is what Codex reports for its usual models.
const codexWindow = 258_400

// codexFormat writes Codex's lines and hook inputs, for a model that calls its tools directly.
type codexFormat struct {
	started bool

	beat  *beat
	steps []Step
}

func (f codexFormat) clone() format { return &f }

func (f *codexFormat) write(sessionID string, b *beat) []Step {
	f.beat, f.steps = b, nil
	if !f.started {
		f.started = true
		f.line("session_meta", "id", sessionID, "cwd", Dir, "cli_version", "0.177.3", "git", object{"branch", "main"})
	}
	switch b.kind {
	case beatPrompt:
		f.line("event_msg", "type", "task_started", "model_context_window", codexWindow)
		f.line("turn_context", "cwd", Dir, "model", "gpt-5.5")
		f.hook("UserPromptSubmit", "prompt", b.text)
		f.message("user", "input_text", b.text)
		f.line("event_msg", "type", "item_completed", "turn_id", b.turn, "item", object{"type", "UserMessage", "content", []object{{"type", "text", "text", b.text}}})
	case beatSay:
		f.message("assistant", "output_text", b.text)
		f.usage()
	case beatThink:
		f.line("response_item", "type", "reasoning", "summary", []object{{"type", "summary_text", "text", b.text}})
		f.usage()
	case beatCalls:
		f.calls()
	case beatStop:
		f.hook("Stop", "stop_hook_active", false, "last_assistant_message", b.text)
	case beatInterrupt:
		f.line("event_msg", "type", "turn_aborted", "reason", "interrupted")
	case beatHookFeedback:
		f.message("user", "input_text", `<hook_prompt hook_run_id="stop:0">`+b.text+"</hook_prompt>")
	case beatCompact:
		f.hook("PreCompact", "trigger", b.text)
		f.line("compacted", "message", "", "replacement_history", []object{})
		f.hook("PostCompact", "trigger", b.text)
		f.hook("SessionStart", "source", "compact")
	case beatAttach:
		f.message("developer", "input_text", string(marshal(b.fields)))
	case beatBookkeeping:
		f.line("world_state", "state", b.fields)
	}
	return f.steps
}

func (f *codexFormat) line(kind string, payload ...any) {
	f.steps = append(f.steps, line(object{"timestamp", timestamp(f.beat.time), "type", kind, "payload", object(payload)}))
}

func (f *codexFormat) hook(event string, fields ...any) {
	f.steps = append(f.steps, Step{Event: event, fields: append(object{"turn_id", f.beat.turn}, fields...)})
}

func (f *codexFormat) message(role, kind, text string) {
	f.line("response_item", "type", "message", "role", role, "content", []object{{"type", kind, "text", text}})
}

func (f *codexFormat) usage() {
	b := f.beat
	f.line("token_usage_record", "response_id", "resp_"+b.id, "model", "gpt-5.5",
		"usage", object{"input_tokens", b.tokens, "cached_input_tokens", max(b.tokens-400, 0), "output_tokens", b.output})
}

func (f *codexFormat) calls() {
	for _, c := range f.beat.calls {
		if patch := c.patch(); patch != "" {
			f.line("response_item", "type", "custom_tool_call", "call_id", c.id, "name", "apply_patch", "input", patch)
		} else {
			name, input := c.function()
			f.line("response_item", "type", "function_call", "name", name, "arguments", string(marshal(input)), "call_id", c.id)
		}
	}
	f.usage()
	for _, c := range f.beat.calls {
		if !c.open {
			f.result(&c)
		}
	}
}

// result writes a call's output. The hook runs first, but not for a call that never ran.
func (f *codexFormat) result(c *toolCall) {
	kind, output := "function_call_output", c.codexOutput()
	tool, input := c.function()
	response := c.output
	if patch := c.patch(); patch != "" {
		kind, tool, input, response = "custom_tool_call_output", "apply_patch", object{"command", patch}, output
	} else if tool == "exec_command" {
		tool, input = "Bash", object{"command", input[1]}
	}
	if c.ending <= endsFailed {
		f.hook("PostToolUse", "tool_name", tool, "tool_input", input, "tool_response", response, "tool_use_id", c.id)
	}
	f.line("response_item", "type", kind, "call_id", c.id, "output", output)
}

// function returns the Codex tool that does a call's work, with its arguments.
func (c *toolCall) function() (name string, input object) {
	switch c.tool {
	case "Bash":
		return "exec_command", object{"cmd", c.text("command")}
	case "Read":
		return "exec_command", object{"cmd", "cat " + c.text("file_path")}
	case "TaskOutput":
		return "write_stdin", object{"session_id", 7, "chars", ""}
	}
	return c.tool, c.input
}

// patch returns an edit or a write as a patch, and nothing for any other call.
func (c *toolCall) patch() string {
	marked := func(mark, key string) string { return mark + strings.ReplaceAll(c.text(key), "\n", "\n"+mark) + "\n" }
	switch file := c.text("file_path"); c.tool {
	case "Edit":
		return "*** Begin Patch\n*** Update File: " + file + "\n@@\n" + marked("-", "old_string") + marked("+", "new_string") + "*** End Patch"
	case "Write":
		return "*** Begin Patch\n*** Add File: " + file + "\n" + marked("+", "content") + "*** End Patch"
	}
	return ""
}

func (c *toolCall) codexOutput() string {
	status := "Process exited with code 0"
	switch c.ending {
	case endsMissed:
		return "apply_patch verification failed: Failed to find expected lines in " + c.text("file_path") + ":\n" + c.text("old_string")
	case endsRejected:
		return "exec command rejected by user"
	case endsDenied:
		return "Command blocked by PreToolUse hook: " + c.output
	case endsFailed:
		status = "Process exited with code 1"
	case endsRunning:
		status = "Process running with session ID 7"
	}
	if c.patch() != "" {
		status = strings.Replace(status, "Process exited with code", "Exit code:", 1)
		return status + "\nWall time: 0 seconds\nOutput:\n" + c.output
	}
	return fmt.Sprintf("Chunk ID: %s\nWall time: 0.1 seconds\n%s\nOutput:\n%s", c.id[len(c.id)-6:], status, c.output)
}
