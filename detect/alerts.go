package detect

import (
	"time"

	"sessionhealth/detect/internal/alert"
	"sessionhealth/detect/internal/carry"
	"sessionhealth/detect/internal/ledger"
)

// Moment is the point in a session at which a hook runs.
type Moment = alert.Moment

// The moments.
const (
	AtPrompt = alert.AtPrompt
	MidTurn  = alert.MidTurn
	AtStop   = alert.AtStop
	AtResume = alert.AtResume
	AtEnd    = alert.AtEnd
)

// Run describes one run of a hook.
type Run = alert.Run

// Alert is a finding that is pushed to someone.
type Alert = alert.Alert

// Decision is what a hook run must do.
type Decision = alert.Decision

// Reason says what became of a finding or of the context level in one run.
type Reason = alert.Reason

func (s Session) policy() alert.Session {
	return alert.Session{
		Gauge: s.gauge(), History: s.State.tracker.History, Evidence: &s.State.saved.Evidence, Meter: s.Meter(),
		AtBoundary: func() bool { return s.Verdict().Boundary != nil },
		AtRest:     func() bool { return s.Verdict().Score == carry.RestScore },
		Asked:      s.State.saved.Asked, AsksPerson: s.Ending().Question() != "",
	}
}

// Decide is the alert policy: the one place that chooses what interrupts whom.
func (s Session) Decide(run Run) Decision { return s.policy().Decide(run, s.Findings()) }

// DecideBudget is the part of Decide that a subagent's hook runs for the session, which may be
// waiting for that subagent and run no hook of its own.
func (s Session) DecideBudget(run Run) Decision { return s.policy().DecideBudget(run) }

// AlertNames lists every name under which an alert can be raised, and so muted.
func AlertNames() []string { return alert.Names() }

// NewMute returns the mark that silences an alert for one session, or that lifts that.
func NewMute(name string, muted bool, now time.Time) Mark { return ledger.NewMute(name, muted, now) }

// LiveMarks returns the marks that can still change a decision, so that a long session costs
// no more than a short one. It reports whether that leaves out enough to be worth keeping.
func (s Session) LiveMarks() (live Ledger, worthwhile bool) { return s.policy().LiveMarks(s.Findings) }
