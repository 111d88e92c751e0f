package detect

import (
	"sessionhealth/internal/cost"
	"sessionhealth/internal/sessionstate"
)

// Meter returns what the session has used. It is the state's own, and must not be changed.
func (s Session) Meter() *cost.Meter { return &s.State.saved.Meter }

// Ending returns how the transcript ends. It is the state's own, and must not be changed.
func (s Session) Ending() *sessionstate.State { return &s.State.saved.Ending }

// LimitIsNear reports whether the person is about to be told of a usage limit, for which a
// checkpoint should be saved first.
func (s Session) LimitIsNear(run Run) bool { return len(s.policy().LimitsToTell(run)) > 0 }
