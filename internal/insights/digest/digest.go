package digest

// Digest is what is kept of one transcript. Amounts are in billionths of a dollar.
type Digest struct {
	// Home is the folder in which the first call ran. The shell may have moved on since.
	Home  string
	Turns []Turn
	Notes []Note
	Loads []Load
	// Used holds the names of the tools, skills and commands that were called, and Ran the first
	// words of the commands that worked, in whatever folder.
	Used, Ran []string
	// Model is the latest that replied, and ReplyID the provider's id of that reply.
	Model, ReplyID string
	// Baseline is the size of the first request.
	Baseline int
	// Rent is what one token would have cost, had it been sent with every request so far. So a
	// text costs its tokens times the growth of Rent while it is in the context. Compactions holds
	// the Rent at each compaction.
	Rent        int64
	Compactions []int64
}

// Turn is a prompt or a command, and the replies until the next.
type Turn struct {
	// Key is equal for a turn and its copy in a fork. It is 0 until the turn has a reply.
	Key  uint64
	Line int
	// At is in Unix seconds.
	At     int64
	Prompt Prompt
	// Copied is set if the host says that the turn came from another session.
	Copied  bool
	Replies int
	Cost    int64
	// Unpriced is set if Cost leaves out a model with no price.
	Unpriced    bool
	Compactions int
	// Context is the size of its first request, and Rent and Stretch are as they stood before that.
	// A stretch is a part of the session between compactions, counted from 0.
	Context int
	Rent    int64
	Stretch int
	// OpensTask is set if the prompt asks for something in its own right, and Committed if the turn
	// left its work committed.
	OpensTask, Committed bool
	// Edited identifies the files that it changed.
	Edited []uint32
}

// Kind says what a Note is about.
type Kind uint8

// The kinds of note.
const (
	// Missing is a program that was not found. Key is the program.
	Missing Kind = iota + 1
	// Misused is a program that refused the argument in Text. Key names both.
	Misused
	// Glob is an argument that the shell took for a pattern of files, and refused.
	Glob
	// WrongFolder is the command in Text, which missed a file because the shell had been left in a subfolder.
	// Fix is set once that is sure to be why.
	WrongFolder
	// Failed is any other command that failed. Key identifies it with its error, and Text names it.
	Failed
	// Said is a direction of the person's, in Text.
	Said
	// SkippedCheck is the check in Key, which the agent had not run on its last edits, and which
	// the person then ran or which then failed.
	SkippedCheck
	// ReportedCheck is the wording.Topic in Key, which the person said fails after the agent's edits.
	// Text has a line for each check that the agent had run on them.
	ReportedCheck
	// RanCheck is the check in Key, which the agent ran whole with the command in Text. It is noted
	// once in a session.
	RanCheck
	// Trouble is a strong finding of the pattern in Key.
	Trouble
	// ColdCache is a cache miss that the person could have seen coming, with the cause in Key.
	// During is set if a slash command or a skill with a model of its own caused it.
	ColdCache
	// LargeOutput is the result of the command in Key, and LargeRead that of reading the file in Key.
	LargeOutput
	LargeRead
	// HookOutput is what the hook in Key added to the context in one turn.
	HookOutput
	kinds
)

// Note is one thing that happened, and that would be worth a change if it kept happening.
type Note struct {
	Kind       Kind
	Turn, Line int
	Key, Text  string
	// Fix is the command that worked in place of one that failed, and During the slash command or
	// skill that the agent was following when it failed.
	Fix, During string
	// Quote is the command that failed, or the person's words if they are not the turn's prompt.
	Quote string
	// File identifies the file of a LargeRead, as Turn.Edited does.
	File uint32
	// InPassing is set for a direction that came with a go-ahead or another order.
	InPassing bool
	Tokens    int
	// Cost is what was wasted. For a text that stays in the context, it is less the rent before it
	// came, so use Digest.CostOf.
	Cost    int64
	Stretch int
}

// Load is a file, a server or a skill's description that the host put in every request.
type Load struct {
	// Kind is that of an event.Part. Source tells a server's tools from its instructions.
	Kind, Name, Source string
	Turn, Line         int
	Tokens             int
	// Rent is as it stood when the text came.
	Rent int64
}

// RentAtEnd returns the Rent at the end of a stretch.
func (d *Digest) RentAtEnd(stretch int) int64 {
	if stretch < len(d.Compactions) {
		return d.Compactions[stretch]
	}
	return d.Rent
}

// CostOf returns what the subject of a note cost.
func (d *Digest) CostOf(n *Note) int64 {
	if n.Kind == LargeOutput || n.Kind == LargeRead || n.Kind == HookOutput {
		return n.Cost + int64(n.Tokens)*d.RentAtEnd(n.Stretch)
	}
	return n.Cost
}
