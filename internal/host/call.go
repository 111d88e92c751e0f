package host

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/memo"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	// LabelLimit is the longest label of a call, in bytes.
	LabelLimit = 100
	toolLimit  = 60
)

// Arguments are the members of a call's input that say what it is about.
type Arguments struct {
	Digest                    uint64
	Command, Path, Topic, Dir string
	Change                    event.Change
}

// ReadArguments digests an input in a way that ignores the order of keys, values left at
// their default, and what is only addressed to the person.
func ReadArguments(tool string, input jsonl.Value) Arguments {
	a := Arguments{Digest: event.Hash(tool)}
	description := ""
	for key, member := range input.Members() {
		v := member.Result()
		switch key {
		case "description", "justification":
			description = v.Str
			continue
		case "yield_time_ms", "max_output_tokens", "prefix_rule":
			continue
		case "command", "cmd":
			a.Command = v.Str
			for word := range member.Elements() { // ["bash", "-lc", command]
				a.Command = word.Text()
			}
		case "file_path", "notebook_path":
			a.Path = v.Str
		case "pattern", "url", "query", "skill":
			a.Topic = v.Str
		case "workdir":
			a.Dir = v.Str
		case "old_string":
			a.Change.Old = v.Str
		case "new_string", "new_source", "content":
			a.Change.New = v.Str
		}
		if v.Type != gjson.False {
			a.Digest += event.Hash(key, v.String())
		}
	}
	a.Topic = cmp.Or(a.Topic, description)
	return a
}

// NewCall makes the event for a call, with what can be said without knowing the tool.
func NewCall(id, reply, tool string, a Arguments, raw string) event.Event {
	c := new(tools.Get(tool, describeTool))
	c.Input, c.Family = a.Digest, a.Digest
	if strings.HasPrefix(tool, "mcp__") {
		c.Arguments = raw
	}
	if a.Path != "" {
		c.Paths, c.Label = []string{a.Path}, untrusted.Path(a.Path, LabelLimit)
	} else {
		c.Label = untrusted.Line(cmp.Or(withoutCd(a.Command), a.Topic), LabelLimit)
	}
	return event.Event{Kind: event.KindCall, ID: id, Reply: reply, Call: c, Chars: strs.Chars(raw)}
}

var tools memo.Table[event.Call]

// describeTool says what a tool's name alone tells of a call.
func describeTool(tool string) event.Call {
	c := event.Call{Tool: untrusted.Identifier(tool, toolLimit)}
	switch {
	case strings.HasPrefix(tool, "mcp__") && NamesUs(tool):
		c.Action = event.ActionOwn
	case namesAPoll(tool):
		c.Traits = event.TraitPoll
	}
	c.OpensPR = strs.ContainsAny(tool, "create_pull_request", "create_merge_request")
	return c
}

// namesAPoll reports whether a tool's name says that it waits, or asks how something is doing.
// One that sets a status or creates a poll does neither.
func namesAPoll(tool string) (polls bool) {
	name := tool[strings.LastIndex(tool, "__")+1:]
	if !strs.ContainsAny(strings.ToLower(name), "wait", "status", "poll", "sleep") {
		return false
	}
	for word := range strs.NameParts(name) {
		switch strings.ToLower(strings.TrimRight(word, "0123456789")) {
		case "wait", "await", "status", "poll", "sleep":
			polls = true
		case "add", "change", "clear", "close", "create", "delete", "edit", "mark", "move", "patch", "post",
			"publish", "put", "remove", "save", "send", "set", "transition", "update", "vote", "write":
			return false
		}
	}
	return polls
}

// withoutCd drops a leading change of directory, which would fill a label by itself.
func withoutCd(command string) string {
	if first, rest, found := strings.Cut(command, " && "); found && strings.HasPrefix(first, "cd ") && len(first) > LabelLimit/4 {
		return rest
	}
	return command
}

// NamesUs reports whether a text names this program.
func NamesUs(s string) bool { return strs.ContainsAny(s, "session-health", "session_health") }

// TaskList reads a list of tasks, each with a title under titleKey and a status.
func TaskList(list gjson.Result, titleKey string) (tasks []event.Task) {
	jsonl.Elements(list, func(v gjson.Result) {
		tasks = append(tasks, event.Task{Title: v.Get(titleKey).Str, Done: TaskDone(v)})
	})
	return tasks
}

// TaskDone reports whether a task's status says that nothing is left to do.
func TaskDone(task gjson.Result) bool {
	status := task.Get("status").Str
	return status == "completed" || status == "deleted"
}

// NewResult makes the event for the result of a call.
func NewResult(id, text string, images int, outcome event.Outcome) event.Event {
	e := event.Event{Kind: event.KindResult, ID: id, Chars: strs.Chars(text), Images: images}
	e.Text = strings.TrimSpace(text)
	e.Result = &event.Result{Outcome: outcome, Output: event.Hash(e.Text)}
	if images > 0 { // the pixels are not compared, so no two are taken for the same
		e.Result.Output = event.Hash(id)
	}
	return e
}
