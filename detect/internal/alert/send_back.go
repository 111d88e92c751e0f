package alert

import (
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/internal/event"
)

// Asked is the latest thing that the person asked for: a prompt or a slash command.
type Asked struct {
	ID   uint32
	Line int
	// Reached is the latest line of the work on it.
	Reached int
}

// Fold takes in one event.
func (a *Asked) Fold(e *event.Event) {
	switch e.Kind {
	case event.KindPrompt, event.KindCommand:
		*a = Asked{e.TurnID(), e.Line, e.Line}
	case event.KindText, event.KindCall, event.KindResult:
		a.Reached = max(a.Reached, e.Line)
	}
}

// sendBack gives the agent one more turn, if this one ends on work that is presented as done and is not.
func (d *decider) sendBack() {
	if !d.Settings.SendBack || d.Settings.Alerts == config.AlertsOff || d.run.Subagent || d.AsksPerson || d.History.Turn.Interrupted {
		return
	}
	// The host's own flag will not do, as another tool's hook sets it too. Its id for the turn is
	// there before the transcript shows the prompt, and the prompt outlasts that id.
	prompt := []uint32{d.Asked.ID}
	if d.run.Turn != "" {
		prompt = append(prompt, event.Digest(d.run.Turn))
	}
	if last, found := d.Ledger.Last(ledger.SentBack); found && last.Shares(prompt) {
		return
	}
	i := slices.IndexFunc(d.findings, func(f pattern.Finding) bool {
		return f.DisputesDone() && !f.Ended && (f.Line == 0 || f.Line >= d.Asked.Line)
	})
	if i < 0 {
		return
	}
	f := &d.findings[i]
	a := alertOf(f)
	a.Agent, a.Person = textOf(f), "Sent back for one more turn (send_back). "+f.Pattern+": "+f.Detail+"."
	d.mark(ledger.Mark{Kind: ledger.SentBack, Keys: prompt})
	d.raise(a, ledger.Mark{Keys: d.episode(f), Count: f.Count})
}
