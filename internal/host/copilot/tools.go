package copilot

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/shell"
)

// roleOf returns one name for a tool, whatever the model, the system or a hook's input calls it.
func roleOf(tool string, input jsonl.Value) string {
	if input.IsString() && strings.Contains(input.Text(), "*** Begin Patch") {
		return "apply_patch"
	}
	switch tool {
	case "Bash", "powershell":
		return "bash"
	case "read_powershell", "write_bash", "write_powershell":
		return "read_bash"
	case "list_powershell":
		return "list_bash"
	case "Read":
		return "view"
	case "Write":
		return "create"
	case "Grep", "rg":
		return "grep"
	case "Agent":
		return "task"
	case "Edit", "Glob":
		return strings.ToLower(tool)
	case "WebFetch":
		return "web_fetch"
	case "WebSearch":
		return "web_search"
	case "AskUserQuestion":
		return "ask_user"
	}
	return tool
}

// decodeRequest reads a call as a reply has it. A server's tool gets the name that it has on other hosts.
func decodeRequest(request jsonl.Value) event.Event {
	id, tool, input := request.Member("toolCallId").Text(), request.Member("name").Text(), request.Member("arguments")
	if server := request.Member("mcpServerName").Text(); server != "" {
		return host.NewCall(id, "", "mcp__"+server+"__"+request.Member("mcpToolName").Text(), host.ReadArguments(tool, input), input.Raw())
	}
	return decodeCall(id, tool, input)
}

func decodeCall(id, tool string, input jsonl.Value) event.Event {
	role := roleOf(tool, input)
	a := host.ReadArguments(role, input)
	text := func(key string) string { return input.Member(key).Text() }
	switch role {
	case "view", "edit", "create":
		a.Path = text("path")
	case "ask_user":
		a.Topic = cmp.Or(text("question"), text("message"))
	case "apply_patch":
		a.Digest = event.Hash(role, input.Text())
	}
	e := host.NewCall(id, "", tool, a, input.Raw())
	c := e.Call
	c.PlanFile = strings.Contains(a.Path, stateFolder) && strings.HasSuffix(a.Path, "plan.md")
	switch role {
	case "bash":
		shell.Describe(c, a.Command)
	case "read_bash":
		c.Action, c.Traits, c.Process = event.ActionShell, event.TraitPoll, input.Get("shellId").String()
	case "list_bash", "read_agent", "list_agents":
		c.Traits = event.TraitPoll
	case "view":
		if c.Action = event.ActionRead; strings.HasSuffix(a.Path, ".log") {
			c.Traits = event.TraitPoll // the output of something that runs
		}
	case "grep", "glob":
		c.Action = event.ActionSearch
	case "edit":
		c.Action, c.Changes = event.ActionEdit, []event.Change{{Old: text("old_str"), New: text("new_str")}}
	case "create":
		c.Action, c.Changes = event.ActionWrite, []event.Change{{New: text("file_text")}}
	case "apply_patch":
		host.DescribePatch(c, input.Text())
	case "web_fetch", "web_search":
		c.Action = event.ActionWeb
	case "task":
		c.Action, c.Detail = event.ActionSubagent, text("prompt")
	case "ask_user":
		c.Action = event.ActionQuestion
	case "exit_plan_mode":
		c.Action, e.Text = event.ActionSubmitPlan, text("summary")
	case "skill":
		c.Traits = event.TraitSkill
	case "sql":
		if c.Tasks = todosIn(a.Topic); len(c.Tasks) > 0 {
			c.Action = event.ActionUpdateTask
		}
	}
	return e
}
