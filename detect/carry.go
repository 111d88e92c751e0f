package detect

import (
	"time"

	"sessionhealth/detect/internal/carry"
	"sessionhealth/detect/internal/ledger"
)

// Brief is what an agent needs to carry on with a session's work.
type Brief = carry.Brief

// Verdict says whether now is a good moment to compact.
type Verdict = carry.Verdict

// Signals are the facts behind a Verdict.
type Signals = carry.Signals

// Activity is the kind of work that is going on, with what a summary of it should keep.
type Activity = carry.Activity

func (s Session) work() carry.Session {
	return carry.Session{Gauge: s.gauge(), Work: &s.State.saved.Work, History: s.State.tracker.History}
}

// Brief derives the brief from the transcript alone.
func (s Session) Brief() Brief { return s.work().Brief() }

// Fresh reports whether the session has no work of its own yet, as just after /clear.
func (s Session) Fresh() bool { return s.work().Fresh() }

// Activity tells the mode from the last ten calls.
func (s Session) Activity() Activity { return s.work().Activity() }

// Verdict scores the present moment from 0 to 10.
func (s Session) Verdict() Verdict { return s.work().Verdict() }

// Gate decides whether to put a compaction off. It returns the mark to record if so, and
// nothing if the compaction may go ahead.
func (s Session) Gate(manual bool, now time.Time) []Mark { return s.work().Gate(manual, now) }

// CheckpointDue returns the mark for a checkpoint that a hook should save now, if there is
// one. Its Name is the reason.
func (s Session) CheckpointDue(compacting, subagent bool, now time.Time) (Mark, bool) {
	return s.work().CheckpointDue(compacting, subagent, now)
}

// NoteBrief returns the mark for giving the agent a brief of that size after a compaction.
func (s Session) NoteBrief(chars int, now time.Time) Mark {
	c := &s.State.saved.Context
	return ledger.GivenBrief{Epoch: c.Epoch, Reply: c.Reply, Chars: chars}.Mark(now)
}

// BriefIsOwed reports whether the transcript shows a recent compaction for which the agent has had no brief.
func (s Session) BriefIsOwed() bool {
	c := &s.State.saved.Context
	last, found := ledger.Last[ledger.GivenBrief](s.Ledger)
	const recentTurns = 2 // as in a fork, or a session that was compacted before session-health was installed
	return c.Compactions > 0 && c.Kept == 0 && len(c.TurnStarts) <= recentTurns && (!found || last.Epoch != c.Epoch)
}

// NoteLateBrief is NoteBrief for a compaction that the transcript shows, so that its sizes are not stale.
func (s Session) NoteLateBrief(chars int, now time.Time) Mark {
	return ledger.GivenBrief{Epoch: s.State.saved.Context.Epoch, Chars: chars}.Mark(now)
}

// Position is a place in a conversation, by which an entry that is saved there can be judged later.
type Position = carry.Position

// Position returns the present place in the conversation.
func (s Session) Position() Position { return s.work().Position() }

// Rewound reports whether a place is on a branch that the person took back.
func (s Session) Rewound(at Position) bool { return s.work().Rewound(at) }

// Lifted reports whether the person took a fact back after the place where it was saved.
func (s Session) Lifted(fact string, at Position) bool { return s.work().Lifted(fact, at) }

// Reversed reports whether a decision was undone after the place where it was saved.
func (s Session) Reversed(decision string, at Position) bool { return s.work().Reversed(decision, at) }

// Reverses reports whether a later decision says that it undoes an earlier one.
func Reverses(later, earlier string) bool { return carry.Reverses(later, earlier) }

// IsAnswer reports whether one of a Brief's decisions is the person's answer to a question.
func IsAnswer(decision string) bool { return carry.IsAnswer(decision) }
