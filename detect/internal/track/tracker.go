package track

import (
	"fmt"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/wording"
)

// History is what is kept of a session's past. It is bounded, whatever the session's length.
type History struct {
	Calls []Call
	// Early holds results whose call has not been seen yet.
	Early   []earlyResult
	Awaited []awaited
	Seen    Seen
	Prompts []Prompt
	// LastWords digests the words of the latest prompt, in order.
	LastWords []uint16
	Turn      Turn
	// Ran is a command that the person ran in the session itself, while its output is awaited.
	Ran    string
	Totals Totals
}

// Turn is what has happened since the person's last prompt.
type Turn struct {
	// Changed is set if a file was changed, and Claimed if the agent then said it was done.
	Changed, Claimed bool
	Interrupted      bool
	// Passing holds the kinds of check that the agent has said pass, with no change since.
	Passing event.Trait
	// Answered is set once the agent has said something.
	Answered bool
	// Invited is set if its last words asked the person for some output, and Admitted if they said that
	// something is amiss.
	Invited, Admitted bool
}

// Totals count over the whole session.
type Totals struct {
	Prompts, Calls, Failures int
	// Changes counts the calls that changed the project, and Stops the times that the person
	// stopped a turn or turned a call down.
	// Claims counts the messages that said something is done or passes.
	Changes, Stops, Claims int
	// FailedReply is the last reply that had a failure, as its failures count once.
	FailedReply uint32
}

// Observer hears of each call once when it is made, and once when it has its result.
type Observer interface {
	CallStarted(c *Call, e *event.Event)
	// CallEnded gets the later of the call's two events, and the tests that its output says failed.
	CallEnded(c *Call, tests []string, e *event.Event)
}

// Tracker folds events into a History.
type Tracker struct {
	*History
	observers  []Observer
	maxCalls   int
	largeBytes int
	// pending holds the calls whose results came from a hook's input.
	pending []Call
	// batch maps a hook's name for its batch to the reply that the transcript has part of.
	batch struct{ name, reply uint32 }
}

// New returns a tracker that writes to h.
func New(h *History, t *config.Thresholds, observers ...Observer) Tracker {
	return Tracker{History: h, observers: observers, maxCalls: max(t.PatternWindow, 2*EpisodeGap), largeBytes: t.LargeResultBytes}
}

// Shape is equal for trackers that fold the same events to the same History.
func (t *Tracker) Shape() string { return fmt.Sprint(t.maxCalls, t.largeBytes) }

// FoldText takes in something that the agent said.
func (t *Tracker) FoldText(m wording.Message, claim wording.Claim) {
	if n := len(t.Prompts); n > 0 && !t.Turn.Answered && wording.Concedes(m) {
		t.Prompts[n-1].Conceded = true
	}
	if claim.Made() {
		t.Totals.Claims++
	}
	t.Turn.Answered, t.Turn.Invited, t.Turn.Admitted = true, wording.AsksForOutput(m), claim.Admits
	t.Turn.Passing |= claim.Passing
	// A claim holds until the next change, so that a question between two reports of a fault does not end it.
	t.Turn.Claimed = claim.HandsOver(t.Turn.Changed) || t.Turn.Claimed && !t.Turn.Changed
}

// FoldInterrupt takes in the person stopping the turn.
func (t *Tracker) FoldInterrupt() {
	t.closeCalls()
	t.Turn.Interrupted = true
	t.Totals.Stops++
}

// FoldFileChange takes in a change that something other than the agent made to a file.
func (t *Tracker) FoldFileChange(path string) { t.Seen.noteChange(path) }

// FoldCleared forgets what the agent has read, since the host has dropped old results.
func (t *Tracker) FoldCleared() { t.Seen.Contents = nil }

// FoldUsage takes in the size of the context. Some clients clear results with no line that says
// so, and only a fall of a fifth or more shows it.
func (t *Tracker) FoldUsage(tokens int) {
	if tokens < t.Seen.Tokens-t.Seen.Tokens/5 {
		t.FoldCleared()
	}
	t.Seen.Tokens = tokens
}

// FoldCompaction forgets what the agent has seen.
func (t *Tracker) FoldCompaction() {
	t.closeCalls()
	t.Seen = Seen{Since: t.Totals.Calls}
}
