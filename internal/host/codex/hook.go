package codex

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

var occasions = map[string]event.Occasion{
	"SessionStart":     event.SessionStarts,
	"UserPromptSubmit": event.PromptSent,
	"PostToolUse":      event.ToolsDone,
	"Stop":             event.TurnEnds,
	"SubagentStop":     event.SubagentEnds,
	"PreCompact":       event.CompactionStarts,
	"PostCompact":      event.CompactionDone,
	"SessionEnd":       event.SessionEnds,
}

// DecodeHook implements host.Host.
func (Host) DecodeHook(o jsonl.Object) (event.HookInput, bool) {
	turn := o.Get("turn_id").Str
	if turn == "" && !isRollout(o.Get("transcript_path").Str) {
		return event.HookInput{}, false
	}
	in := host.DecodeHook(Name, occasions, o)
	in.PromptID = turn
	if in.AgentID != "" {
		in.TranscriptPath = cmp.Or(o.Get("agent_transcript_path").Str, in.TranscriptPath)
	}
	switch in.Event {
	case "UserPromptSubmit":
		if prompt := o.Get("prompt").Str; prompt != "" {
			in.Events = append(in.Events, userText(turn, prompt))
		}
	case "PostToolUse":
		if c, ok := host.DecodeHookCall(o); ok {
			addCall(&in, c)
		}
	}
	return in, true
}

func addCall(in *event.HookInput, c host.HookCall) {
	call := decodeCall(c.ID, c.Tool, c.Input.Raw)
	if c.Tool == "Bash" && strings.HasPrefix(c.ID, innerPrefix) {
		call = commandCall(c.ID, c.Input.Get("command").Str)
	}
	call.Reply = "batch " + c.ID
	call.Call.ResolvePaths(in.Cwd)
	text, images := host.PlainText(c.Response)
	result := decodeResult(c.ID, text, images)
	// A hook is not told a command's exit code.
	result.Result.Unflagged = result.Result.Outcome == event.OutcomeOK
	if c.Response.IsObject() {
		result.Result.Output = event.Hash(c.Response.Raw)
	}
	in.Events = append(in.Events, call, result)
}

// EncodeAnswer implements host.Host.
func (Host) EncodeAnswer(hookEvent string, a host.Answer) []byte { return a.JSON(hookEvent) }
