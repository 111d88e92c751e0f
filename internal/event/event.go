package event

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
	// set only if it is a subagent's report, or comes from the Lead.
	KindNotification
	// KindInjected is other text that the host put in the conversation. Call is set if it is a
	// shell command that the person ran, and Result and Text if it is that command's output.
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
	// KindCompaction is the host replacing the conversation with a summary. Source is its trigger.
	KindCompaction
	// KindModel names the model, the window or both, in Usage.
	KindModel
	// KindRefusal is the host or the API refusing a request as too long.
	KindRefusal
	// KindCleared is the host dropping old tool results from the context, with no summary.
	KindCleared
	// KindSpent gives the Usage of a request that was billed but is no part of the conversation.
	KindSpent
	// KindFigures gives the host's own Figures. It is news from Time on.
	KindFigures
	// KindPreamble says in Loaded what is sent ahead of the conversation with every request. If
	// it lists tools, ID may identify the list.
	KindPreamble
	// KindToolsChanged says that tools were added or taken away.
	KindToolsChanged
	// KindTitle names the session, in Text.
	KindTitle
	// KindFailure is the host giving a turn up because of the API error in Text.
	KindFailure
	// KindTurnEnd is the end of a turn, on a host that marks it.
	KindTurnEnd
	// KindExit is the client closing the session.
	KindExit
	// KindFork says that the session starts with a copy of another's turns, and KindTurnStart that
	// a turn starts. Their IDs, if set, sort by time, so a turn that sorts before the fork is a copy.
	KindFork
	KindTurnStart
	// KindRewind stands in place of a part of the conversation that the person took back. ID
	// identifies it.
	KindRewind
	// KindRestart says that some of the events before it have been taken back. Whatever was made
	// of them must be dropped: the events that still count follow, from the start.
	KindRestart
	// KindCompactWindow is the host announcing the window, in Tokens, by which it now compacts.
	KindCompactWindow
	// KindUnmetered says that the provider gave no token counts with a reply.
	KindUnmetered
	// KindOpinion gives a stored Opinion. No transcript holds one.
	KindOpinion
)

// Values of Event.Source that a caller may act on.
const (
	// SourceHook starts the source of an attachment that a hook printed. The hook's name follows.
	SourceHook = "hook "
	// SourceQueued marks a message that arrived in the middle of a turn.
	SourceQueued = "queued message"
	// SourceAuto marks a compaction that the host started by itself.
	SourceAuto = "auto"
	// SourceSummary marks the summary that a compaction left, which is in Text.
	SourceSummary = "compaction summary"
	// SourceSkill marks the text of a skill or a command, which follows what invoked it. It is in Text.
	SourceSkill = "skill or command text"
	// SourceLimit marks a failure that a usage limit caused.
	SourceLimit = "usage limit"
	// SourceGenerated marks a title that a model chose.
	SourceGenerated = "generated"
)

// Event is one thing that happened in a session. Its strings may share memory with a
// large block of the file, so copy what is kept.
type Event struct {
	Kind Kind
	// Line is 1-based, and 0 for an event from a hook's input.
	Line int
	// TextLine is set for a prompt that waited for the agent, if an earlier line holds its text.
	TextLine int
	Time     time.Time
	// ID identifies a call, a prompt or a compaction.
	ID string
	// Reply identifies the API message that the event is part of.
	Reply  string
	Text   string
	Source string
	// Chars is how many characters the event put in the context, and Images how many images.
	Chars  int
	Images int
	// Tokens is the size of the context at a compaction, if the host says.
	Tokens int
	// Client is the version of the host that wrote the event, if it says.
	Client string
	// Plan is set for a prompt with which the host hands an approved plan to a fresh context.
	Plan bool
	// Lead is set for a notification in which the lead of an agent team tells this member what to do.
	Lead bool
	// Inherited is set for the history that a fork has from another session, which paid for it.
	Inherited bool

	Usage  *Usage
	Call   *Call
	Result *Result
	// Loaded may be set for an attachment too.
	Loaded  *Loaded
	Figures *Figures
	Opinion *Opinion
}

// Hash returns a digest of the parts that is the same in every process and release.
func Hash(parts ...string) uint64 {
	var h uint64
	for _, part := range parts {
		h = bits.RotateLeft64(h, 21) ^ xxhash.Sum64String(part)
	}
	return h
}

// Digest is Hash in 32 bits, which is how the state and the ledger keep ids.
func Digest(parts ...string) uint32 { return Narrow(Hash(parts...)) }

// Narrow folds a Hash into 32 bits.
func Narrow(h uint64) uint32 { return uint32(h ^ h>>32) }

// CharsPerToken is the rate at which text is estimated where no count is given.
const CharsPerToken = 4

// FromHook reports whether the event came from a hook's input, and not from the transcript.
func (e *Event) FromHook() bool { return e.Line == 0 }
