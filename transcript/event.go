package transcript

import (
	"math/bits"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Kind says what an Event is.
type Kind uint8

// The kinds of event.
const (
	// KindPrompt is text that a person typed, less the tags that the host adds.
	KindPrompt Kind = iota + 1
	// KindCommand is a slash command. Text is the command with its arguments.
	KindCommand
	// KindNotification is a message that starts a turn with no person behind it. Text is
	// set only if it is a subagent's report.
	KindNotification
	// KindInjected is other text that the host put in the conversation.
	KindInjected
	// KindInterrupt is the person stopping a turn.
	KindInterrupt
	// KindUsage gives the token counts of a reply. It may repeat.
	KindUsage
	// KindText is what the agent said.
	KindText
	// KindThinking is the agent's reasoning. Only its size is known.
	KindThinking
	// KindCall is a tool call.
	KindCall
	// KindResult answers the call with the same ID. It may come first.
	KindResult
	// KindAttachment is context that the host attached. Source names its type or its hook.
	KindAttachment
	// KindFileChanged says that something other than the agent changed the file in Text.
	KindFileChanged
	// KindCompaction starts an epoch. Source is its trigger.
	KindCompaction
	// KindModel names the model, the window or both, in Usage.
	KindModel
	// KindRefusal is the host or the API refusing a request as too long.
	KindRefusal
)

// Values of Event.Source that a caller may act on.
const (
	// SourceHook starts the source of an attachment that a hook printed. The hook's name follows.
	SourceHook = "hook "
	// SourceQueued marks a message that arrived in the middle of a turn.
	SourceQueued = "queued message"
)

// Event is one thing that happened in a session. Its strings may share memory with a
// large block of the file, so copy what is kept.
type Event struct {
	Kind Kind
	// Line is 1-based, and 0 for an event from a hook's input.
	Line int
	Time time.Time
	// ID identifies a call, a prompt or a compaction.
	ID string
	// Reply identifies the API message that the event is part of.
	Reply  string
	Text   string
	Source string
	// Chars is how many characters the event put in the context, and Images how many images.
	Chars  int
	Images int

	Usage  *Usage
	Call   *Call
	Result *Result
}

// Usage is what the host reported about a reply and its model. Zero means not reported.
type Usage struct {
	Input, CacheRead, CacheCreation, Output int

	Model string
	// Requested is the model as it was asked for, which alone keeps a [1m] suffix.
	Requested string
	Window    int
	// CompactAt is the context size at which the host compacts by itself.
	CompactAt int
}

// Context returns the size of the context that the reply was given.
func (u *Usage) Context() int { return u.Input + u.CacheRead + u.CacheCreation }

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

	process string // the running Codex command that this call continues
}

// Task is an entry of the host's task list. An update may leave Title empty.
type Task struct {
	ID    string
	Title string
	Done  bool
}

// Outcome says how a call ended.
type Outcome uint8

// The outcomes. Those from OutcomeError on are the agent's own failures.
const (
	OutcomeOK Outcome = iota + 1
	// OutcomeUnchanged is the host's stub for a Read of a file that has not changed.
	OutcomeUnchanged
	// OutcomeRunning is a command that goes on in the background.
	OutcomeRunning
	// OutcomeBlocked is a rejection, a denial, an interrupt, an outage or a cancelled sibling.
	OutcomeBlocked
	OutcomeError
	// OutcomeMismatch is an edit whose text was not found, or was found more than once.
	OutcomeMismatch
	// OutcomeNotRead is an edit refused because the file had not been read.
	OutcomeNotRead
	// OutcomeModified is an edit refused because the file changed after it was read.
	OutcomeModified
)

// Failed reports whether the outcome is the agent's own failure.
func (o Outcome) Failed() bool { return o >= OutcomeError }

// Result describes a tool's answer. The output is the event's Text.
type Result struct {
	Outcome Outcome
	// Unflagged is set when the source has no error flag, so that OutcomeOK is a guess.
	Unflagged bool
	// Output is equal for equal outputs.
	Output uint64
	// TaskID is the id that the host gave to a new task.
	TaskID string

	process string // the Codex command that is still running
}

// Hash returns a digest of the parts that is the same in every process and release.
func Hash(parts ...string) uint64 {
	var h uint64
	for _, part := range parts {
		h = bits.RotateLeft64(h, 21) ^ xxhash.Sum64String(part)
	}
	return h
}
