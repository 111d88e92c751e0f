package answer

import (
	"fmt"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor"
)

// Allowances says whether a session can go on.
type Allowances struct {
	// Stopped is the API error that ended the latest turn.
	Stopped      *string     `json:"stopped"`
	LimitReached bool        `json:"limit_reached"`
	Limits       cost.Limits `json:"limits"`
}

// allowances also replaces the advice of a session that cannot go on.
func allowances(m *monitor.Monitor, s *monitor.Session, advice *string) (a Allowances) {
	m.RecallFigures(s)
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

func saving(m *monitor.Monitor, s *monitor.Session) Saving {
	m.RecallFigures(s)
	o := s.Meter().Outlook(m.Settings.Prices, time.Now())
	return Saving{o.SavingUSD, o.CompactionUSD}
}
