package briefing

import (
	"context"
	"fmt"

	"sessionhealth/detect"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/reader"
)

// Lost returns the brief as it stood at a session's last compaction, less what the summary quotes.
func Lost(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*RegroundResult, error) {
	s, err := m.Open(ctx, q)
	if err != nil {
		return nil, err
	}
	r := &RegroundResult{Source: "lost", Threads: []string{}, Envelope: s.Envelope}
	// The saved state says how many compactions there are, and so which is the last.
	compactions, line := s.Pressure().Compactions, 0
	if compactions == 0 {
		r.Advice = "This session has not been compacted, so no summary has left anything out."
		return r, nil
	}
	then := &monitor.Session{Session: detect.Session{State: detect.NewState(&m.Settings.Thresholds), Settings: &m.Settings}, Envelope: s.Envelope}
	record := detect.NewRecord(&m.Settings.Thresholds)
	record.Conceal(s.State.Secrets())
	ref, at := s.Envelope.Session, reader.Cursor{}
	fold := func(e *event.Event) {
		if line > 0 && e.Source != event.SourceSummary {
			return
		}
		record.Fold(e, at.Cwd)
		then.State.Fold(e)
		if e.Kind == event.KindCompaction && then.Pressure().Compactions == compactions {
			line, then.Cursor.Branch = e.Line, at.Branch
		}
	}
	err = m.Sources().Read(&ref, &at, func(file *reader.File) error { return file.Read(ctx, &at, m.Reporting(file, &at, fold)) })
	if err != nil {
		return nil, err
	}
	// Whatever was saved after the compaction lies beyond the end of this state, and so is left out.
	b := Material(m, then)
	b.Kept = record.Kept()
	b.Summary = b.Kept.Summary
	origin := fmt.Sprintf("What the summary at line %d does not quote. It may say some of this in other words.", line)
	if b.Summary == "" {
		origin = fmt.Sprintf("The summary at line %d cannot be read from the transcript, so this is all that was kept from before it.", line)
	}
	r.Envelope, r.Brief = then.Envelope, brief.ForAgent(b, origin, WhereTheRestIs(m, s.Key()), Limit)
	r.Advice = "To find anything else from before the compaction, use recall."
	return r, nil
}
