package monitor

import (
	"fmt"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
)

// recallFigures folds what the host last told the status line. Like a hook's input, it comes
// after the state was saved.
func (m *Monitor) recallFigures(s *session) event.Figures {
	e, found := m.Store.Figures().Load(s.key())
	if !found {
		return event.Figures{}
	}
	s.State.Fold(&e)
	return *e.Figures
}

// noteFigures folds what the host tells the status line now, and keeps it if it is news.
func (m *Monitor) noteFigures(s *session, in *event.HookInput) {
	known := m.recallFigures(s)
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
			_ = m.Store.Figures().Save(s.key(), s.Envelope.Session.TranscriptPath, given, time.Now())
		}
	}
}

// saveForLimit saves a checkpoint while the session can still work, and reports whether it did.
func (w *Watch) saveForLimit() bool {
	c, _, err := w.m.save(w.s, detect.Brief{}, "", "usage-limit")
	w.note(err)
	return c != nil
}

// Allowances says whether a session can go on.
type Allowances struct {
	// Stopped is the API error that ended the latest turn.
	Stopped      *string     `json:"stopped"`
	LimitReached bool        `json:"limit_reached"`
	Limits       cost.Limits `json:"limits"`
}

// allowances also replaces the advice of a session that cannot go on.
func (m *Monitor) allowances(s *session, advice *string) (a Allowances) {
	m.recallFigures(s)
	now := time.Now()
	a.Limits = s.Meter().Limits(now)
	failure, limit := s.Ending().Failure()
	usedUp := a.Limits.Above(100)
	if a.LimitReached = limit || len(usedUp) > 0; failure != "" {
		a.Stopped = &failure
	}
	switch {
	case len(usedUp) > 0:
		*advice = fmt.Sprintf("The session has hit its %s usage limit, which %s. Until then it can go on only with paid credits.", usedUp[0].Name(), usedUp[0].Resets(now))
	case limit:
		*advice = "The session has hit its usage limit. After the reset, send the prompt again, or reground in a new session."
	case failure != "":
		*advice = "An API error ended the last turn. Send the prompt again once its cause is fixed."
	}
	return a
}

// Saving says what compacting now would do to the cost, at list price.
type Saving struct {
	SavingPerTurnUSD *float64 `json:"saving_per_turn_usd"`
	CompactionUSD    *float64 `json:"compaction_usd"`
}

func (m *Monitor) saving(s *session) Saving {
	m.recallFigures(s)
	o := s.Meter().Outlook(m.Settings.Prices, time.Now())
	return Saving{o.SavingUSD, o.CompactionUSD}
}
