package claude

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
)

func decodeCall(id, reply, tool string, input jsonl.Value) event.Event {
	a := host.ReadArguments(tool, input)
	e := host.NewCall(id, reply, tool, a, input.Raw())
	c := e.Call
	c.PlanFile = strs.ContainsAny(a.Path, "/.claude/plans/", `\.claude\plans\`)
	switch tool {
	case "Read", "NotebookRead":
		c.Action = event.ActionRead
		if strings.HasSuffix(a.Path, ".output") || strings.HasSuffix(a.Path, ".log") {
			c.Traits = event.TraitPoll // the output of something that runs
		}
	case "Grep", "Glob", "LS":
		c.Action = event.ActionSearch
	case "Edit", "MultiEdit", "NotebookEdit":
		c.Action, c.Changes = event.ActionEdit, changesIn(a, input)
	case "Write":
		c.Action, c.Changes = event.ActionWrite, changesIn(a, input)
	case "Bash", "PowerShell":
		shell.Describe(c, a.Command)
	case "WebFetch", "WebSearch":
		c.Action = event.ActionWeb
	case "Agent", "Task", "Workflow":
		c.Action, c.Detail = event.ActionSubagent, input.Get("prompt").Str
	case "AskUserQuestion":
		c.Action = event.ActionQuestion
	case "EnterPlanMode":
		c.Action = event.ActionStartPlan
	case "ExitPlanMode":
		c.Action, e.Text = event.ActionSubmitPlan, input.Get("plan").Str
	case "TodoWrite":
		c.Action, c.Tasks = event.ActionSetTasks, host.TaskList(input.Get("todos"), "content")
	case "TaskCreate", "TaskUpdate":
		c.Action = event.ActionUpdateTask
		c.Tasks = []event.Task{{ID: input.Get("taskId").String(), Title: input.Get("subject").Str, Done: host.TaskDone(input.Result())}}
	case "BashOutput", "TaskOutput", "AgentOutput", "TaskList", "TaskGet", "ListAgents", "Monitor":
		c.Traits, c.Process = event.TraitPoll, cmp.Or(input.Get("task_id").Str, input.Get("bash_id").Str)
	case "Skill":
		c.Traits = event.TraitSkill
	case "ToolSearch": // how the agent loads a tool that the host deferred
		if host.NamesUs(a.Topic) {
			c.Action = event.ActionOwn
		}
	}
	return e
}

// changesIn returns the texts of an edit, of a list of edits, or of a write.
func changesIn(a host.Arguments, input jsonl.Value) (changes []event.Change) {
	for edit := range input.Member("edits").Elements() {
		changes = append(changes, changesIn(host.ReadArguments("", edit), edit)...)
	}
	if a.Change != (event.Change{}) {
		changes = append(changes, a.Change)
	}
	return changes
}
