package claude

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/claude/limits"
	"sessionhealth/internal/plumbing/jsonl"
)

var occasions = map[string]event.Occasion{
	"SessionStart":     event.SessionStarts,
	"UserPromptSubmit": event.PromptSent,
	"PostToolBatch":    event.ToolsDone,
	"PostToolUse":      event.ToolsDone,
	"Stop":             event.TurnEnds,
	"SubagentStop":     event.SubagentEnds,
	"PreCompact":       event.CompactionStarts,
	"PostCompact":      event.CompactionDone,
	"SessionEnd":       event.SessionEnds,
}

// DecodeHook implements host.Host. Other clients copy this host's format, so it takes any input.
func (Host) DecodeHook(o jsonl.Object) (event.HookInput, bool) {
	in := host.DecodeHook(Name, occasions, o)
	in.ProjectDir = o.Get("workspace").Get("project_dir").Str
	in.PromptID = o.Get("prompt_id").Str
	in.Model = cmp.Or(in.Model, o.Get("model").Get("id").Str)
	in.Window = host.Count(o.Get("context_window").Get("context_window_size"))
	if in.Window == 0 && strings.HasSuffix(in.Model, limits.LargeSuffix) {
		in.Window = limits.LargeWindow
	}
	if in.Event == "" {
		readStatusLine(&in, o)
	}
	if in.AgentID != "" {
		in.TranscriptPath = cmp.Or(o.Get("agent_transcript_path").Str, subagentPath(in.TranscriptPath, in.AgentID))
	}
	switch in.Event {
	case "", "Status", "SessionStart": // only older clients name the status line as an event
		addFigures(&in, o)
	case "UserPromptSubmit":
		if prompt := o.Get("prompt").Str; prompt != "" {
			e := userText(prompt, "")
			e.ID = in.PromptID
			in.Events = append(in.Events, e)
		}
	case "SubagentStop":
		// The summary is written by an agent of no type. SessionStart comes next, and still runs
		// before the summary reaches the transcript.
		if _, summary, found := strings.Cut(o.Get("last_assistant_message").Str, "<summary>"); found && o.Get("agent_type").Str == "" {
			in.Summary = strings.TrimSuffix(strings.TrimSpace(summary), "</summary>")
			in.TranscriptPath = o.Get("transcript_path").Str // the one that it sums up
		}
	case "PostToolBatch":
		calls := o.Member("tool_calls")
		reply := "batch " + calls.Result().Get("0.tool_use_id").Str // one batch is one reply
		for call := range calls.Elements() {
			addCall(&in, reply, jsonl.Object{Value: call})
		}
	case "PostToolUse":
		addCall(&in, "batch "+o.Get("tool_use_id").Str, o)
	}
	return in, true
}

func addCall(in *event.HookInput, reply string, o jsonl.Object) {
	c, ok := host.DecodeHookCall(o)
	if !ok {
		return
	}
	call := decodeCall(c.ID, reply, c.Tool, jsonl.Index(c.Input))
	call.Call.ResolvePaths(in.Cwd)
	text, images := host.PlainText(c.Response)
	if c.Response.IsObject() { // PostToolUse gives the tool's own record, not what the model saw
		text = c.Response.Get("stdout").Str + c.Response.Get("stderr").Str + c.Response.Get("file.content").Str
	}
	outcome, known := knownError(text)
	if !known {
		outcome = successOutcome(text)
	}
	result := decodeResult(c.ID, text, images, outcome)
	result.Result.Unflagged = !known
	if c.Response.IsObject() && text == "" {
		result.Result.Output = event.Hash(c.Response.Raw)
	}
	in.Events = append(in.Events, call, result)
}

// EncodeAnswer implements host.Host. The host pastes whatever PreCompact prints into the
// summariser's prompt, so that is plain text.
func (Host) EncodeAnswer(hookEvent string, a host.Answer) []byte { return a.JSON(hookEvent) }
