package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/untrusted"
)

const (
	labelLimit = 100
	toolLimit  = 60
)

// arguments are the members of a call's input that say what it is about.
type arguments struct {
	digest                    uint64
	command, path, topic, dir string
}

// readArguments digests an input in a way that ignores the order of keys, values left at
// their default, and what is only addressed to the person.
func readArguments(tool string, input gjson.Result) arguments {
	a := arguments{digest: Hash(tool)}
	description := ""
	members(input, func(key string, v gjson.Result) {
		switch key {
		case "description", "justification":
			description = v.Str
			return
		case "yield_time_ms", "max_output_tokens", "prefix_rule":
			return
		case "command", "cmd":
			a.command = v.Str
			elements(v, func(word gjson.Result) { a.command = word.Str }) // ["bash", "-lc", command]
		case "file_path", "notebook_path":
			a.path = v.Str
		case "pattern", "url", "query", "skill":
			a.topic = v.Str
		case "workdir":
			a.dir = v.Str
		}
		if v.Type != gjson.False {
			a.digest += Hash(key, v.String())
		}
	})
	a.topic = cmp.Or(a.topic, description)
	return a
}

// newCall makes the event for a call, with what can be said without knowing the tool.
func newCall(id, reply, tool string, a arguments, raw string) Event {
	c := &Call{Tool: untrusted.Identifier(tool, toolLimit), Input: a.digest, Family: a.digest}
	if a.path != "" {
		c.Paths, c.Label = []string{a.path}, untrusted.Path(a.path, labelLimit)
	} else {
		c.Label = untrusted.Line(cmp.Or(withoutCd(a.command), a.topic), labelLimit)
	}
	switch name := strings.ToLower(tool[strings.LastIndex(tool, "__")+1:]); {
	case strings.HasPrefix(tool, "mcp__") && namesUs(tool):
		c.Action = ActionOwn
	case containsAny(name, "wait", "status", "poll", "sleep"):
		c.Traits = TraitPoll
	}
	return Event{Kind: KindCall, ID: id, Reply: reply, Call: c, Chars: chars(raw)}
}

// withoutCd drops a leading change of directory, which would fill a label by itself.
func withoutCd(command string) string {
	if first, rest, found := strings.Cut(command, " && "); found && strings.HasPrefix(first, "cd ") && len(first) > labelLimit/4 {
		return rest
	}
	return command
}

func namesUs(s string) bool { return containsAny(s, "session-health", "session_health") }

func claudeCall(id, reply, tool string, input gjson.Result) Event {
	a := readArguments(tool, input)
	e := newCall(id, reply, tool, a, input.Raw)
	c := e.Call
	switch tool {
	case "Read", "NotebookRead":
		c.Action = ActionRead
		if strings.HasSuffix(a.path, ".output") || strings.HasSuffix(a.path, ".log") {
			c.Traits = TraitPoll // the output of something that runs
		}
	case "Grep", "Glob", "LS":
		c.Action = ActionSearch
	case "Edit", "MultiEdit", "NotebookEdit":
		c.Action = ActionEdit
	case "Write":
		c.Action = ActionWrite
	case "Bash", "PowerShell":
		c.describeShell(a.command)
	case "WebFetch", "WebSearch":
		c.Action = ActionWeb
	case "Agent", "Task", "Workflow":
		c.Action = ActionSubagent
	case "AskUserQuestion":
		c.Action = ActionQuestion
	case "EnterPlanMode":
		c.Action = ActionStartPlan
	case "ExitPlanMode":
		c.Action, e.Text = ActionSubmitPlan, input.Get("plan").Str
	case "TodoWrite":
		c.Action, c.Tasks = ActionSetTasks, taskList(input.Get("todos"), "content")
	case "TaskCreate", "TaskUpdate":
		c.Action = ActionUpdateTask
		c.Tasks = []Task{{ID: input.Get("taskId").String(), Title: input.Get("subject").Str, Done: taskDone(input)}}
	case "BashOutput", "TaskOutput", "AgentOutput", "TaskList", "TaskGet", "ListAgents", "Monitor":
		c.Traits = TraitPoll
	case "ToolSearch": // how the agent loads a tool that the host deferred
		if namesUs(a.topic) {
			c.Action = ActionOwn
		}
	}
	return e
}

func taskList(list gjson.Result, titleKey string) (tasks []Task) {
	elements(list, func(v gjson.Result) {
		tasks = append(tasks, Task{Title: v.Get(titleKey).Str, Done: taskDone(v)})
	})
	return tasks
}

func taskDone(task gjson.Result) bool {
	status := task.Get("status").Str
	return status == "completed" || status == "deleted"
}
