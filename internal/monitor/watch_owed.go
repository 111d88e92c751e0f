package monitor

import (
	"context"
	"errors"
	"time"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
)

// OwedBrief returns the brief for a compaction that no hook followed, once, and adds that compaction
// to the history.
func (w *Watch) OwedBrief() string {
	if _, silent := hosts.Named(w.in.Host).(host.SilentCompactor); !silent || w.ledger == nil || !w.s.BriefIsOwed() {
		return ""
	}
	text := w.briefText()
	if !w.record(w.s.NoteLateBrief(len(text), time.Now())) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Until(w.deadline))
	defer cancel()
	if err := w.m.RecordCompaction(ctx, w.in); !errors.Is(err, context.DeadlineExceeded) { // the brief matters more
		w.note(err)
	}
	return text
}
