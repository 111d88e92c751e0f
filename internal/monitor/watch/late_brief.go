package watch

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
	if err := RecordCompaction(ctx, w.m, w.in); !errors.Is(err, context.DeadlineExceeded) { // the brief matters more
		w.note(err)
	}
	return text
}

// CorrectedBrief returns the brief again if the last one was made before a rewind could be seen.
// When the person rewinds and then compacts at once, the host writes nothing of the rewind until
// that compaction's hooks have run.
func (w *Watch) CorrectedBrief() string {
	if w.ledger == nil || !w.s.BriefIsStale() {
		return ""
	}
	return "[session-health] Before the last compaction, the user rewound the conversation. The summary, the instructions for it and any other brief " +
		"may hold requests and rules that they took back. Where those have one that this brief lacks, ask the user before you follow it.\n" + w.AfterCompaction()
}
