package transcript

import (
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/untrusted"
)

func codexCall(id, tool, raw string) Event {
	input := gjson.Parse(raw)
	a := readArguments(tool, input)
	if !input.IsObject() { // a patch or a script
		a.digest = Hash(tool, raw)
	}
	// inner is the tool that does the work, which a script only wraps.
	inner, patch := tool, raw
	if tool == "exec" {
		inner, a.command, patch = unwrapScript(raw)
	} else if a.command != "" && strings.Contains(a.command, "*** Begin Patch") {
		inner, patch = "apply_patch", a.command
	}
	e := newCall(id, "", tool, a, raw)
	c := e.Call
	switch inner {
	case "exec_command", "shell_command", "shell":
		c.describeShell(a.command)
		c.resolvePaths(a.dir)
	case "apply_patch":
		c.describePatch(patch)
	case "write_stdin":
		c.Action, c.Traits, c.process = ActionShell, TraitPoll, input.Get("session_id").String()
	case "update_plan":
		c.Action, c.Tasks = ActionSetTasks, taskList(input.Get("plan"), "step")
	case "spawn_agent":
		c.Action = ActionSubagent
	case "list_agents":
		c.Traits = TraitPoll
	case "session-health":
		c.Action = ActionOwn
	}
	return e
}

// unwrapScript finds the call inside the JavaScript that newer clients run.
func unwrapScript(script string) (tool, command, patch string) {
	if i := strings.Index(script, `"*** Begin Patch`); i >= 0 {
		return "apply_patch", "", gjson.Parse(script[i:]).Str
	}
	if _, args, found := strings.Cut(script, "tools.exec_command("); found {
		_, value, _ := strings.Cut(args, "cmd")
		return "exec_command", gjson.Parse(strings.TrimLeft(strings.TrimPrefix(value, `"`), ": ")).Str, ""
	}
	switch {
	case strings.Contains(script, "tools.write_stdin("):
		return "write_stdin", "", ""
	case strings.Contains(script, "tools.mcp__session_health"):
		return "session-health", "", ""
	}
	return "", "", ""
}

func (c *Call) describePatch(patch string) {
	c.Action = ActionWrite
	for line := range strings.Lines(patch) {
		if hasAnyPrefix(line, "*** Update File: ", "*** Add File: ", "*** Delete File: ") {
			_, file, _ := strings.Cut(line, ": ")
			c.Paths = append(c.Paths, strings.TrimSpace(file))
		}
		if strings.HasPrefix(line, "*** Update File: ") {
			c.Action = ActionEdit
		}
	}
	if len(c.Paths) > 0 {
		c.Label = untrusted.Path(c.Paths[0], labelLimit)
	}
}

// codexResult reads the status out of the text, as there is no error flag. The header is
// dropped, since its ids and times differ on every call.
func codexResult(id, text string, images int) Event {
	outcome, body, process := OutcomeOK, text, ""
	header, after, found := strings.Cut(text, "Output:\n")
	switch {
	case found && hasAnyPrefix(text, "Chunk ID:", "Command:", "Wall time", "Exit code:", "Script "):
		body = after
		outcome, process = codexStatus(header)
	case strings.HasPrefix(text, `{"output":`):
		body = gjson.Get(text, "output").Str
		if gjson.Get(text, "metadata.exit_code").Int() != 0 {
			outcome = OutcomeError
		}
	case strings.HasPrefix(text, "exec_command failed"):
		if outcome = OutcomeError; containsAny(text, "Denied", "Rejected") {
			outcome = OutcomeBlocked
		}
	default:
		if known, ok := knownError(text); ok {
			outcome = known
		}
	}
	if outcome == OutcomeError && strings.Contains(body[:min(len(body), 200)], "apply_patch verification failed: Failed to find") {
		outcome = OutcomeMismatch
	}
	e := resultEvent(id, body, images, outcome)
	e.Chars, e.Result.process = chars(text), process
	return e
}

func codexStatus(header string) (outcome Outcome, process string) {
	for line := range strings.Lines(header) {
		line = strings.TrimSpace(line)
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case hasAnyPrefix(line, "Process running with session ID", "Script running with cell ID"):
			return OutcomeRunning, last
		case hasAnyPrefix(line, "Process exited with code", "Exit code:") && last != "0", line == "Script failed":
			return OutcomeError, ""
		}
	}
	return OutcomeOK, ""
}
