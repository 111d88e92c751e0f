package host

import (
	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/jsonl"
)

// DecodeHook reads the members that the hosts' hook inputs have in common. occasions says what
// each of the host's names for an event means.
func DecodeHook(name string, occasions map[string]event.Occasion, o jsonl.Object) event.HookInput {
	in := event.HookInput{
		Host:           name,
		Event:          o.Get("hook_event_name").Str,
		SessionID:      o.Get("session_id").Str,
		AgentID:        o.Get("agent_id").Str,
		TranscriptPath: o.Get("transcript_path").Str,
		Cwd:            o.Get("cwd").Str,
		Source:         o.Get("source").Str,
		Trigger:        o.Get("trigger").Str,
		Model:          o.Get("model").Str,
		ModFollows:     o.Get("session_health_mod").Bool(),
	}
	in.Occasion = occasions[in.Event]
	in.Cleared = in.Source == "clear" || in.Occasion == event.SessionEnds && o.Get("reason").Str == "clear"
	if in.Occasion == event.TurnEnds {
		if text := o.Get("last_assistant_message").Str; text != "" {
			in.Events = append(in.Events, event.Event{Kind: event.KindText, Text: text})
		}
	}
	return in
}

// HookCall is a tool call with its response, as a hook is told of it.
type HookCall struct {
	ID, Tool        string
	Input, Response gjson.Result
}

// DecodeHookCall reads a call. It reports false for one with no id, which could not be told
// from its twin in the transcript.
func DecodeHookCall(o jsonl.Object) (HookCall, bool) {
	c := HookCall{o.Get("tool_use_id").Str, o.Get("tool_name").Str, o.Get("tool_input"), o.Get("tool_response")}
	return c, c.ID != ""
}
