package detect

import "slices"

// Stats counts what the hooks have done. The zero value is ready for Add.
type Stats struct {
	Sessions int `json:"sessions"`
	// Alerts counts by pattern or context level.
	Alerts      map[string]int `json:"alerts"`
	TotalAlerts int            `json:"total_alerts"`
	// Loops counts the episodes in which the agent was found going round in circles.
	Loops       int `json:"loops"`
	Checkpoints int `json:"checkpoints"`
	Decisions   int `json:"decisions_stored"`
	// AlertTokens and BriefTokens estimate what was put in the agent's context.
	AlertTokens int `json:"alert_tokens"`
	BriefTokens int `json:"brief_tokens"`
}

// Add counts one session, with its latest checkpoint.
func (s *Stats) Add(ledger Ledger, stored Brief) {
	if s.Alerts == nil {
		s.Alerts = map[string]int{}
	}
	s.Sessions++
	s.Decisions += len(stored.Decisions)
	loops := []string{repeatedToolCall.name, editMismatch.name, recoverySpiral.name, retryChurn.name, messageLoop.name, sameError.name, unresolvedComplaint.name}
	var counted []uint32
	for _, m := range ledger {
		switch {
		case m.Kind == markAlert && !m.Muted:
			s.Alerts[m.Name]++
			s.TotalAlerts++
			s.AlertTokens += m.Chars / charsPerToken
		case m.Kind == markBrief:
			s.BriefTokens += m.Chars / charsPerToken
		case m.Kind == markCheckpoint:
			s.Checkpoints++
		case m.Kind == markLogged && m.Strong && !m.Muted && slices.Contains(loops, m.Name):
			if !m.shares(counted) {
				s.Loops++
			}
			counted = append(counted, m.Keys...)
		}
	}
}
