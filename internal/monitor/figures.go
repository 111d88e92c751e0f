package monitor

import (
	"time"

	"sessionhealth/internal/event"
)

// RecallFigures folds what the host last told the status line. Like a hook's input, it comes
// after the state was saved.
func (m *Monitor) RecallFigures(s *Session) event.Figures {
	e, found := m.Store.Figures().Load(s.Key())
	if !found {
		return event.Figures{}
	}
	s.State.Fold(&e)
	return *e.Figures
}

// NoteFigures folds what the host tells the status line now, and keeps it if it is news.
func (m *Monitor) NoteFigures(s *Session, in *event.HookInput) {
	known := m.RecallFigures(s)
	for _, e := range in.Events {
		if e.Kind != event.KindFigures {
			continue
		}
		s.State.Fold(&e)
		// A resumed client has no limits to report until its first reply.
		given := *e.Figures
		if !given.Allowances.Known() {
			given.Allowances = known.Allowances
		}
		if given != known {
			// If this fails, the next status line tries again.
			_ = m.Store.Figures().Save(s.Key(), s.Envelope.Session.TranscriptPath, given, time.Now())
		}
	}
}
