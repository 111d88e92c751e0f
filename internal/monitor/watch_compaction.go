package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/untrusted"
)

const (
	briefLimit        = 8000
	instructionsLimit = 4000

	useRecall = "Before you redo anything or ask again, search the past with the recall tool."
)

// BeforeCompaction saves a checkpoint, and returns the summariser's instructions. If the
// gate puts the compaction off, it returns the reason instead.
func (w *Watch) BeforeCompaction() (instructions, blocked string) {
	w.checkpoint(true)
	_, canGate := hosts.Named(w.s.cursor.Host).(host.Gater)
	if canGate && w.m.Settings.Gate && w.in.AgentID == "" && w.s.cursor.Known > 0 {
		now, v := time.Now(), w.s.Verdict()
		w.note(w.m.Store.Notes().AddNarrative(w.s.key(), &v, now))
		// A block that is not on record could be repeated for ever.
		if w.record(w.s.Gate(w.in.Trigger == "manual", now)...) {
			return "", fmt.Sprintf("session-health: %d/10. %s Run /compact again to go ahead.", v.Score, v.Reasoning)
		}
	}
	w.m.Store.Relay().TakeSummary(w.in.SessionID, time.Now()) // one that is left over is not this compaction's
	if w.s.RewindPending() {                          // the state still holds what was taken back
		return "", ""
	}
	return brief.ForSummariser(w.m.material(w.s), w.s.Activity(), instructionsLimit), ""
}

// NoteSummary keeps a summary that the host has shown to a hook before it writes it to the transcript.
func (m *Monitor) NoteSummary(ctx context.Context, in *event.HookInput) error {
	m.Store.LockWait = hookLockWait
	ref := refOf(in)
	ref.AgentID = ""
	s, err := m.fold(ctx, ref)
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
	b := w.m.material(w.s)
	// Running out of time is no fault, as the saved state makes a brief by itself.
	if err := w.m.addRecord(ctx, w.s, b); !errors.Is(err, context.DeadlineExceeded) {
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
		text = brief.ForAgent(b, origin+useRecall, w.m.whereTheRestIs(w.s.key()), briefLimit)
	}
	return text
}

// CheckpointNotice tells the person of a new session that there is work to resume.
func (w *Watch) CheckpointNotice() string {
	c, err := w.m.Store.Checkpoints().Latest().Load()
	if !w.note(err) || c == nil || !checkpoint.WorthOffering(&c.Brief, c.Time, time.Now()) || w.m.Settings.Alerts == config.AlertsOff {
		return ""
	}
	return w.once(fmt.Sprintf(`There is a checkpoint from %s ("%s"). To resume it, ask the agent to reground.`,
		c.Time.Local().Format("Mon 15:04"), untrusted.Cut(cmp.Or(c.Name, c.Given.Goal, brief.LatestRequest(&c.Brief), "no goal"), 80)))
}

// RecordCompaction adds a row to the history.
func (m *Monitor) RecordCompaction(ctx context.Context, in *event.HookInput) error {
	ref := refOf(in)
	ref.MayBeNew = false
	r, err := m.audit(ctx, ref)
	if err != nil {
		return err
	}
	return m.Store.History().Add(ctx, r.Session.ID, cmp.Or(in.Trigger, "unknown"), in.TranscriptPath, &r.Audit, time.Now())
}
