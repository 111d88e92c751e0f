package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sessionhealth/internal/brief"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
)

const instructionsLimit = 4000

// BeforeCompaction saves a checkpoint, and returns the summariser's instructions. If the
// gate puts the compaction off, it returns the reason instead.
func (w *Watch) BeforeCompaction() (instructions, blocked string) {
	w.checkpoint(true)
	_, canGate := hosts.Named(w.s.Cursor.Host).(host.Gater)
	if canGate && w.m.Settings.Gate && w.in.AgentID == "" && w.s.Cursor.Known > 0 {
		now, v := time.Now(), w.s.Verdict()
		w.note(w.m.Store.Notes().AddNarrative(w.s.Key(), &v, now))
		// A block that is not on record could be repeated for ever.
		if w.record(w.s.Gate(w.in.Trigger == "manual", now)...) {
			return "", fmt.Sprintf("session-health: %d/10. %s Run /compact again to go ahead.", v.Score, v.Reasoning)
		}
	}
	w.m.Store.Relay().TakeSummary(w.in.SessionID, time.Now()) // one that is left over is not this compaction's
	if w.s.RewindPending() {                                  // the state still holds what was taken back
		return "", ""
	}
	return brief.ForSummariser(briefing.Material(w.m, w.s), w.s.Activity(), instructionsLimit), ""
}

// NoteSummary keeps a summary that the host has shown to a hook before it writes it to the transcript.
func NoteSummary(ctx context.Context, m *monitor.Monitor, in *event.HookInput) error {
	m.Store.LockWait = monitor.HookLockWait
	ref := monitor.RefOf(in)
	ref.AgentID = ""
	s, err := m.Fold(ctx, ref)
	if err != nil {
		return err
	}
	return m.Store.Relay().LeaveSummary(in.SessionID, s.State.Secrets().Mask(in.Summary).String())
}

// AfterCompaction returns the brief for the agent: what the summary, if it can be seen, does not quote.
func (w *Watch) AfterCompaction() string {
	text := w.briefText()
	w.record(w.s.NoteBrief(len(text), time.Now()))
	return text
}

func (w *Watch) briefText() (text string) {
	ctx := context.Background()
	if !w.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, w.deadline)
		defer cancel()
	}
	b := briefing.Material(w.m, w.s)
	// Running out of time is no fault, as the saved state makes a brief by itself.
	if err := briefing.AddRecord(ctx, w.m, w.s, b); !errors.Is(err, context.DeadlineExceeded) {
		w.note(err)
	}
	if b.Summary = w.m.Store.Relay().TakeSummary(w.in.SessionID, time.Now()); b.Summary == "" && b.Kept != nil && b.Kept.SummaryIsNew {
		b.Summary = b.Kept.Summary
	}
	if !b.Empty() && !w.s.RewindPending() { // after a rewind, the next prompt brings the brief
		origin := "[session-health] The context was just compacted. This is from before it, and adds to the summary. "
		if b.Summary != "" {
			origin += "What the summary quotes is left out. "
		}
		text = brief.ForAgent(b, origin+briefing.UseRecall, briefing.WhereTheRestIs(w.m, w.s.Key()), briefing.Limit)
	}
	return text
}

// RecordCompaction adds a row to the history.
func RecordCompaction(ctx context.Context, m *monitor.Monitor, in *event.HookInput) error {
	ref := monitor.RefOf(in)
	ref.MayBeNew = false
	r, err := answer.AuditOf(ctx, m, ref)
	if err != nil {
		return err
	}
	return m.Store.History().Add(ctx, r.Session.ID, cmp.Or(in.Trigger, "unknown"), in.TranscriptPath, &r.Audit, time.Now())
}
