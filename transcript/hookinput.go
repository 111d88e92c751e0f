package transcript

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// HookInput is what a host gives to a hook or to a status line.
type HookInput struct {
	Event     string
	SessionID string
	// AgentID is set inside a subagent, and TranscriptPath is then the subagent's own.
	AgentID        string
	TranscriptPath string
	Cwd            string
	// ProjectDir is only given to a status line.
	ProjectDir string
	// PromptID identifies the turn.
	PromptID string
	// Source says why a session starts, and Trigger why it compacts.
	Source, Trigger string
	Model           string
	// Window is 0 unless the host gave it.
	Window int
	// Events are what the input tells of the session that the transcript may not hold yet.
	Events []Event
}

// ParseHookInput decodes the JSON that a host wrote to a hook's standard input.
func ParseHookInput(input string) (HookInput, error) {
	root := gjson.Parse(input)
	if !root.IsObject() || walk(root.Raw, 0, 0, nil) < 0 {
		return HookInput{}, errors.New("the input is not a JSON object")
	}
	field := map[string]gjson.Result{}
	members(root, func(key string, v gjson.Result) { field[key] = v })
	in := HookInput{
		Event:          field["hook_event_name"].Str,
		SessionID:      field["session_id"].Str,
		AgentID:        field["agent_id"].Str,
		TranscriptPath: field["transcript_path"].Str,
		Cwd:            field["cwd"].Str,
		ProjectDir:     field["workspace"].Get("project_dir").Str,
		PromptID:       cmp.Or(field["prompt_id"].Str, field["turn_id"].Str),
		Source:         field["source"].Str,
		Trigger:        field["trigger"].Str,
		Model:          cmp.Or(field["model"].Str, field["model"].Get("id").Str),
		Window:         count(field["context_window"].Get("context_window_size")),
	}
	if in.Window == 0 && strings.HasSuffix(in.Model, "[1m]") {
		in.Window = 1_000_000
	}
	if in.AgentID != "" {
		in.TranscriptPath = cmp.Or(field["agent_transcript_path"].Str, subagentPath(in.TranscriptPath, in.AgentID))
	}
	switch in.Event {
	case "UserPromptSubmit":
		if prompt := field["prompt"].Str; prompt != "" {
			e := userText(prompt, "")
			e.ID = in.PromptID
			in.Events = append(in.Events, e)
		}
	case "PostToolBatch":
		calls := field["tool_calls"]
		reply := "batch " + calls.Get("0.tool_use_id").Str // one batch is one reply
		elements(calls, func(call gjson.Result) { in.addCall(reply, call) })
	case "PostToolUse":
		in.addCall("batch "+field["tool_use_id"].Str, root)
	case "Stop":
		if said := field["last_assistant_message"].Str; said != "" {
			in.Events = append(in.Events, Event{Kind: KindText, Text: said})
		}
	}
	return in, nil
}

func (in *HookInput) addCall(reply string, call gjson.Result) {
	var id, tool string
	var input, response gjson.Result
	members(call, func(key string, v gjson.Result) {
		switch key {
		case "tool_use_id":
			id = v.Str
		case "tool_name":
			tool = v.Str
		case "tool_input":
			input = v
		case "tool_response":
			response = v
		}
	})
	if id == "" {
		return // it could not be told from its twin in the transcript
	}
	e := claudeCall(id, reply, tool, input)
	e.Call.resolvePaths(in.Cwd)
	text, images := plainText(response)
	if response.IsObject() { // PostToolUse gives the tool's own record, not what the model saw
		text = response.Get("stdout").Str + response.Get("stderr").Str + response.Get("file.content").Str
	}
	outcome, known := knownError(text)
	if !known {
		outcome = successOutcome(text)
	}
	result := resultEvent(id, text, images, outcome)
	result.Result.Unflagged = !known
	if response.IsObject() && text == "" {
		result.Result.Output = Hash(response.Raw)
	}
	in.Events = append(in.Events, e, result)
}
