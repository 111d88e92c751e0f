package watch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/notify"
)

const (
	budgetAlert = "budget"
	// tallyLife is how long hooks in mid-turn go by the last count of the subagents.
	tallyLife = 5 * time.Second
	// countLimit is how long a hook counts. The next one goes on from there.
	countLimit = 300 * time.Millisecond
)

func holdsBudget(m *monitor.Monitor) bool {
	_, off := m.Settings.Disabled[budgetAlert]
	return m.Settings.BudgetUSD > 0 && !off
}

func isRecent(ms int64, now time.Time) bool { return now.Sub(time.UnixMilli(ms)).Abs() < tallyLife }

// subagentsUSD returns what the session's subagents have cost, if there is a budget to hold it against.
func (w *Watch) subagentsUSD(run detect.Run) float64 {
	if !holdsBudget(w.m) || run.Subagent || run.Moment == detect.AtEnd {
		return 0
	}
	if run.Moment == detect.MidTurn {
		if tally := w.m.Store.TallyFile(w.s.Key()).Load(); isRecent(tally.At, run.Now) {
			return w.price(tally.Charges())
		}
	}
	ctx, cancel := w.counting()
	defer cancel()
	return w.price(w.m.Recount(ctx, w.s, true))
}

func (w *Watch) price(charges []cost.Charge) float64 {
	usd, _ := cost.Prices(w.m.Settings.Prices).USD(charges...)
	return usd
}

func (w *Watch) counting() (context.Context, context.CancelFunc) {
	deadline := time.Now().Add(countLimit)
	if !w.deadline.IsZero() && w.deadline.Before(deadline) {
		deadline = w.deadline
	}
	return context.WithDeadline(context.Background(), deadline)
}

// notifyOfBudget holds the session's budget from a subagent's hook, because a session that waits for
// its subagents runs no hook of its own. What such a hook prints stays in the subagent's log, so it
// only sends the notice, and the session's next hook raises the alert.
func (w *Watch) notifyOfBudget(run detect.Run) {
	id := w.s.Envelope.Session.ID
	if !run.Subagent || run.Moment != detect.MidTurn || !holdsBudget(w.m) || !notify.From(&w.m.Settings).Any() ||
		isRecent(w.m.Store.TallyFile(id).Load().At, run.Now) {
		return
	}
	path, found := hosts.Named(w.in.Host).Find(w.m.Env(), id, "")
	if !found {
		return
	}
	ctx, cancel := w.counting()
	defer cancel()
	s, err := w.m.Fold(ctx, monitor.Ref{ID: id, TranscriptPath: path, MayBeNew: true})
	if err != nil {
		return
	}
	w.m.RecallFigures(s)
	run.Subagent, run.SubagentsUSD = false, w.price(w.m.Recount(ctx, s, true))
	ledger, err := w.m.Store.Ledgers().Lock(id, s.State)
	if !w.note(err) {
		return
	}
	defer ledger.Close()
	s.Ledger = ledger.Marks
	d := s.DecideBudget(run)
	if unsent := unsentBudgetNotice(s, d.Marks); len(d.Alerts) > 0 && len(unsent) > 0 && w.note(ledger.Append(unsent...)) {
		w.note(startNotices(w.m, s, d.Alerts))
	}
}

// unsentBudgetNotice returns the mark for sending a notice of the latest step of the budget among
// marks, unless a subagent's hook has sent it.
func unsentBudgetNotice(s *monitor.Session, marks []detect.Mark) []detect.Mark {
	for _, m := range slices.Backward(marks) {
		if m.Name == budgetAlert {
			return s.Notice(fmt.Sprint("notice of the budget ", m.Digest, m.Count), time.Now())
		}
	}
	return nil
}
