package sessionstate

import (
	"cmp"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

// The states, in order of need.
const (
	NeedsYou = "needs_you"
	Stopped  = "stopped"
	Working  = "working"
	Idle     = "idle"
	Ended    = "ended"
)

const (
	// With no word from a client, a turn counts as going on for this long after its last line,
	quietTurn = 10 * time.Minute
	// and a session as open for this long.
	quietSession = time.Hour
	// A client that was killed may leave its record behind, and one that says nothing but
	// "open" cannot be checked.
	staleRecord = 24 * time.Hour
)

// The reasons that add nothing to their states.
const (
	reasonClosed   = "closed"
	reasonSilent   = "no activity for over an hour"
	reasonFinished = "turn finished"
)

// A phase is the point that the latest turn has reached.
type phase uint8

const (
	betweenTurns phase = iota
	awaitingModel
	// said is after a reply's text, which ends the turn on a host that does not mark the end.
	said
	runningCall
	askingPerson
	interrupted
	failed
)

// State is how a transcript ends. The zero value is a session in which nothing has happened.
type State struct {
	Phase phase
	// Detail names the call that runs, or holds the error's message or the closing question. Call
	// identifies that call.
	Detail string
	Call   uint64
	// Limit is set if the error was a usage limit, and Exited if the client has exited since.
	Limit, Exited bool
	// Title is the session's name, and Chosen is set if the person gave it.
	Title  string
	Chosen bool
}

// Fold takes in the next event.
func (s *State) Fold(e *event.Event) {
	switch e.Kind {
	case event.KindPrompt, event.KindNotification:
		s.enter(awaitingModel, "")
	case event.KindText:
		s.enter(said, closingQuestion(e.Text))
	case event.KindThinking:
		s.enter(awaitingModel, "")
	case event.KindCall:
		s.foldCall(e)
	case event.KindResult:
		if s.Phase == runningCall && s.Call == event.Hash(e.ID) || s.Phase == askingPerson {
			s.enter(awaitingModel, "")
		}
	case event.KindInterrupt:
		s.enter(interrupted, "")
	case event.KindTurnEnd:
		if s.Phase != failed {
			s.enter(betweenTurns, s.Question())
		}
	case event.KindFailure:
		s.enter(failed, untrusted.Line(e.Text, 240))
		s.Limit = e.Source == event.SourceLimit
	case event.KindExit:
		s.Exited = true
	case event.KindTitle:
		if chosen := e.Source != event.SourceGenerated; e.Text != s.Title && (chosen || !s.Chosen) {
			s.Title, s.Chosen = untrusted.Line(e.Text, 80), chosen
		}
	}
}

func (s *State) foldCall(e *event.Event) {
	switch e.Call.Action {
	case event.ActionQuestion:
		s.enter(askingPerson, "a question")
	case event.ActionSubmitPlan:
		s.enter(askingPerson, "a plan to approve")
	default:
		s.enter(runningCall, strings.TrimSpace(e.Call.Tool+" "+e.Call.Label))
		s.Call = event.Hash(e.ID)
	}
}

func (s *State) enter(p phase, detail string) {
	s.Phase, s.Detail, s.Limit, s.Exited = p, detail, false, false
}

// Failure returns the error that ended the latest turn, if one did, and whether it was a usage limit.
func (s *State) Failure() (message string, limit bool) {
	if s.Phase != failed {
		return "", false
	}
	return cmp.Or(s.Detail, "an API error"), s.Limit
}

// AtRest reports whether the agent has had the last word.
func (s *State) AtRest() bool { return s.Phase == said || s.Phase == betweenTurns }

// Question returns the question to the person with which the agent's last message ends, if it does.
func (s *State) Question() string {
	if !s.AtRest() {
		return ""
	}
	return s.Detail
}

// Doing says what a session is doing, and why.
type Doing struct {
	State  string `json:"state"`
	Reason string `json:"reason"`
	// Name is the one that the person gave, or else the host's. It may be empty.
	Name string `json:"name"`
	// Notable is set if the reason says more than the state does.
	Notable bool `json:"-"`
}

// Client is what is known of the client that has, or had, a session open.
type Client struct {
	// Recorded is set if the host keeps a record of its open sessions, and Open if this is one.
	Recorded, Open bool
	event.Presence
}

// Judge says what a session is doing. quiet is the time since it last wrote a line.
func (s *State) Judge(c Client, quiet time.Duration) Doing {
	state, reason := s.judge(c, quiet)
	plain := reason == reasonClosed || reason == reasonSilent || reason == reasonFinished
	return Doing{state, reason, cmp.Or(untrusted.Line(c.Name, 80), s.Title), !plain}
}

func (s *State) judge(c Client, quiet time.Duration) (state, reason string) {
	open := c.Open && (c.Activity != event.ActivityUnknown || quiet < staleRecord)
	failure, _ := s.Failure()
	switch {
	case c.Activity == event.ActivityWaiting:
		return NeedsYou, s.awaited(untrusted.Line(c.Reason, 60))
	case c.Activity == event.ActivityBusy:
		return Working, s.work()
	case failure != "" && (open || !s.Exited && quiet < quietSession):
		return Stopped, failure
	case c.Activity == event.ActivityIdle:
		return s.rest()
	case !open && (c.Recorded || s.Exited) && failure != "":
		return Ended, "closed after: " + failure
	case !open && (c.Recorded || s.Exited):
		return Ended, reasonClosed
	case !open && quiet >= quietSession:
		return Ended, reasonSilent
	case s.Phase == askingPerson:
		return NeedsYou, s.Detail
	case (s.Phase == runningCall || s.Phase == awaitingModel) && (open || quiet < quietTurn):
		return Working, s.work()
	case s.Phase == said && open && quiet < quietTurn:
		return Working, s.work()
	}
	return s.rest()
}

func (s *State) awaited(reason string) string {
	switch s.Phase {
	case askingPerson:
		return s.Detail
	case runningCall:
		return cmp.Or(reason, "waiting") + ": " + s.Detail
	}
	return cmp.Or(reason, "waiting for an answer")
}

func (s *State) work() string {
	if s.Phase == runningCall {
		return s.Detail
	}
	return "the model is replying"
}

func (s *State) rest() (state, reason string) {
	switch {
	case s.Question() != "":
		return NeedsYou, "a question: " + s.Question()
	case s.Phase == interrupted:
		return Idle, "interrupted"
	case s.Phase == said, s.Phase == betweenTurns:
		return Idle, reasonFinished
	}
	return Idle, "the turn was not finished"
}

// Need ranks a state. The lowest needs the person most.
func Need(state string) int {
	for i, known := range [...]string{NeedsYou, Stopped, Working, Idle} {
		if state == known {
			return i
		}
	}
	return 4
}
