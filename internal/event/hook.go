package event

import "time"

// Occasion is why a hook runs, in terms that hold for every host.
type Occasion uint8

// The zero Occasion is one that session-health has no use for.
const (
	SessionStarts Occasion = iota + 1
	PromptSent
	// ToolsDone follows one call, or all the calls of one reply.
	ToolsDone
	TurnEnds
	SubagentEnds
	CompactionStarts
	CompactionDone
	SessionEnds
)

// HookInput is what a host gives to a hook or to a status line.
type HookInput struct {
	// Host names the host that sent it.
	Host string
	// Event is the host's own name for the Occasion.
	Event     string
	Occasion  Occasion
	SessionID string
	// AgentID is set inside a subagent, and TranscriptPath is then the subagent's own.
	AgentID        string
	TranscriptPath string
	Cwd            string
	// Time is when the host started the hook, if it says.
	Time time.Time
	// ProjectDir is only given to a status line.
	ProjectDir string
	// PromptID identifies the turn.
	PromptID string
	// Source says why a session starts, and Trigger why it compacts.
	Source, Trigger string
	// Cleared is set when a session ends or starts because the person cleared the conversation.
	Cleared bool
	// ModFollows is set at a turn's end if the plugin's mod is running, and can ask for the second opinion.
	ModFollows bool
	Model      string
	// Window is 0 unless the host gave it.
	Window int
	// Summary is that of a compaction under way, if the host shows it to this hook.
	Summary string
	// Tokens is the host's own count of the context, which only a status line is given.
	Tokens int
	// CompactWindow bounds the window by which the host compacts, if the input gives that away.
	CompactWindow Range
	// Events are what the input tells of the session that the transcript may not hold yet.
	Events []Event
}

// Range is a number that is known to lie between two others. The zero value says nothing.
type Range struct{ Least, Most int }

// Holds reports whether n is in the range.
func (r Range) Holds(n int) bool { return r.Least <= n && n <= r.Most }
