package answer

import (
	"context"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// MuteResult says how a pattern now stands in a session.
type MuteResult struct {
	Pattern string `json:"pattern"`
	Muted   bool   `json:"muted"`
	// Changed is false if it stood so already.
	Changed bool `json:"changed"`
	monitor.Envelope
}

// Mute silences the alerts of one name for a session and its subagents, or lifts that.
func Mute(ctx context.Context, m *monitor.Monitor, q monitor.Query, typed string, muted bool) (*MuteResult, error) {
	// People copy the name from an alert, where it may be in capitals or have a colon.
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.Trim(typed, " :`")))
	if name == "context-capacity" {
		name = "context-warning"
	}
	if names := detect.AlertNames(); !slices.Contains(names, name) {
		return nil, problem.New("no alert is called %q", untrusted.Line(typed, 60)).WithHint("the names are %s", strings.Join(names, ", "))
	}
	s, err := m.Open(ctx, q)
	if err != nil {
		return nil, err
	}
	ledger, err := m.Store.Ledgers().Lock(s.Envelope.Session.ID, nil)
	if err != nil {
		return nil, err
	}
	defer ledger.Close()
	r := &MuteResult{name, muted, ledger.Marks.Muted(name) != muted, s.Envelope}
	if r.Changed {
		err = ledger.Append(detect.NewMute(name, muted, time.Now()))
	}
	return r, err
}

func mutedIn(s *monitor.Session) []string {
	return slices.DeleteFunc(detect.AlertNames(), func(name string) bool { return !s.Ledger.Muted(name) })
}
