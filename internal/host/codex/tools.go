package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/shell"
)

func decodeCall(id, tool, raw string) event.Event {
	input := gjson.Parse(raw)
	a := host.ReadArguments(tool, jsonl.Index(input))
	if !input.IsObject() { // a patch or a script
		a.Digest = event.Hash(tool, raw)
	}
	// inner is the tool that does the work, which a script only wraps.
	inner, patch := tool, raw
	if tool == scriptTool {
		inner, a.Command, patch = unwrapScript(raw)
	} else if a.Command != "" && strings.Contains(a.Command, "*** Begin Patch") {
		inner, patch = "apply_patch", a.Command
	}
	if tool == "request_user_input" {
		a.Topic = input.Get("questions.0.question").Str
	}
	e := host.NewCall(id, "", tool, a, raw)
	c := e.Call
	switch inner {
	case "exec_command", "shell_command", "shell", "Bash": // the last is its name in a hook's input
		shell.Describe(c, a.Command)
		c.ResolvePaths(a.Dir)
	case "apply_patch":
		host.DescribePatch(c, patch)
	case "write_stdin":
		c.Action, c.Traits, c.Process = event.ActionShell, event.TraitPoll, input.Get("session_id").String()
	case "update_plan":
		c.Action, c.Tasks = event.ActionSetTasks, host.TaskList(input.Get("plan"), "step")
	case "spawn_agent":
		c.Action, c.Detail = event.ActionSubagent, input.Get("message").Str
	case "request_user_input":
		c.Action = event.ActionQuestion
	case "list_agents":
		c.Traits = event.TraitPoll
	case "session-health":
		c.Action = event.ActionOwn
	}
	return e
}
