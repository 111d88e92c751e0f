package ledger

import (
	"slices"
	"time"

	"sessionhealth/internal/event"
)

// The kinds of Mark. They are stored, so their spelling is fixed.
const (
	Alert      = "alert"
	Logged     = "logged"
	Score      = "score"
	Checkpoint = "checkpoint"
	Brief      = "brief"
	Gate       = "gate"
	Notice     = "notice"
	Mute       = "mute"
	SentBack   = "sent_back"

	window        = "window"
	compactWindow = "compact-window"
	size          = "size"
)

// Mark is an entry of the ledger. It records one thing that was done about a session, and that
// its transcript cannot tell again. It refers to calls, prompts and compactions by their ids,
// never by line.
type Mark struct {
	Kind string
	Time time.Time
	// Name is a pattern, a context level, a reason or a model, by the kind.
	Name string
	// Epoch identifies the last compaction, and Run the host's event that caused the mark.
	Epoch, Run uint32
	Digest     uint32
	// Keys identify the calls or prompts of an episode.
	Keys []uint32
	// Count is a finding's count, or a score.
	Count          int
	Tokens, Window int
	// Chars is how many characters were put in the agent's context.
	Chars int
	// Agent and Person say whom the policy meant it for. Muted is set if the setting
	// `alerts` kept it from everyone.
	Strong, Agent, Person, Muted bool
}

// Ledger is a session's entries, oldest first.
type Ledger []Mark

// Where returns the entries for which keep is true.
func (l Ledger) Where(keep func(*Mark) bool) (found Ledger) {
	for i := range l {
		if keep(&l[i]) {
			found = append(found, l[i])
		}
	}
	return found
}

// Any reports whether test is true of some entry.
func (l Ledger) Any(test func(*Mark) bool) bool {
	for i := range l {
		if test(&l[i]) {
			return true
		}
	}
	return false
}

// Last returns the latest entry of a kind.
func (l Ledger) Last(kind string) (Mark, bool) {
	for _, m := range slices.Backward(l) {
		if m.Kind == kind {
			return m, true
		}
	}
	return Mark{}, false
}

// Shares reports whether the entry is about one of these calls or prompts.
func (m *Mark) Shares(keys []uint32) bool { return Overlap(m.Keys, keys) }

// Overlap reports whether two lists have a key in common.
func Overlap(a, b []uint32) bool {
	return slices.ContainsFunc(a, func(key uint32) bool { return slices.Contains(b, key) })
}

// Alerts returns the entries that record an alert.
func (l Ledger) Alerts() Ledger { return l.Where(func(m *Mark) bool { return m.Kind == Alert }) }

// BriefGiven reports whether the agent was given its brief after this reply. A hook knows of a
// compaction before the transcript shows it.
func (l Ledger) BriefGiven(epoch, reply uint32) bool {
	last, found := Last[GivenBrief](l)
	return found && last.Epoch == epoch && last.Reply == reply
}

// NewNotice returns the entry for telling the person something, unless they were already told.
func (l Ledger) NewNotice(text string, now time.Time) []Mark {
	d := event.Digest(text)
	if l.Any(func(m *Mark) bool { return m.Kind == Notice && m.Digest == d }) {
		return nil
	}
	return []Mark{{Kind: Notice, Time: now, Digest: d}}
}

// NewMute returns the entry that silences an alert for the session, or that lifts that.
func NewMute(name string, muted bool, now time.Time) Mark {
	return Mark{Kind: Mute, Time: now, Name: name, Muted: muted}
}

// Muted reports whether the person has silenced an alert for the session.
func (l Ledger) Muted(name string) bool {
	for i := len(l) - 1; i >= 0; i-- {
		if l[i].Kind == Mute && l[i].Name == name {
			return l[i].Muted
		}
	}
	return false
}

// ForFork returns the entries that also hold for a fork which stands at that epoch and size.
func (l Ledger) ForFork(epoch uint32, tokens int) []Mark {
	inherited := l.Where(func(m *Mark) bool {
		// A fork from an earlier point has not yet heard what came after it.
		later := m.Epoch == epoch && m.Tokens > tokens
		return (m.Kind == Alert || m.Kind == Logged) && !later
	})
	for i := range inherited {
		inherited[i].Muted, inherited[i].Chars, inherited[i].Run = true, 0, 0 // counted once, for the parent
	}
	return inherited
}
