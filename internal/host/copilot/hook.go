package copilot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/copilot/setup"
	"sessionhealth/internal/plumbing/jsonl"
)

var occasions = map[string]event.Occasion{
	"SessionStart":       event.SessionStarts,
	"UserPromptSubmit":   event.PromptSent,
	"PostToolUse":        event.ToolsDone,
	"PostToolUseFailure": event.ToolsDone,
	"Stop":               event.TurnEnds,
	"PreCompact":         event.CompactionStarts,
	"SessionEnd":         event.SessionEnds,
}

// DecodeHook implements host.Host. Only this host gives its hooks the time, and unlike the others it
// gives them no permission mode.
func (Host) DecodeHook(o jsonl.Object) (event.HookInput, bool) {
	if o.Member("ai_used").Exists() {
		return decodeStatusLine(o), true
	}
	if !o.Member("timestamp").Exists() || o.Member("permission_mode").Exists() {
		return event.HookInput{}, false
	}
	in := host.DecodeHook(Name, occasions, o)
	in.Time = o.Get("timestamp").Time()
	// The host gives the same reason when the person clears the session as when they leave.
	in.Cleared = in.Occasion == event.SessionEnds && o.Member("reason").Text() == "user_exit"
	if in.AgentID != "" {
		in.SessionID = cmp.Or(o.Member("parent_agent_id").Text(), in.SessionID)
	}
	switch {
	case in.Occasion == event.ToolsDone:
		result := decodeOutput("", o.Member("tool_result").Member("text_result_for_llm").Text())
		if failure := o.Member("error"); failure.Exists() {
			result = decodeError("", failure.Text(), "")
		}
		call := decodeCall("", o.Member("tool_name").Text(), o.Member("tool_input"))
		call.Call.ResolvePaths(in.Cwd)
		in.Events = append(in.Events, call, result)
	case in.AgentID != "": // a subagent's prompt and its end are not the person's
		in.Occasion = 0
	case in.Occasion == event.PromptSent && o.Member("prompt").Text() != "":
		in.Events = append(in.Events, userText(o.Member("prompt").Text()))
	}
	return in, true
}

// decodeStatusLine leaves out the host's counts of tokens, which the session's file has by then.
func decodeStatusLine(o jsonl.Object) event.HookInput {
	in := host.DecodeHook(Name, nil, o)
	in.Model, in.Window = o.Member("model").Member("id").Text(), host.Count(o.Member("context_window").Get("context_window_size"))
	if in.TranscriptPath != "" && !host.IsTranscript(in.TranscriptPath) {
		in.TranscriptPath = filepath.Join(in.TranscriptPath, eventsFile)
	}
	if e, found := credits(o.Member("ai_used").Get("total_nano_aiu")); found {
		e.Time = time.Now()
		in.Events = append(in.Events, e)
	}
	return in
}

// flushWait is how long after a hook's start its own line may take to be written.
const flushWait = 900 * time.Millisecond

// CompleteHook implements host.Completer.
func (h Host) CompleteHook(env host.Env, in *event.HookInput) (serve bool) {
	if !setup.Serves(env.Dirs, env.Getenv) {
		return false
	}
	if folder := h.folderOf(env, in.SessionID); in.TranscriptPath == "" && folder != "" {
		in.TranscriptPath = filepath.Join(folder, eventsFile)
	}
	if in.Occasion == event.SessionEnds || in.Occasion == event.SessionStarts && in.Source != "resume" {
		return true
	}
	// The hook's own line has its time. Once that is written, so is everything before it.
	ownLine := `"timestamp":` + strconv.FormatInt(in.Time.UnixMilli(), 10)
	wait := min(flushWait, flushWait-time.Since(in.Time))
	latest := await(context.Background(), in.TranscriptPath, wait, func(t tail) bool { return strings.Contains(string(t), ownLine) })
	switch {
	case in.Occasion == event.ToolsDone:
		in.Events = identify(in.Events, latest.openCalls(in.AgentID))
	case in.Occasion == event.PromptSent && len(in.Events) > 0:
		return in.Events[0].Text != latest.sentBackWith()
	}
	return true
}

// identify gives a hook's call and result the id of the open call that they are about. If there is
// none, it drops them: the next hook would count them again from the file.
func identify(told, open []event.Event) []event.Event {
	i := slices.IndexFunc(open, func(e event.Event) bool { return e.Call.Input == told[0].Call.Input })
	if i < 0 {
		return nil
	}
	told[0], told[1].ID = open[i], open[i].ID
	return told
}

// Terminal implements host.TerminalNamer. The client's shell hands its process over to the hook.
func (Host) Terminal(host.Env) string { return Name + " " + strconv.Itoa(os.Getppid()) }

// CompactsSilently implements host.SilentCompactor.
func (Host) CompactsSilently() {}

// EncodeAnswer implements host.Host. A line of progress is the only thing that the host shows to the
// person alone.
func (Host) EncodeAnswer(_ string, a host.Answer) []byte {
	type line struct {
		Type     string `json:"type,omitempty"`
		Message  string `json:"message,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"decision,omitempty"`
		Reason   string `json:"reason,omitempty"`
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, text := range a.Person {
		if text != "" {
			_ = encoder.Encode(line{Type: "progress", Message: text}) // strings always encode
		}
	}
	answer := line{Context: a.Agent, Reason: a.Block}
	if a.Block != "" {
		answer.Decision = "block"
	}
	if answer != (line{}) {
		_ = encoder.Encode(answer)
	}
	return out.Bytes()
}
