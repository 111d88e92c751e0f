package alert

import (
	"fmt"
	"slices"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

const alertLimit = 500

// Moment is the point in a session at which a hook runs.
type Moment uint8

// The moments.
const (
	AtPrompt Moment = iota + 1
	MidTurn
	AtStop
	AtResume
	AtEnd
)

// Run describes one run of a hook.
type Run struct {
	Moment Moment
	Now    time.Time
	// Turn is the host's id for the turn, if it gives one.
	Turn     string
	Subagent bool
	// Saved is set if a checkpoint holds the session as it stands.
	Saved bool
	// SubagentsUSD is what the session's subagents have cost, if a budget is set.
	SubagentsUSD float64
	// Explain asks for the Reasons of the decision.
	Explain bool
}

// Alert is a finding that is pushed to someone.
type Alert struct {
	// Evidence is empty for a context level, which is measured.
	Pattern, Evidence string
	Detail, Recipe    string
	// Line is where the finding's rule was met, or 0 for an alert about the whole session.
	Line int
	// Agent and Person are the text for each. One that is empty hears nothing.
	Agent, Person string
}

// Decision is what a hook run must do.
type Decision struct {
	// Alerts holds at most one for the agent.
	Alerts []Alert
	// Marks must be in the ledger before the alerts are shown.
	Marks []ledger.Mark
	// Log lists what is new to the log. Logged goes in the ledger once it is written.
	Log    []Alert
	Logged []ledger.Mark
	// Reasons says, if the run asked, why each finding and the context level were or were not raised.
	Reasons []Reason
}

// Switch is an alert that no detector is behind, and that can be turned off like a pattern.
type Switch struct {
	Name, Doc string
}

// Switches lists them.
var Switches = []Switch{
	{QualityDrop, "The quality score fell sharply, or below 60, between two prompts."},
	{CacheMiss, "The prompt cache was lost, and a large context was paid for again."},
	{ColdResume, "A large session was resumed after its prompt cache had expired."},
	{UsageLimit, "90% of a usage limit is used."},
	{Budget, "The session has cost 80% of budget_usd, all of it, or a doubling of it."},
	{CostlyContext, "Re-reading the context has become the main cost of a turn, and a task has just ended."},
}

// Session is what the policy looks at.
type Session struct {
	pressure.Gauge
	History  *track.History
	Evidence *evidence.Record
	Meter    *cost.Meter
	// AtBoundary reports whether a task has just ended.
	AtBoundary func() bool
	// AtRest reports whether, short of that, nothing is broken or unchecked.
	AtRest func() bool
	Asked  Asked
	// AsksPerson is set if the turn ends on a question to the person.
	AsksPerson bool
}

// decider works out one Decision.
type decider struct {
	Session
	Decision
	run      Run
	id       uint32
	pressure pressure.Pressure
	findings []pattern.Finding
}

// Decide is the alert policy: the one place that chooses what interrupts whom.
func (s Session) Decide(run Run, findings []pattern.Finding) Decision {
	d := decider{Session: s, run: run, id: s.runID(run), pressure: s.Pressure(), findings: findings}
	d.Ledger = slices.Clip(d.Ledger)
	d.logFindings()
	d.dropMuted()
	// The hook may be registered twice, and so run twice for one event.
	if d.Ledger.Any(func(m *ledger.Mark) bool { return m.Kind == ledger.Alert && m.Run == d.id }) {
		d.explainAll(whyAnswered)
		return d.Decision
	}
	switch run.Moment {
	case AtPrompt:
		d.watchQuality(d.pushOne())
	case MidTurn:
		d.pushOne()
	case AtStop:
		d.sendBack()
		d.listFindings()
	case AtResume:
		if !d.pushContext() && pressure.RankOf(&d.pressure) > 0 {
			d.raise(d.aimed(resumeAlert(&d.pressure)), ledger.Mark{})
		}
	}
	d.watchCost()
	d.explainAll("")
	return d.Decision
}

// runID is equal for hooks that answer the same event of the host.
func (s Session) runID(run Run) uint32 {
	st := s.History
	id := fmt.Sprint(run.Moment, run.Turn, st.Totals.Prompts, st.Totals.Calls, s.Context.Epoch)
	if run.Moment != MidTurn { // in mid-turn, the reply may land between two hooks
		id += fmt.Sprint(s.Context.Reply)
	}
	if run.Moment == AtResume {
		id += fmt.Sprint(run.Now.Unix() / 60)
	}
	return event.Digest(id)
}

func (d *decider) tellsAll() bool { return d.Settings.Alerts == config.AlertsAll }

// repeating reports whether the setting `alerts` asks to hear again what was already said.
func (d *decider) repeating() bool {
	return d.tellsAll() && (d.run.Moment == AtPrompt || d.run.Moment == AtStop)
}

// pushOne raises the one alert that the agent may get from a run.
func (d *decider) pushOne() bool {
	return d.pushFinding(true) || d.pushContext() || d.pushFinding(false)
}

func (d *decider) pushContext() bool {
	if d.contextWithheld() != "" {
		return false
	}
	p := &d.pressure
	a := contextAlert(p, d.run)
	if !d.Reached(ledger.Alert, p) {
		d.Log = append(d.Log, a)
	}
	d.raise(d.aimed(a), ledger.Mark{Tokens: *p.Tokens, Window: p.Window})
	return true
}

// contextWithheld says why the context level is not to be raised, or nothing if it is.
func (d *decider) contextWithheld() string {
	c, p := d.Context, &d.pressure
	switch {
	case pressure.RankOf(p) == 0:
		return whyNoLevel
	case d.repeating():
		return ""
	case d.Reached(ledger.Alert, p):
		return whyTold
	case c.Compactions > 0 && c.Tokens-c.First < min(p.Window, 200_000)/20:
		// The summary and the system prompt are all there is, and nobody can shrink those.
		return whyBaseline
	}
	return ""
}

// aimed keeps from the person the levels that only the agent can act on.
func (d *decider) aimed(a Alert) Alert {
	if !pressure.StageOf(&d.pressure).Saves && !d.tellsAll() {
		a.Person = ""
	}
	return a
}

// raise records an alert, and delivers it to those whom the setting `alerts` lets hear it.
func (d *decider) raise(a Alert, m ledger.Mark) {
	m.Kind, m.Name, m.Run = ledger.Alert, a.Pattern, d.id
	m.Strong, m.Agent, m.Person = a.Evidence == pattern.Strong, a.Agent != "", a.Person != ""
	if m.Strong && a.Line == 0 { // a hook's own input has no line
		a.Line = d.Asked.Reached
	}
	prefix := alertPrefix
	if a.Agent != "" {
		a.Agent = untrusted.Cut(prefix+a.Agent, alertLimit)
	}
	if d.run.Subagent {
		prefix += "(subagent) "
	}
	if a.Person != "" {
		a.Person = untrusted.Cut(prefix+a.Person, alertLimit)
	}
	switch setting := d.Settings.Alerts; {
	case setting == config.AlertsOff:
		a.Agent, a.Person = "", ""
	case setting == config.AlertsPerson && d.run.Moment != AtStop: // send_back is a setting of its own
		a.Agent = ""
	}
	if d.Ledger.Muted(a.Pattern) {
		a.Agent, a.Person = "", ""
	}
	m.Chars, m.Muted = len(a.Agent), a.Agent+a.Person == ""
	d.mark(m)
	if !m.Muted {
		d.Alerts = append(d.Alerts, a)
	}
}

func (d *decider) mark(m ledger.Mark) {
	m.Time, m.Epoch = d.run.Now, d.Context.Epoch
	d.Marks, d.Ledger = append(d.Marks, m), append(d.Ledger, m)
}
