package carry

import (
	"encoding/binary"
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	maxReversals  = 12
	reversalLimit = 200
	// maxTurns is how many prompts back a rewind can be told from a Position.
	maxTurns = 512
	turnSize = 2
)

// Position is a place in the conversation. Unlike a line number, it can show that the place was rewound.
type Position struct {
	// Prompts counts the prompts so far, and Turn digests the last of them.
	Prompts int    `json:"prompts,omitempty"`
	Turn    uint16 `json:"turn,omitempty"`
}

// timeline keeps what is needed to tell whether an entry that was saved outside the transcript still holds.
type timeline struct {
	Prompts int
	// Turns holds the digests of the latest prompts. It is a string because that is the cheapest to save.
	Turns     string
	Reversals []reversal
}

// A reversal is a sentence that may take back something said before it.
type reversal struct {
	Text    string
	Prompts int
	// Decision is set if it is a choice, which can undo another choice but no rule of the person's.
	Decision bool
}

func (s *timeline) notePrompt(e *event.Event) {
	s.Prompts++
	digest := uint16(event.Digest(e.ID, e.Text[:min(len(e.Text), wording.ProseLimit)]))
	kept := s.Turns[max(len(s.Turns)-(maxTurns-1)*turnSize, 0):]
	s.Turns = string(binary.BigEndian.AppendUint16([]byte(kept), digest))
}

func (s *timeline) addReversal(sentence string, isDecision bool) {
	s.Reversals = bounded.Push(s.Reversals, reversal{untrusted.Line(sentence, reversalLimit), s.Prompts, isDecision}, maxReversals)
}

// turnAt returns the digest of a prompt by its count, if that is still known.
func (s *timeline) turnAt(prompts int) (digest uint16, known bool) {
	at := len(s.Turns) - (s.Prompts-prompts+1)*turnSize
	if at < 0 || prompts > s.Prompts {
		return 0, false
	}
	return binary.BigEndian.Uint16([]byte(s.Turns[at:])), true
}

// Position returns the present place in the conversation.
func (s Session) Position() Position {
	timeline := &s.Work.Memory.Timeline
	turn, _ := timeline.turnAt(timeline.Prompts)
	return Position{timeline.Prompts, turn}
}

// Rewound reports whether a place is on a branch that the person took back.
func (s Session) Rewound(at Position) bool {
	timeline := &s.Work.Memory.Timeline
	turn, known := timeline.turnAt(at.Prompts)
	return at.Prompts > timeline.Prompts || known && turn != at.Turn
}

// Lifted reports whether the person took a fact back after the place where it was saved.
func (s Session) Lifted(fact string, at Position) bool {
	return slices.ContainsFunc(s.Work.Memory.Timeline.Reversals, func(r reversal) bool {
		return r.Prompts > at.Prompts && !r.Decision && wording.ReadLift(r.Text).Lifts(fact)
	})
}

// Reversed reports whether a decision was undone after the place where it was saved.
func (s Session) Reversed(decision string, at Position) bool {
	return slices.ContainsFunc(s.Work.Memory.Timeline.Reversals, func(r reversal) bool {
		return r.Prompts > at.Prompts && Reverses(r.Text, decision)
	})
}

// Reverses reports whether a later sentence says that it undoes a decision.
func Reverses(later, decision string) bool {
	return wording.ReadChoice(later).Reverses(wording.ReadChoice(decision))
}
