package watch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// Watch is one hook's hold on a session. Its methods do what they can, and keep what went
// wrong for Close.
type Watch struct {
	m  *monitor.Monitor
	s  *monitor.Session
	in *event.HookInput
	// ledger is nil if it cannot be written. Nothing is then said that could be said twice.
	ledger *store.Ledger
	faults []error
	// reasons are those of the policy's decision, if the debug log is on.
	reasons []detect.Reason
	// deadline is when the hook must stop reading. It is zero if there is no limit.
	deadline time.Time
	// opinions are the session's latest, if the second opinion is on.
	opinions []store.Opinion
}

// Start catches up with the session that a hook was called for, and locks its ledger. If
// ctx ends before it has caught up, the next hook goes on from there.
func Start(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (*Watch, error) {
	if in.SessionID == "" && in.TranscriptPath == "" {
		return nil, errors.New("the input has neither session_id nor transcript_path")
	}
	m.Store.LockWait = monitor.HookLockWait
	s, err := m.Fold(ctx, monitor.RefOf(in))
	if err != nil {
		debug(m, in, s, readOutcome(err), nil)
		return nil, err
	}
	w := &Watch{m: m, s: s, in: in}
	w.deadline, _ = ctx.Deadline()
	w.note(s.CacheFault)
	if w.ledger, err = m.Store.Ledgers().Lock(s.Key(), s.State); w.note(err) {
		s.Ledger = w.ledger.Marks
		w.note(m.Store.Ledgers().Abridge(w.ledger, s.Envelope.Session.TranscriptPath, s.Session))
		w.describe()
		w.record(s.NoteHost(in, time.Now())...)
		w.catchUp()
	}
	return w, nil
}

// catchUp folds what the hooks know and the transcript does not show yet. The state is saved
// by now, so this stays out of the cache.
func (w *Watch) catchUp() {
	state, key := w.s.State, w.s.Key()
	w.m.RecallFigures(w.s)
	state.FoldLagging(w.m.Store.Relay().Lagging(key, time.Now()))
	for i := range w.in.Events {
		state.Fold(&w.in.Events[i])
	}
	if w.m.Settings.SecondOpinion.Enabled {
		w.opinions = w.m.RecallOpinions(w.s)
	}
	if calls, err := state.Lagging(); w.note(err) {
		w.m.Store.Relay().SetLagging(key, calls)
	}
}

// Close releases the session, and returns what went wrong on the way.
func (w *Watch) Close() error {
	if w.ledger != nil {
		w.ledger.Close()
	}
	debug(w.m, w.in, w.s, w.outcome(), w.reasons)
	return errors.Join(w.faults...)
}

func (w *Watch) note(err error) (ok bool) {
	if err != nil {
		w.faults = append(w.faults, err)
	}
	return err == nil
}

// record reports whether there were marks and they are now durable.
func (w *Watch) record(marks ...detect.Mark) bool {
	if len(marks) == 0 || w.ledger == nil || !w.note(w.ledger.Append(marks...)) {
		return false
	}
	w.s.Ledger = w.ledger.Marks
	return true
}

// describe ties the ledger to its conversation. A fork starts with its parent's history,
// so once its transcript is there it takes over what was said about that.
func (w *Watch) describe() {
	origin := w.s.Cursor.Origin
	forked := w.ledger.Forked || w.in.Source == "fork" || w.in.Source == "resume" && w.ledger.Project == ""
	if forked && origin != 0 {
		marks, known := w.m.Store.Ledgers().Related(origin, w.s.Key())
		w.record(w.s.Inherit(marks)...)
		forked = !known
	}
	w.note(w.m.Store.Ledgers().Describe(w.ledger, origin, forked))
}

// Alerts runs the policy, logs what is new, and returns what may now be shown.
func (w *Watch) Alerts(moment detect.Moment) []detect.Alert {
	// Until the transcript shows a rewind, whatever there is to say is about the abandoned branch.
	if w.ledger == nil || moment == detect.AtPrompt && w.s.RewindPending() {
		return nil
	}
	run := detect.Run{Moment: moment, Now: time.Now(), Turn: w.in.PromptID, Subagent: w.in.AgentID != "", Explain: debugging(w.m)}
	if moment != detect.AtStop && moment != detect.AtEnd {
		run.Saved = w.checkpoint(false)
	}
	if w.s.LimitIsNear(run) {
		run.Saved = w.saveForLimit()
	}
	run.SubagentsUSD = w.subagentsUSD(run)
	d := w.s.Decide(run)
	w.reasons = d.Reasons
	if w.log(d.Log, run.Now) {
		d.Marks = slices.Concat(d.Logged, d.Marks)
	}
	if !w.record(d.Marks...) {
		d.Alerts = nil
	}
	w.notifyOfBudget(run)
	return w.deliver(d.Alerts)
}

func (w *Watch) log(alerts []detect.Alert, now time.Time) bool {
	if len(alerts) == 0 || w.m.Settings.LogPath == "" {
		return false
	}
	var records []store.Detection
	for _, a := range alerts {
		if w.in.AgentID != "" {
			a.Detail = "in a subagent: " + a.Detail
		}
		records = append(records, store.Detection{
			Time: now.UTC().Format(time.RFC3339), SessionID: cmp.Or(w.s.Envelope.Session.ID, "unknown"),
			Pattern: a.Pattern, Detail: a.Detail, Recipe: a.Recipe,
		})
	}
	return w.note(w.m.Store.Log().Append(w.m.Settings.LogPath, w.m.Settings.LogMaxBytes, now, records))
}

// checkpoint saves one if it is due, and reports false only if that failed.
func (w *Watch) checkpoint(compacting bool) bool {
	mark, due := w.s.CheckpointDue(compacting, w.in.AgentID != "", time.Now())
	if !due {
		return true
	}
	c, _, err := briefing.Save(w.m, w.s, detect.Brief{}, "", mark.Name)
	if w.note(err); c != nil {
		w.record(mark)
	}
	return c != nil
}

// SettingsNotice returns what is wrong with the settings, the first time in a session.
func (w *Watch) SettingsNotice() string {
	warnings := w.m.Envelope(monitor.Ref{}).Warnings
	if len(warnings) == 0 || w.in.AgentID != "" {
		return ""
	}
	return w.once("A setting was not used. " + strings.Join(warnings, "\n"))
}

// once returns a text for the person, unless they have had it.
func (w *Watch) once(text string) string { return w.onceFor(text, text) }

// onceFor is once for a text whose details may change.
func (w *Watch) onceFor(key, text string) string {
	if !w.record(w.s.Notice(key, time.Now())...) {
		return ""
	}
	return untrusted.Cut("[session-health] "+text, 500)
}

// OpinionNotice returns why the second opinion is not working, the first time in a session.
func (w *Watch) OpinionNotice() string {
	n := len(w.opinions)
	if n == 0 || w.opinions[n-1].State != store.Failed || w.opinions[n-1].ForAgent {
		return ""
	}
	f := w.opinions[n-1].Failure
	return w.onceFor(f.Fault, "The second opinion is paused: "+f.Cause+"\nhint: "+cmp.Or(f.Hint, "see `session-health doctor`"))
}

// saveForLimit saves a checkpoint while the session can still work, and reports whether it did.
func (w *Watch) saveForLimit() bool {
	c, _, err := briefing.Save(w.m, w.s, detect.Brief{}, "", "usage-limit")
	w.note(err)
	return c != nil
}
