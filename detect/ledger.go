package detect

import (
	"slices"
	"strings"
	"time"
)

// The kinds of Mark. They are stored, so their spelling is fixed.
const (
	markAlert      = "alert"
	markLogged     = "logged"
	markScore      = "score"
	markCheckpoint = "checkpoint"
	markWindow     = "window"
	markBrief      = "brief"
	markGate       = "gate"
	markNotice     = "notice"
)

// Mark records one thing that was done about a session, and that its transcript cannot
// tell again. It refers to calls, prompts and compactions by their ids, never by line.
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

// Ledger is a session's marks, oldest first.
type Ledger []Mark

func (l Ledger) where(keep func(*Mark) bool) (found Ledger) {
	for i := range l {
		if keep(&l[i]) {
			found = append(found, l[i])
		}
	}
	return found
}

func (l Ledger) any(test func(*Mark) bool) bool {
	for i := range l {
		if test(&l[i]) {
			return true
		}
	}
	return false
}

func (l Ledger) last(kind string) (Mark, bool) {
	for _, m := range slices.Backward(l) {
		if m.Kind == kind {
			return m, true
		}
	}
	return Mark{}, false
}

func (m *Mark) shares(keys []uint32) bool { return overlap(m.Keys, keys) }

func overlap(a, b []uint32) bool {
	return slices.ContainsFunc(a, func(key uint32) bool { return slices.Contains(b, key) })
}

// window returns the window that the host last told of, unless the model has changed since.
func (l Ledger) window(model string) (int, bool) {
	m, found := l.last(markWindow)
	sameModel := m.Name == "" || strings.HasPrefix(model, m.Name) || m.Digest == digest(model)
	return m.Window, found && sameModel
}

// NoteWindow returns the mark that remembers the window a host gave for a model, if it is news.
func (s Session) NoteWindow(model string, tokens int, now time.Time) []Mark {
	current := s.State.Context.Model
	if known, found := s.Ledger.window(current); tokens <= 0 || found && known == tokens {
		return nil
	}
	return []Mark{{Kind: markWindow, Time: now, Name: strings.TrimSuffix(model, largeSuffix), Digest: digest(current), Window: tokens}}
}

// Notice returns the mark for telling the person something, unless they were already told.
func (s Session) Notice(text string, now time.Time) []Mark {
	d := digest(text)
	if s.Ledger.any(func(m *Mark) bool { return m.Kind == markNotice && m.Digest == d }) {
		return nil
	}
	return []Mark{{Kind: markNotice, Time: now, Digest: d}}
}

// NoteBrief returns the mark for giving the agent a brief of that size after a compaction.
func (s Session) NoteBrief(chars int, now time.Time) Mark {
	c := &s.State.Context
	return Mark{Kind: markBrief, Time: now, Epoch: c.Epoch, Digest: c.Reply, Chars: chars}
}

// Inherit returns the marks of a parent session that also hold for its fork.
func (s Session) Inherit(parent Ledger) []Mark {
	inherited := parent.where(func(m *Mark) bool {
		// A fork from an earlier point has not yet heard what came after it.
		later := m.Epoch == s.State.Context.Epoch && m.Tokens > s.State.Context.Tokens
		return (m.Kind == markAlert || m.Kind == markLogged) && !later
	})
	for i := range inherited {
		inherited[i].Muted, inherited[i].Chars, inherited[i].Run = true, 0, 0 // counted once, for the parent
	}
	return inherited
}
