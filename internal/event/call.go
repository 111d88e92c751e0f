package event

import (
	"path"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// Action says what a call does, whatever the host names the tool.
type Action uint8

// The actions.
const (
	ActionOther Action = iota
	ActionRead
	ActionSearch
	ActionEdit
	ActionWrite
	ActionShell
	ActionInfra
	ActionWeb
	ActionSubagent
	ActionQuestion
	ActionStartPlan
	// ActionSubmitPlan asks the person to approve the plan in the event's Text.
	ActionSubmitPlan
	// ActionSetTasks replaces the task list, and ActionUpdateTask adds or changes one task.
	ActionSetTasks
	ActionUpdateTask
	// ActionOwn is a call to session-health itself.
	ActionOwn
	// ActionScript only wraps other calls, which have events of their own. It and its result
	// count for their size alone.
	ActionScript
)

// Trait is a set of things that are true of a call besides its Action.
type Trait uint8

// The traits.
const (
	// TraitTest runs tests, TraitBuild a compiler and TraitLint any other check.
	TraitTest Trait = 1 << iota
	TraitBuild
	TraitLint
	// TraitUmbrella runs a check through the project's own task runner, which stands for
	// whatever programs it calls.
	TraitUmbrella
	// TraitPoll waits for something that runs, or asks how it is doing.
	TraitPoll
	// TraitCommit records work in version control.
	TraitCommit
	// TraitChange changes files through the shell.
	TraitChange
	// TraitSkill loads the skill or slash command in its Label.
	TraitSkill

	// TraitCheck is any kind of check.
	TraitCheck = TraitTest | TraitBuild | TraitLint
)

// Call describes a tool call.
type Call struct {
	Tool   string
	Action Action
	Traits Trait
	// Label is the call's command, path or pattern, made safe to quote.
	Label string
	// Input is equal for calls with the same tool and input.
	Input uint64
	// Family is equal for shell commands that run the same program in the same role,
	// such as every `go test`. For other calls it equals Input.
	Family uint64
	// Paths are the files that the call reads or changes.
	Paths []string
	Tasks []Task
	// PlanFile is set if the file is the one in which the host keeps a plan.
	PlanFile bool

	// Command is a shell command as it was run, Changes are the texts of an edit or a write, and
	// Detail is a subagent's task. Unlike Label, none of them is safe to quote.
	Command string
	Changes []Change
	Detail  string
	// Arguments is the JSON that an MCP tool was given. It is not masked, and only read for its secrets.
	Arguments string
	// Dir is the folder that the session was in, if that is known. It is not safe to quote.
	Dir string
	// Process names the running command that this call waits for or writes to.
	Process string

	// Signature is equal for shell commands whose main step has the same program, operands and
	// variables, whatever its flags, pipes and folder.
	Signature uint64
	// Check is set for a shell command that runs one.
	Check *Check
	// OpensPR is set for a call that opens a pull request.
	OpensPR bool
	// Scratch is set for a shell command that works in a new or a temporary repository.
	Scratch bool
}

// Check is how a command runs tests, a build, a linter or a type checker.
type Check struct {
	// Name is the program with its task, such as `go test`, made safe to quote.
	Name string
	// Filtered is set if it picks tests by name or by file, and Cut if only part of the output is shown.
	Filtered, Cut bool
	// Masked is set if the command's exit status may be that of something after the check.
	Masked bool
}

// Task is an entry of the host's task list. An update may leave Title empty.
type Task struct {
	ID    string
	Title string
	Done  bool
}

// Change is one replacement in a file. Old is empty for text that is only added.
type Change struct {
	Old, New string
}

// ResolvePaths makes the call's paths absolute, given the folder in which it ran.
func (c *Call) ResolvePaths(dir string) {
	c.Dir = dir
	for i, p := range c.Paths {
		c.Paths[i] = resolvePath(dir, p)
	}
}

// resolvePath works on text alone: the transcript may come from another system.
func resolvePath(dir, p string) string {
	switch {
	case dir == "" || strs.HasAnyPrefix(p, "/", `\`, "~") || (len(p) > 1 && p[1] == ':'):
		return p
	case strings.Contains(dir, `\`):
		return dir + `\` + strings.ReplaceAll(path.Clean(p), "/", `\`)
	}
	return path.Join(dir, p)
}
