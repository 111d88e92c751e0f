package codex

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
)

// innerPrefix starts the id of a call that a script made. A hook is given the same id.
const innerPrefix = "exec-"

// decodeInnerCall reads an item that tells of a finished call. It passes over a call that the
// model made directly, which has lines of its own.
func decodeInnerCall(item gjson.Result, r *host.Record) {
	var o jsonl.Object
	id := item.Get("id").Str
	if !strings.HasPrefix(id, innerPrefix) || o.Scan(item.Raw) == 0 {
		return
	}
	var call event.Event
	var output string
	switch o.Get("type").Str {
	case "CommandExecution":
		var command string
		jsonl.Elements(o.Get("command"), func(word gjson.Result) { command = word.Str })
		call, output = commandCall(id, command), o.Get("aggregated_output").Str
		call.Call.ResolvePaths(folderOf(o.Get("cwd").Str))
	case "FileChange":
		call, output = changeCall(id, o.Get("changes")), o.Get("stdout").Str+o.Get("stderr").Str
	case "McpToolCall":
		tool := "mcp__" + strings.ReplaceAll(o.Get("server").Str, "-", "_") + "__" + o.Get("tool").Str
		call = decodeCall(id, tool, cmp.Or(o.Get("arguments").Raw, "{}"))
		output, _ = host.PlainText(o.Get("result").Get("content"))
		output += o.Get("error").Get("message").Str
	default:
		return
	}
	result := host.NewResult(id, output, 0, event.OutcomeOK)
	switch status := o.Get("status").Str; {
	case status == "declined":
		result.Result.Outcome, result.Result.Refuser = event.OutcomeBlocked, event.RefusedByPerson
	case status == "failed", o.Get("exit_code").Int() != 0:
		result.Result.Outcome = event.OutcomeError
	}
	// Only the script and what it prints are in the context.
	call.Chars, result.Chars = 0, 0
	r.Role, r.ListsInnerCalls, r.Events = host.RoleInnerCall, true, []event.Event{call, result}
}

// commandCall is the same for a script's command in a rollout and in a hook's input.
func commandCall(id, command string) event.Event {
	const tool = "exec_command"
	e := host.NewCall(id, "", tool, host.Arguments{Command: command, Digest: event.Hash(tool, command)}, command)
	shell.Describe(e.Call, command)
	return e
}

func changeCall(id string, changes gjson.Result) event.Event {
	const tool = "apply_patch"
	e := host.NewCall(id, "", tool, host.Arguments{Digest: event.Hash(tool, changes.Raw)}, "")
	c := e.Call
	c.Action = event.ActionWrite
	changes.ForEach(func(path, change gjson.Result) bool {
		c.Paths = append(c.Paths, path.Str)
		switch change.Get("type").Str {
		case "add":
			c.Changes = append(c.Changes, event.Change{New: change.Get("content").Str})
		case "update":
			c.Action, c.Changes = event.ActionEdit, append(c.Changes, host.Hunks(change.Get("unified_diff").Str)...)
		}
		return true
	})
	if len(c.Paths) > 0 {
		c.Label = untrusted.Path(c.Paths[0], host.LabelLimit)
	}
	return e
}

// folderOf returns the path in a file URL, as the system that wrote it spells paths.
func folderOf(fileURL string) string {
	u, err := url.Parse(fileURL)
	if err != nil || u.Scheme != "file" {
		return fileURL
	}
	if len(u.Path) > 2 && u.Path[2] == ':' {
		return strings.ReplaceAll(u.Path[1:], "/", `\`)
	}
	return u.Path
}
