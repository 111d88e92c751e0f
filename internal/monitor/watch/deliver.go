package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/notify"
	"sessionhealth/internal/plumbing/detach"
	"sessionhealth/internal/untrusted"
)

// deliver is the last step for alerts that are in the ledger. It sends a notice for each that the
// person gets, and adds to their first one how to trace and to silence it.
func (w *Watch) deliver(alerts []detect.Alert) []detect.Alert {
	if len(alerts) > 0 && w.in.AgentID != "" {
		// A mute is in the ledger of the session, and holds for its subagents too.
		if session, err := w.m.Store.Ledgers().Read(w.s.Envelope.Session.ID, nil); w.note(err) {
			alerts = slices.DeleteFunc(alerts, func(a detect.Alert) bool { return session.Marks.Muted(a.Pattern) })
		}
	}
	forPerson := slices.DeleteFunc(slices.Clone(alerts), func(a detect.Alert) bool { return a.Person == "" })
	if len(forPerson) == 0 {
		return alerts
	}
	w.note(startNotices(w.m, w.s, slices.DeleteFunc(slices.Clone(forPerson), func(a detect.Alert) bool {
		return a.Pattern == budgetAlert && len(unsentBudgetNotice(w.s, w.s.Ledger)) == 0 || a.Pattern == opinionAlert && len(unsentOpinionNotice(w.s, &a)) == 0
	})))
	if w.in.AgentID == "" && w.record(w.s.Notice("how to trace and mute", time.Now())...) {
		alerts = append(alerts, detect.Alert{Person: howToSilence(&forPerson[0], w.s.Envelope.Session.ID)})
	}
	return alerts
}

func howToSilence(a *detect.Alert, session string) string {
	// An id may start with the time, and then eight digits can stand for two sessions.
	session = untrusted.Identifier(session[:min(len(session), len("01234567-89ab"))], 20)
	mute := fmt.Sprintf("`session-health mute %s %s` silences it for this session", a.Pattern, session)
	if a.Line == 0 {
		return fmt.Sprintf("%s, and `session-health show %s:LINE` prints any line that an alert cites.", mute, session)
	}
	return fmt.Sprintf("`session-health show %s:%d` prints where that happened, and %s.", session, a.Line, mute)
}

// startNotices leaves the sending to a process of its own, so that no hook waits for it.
func startNotices(m *monitor.Monitor, s *monitor.Session, alerts []detect.Alert) error {
	if len(alerts) == 0 || !notify.From(&m.Settings).Any() {
		return nil
	}
	name := cmp.Or(s.Ending().Title, s.Brief().Goal)
	var notices []notify.Notice
	for _, a := range alerts {
		text := strings.TrimPrefix(a.Person, "[session-health] ")
		notices = append(notices, notify.Notice{SessionID: s.Envelope.Session.ID, Name: name, Project: m.Settings.Dirs.Project, Pattern: a.Pattern, Text: text})
	}
	input, err := json.Marshal(notices)
	if err != nil {
		return err
	}
	cmd, err := detach.Self("notify", "--for-hook")
	if err != nil {
		return err
	}
	cmd.Dir = m.Settings.Dirs.Project
	return detach.Start(cmd, input)
}

// SendNotices sends what a hook has handed over. Nobody sees its output, so `doctor` gets its faults.
func SendNotices(ctx context.Context, m *monitor.Monitor, notices []notify.Notice) error {
	var faults []error
	for _, n := range notices {
		if err := notify.From(&m.Settings).Send(ctx, n); err != nil {
			m.Store.Diagnostics().NoteFault("", "notify", err, time.Now())
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}
