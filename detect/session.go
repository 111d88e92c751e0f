package detect

import "sessionhealth/config"

// Session is everything that a rule may look at: what the transcript says, the settings,
// and what was already done about the session.
type Session struct {
	State    *State
	Settings *config.Settings
	Ledger   Ledger
}
